causes:
  - id: tensorflow/python-int-overflows-int32
    kind: disputed
    title: TensorFlow cuts a Python integer to int32 without an error
    basis: >-
      It is a fault of every conversion to an int32 tensor, not of one-hot, and its thread was
      closed with no change.
    upstream: https://github.com/tensorflow/tensorflow/issues/58994
  - id: tensorflow-xla/classes-counted-in-the-index-type
    kind: bug
    title: TensorFlow's XLA bridge counts the classes in the type of the indices
    basis: >-
      XlaHelpers::OneHot in tf2xla/xla_helpers.cc does so, and the eager kernel is right. JAX does
      not use this code.
  - id: tensorflow-xla/no-text
    kind: documented
    title: XLA has no type for text
    basis: >-
      The types that tf2xla/xla_op_registry.h lists for the CPU include none for text, and the
      documentation of tf.function promises an error for what XLA cannot compile.
  - id: tflite/index-narrowed-to-int
    kind: bug
    title: TFLite's kernel narrows each index to int
    basis: >-
      lite/kernels/one_hot.cc accepts int64 indices, and casts each to int before it compares.
  - id: tflite/sign-of-zero
    kind: disputed
    title: TFLite's converter loses the sign of a zero constant
    basis: >-
      No page promises that sign or waives it, and the two zeros compare equal.
  - id: tflite/infinity-is-made-finite
    kind: documented
    title: TFLite's converter makes infinite constants finite
    basis: >-
      That is what its option canonicalizing_inf_as_min_max_float does, which is on by default.
  - id: tflite/empty-tensor-cannot-be-read
    kind: disputed
    title: TFLite's Python interpreter cannot return an empty tensor
    basis: >-
      lite/kernels/one_hot.cc gives an empty output on purpose, to match TensorFlow. get_tensor then
      refuses it as it does any empty tensor, so the fault is not one-hot's own.
    upstream: https://github.com/tensorflow/tensorflow/issues/57084
  - id: tflite/byte-order-is-ignored
    kind: disputed
    title: TFLite's Python interpreter ignores an array's byte order
    basis: >-
      It happens when the input is set, so it is no fault of one-hot, and the documentation of
      set_tensor says nothing of byte order.
  - id: tflite/few-types
    kind: documented
    title: TFLite's operator has fewer types than tf.one_hot
    basis: >-
      The definition of tfl.one_hot lists the types that it takes.
  - id: tf2onnx/negative-index-is-not-masked
    kind: bug
    title: tf2onnx lets a negative label become a class
    basis: >-
      OneHot in tf2onnx/onnx_opset/tensor.py passes the indices on unchanged. A reply in ONNX's
      tracker says that keeping TensorFlow's meaning is the converter's job.
    upstream: https://github.com/onnx/onnx/issues/4154
  - id: tf2onnx/scalar-axis-is-not-checked
    kind: disputed
    title: tf2onnx accepts an illegal axis on a scalar
    basis: >-
      The call is invalid in TensorFlow, but nothing promises that an export keeps such errors.
  - id: tf2onnx/bfloat16-in-an-opset-without-it
    kind: documented
    title: ONNX's OneHot has no bfloat16 in the opset that tf2onnx writes
    basis: >-
      OneHot-11 lists the types of its values, and bfloat16 comes only with OneHot-28.
  - id: tf2onnx/table-is-filled-in-place
    kind: bug
    title: tf2onnx's table of rows mixes up on and off
    basis: >-
      OneHot.version_1 in tf2onnx/onnx_opset/tensor.py replaces the zeros and then the ones in the
      same matrix.
  - id: tf2onnx/falls-back-to-a-table
    kind: documented
    title: tf2onnx gathers from a table for any output but float32
    basis: >-
      It does so on purpose, for the types that ONNX Runtime's OneHot lacks. OneHot in
      tf2onnx/onnx_opset/tensor.py logs a warning as it falls back, and raises a message of its own
      for indices that are not a vector.
    upstream: https://github.com/onnx/tensorflow-onnx/pull/1675
  - id: tensorflow-xla/gather-is-not-checked
    kind: documented
    title: XLA does not check the indices of a gather
    basis: >-
      The documentation of tf.gather says that under XLA an index out of bounds is not checked, and
      that what it gives depends on the implementation.
    upstream: https://github.com/tensorflow/tensorflow/issues/115254
  - id: tensorflow-xla/compiled-code-cannot-raise
    kind: disputed
    title: XLA drops the range checks of gather_nd, the scatters and the loss
    basis: >-
      Their documentation promises an error on a CPU, and makes no exception for XLA. But XLA's list
      of known issues says that it ignores assertions, and its bridge gives a loss of NaN on purpose.
    upstream: https://github.com/tensorflow/tensorflow/issues/126005
  - id: tflite/loss-has-no-check
    kind: disputed
    title: TFLite's converter writes the loss without its range check
    basis: >-
      The call is invalid in TensorFlow, which documents NaN for it on a GPU. Nothing promises that
      a converted model keeps the error of the CPU.
  - id: tflite/loss-is-no-built-in
    kind: documented
    title: TFLite has no operator for the sparse cross-entropy
    basis: >-
      Its converter says that the operation is not built in, and that TensorFlow's own kernels must
      be enabled for it.
  - id: tflite/scatter-indices-are-cast
    kind: disputed
    title: TFLite's converter casts the indices of a scatter to int32
    basis: >-
      Its patterns in lite/transforms/legalize_patterns.td add that cast on purpose, and only a call
      that TensorFlow refuses can show it.
  - id: tf2onnx/invalid-indices-get-onnx-rules
    kind: disputed
    title: tf2onnx writes gathers, scatters and the loss with no range check
    basis: >-
      The calls are invalid in TensorFlow, but nothing promises that an export keeps such errors.
    upstream: https://github.com/tensorflow/tensorflow/issues/126005
  - id: tf2onnx/negative-segment-is-not-dropped
    kind: bug
    title: tf2onnx adds the value of a negative segment id to a row
    basis: >-
      The documentation of tf.math.unsorted_segment_sum says that it is dropped. SegmentSum in
      tf2onnx/onnx_opset/reduction.py passes the ids to ScatterND unchanged.
  - id: tf2onnx/segment-sum-needs-an-id
    kind: bug
    title: tf2onnx's segment sum fails on an empty batch
    basis: >-
      TensorFlow gives zeros. SegmentSum in tf2onnx/onnx_opset/reduction.py takes the largest count
      of any id for a dimension, and with no ids that is the smallest int64.
  - id: tf2onnx/segment-ids-must-be-a-vector
    kind: documented
    title: tf2onnx converts a segment sum only for a vector of ids
    basis: >-
      SegmentSum in tf2onnx/onnx_opset/reduction.py has a check that names this limit.

deviations:
  - id: tensorflow/depth-cut-to-32-bits
    cause: tensorflow/python-int-overflows-int32
    title: Depth 2^48 + 3 gives three classes
    reason: A Python depth is turned into an int32 tensor, and loses its high bits without an error.
    seen_in:
      tensorflow: 2.22.0
      tensorflow-xla: 2.22.0
      tflite: 2.22.0
      litert: 2.4.1
      tensorflow-onnx: 2.22.0
      keras: 3.16.0
      keras-encoding: 3.16.0
    when:
      - target: [tensorflow, tensorflow-xla, keras]
        has: [depth-valid-in-32-bits]
        lacks: [illegal-axis]
        expects: [error]
      - target: [tflite, litert, tensorflow-onnx]  # They refuse a depth of 0.
        has: [depth-valid-in-32-bits]
        lacks: [illegal-axis, depth-zero-in-32-bits]
        expects: [error]
      - {target: [keras-encoding], has: [depth-valid-in-32-bits], depth: {min: 1}, expects: [error]}
    shows: [accepted]
    case: depth/absurd-and-3-in-32-bits
  - id: tensorflow-onnx/depth-cut-to-zero
    cause: tensorflow/python-int-overflows-int32
    title: Depth 2^62 becomes depth 0
    reason: The depth keeps only its low 32 bits, and OpenVINO takes a depth of 0.
    seen_in: {tensorflow-onnx+openvino-onnx: 2.22.0}
    when: [{has: [depth-zero-in-32-bits], lacks: [illegal-axis], depth: {min: 1}, expects: [error]}]
    shows: [accepted]
    case: reported/absurd-depth
  - id: tensorflow-onnx/bfloat16-is-not-read
    cause: tf2onnx/bfloat16-in-an-opset-without-it
    title: OpenVINO cannot read the exported model for a bfloat16 output
    reason: The exporter leaves bfloat16 values in an opset whose OneHot has no such type.
    seen_in: {tensorflow-onnx+openvino-onnx: 2.22.0}
    when: [{dtype: [bfloat16], expects: [value]}]
    shows: [error]
    message: Conversion is failed for. OneHot
    missing_support: true
    case: values/label-smoothing[bfloat16]
  - id: tensorflow-xla/classes-counted-in-the-index-type
    cause: tensorflow-xla/classes-counted-in-the-index-type
    title: A narrow index is hot at two classes
    reason: XLA compares the indices with an iota of their own type. The eager kernel is right.
    seen_in: {tensorflow-xla: 2.22.0}
    when:
      - {index_dtype: [int8, uint8], has: [classes-collide], expects: [value]}
    shows: [extra-hot]
    case: narrow-index/uint8-depth-300
  - id: tensorflow-xla/missing-types
    cause: tensorflow-xla/no-text
    title: Text values cannot be compiled
    reason: XLA has no type for text.
    seen_in: {tensorflow-xla: 2.22.0}
    when: [{dtype: [string], expects: [value, error]}]
    shows: [error]
    message: No registered 'OneHot' OpKernel for XLA
    missing_support: true
    case: text/values[plain]

  - id: tflite/indices-cut-to-32-bits
    cause: tflite/index-narrowed-to-int
    title: Index 2^32 + 1 becomes class 1
    reason: The kernel casts each index to int before it compares.
    seen_in: {tflite: 2.22.0, litert: 2.4.1}
    when:
      - {index_dtype: [int64], has: [index-is-class-in-32-bits], expects: [value]}
    shows: [extra-hot]
    case: wide-index/past-32-bits
  - id: tflite/minus-zero-loses-its-sign
    cause: tflite/sign-of-zero
    title: An off value of -0.0 comes out as 0.0
    reason: The converted model does not keep the sign of a zero constant.
    seen_in: {tflite: 2.22.0, litert: 2.4.1}
    when: [{dtype: [float32], has: [minus-zero-value], expects: [value]}]
    shows: [wrong-value, missing-hot]
    case: values/minus-zero-off[float32]
  - id: tflite/infinity-is-clamped
    cause: tflite/infinity-is-made-finite
    title: An infinite value comes out as the largest float
    reason: The converter replaces infinite constants with finite ones.
    seen_in: {tflite: 2.22.0, litert: 2.4.1}
    when: [{dtype: [float32], has: [infinite-value], expects: [value]}]
    shows: [wrong-value]
    case: values/attention-mask[float32]
  - id: tflite/empty-output-cannot-be-read
    cause: tflite/empty-tensor-cannot-be-read
    title: An empty output raises
    reason: The interpreter's get_tensor refuses a tensor of no bytes.
    seen_in: {tflite: 2.22.0, litert: 2.4.1}
    when:
      - {has: [empty], index_dtype: [int8, uint8, int32, int64]}
      - {depth: {min: 0, max: 0}, index_dtype: [int8, uint8, int32, int64], lacks: [illegal-axis]}
      - {has: [empty], operation: [embedding, index, take_along_axis, scatter, cross_entropy]}
    shows: [error]
    message: Invalid tensor size|Tensor data is null
    case: shape/empty
  - id: tflite/byte-order-is-ignored
    cause: tflite/byte-order-is-ignored
    title: Big-endian indices are read as little-endian ones
    reason: set_tensor takes the bytes of a NumPy array as they are.
    seen_in: {tflite: 2.22.0, litert: 2.4.1}
    when: [{layout: [byte-swapped], index_dtype: [int32, int64], some_index: {min: 1}}]
    shows: [missing-hot, moved-hot]
    case: layout/byte-swapped[int64]
  - id: tflite/missing-types
    cause: tflite/few-types
    title: 8-bit indices and most output types cannot be converted
    reason: The built-in operator has fewer types than tf.one_hot.
    seen_in: {tflite: 2.22.0, litert: 2.4.1}
    when:
      - {index_dtype: [int8, uint8]}
      - dtype: [int16, uint16, uint32, uint64, float16, bfloat16, float64, complex64, complex128, string]
    shows: [error]
    message: "'tf.OneHot' op is neither a custom op nor a flex op"
    missing_support: true
    case: values/label-smoothing[float16]

  - id: tensorflow-onnx/negative-index-becomes-a-class
    cause: tf2onnx/negative-index-is-not-masked
    title: Label -100 of 150 classes becomes class 50
    reason: tf.one_hot is exported as ONNX's OneHot, which counts a negative index from the end.
    seen_in: {tensorflow-onnx: 2.22.0}
    when: [{has: [wrapping-index], expects: [value]}]
    shows: [extra-hot]
    case: ignore-label/minus-100-of-150
  - id: tensorflow-onnx/illegal-axis-of-a-scalar
    cause: tf2onnx/scalar-axis-is-not-checked
    title: An illegal axis on a scalar is accepted
    reason: The exporter gives a scalar a dimension first, and axis 1 is legal after that.
    seen_in: {tensorflow-onnx: 2.22.0}
    when: [{has: [scalar, illegal-axis], axis: {min: 1, max: 1}}]
    shows: [accepted]
    case: axis/first-illegal-above[scalar]
  - id: tensorflow-onnx/depth-zero-is-refused
    cause: onnxruntime/depth-zero-is-refused
    title: Depth 0 raises after the export
    reason: TensorFlow gives an empty output; ONNX Runtime calls depth 0 negative.
    seen_in: {tensorflow-onnx: 2.22.0}
    when: [{depth: {min: 0, max: 0}, expects: [value]}]
    shows: [error]
    message: Depth is negative
    case: depth/zero
  - id: tensorflow-onnx/inverted-values-are-all-on
    cause: tf2onnx/table-is-filled-in-place
    title: With on 0 and off 1, every element is on
    reason: >-
      For any output type but float32 the exporter builds a table from an identity matrix. It turns
      the zeros into the off value, 1, and then every 1 into the on value.
    seen_in: {tensorflow-onnx: 2.22.0}
    when:
      - dtype: [bool, int8, int16, int32, int64, uint8, uint16, uint32, uint64, float16, float64]
        has: [inverted-values]
        depth: {min: 2}
        lacks: [empty]
        expects: [value]
    shows: [extra-hot]
    case: output-type/inverted[int32]
  - id: tensorflow-onnx/index-out-of-range-raises
    cause: tf2onnx/falls-back-to-a-table
    title: An index out of range raises after the export, unless the output is float32
    reason: For any other type the exporter gathers rows from a table, and Gather checks its range.
    seen_in: {tensorflow-onnx: 2.22.0}
    when:
      - dtype: &gathered [bool, int8, int16, int32, int64, uint8, uint16, uint32, uint64, float16, float64, string]
        has: [index-past-depth]
        expects: [value]
      - {dtype: *gathered, has: [index-below-minus-depth], expects: [value]}
      - {dtype: *gathered, some_index: {min: 3}, expects: [error]}  # Retried at depth 3, it still raises.
    shows: [error]
    message: indices element out of data bounds
    case: output-type/ignored-row[int64]
  - id: tensorflow-onnx/only-vectors-load
    cause: tf2onnx/falls-back-to-a-table
    title: Unless the output is float32, only a vector of indices gives a model that loads
    reason: >-
      Its table of depth by depth elements serves only a vector at a constant depth, and only while
      it fits in memory. Otherwise the exporter logs an error, and returns a model with the node
      left unconverted.
    seen_in: {tensorflow-onnx: 2.22.0}
    when:
      - {dtype: *gathered, rank: {min: 2}, expects: [value, error]}
      - {dtype: *gathered, has: [scalar], expects: [value, error]}
      - {dtype: *gathered, depth: {min: 32768}, expects: [value]}
      - {dtype: *gathered, has: [run-time-depth], expects: [value, error]}
    shows: [error]
    message: has input size 4 not in range
    case: axis/values-on-an-inner-axis[axis1:int64]
  - id: tensorflow-onnx/missing-types
    cause: onnxruntime/few-kernels
    title: The exported model does not load for 8-bit indices and some output types
    reason: The exporter leaves types for which ONNX Runtime has no kernel, or the opset no type.
    seen_in: {tensorflow-onnx: 2.22.0}
    when:
      - {index_dtype: [int8, uint8]}
      - {dtype: [bfloat16, complex64, complex128]}
    shows: [error]
    message: NOT_IMPLEMENTED|INVALID_GRAPH|not currently registered
    missing_support: true
    case: narrow-index/uint8-depth-300

  - id: tensorflow-xla/gather-is-clamped
    cause: tensorflow-xla/gather-is-not-checked
    title: An index out of range gives a real row, where eager mode raises
    reason: XLA's gather clamps it. With batch_dims that may be a place in the data of another index.
    seen_in: {tensorflow-xla: 2.22.0}
    when: [{operation: [embedding, take_along_axis], expects: [error]}]
    shows: [accepted-as-class]
    case: operations/one-past[embedding]
  - id: tensorflow-xla/bad-index-gives-a-row-or-nan
    cause: tensorflow-xla/compiled-code-cannot-raise
    title: An index out of range gives the nearest row or a loss of NaN, where eager mode raises
    reason: XLA's gather clamps the index, and the compiled loss adds NaN for such a label.
    seen_in: {tensorflow-xla: 2.22.0}
    when: [{operation: [index, cross_entropy], expects: [error]}]
    shows: [accepted-as-class]
    case: reported/loss-of-a-label-past-the-classes
  - id: tensorflow-xla/bad-update-is-dropped
    cause: tensorflow-xla/compiled-code-cannot-raise
    title: An update out of range is dropped, where eager mode raises
    reason: XLA's scatter passes over it.
    seen_in: {tensorflow-xla: 2.22.0}
    when:
      - {operation: [scatter], expects: [error], rank: {min: 1, max: 1}}
      - {operation: [index_add], expects: [error]}
    shows: [accepted]
    case: operations/one-past[scatter]

  - id: tflite/bad-label-gives-nan
    cause: tflite/loss-has-no-check
    title: A label out of range gives a loss of NaN, where TensorFlow raises
    reason: The converter builds the loss from other operators, and none of them checks a label.
    seen_in: &lite {tflite: 2.22.0, litert: 2.4.1}
    when: [{operation: [cross_entropy], expects: [error], lacks: [dynamic-shape]}]
    shows: [accepted-as-class]
    case: operations/one-past[cross_entropy]
  - id: tflite/loss-needs-fixed-shapes
    cause: tflite/loss-is-no-built-in
    title: A loss with an open batch size cannot be converted
    reason: The converter builds the loss from other operators only where its shapes are fixed.
    seen_in: *lite
    when: [{operation: [cross_entropy], has: [dynamic-shape]}]
    shows: [error]
    message: neither a custom op nor a flex op
    case: operations/dynamic-shape[cross_entropy]
  - id: tflite/scatter-index-cut-to-32-bits
    cause: tflite/scatter-indices-are-cast
    title: An update at 2^32 + 1 goes to row 1, where TensorFlow raises
    reason: The index is checked only after it has lost its high bits.
    seen_in: *lite
    when:
      - {operation: [scatter, index_add], has: [index-is-class-in-32-bits]}
      - {operation: [index_add], has: [index-turns-negative-in-32-bits]}
    shows: [accepted-as-class, accepted]
    case: operations/past-32-bits[scatter]

  - id: tensorflow-onnx/negative-index-takes-a-row
    cause: tf2onnx/invalid-indices-get-onnx-rules
    title: Index -100 of 150 becomes row 50, where TensorFlow raises
    reason: ONNX's gathers and scatters count a negative index from the end.
    seen_in: &exported {tensorflow-onnx: 2.22.0}
    when: [{operation: [embedding, index, take_along_axis, scatter], has: [wrapping-index]}]
    shows: [accepted-as-class]
    case: operations/minus-100[embedding]
  - id: tensorflow-onnx/bad-label-gives-an-infinite-loss
    cause: tf2onnx/invalid-indices-get-onnx-rules
    title: A label out of range gives an infinite loss, where TensorFlow raises
    reason: The label is compared with a range, and the loss takes the logarithm of what it selects.
    seen_in: *exported
    when: [{operation: [cross_entropy], expects: [error]}]
    shows: [accepted-as-class]
    case: reported/loss-of-a-label-past-the-classes
  - id: tensorflow-onnx/negative-segment-is-a-row
    cause: tf2onnx/negative-segment-is-not-dropped
    title: The value of segment -1 is added to the last row, where TensorFlow drops it
    reason: ScatterND counts a negative id from the end.
    seen_in: *exported
    when: [{operation: [index_add], has: [wrapping-index], expects: [value]}]
    shows: [extra-hot]
    case: operations/minus-one[index_add]
  - id: tensorflow-onnx/far-negative-segment-raises
    cause: tf2onnx/negative-segment-is-not-dropped
    title: A segment id below minus the number of segments raises, where TensorFlow drops it
    reason: ScatterND refuses it.
    seen_in: *exported
    when: [{operation: [index_add], has: [index-below-minus-depth], expects: [value]}]
    shows: [error]
    message: ScatterND
    case: operations/below-minus-depth[index_add]
  - id: tensorflow-onnx/empty-segment-sum-raises
    cause: tf2onnx/segment-sum-needs-an-id
    title: A segment sum of no values raises
    reason: The exported graph asks for a tensor with a negative dimension.
    seen_in: *exported
    when: [{operation: [index_add], has: [empty]}]
    shows: [error]
    message: ConstantOfShape
    case: operations/empty[index_add]
  - id: tensorflow-onnx/segment-ids-of-another-rank
    cause: tf2onnx/segment-ids-must-be-a-vector
    title: A segment sum over a matrix of ids exports, and then cannot be loaded
    reason: tf2onnx logs its refusal, and leaves TensorFlow's own operator in the model.
    seen_in: *exported
    when: [{operation: [index_add], rank: {min: 2}}]
    shows: [error]
    message: SegmentSum
    case: operations/batch[index_add]
