causes:
  - id: openvino/integers-run-as-int32
    kind: documented
    title: OpenVINO's CPU plug-in computes integers in 32 bits
    basis: >-
      Its CPU device page lists no wider integer precision, and its maintainers cite that page. The
      page does not say that values wrap or saturate.
    upstream: https://github.com/openvinotoolkit/openvino/issues/24072
  - id: openvino/float64-runs-as-float32
    kind: documented
    title: OpenVINO's CPU plug-in computes float64 in float32
    basis: >-
      Its CPU device page lists no floating-point precision wider than float32.
  - id: openvino/chooses-bfloat16
    kind: documented
    title: OpenVINO's CPU plug-in chooses bfloat16 by itself
    basis: >-
      By its CPU device page, it takes bfloat16 for float32 wherever the processor has that type.
  - id: openvino/constants-are-flushed
    kind: disputed
    title: OpenVINO flushes subnormal constants with that option off
    basis: >-
      Its CPU device page says that subnormals are kept unless denormals_optimization is set. Yet
      intel_cpu/src/nodes/input.cpp zeroes them in constants on purpose. A bare Concat shows it too,
      so the fault is not one-hot's own.
    upstream: https://github.com/openvinotoolkit/openvino/pull/19360
  - id: openvino/no-complex-types
    kind: documented
    title: OpenVINO has no complex types
    basis: >-
      Neither its element types nor the precisions on its CPU device page include one.
  - id: openvino-onnx/negative-index-was-not-wrapped
    kind: bug
    title: OpenVINO ignored negative indices in an ONNX model
    basis: >-
      OneHot-11 counts them from the end, and 2025.4.0 does so.
  - id: openvino/text-is-taken-for-numbers
    kind: disputed
    title: OpenVINO accepts text values and handles them as plain bytes
    basis: >-
      OneHot-11 takes text, and OpenVINO compiles the model. Split::evaluate in
      core/src/op/split.cpp then copies the string objects byte by byte. A bare Split of text
      damages the heap too, so the fault is not one-hot's own.
  - id: openvino-onnx/empty-vector-is-a-scalar
    kind: disputed
    title: OpenVINO reads an empty ONNX vector as a scalar
    basis: >-
      The class Tensor of its ONNX front end does so on purpose, for every constant. Such a depth is
      invalid in ONNX, and nothing promises an error for an invalid model.
  - id: openvino/scalar-needs-a-constant-depth
    kind: bug
    title: OpenVINO's CPU plug-in takes a scalar only with a constant depth
    basis: >-
      OneHot's specification allows indices of rank 0, and the plug-in takes a depth at run time.
      But intel_cpu/src/nodes/one_hot.cpp counts a scalar as a vector, and its check of the ranks
      allows for that only if the depth is a constant.

deviations:
  - id: openvino/indices-cut-to-32-bits
    cause: openvino/integers-run-as-int32
    title: Index 2^32 + 1 becomes class 1
    reason: The CPU plug-in runs 64-bit integers as int32, and an input keeps only its low bits.
    seen_in: &every-route {openvino: 2026.5.1, openvino-normalize: 2026.5.1, openvino-onnx: 2026.5.1}
    introduced_in: {openvino: 2025.4.0, openvino-onnx: 2025.4.0}
    when:
      - {index_dtype: [int64, uint64], has: [index-is-class-in-32-bits], expects: [value]}
    shows: [extra-hot]
    case: wide-index/past-32-bits
  - id: openvino/large-index-wraps
    cause: openvino/integers-run-as-int32
    title: Index 2^32 - 1 becomes the last class
    reason: Cut to int32 it is -1, which is then counted from the end.
    seen_in: {openvino-normalize: 2026.5.1, openvino-onnx: 2026.5.1}
    introduced_in: {openvino-onnx: 2025.4.0}
    when:
      - {index_dtype: [int64, uint32, uint64], has: [index-wraps-in-32-bits], expects: [value]}
    shows: [extra-hot]
    case: wide-index/turns-negative-in-32-bits
  - id: openvino/integer-values-saturate
    cause: openvino/integers-run-as-int32
    title: Integer values are clamped to the range of int32
    reason: The CPU plug-in runs wider integers as int32, and widens the result again.
    seen_in: *every-route
    when: [{dtype: [int64, uint32, uint64], has: [value-past-32-bits], expects: [value, undefined]}]
    shows: [wrong-value]
    case: values/int64-past-32-bits
  - id: openvino/float64-values-are-rounded
    cause: openvino/float64-runs-as-float32
    title: float64 values are rounded to float32, and clamped to its range
    reason: The CPU plug-in runs float64 as float32, and widens the result again.
    seen_in: *every-route
    when:
      - {dtype: [float64], has: [value-past-32-bits], expects: [value, undefined]}
      - {dtype: [float64], has: [infinite-value], expects: [value, undefined]}
    shows: [wrong-value, missing-hot, extra-hot]
    case: values/label-smoothing[float64]
  - id: openvino/subnormal-values-are-flushed
    cause: openvino/constants-are-flushed
    title: A subnormal value comes out as 0
    reason: The CPU plug-in flushes subnormal constants to zero.
    seen_in: *every-route
    when: [{dtype: [float32], has: [subnormal-value], expects: [value, undefined]}]
    shows: [wrong-value, missing-hot, extra-hot]
    case: values/subnormal[float32]
  - id: openvino/bfloat16-subnormals-are-flushed
    cause: openvino/constants-are-flushed
    title: A subnormal bfloat16 value comes out as 0
    reason: On a processor without bfloat16 instructions, the CPU plug-in flushes these too.
    seen_in: *every-route
    when: [{dtype: [bfloat16], has: [subnormal-value], expects: [value, undefined]}]
    shows: [wrong-value, missing-hot, extra-hot]
    intermittent: true
    case: values/subnormal[bfloat16]
  - id: openvino/float32-values-are-clamped
    cause: openvino/chooses-bfloat16
    title: The largest float32 values are clamped to the largest bfloat16
    reason: On a processor with bfloat16 instructions, the CPU plug-in clamps constants to that type.
    seen_in: *every-route
    when: [{dtype: [float32], has: [value-past-bfloat16], expects: [value, undefined]}]
    shows: [wrong-value]
    intermittent: true
    case: values/float-limits[float32]
  - id: openvino-onnx/missing-types
    cause: openvino/no-complex-types
    title: A model with complex values cannot be read
    reason: OpenVINO has no complex types.
    seen_in: {openvino-onnx: 2026.5.1}
    when: [{dtype: [complex64, complex128], expects: [value, error]}]
    shows: [error]
    message: Unsupported (data )?type
    missing_support: true
    case: values/complex[complex64]
  - id: openvino-onnx/negative-index-is-off
    cause: openvino-onnx/negative-index-was-not-wrapped
    title: Index -1 gives an all-off row, where ONNX gives the last class
    reason: ONNX's OneHot was read as OneHot-1, which does not count a negative index from the end.
    seen_in: {openvino-onnx: 2025.3.0}
    fixed_in: {openvino-onnx: 2025.4.0}
    when: [{has: [wrapping-index], expects: [value]}]
    shows: [missing-hot]
    case: range/minus-one
  - id: openvino-onnx/text-corrupts-memory
    cause: openvino/text-is-taken-for-numbers
    title: Text values give empty strings, and the process dies later
    reason: >-
      The pair of values is split by a copy of its bytes, which damages the heap when the strings
      are freed. The kernel writes nothing into the output.
    seen_in: {openvino-onnx: 2026.5.1}
    when: [{dtype: [string]}]
    corrupts_memory: true
    case: text/values[plain]
  - id: openvino-onnx/empty-depth-is-accepted
    cause: openvino-onnx/empty-vector-is-a-scalar
    title: A depth with no element gives an output with no classes
    reason: The importer turns a constant of shape (0,) into a scalar, which comes out as depth 0.
    seen_in: {openvino-onnx: 2026.5.1}
    when: [{has: [empty-depth], lacks: [run-time-depth, illegal-axis], expects: [error]}]
    shows: [accepted]
    case: reported/depth-as-an-empty-vector
  - id: openvino/scalar-at-a-run-time-depth-raises
    cause: openvino/scalar-needs-a-constant-depth
    title: A scalar index does not compile if the depth is an input
    reason: The CPU plug-in's check of the ranks refuses the node.
    seen_in: {openvino: 2026.5.1, openvino-normalize: 2026.5.1}
    when: [{has: [scalar, run-time-depth], expects: [value, error]}]
    shows: [error]
    message: incorrect number of input/output dimensions
    case: found/scalar-at-a-run-time-depth
