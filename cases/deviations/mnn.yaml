deviations:
  - id: mnn/float-indices-are-misread
    title: A float index gives an all-off row
    reason: The kernel reads the bits of a float32 as an int32, and nothing refuses the type.
    seen_in: {mnn: 3.6.1}
    when:
      - index_dtype: [float16, float32, float64]
        has: [whole-nonzero-class]
        lacks: [illegal-axis, depth-past-32-bits]
    shows: [missing-hot]
    case: index-type/native[float32]
  - id: mnn/indices-cut-to-32-bits
    title: Index -2^32 + 1 becomes class 1
    reason: The Python API casts an int64 array to int32, which keeps only its low bits.
    seen_in: {mnn: 3.6.1}
    when:
      - {index_dtype: [int64], has: [index-is-class-in-32-bits, negative-index], lacks: [illegal-axis]}
    shows: [extra-hot]
    case: wide-index/negative-past-the-narrower-type[32-bits]
  - id: mnn/high-rank-overruns-the-shape
    title: Indices of a high rank crash the process
    reason: A tensor has room for a fixed number of dimensions, and nothing checks the rank.
    seen_in: {mnn: 3.6.1}
    when: [{rank: {min: 9}}]
    corrupts_memory: true
    case: shape/rank-16
