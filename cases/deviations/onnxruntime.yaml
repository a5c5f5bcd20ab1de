deviations:
  - id: onnxruntime/missing-types
    title: Most of the types that ONNX allows have no kernel
    reason: The CPU provider registers OneHot for about a dozen triples of index, depth and value type.
    seen_in: {onnxruntime: 1.32.0}
    when:
      - {index_dtype: [int8, int16, uint8, uint16, uint32, uint64, float16, float64], expects: &judged [value, error]}
      - dtype: [bool, int8, int16, uint8, uint16, uint32, uint64, float64, complex64, complex128]
        expects: *judged
      - {index_dtype: [int32], dtype: [int32, int64, float16], expects: *judged}
      - {index_dtype: [float32], dtype: [int32, float16, bfloat16], expects: *judged}
    shows: [error]
    message: NOT_IMPLEMENTED|not currently registered or supported
    missing_support: true
    case: index-type/native[uint8]
