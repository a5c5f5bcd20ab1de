causes:
  - id: onnxruntime/few-kernels
    kind: documented
    title: ONNX Runtime has kernels for few types
    basis: >-
      Its docs/OperatorKernels.md lists only float32, int32 and int64 numbers for OneHot on the CPU.
      It does not say that only some triples of those exist.
  - id: onnxruntime/divides-by-an-empty-prefix
    kind: bug
    title: ONNX Runtime divided by zero on empty indices
    basis: >-
      It was reported upstream, and a merged pull request guards the division in onehot.cc.
    upstream: https://github.com/microsoft/onnxruntime/issues/20659
  - id: onnxruntime/float-indices-are-not-cast
    kind: bug
    title: ONNX Runtime did not cast float indices to integers
    basis: >-
      OneHot's specification casts them to int64, and 1.32.0 does so.
    upstream: https://github.com/microsoft/onnxruntime/pull/14285
  - id: onnxruntime/depth-zero-is-refused
    kind: disputed
    title: ONNX Runtime refuses depth 0
    basis: >-
      onehot.cc asks for a depth above 0 on purpose, and ONNX's text is silent. Either the runtime
      or the exporter could be asked to change.
  - id: onnxruntime/byte-order-is-ignored
    kind: disputed
    title: ONNX Runtime's Python API ignores an array's byte order
    basis: >-
      It is a fault of every input, not of one-hot, and the documentation says nothing of byte
      order.
  - id: onnxruntime/one-kernel-for-both-opsets
    kind: disputed
    title: ONNX Runtime gives opset 9 the negative indices of opset 11
    basis: >-
      OneHot-9 gives the off value for any index outside [0, depth), but it also asks for indices
      that are not negative. The review of the change to opset 11 calls those unsupported before.
    upstream: https://github.com/microsoft/onnxruntime/pull/2185

deviations:
  - id: onnxruntime/missing-types
    cause: onnxruntime/few-kernels
    title: Most of the types that ONNX allows have no kernel
    reason: The CPU provider registers OneHot for about a dozen triples of index, depth and value type.
    seen_in: {onnxruntime: 1.32.0, onnxruntime-opset9: 1.32.0}
    when:
      - {index_dtype: &lacking [int8, int16, uint8, uint16, uint32, uint64, float64], expects: &judged [value, error]}
      - {depth_dtype: *lacking, expects: *judged}
      - dtype: [bool, int8, int16, uint8, uint16, uint32, uint64, float64, complex64, complex128]
        expects: *judged
      # float16 runs as float32, wherever it stands.
      - {index_dtype: [int64], dtype: [int32], depth_dtype: [int32, int64], expects: *judged}
      - {index_dtype: [int64], dtype: [int64, bfloat16], depth_dtype: [int32, float16, float32], expects: *judged}
      - {index_dtype: [int32], depth_dtype: [int64], expects: *judged}
      - {index_dtype: [int32], dtype: [int32, int64], expects: *judged}
      - {index_dtype: [int32], dtype: [bfloat16], depth_dtype: [float16, float32], expects: *judged}
      - {index_dtype: &floats [float16, float32], dtype: [int32, bfloat16], expects: *judged}
      - {index_dtype: *floats, dtype: *floats, depth_dtype: [int32, int64], expects: *judged}
      - {index_dtype: *floats, dtype: [int64], depth_dtype: [int32, float16, float32], expects: *judged}
    shows: [error]
    message: NOT_IMPLEMENTED|not currently registered or supported
    missing_support: true
    case: index-type/native[uint8]
  - id: onnxruntime/empty-indices-divide-by-zero
    cause: onnxruntime/divides-by-an-empty-prefix
    title: Empty indices kill the process
    reason: >-
      The kernel divides the number of indices by the product of the dimensions before the axis,
      which is 0 if one of them is empty.
    seen_in: {onnxruntime: 1.26.0}
    fixed_in: {onnxruntime: 1.27.0}
    when:
      - {has: [empty-before-axis], depth: {min: 1}}
      - {has: [empty, illegal-axis], depth: {min: 1}}  # Its control call is on the last axis.
    shows: [crash]
    message: SIGFPE
    case: reported/empty-outer-size
  - id: onnxruntime/fractions-are-not-truncated
    cause: onnxruntime/float-indices-are-not-cast
    title: Index 1.5 gives an all-off row
    reason: >-
      ONNX casts a float index to an integer first. The kernel compares it with each class as it
      is, so only a whole number matches.
    seen_in: {onnxruntime: 1.31.1}
    fixed_in: {onnxruntime: 1.32.0}
    when: [{has: [fraction-of-a-class], expects: [value, undefined]}]
    shows: [missing-hot]
    case: depth-type/fractions
  - id: onnxruntime/byte-order-is-ignored
    cause: onnxruntime/byte-order-is-ignored
    title: Big-endian indices are read as little-endian ones
    reason: The Python API takes the buffer of a NumPy array without looking at its byte order.
    seen_in: {onnxruntime: 1.32.0, onnxruntime-opset9: 1.32.0, tensorflow-onnx: 2.22.0}
    when: [{layout: [byte-swapped], index_dtype: [int32, int64, float16, float32], some_index: {min: 1}}]
    shows: [missing-hot, moved-hot, extra-hot]
    case: layout/byte-swapped[int64]
  - id: onnxruntime-opset9/negative-index-becomes-a-class
    cause: onnxruntime/one-kernel-for-both-opsets
    title: In opset 9, index -1 becomes the last class
    reason: The kernel counts a negative index from the end, whatever the opset of the model.
    seen_in: {onnxruntime-opset9: 1.32.0}
    when: [{has: [wrapping-index], lacks: [scalar, illegal-axis, depth-past-32-bits]}]
    shows: [extra-hot]
    case: range/minus-one
  - id: onnxruntime/empty-depth-aborts
    cause: onnx/shape-inference-crashed-on-an-empty-depth
    title: A depth that is an empty vector aborts the process
    reason: It comes with ONNX's shape inference, which read the first element of an empty vector.
    seen_in: {onnxruntime: 1.26.0}
    introduced_in: {onnxruntime: 1.21.0}
    fixed_in: {onnxruntime: 1.32.0}
    when: [{has: [empty-depth], lacks: [run-time-depth]}]
    shows: [crash]
    case: reported/depth-as-an-empty-vector
  - id: onnxruntime/empty-loss-does-not-load
    cause: onnx/loss-function-needs-a-batch
    title: A model with the loss of an empty batch cannot be loaded
    reason: ONNX Runtime has no kernel for the loss, and runs the function that ONNX gives for it.
    seen_in: {onnxruntime: 1.32.0, torch-onnx: 2.13.0, torch-onnx-legacy: 2.13.0}
    when: [{operation: [cross_entropy], has: [empty], lacks: [dynamic-shape]}]
    shows: [error]
    message: Invalid Target shape product of 0
    case: operations/empty[cross_entropy]
