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
