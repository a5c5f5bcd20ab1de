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
    title: OpenVINO reads an empty ONNX constant as a scalar
    basis: >-
      The class Tensor of its ONNX front end does so on purpose, for every constant, so the fault is
      no operation's own.
  - id: openvino/scalar-needs-a-constant-depth
    kind: bug
    title: OpenVINO's CPU plug-in takes a scalar only with a constant depth
    basis: >-
      OneHot's specification allows indices of rank 0, and the plug-in takes a depth at run time.
      But intel_cpu/src/nodes/one_hot.cpp counts a scalar as a vector, and its check of the ranks
      allows for that only if the depth is a constant.
  - id: openvino-onnx/gather-gives-zeros
    kind: documented
    title: OpenVINO reads ONNX's Gather as its own, which gives zeros for a bad index
    basis: >-
      The specification of Gather-8 fills such a row with zeros, where ONNX calls it an error. A
      change that is proposed upstream refuses only indices that are constants.
    upstream: https://github.com/openvinotoolkit/openvino/issues/35687
  - id: openvino/gather-divides-by-the-number-of-indices
    kind: bug
    title: OpenVINO's CPU plug-in divides by zero in a Gather with no indices
    basis: >-
      Neither ONNX's Gather nor Gather-8 rules out empty indices. For fixed shapes, createPrimitive
      in intel_cpu/src/nodes/gather.cpp divides by their number as it shares out the work.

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
  - id: openvino-onnx/float-indices-are-rounded
    cause: openvino/chooses-bfloat16
    title: With bfloat16 values, the float index 257 becomes class 256
    reason: On a processor with bfloat16 instructions, the CPU plug-in takes the indices in that type too.
    seen_in: {openvino-onnx: 2026.5.1}
    when: [{dtype: [bfloat16], has: [index-moved-in-bfloat16], expects: [value, undefined]}]
    shows: [moved-hot, missing-hot, extra-hot]
    intermittent: true
    case: found/float-class-past-bfloat16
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
  - id: openvino-onnx/lookup-indices-cut-to-32-bits
    cause: openvino/integers-run-as-int32
    title: In a lookup, a scatter or a loss, index 2^32 + 1 is row 1 and 2^32 - 1 the last row
    reason: An input keeps only its low 32 bits, before any operator checks it.
    seen_in: &onnx-reader {openvino-onnx: 2026.5.1}
    when:
      - operation: &indexing [embedding, index, take_along_axis, scatter, index_add, cross_entropy]
        has: [index-is-class-in-32-bits]
        expects: [error]
      - {operation: *indexing, has: [index-wraps-in-32-bits], expects: [error]}
    shows: [accepted-as-class]
    case: operations/past-32-bits[embedding]
  - id: openvino-onnx/bad-index-gives-zeros
    cause: openvino-onnx/gather-gives-zeros
    title: An id past the table gives a row of zeros, where ONNX asks for an error
    reason: The importer adds no check to Gather-8.
    seen_in: *onnx-reader
    when: [{operation: [embedding], has: [index-out-of-range-in-32-bits], expects: [error]}]
    shows: [accepted]
    case: reported/gather-past-the-table
  - id: openvino-onnx/empty-gather-crashes
    cause: openvino/gather-divides-by-the-number-of-indices
    title: An embedding of no ids kills the process
    reason: The division comes when the model is compiled, on an x86 processor with AVX2.
    seen_in: {openvino-onnx: 2026.5.1, openvino: 2026.5.1}
    when: [{operation: [embedding], has: [empty], lacks: [dynamic-shape]}]
    shows: [crash]
    message: SIGFPE
    intermittent: true
    case: operations/empty[embedding]
  - id: openvino-onnx/scatter-into-an-empty-constant-is-refused
    cause: openvino-onnx/empty-vector-is-a-scalar
    title: A model that scatters into an empty constant cannot be read
    reason: The constant becomes a scalar, and then has another rank than the indices.
    seen_in: *onnx-reader
    when: [{operation: [scatter], has: [empty], lacks: [dynamic-shape]}]
    shows: [error]
    message: Indices rank and data rank are required to be equal
    case: operations/empty[scatter]
  - id: openvino/lookup-indices-cut-to-32-bits
    cause: openvino/integers-run-as-int32
    title: In its own lookups and scatters, index 2^32 + 1 is row 1 and 2^32 - 1 the last row
    reason: An input keeps only its low 32 bits, before any operation checks it.
    seen_in: {openvino: 2026.5.1}
    when:
      - {operation: *indexing, has: [index-is-class-in-32-bits]}
      - {operation: *indexing, has: [index-wraps-in-32-bits]}
    shows: [extra-hot, accepted-as-class]
    case: operations/past-32-bits[embedding]
