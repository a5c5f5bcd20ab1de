deviations:
  - id: openvino/indices-cut-to-32-bits
    title: Index 2^32 + 1 becomes class 1
    reason: The CPU plug-in runs 64-bit integers as int32, and an input keeps only its low bits.
    seen_in: &every-route {openvino: 2026.5.1, openvino-normalize: 2026.5.1, openvino-onnx: 2026.5.1}
    when:
      - {index_dtype: [int64, uint64], has: [index-is-class-in-32-bits], expects: [value]}
    shows: [extra-hot]
    case: wide-index/past-32-bits
  - id: openvino/large-index-wraps
    title: Index 2^32 - 1 becomes the last class
    reason: Cut to int32 it is -1, which is then counted from the end.
    seen_in: {openvino-normalize: 2026.5.1, openvino-onnx: 2026.5.1}
    when:
      - {index_dtype: [int64, uint32, uint64], has: [index-wraps-in-32-bits], expects: [value]}
    shows: [extra-hot]
    case: wide-index/turns-negative-in-32-bits
  - id: openvino/integer-values-saturate
    title: Integer values are clamped to the range of int32
    reason: The CPU plug-in runs wider integers as int32, and widens the result again.
    seen_in: *every-route
    when: [{dtype: [int64, uint32, uint64], has: [value-past-32-bits], expects: [value, undefined]}]
    shows: [wrong-value]
    case: values/int64-past-32-bits
  - id: openvino/float64-values-are-rounded
    title: float64 values are rounded to float32, and clamped to its range
    reason: The CPU plug-in runs float64 as float32, and widens the result again.
    seen_in: *every-route
    when:
      - {dtype: [float64], has: [value-past-32-bits], expects: [value, undefined]}
      - {dtype: [float64], has: [infinite-value], expects: [value, undefined]}
    shows: [wrong-value, missing-hot, extra-hot]
    case: values/label-smoothing[float64]
  - id: openvino/subnormal-values-are-flushed
    title: A subnormal value comes out as 0
    reason: The CPU plug-in flushes subnormal constants to zero.
    seen_in: *every-route
    when: [{dtype: [float32], has: [subnormal-value], expects: [value, undefined]}]
    shows: [wrong-value, missing-hot, extra-hot]
    case: values/subnormal[float32]
  - id: openvino/bfloat16-subnormals-are-flushed
    title: A subnormal bfloat16 value comes out as 0
    reason: On a processor without bfloat16 instructions, the CPU plug-in flushes these too.
    seen_in: *every-route
    when: [{dtype: [bfloat16], has: [subnormal-value], expects: [value, undefined]}]
    shows: [wrong-value, missing-hot, extra-hot]
    intermittent: true
    case: values/subnormal[bfloat16]
  - id: openvino/float32-values-are-clamped
    title: The largest float32 values are clamped to the largest bfloat16
    reason: On a processor with bfloat16 instructions, the CPU plug-in clamps constants to that type.
    seen_in: *every-route
    when: [{dtype: [float32], has: [value-past-bfloat16], expects: [value, undefined]}]
    shows: [wrong-value]
    intermittent: true
    case: values/float-limits[float32]
  - id: openvino-onnx/missing-types
    title: A model with complex values cannot be read
    reason: OpenVINO has no complex types.
    seen_in: {openvino-onnx: 2026.5.1}
    when: [{dtype: [complex64, complex128], expects: [value, error]}]
    shows: [error]
    message: Unsupported type
    missing_support: true
    case: values/complex[complex64]
