causes:
  - id: mnn/rank-is-not-checked
    kind: disputed
    title: MNN writes past a tensor's room for dimensions
    basis: >-
      source/shape/ShapeOneHot.cpp writes rank + 1 lengths with no check against MNN_MAX_TENSOR_DIM.
      But expand_dims crashes from the same rank, and abs from the next, so the fault is not
      one-hot's own.
  - id: mnn/index-type-is-not-checked
    kind: disputed
    title: MNN reads float indices as int32
    basis: >-
      CPUOneHot.cpp reads the buffer as int whatever its type. The documentation names no index
      type, so it neither promises floats nor rules them out.
  - id: mnn/integers-cast-to-int32
    kind: disputed
    title: MNN's Python API casts int64 to int32
    basis: >-
      _to_var in MNN/expr/__init__.py does so on purpose. The documentation neither promises int64
      nor warns of the cast.
  - id: mnn/scatter-checks-no-axis
    kind: disputed
    title: MNN's scatter does not check an index against its own axis
    basis: >-
      source/geometry/GeometryScatter.cpp sums the indices into one flat offset. The documentation
      of expr.scatter_nd says nothing of a bad index.

deviations:
  - id: mnn/float-indices-are-misread
    cause: mnn/index-type-is-not-checked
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
    cause: mnn/integers-cast-to-int32
    title: Index -2^32 + 1 becomes class 1
    reason: The Python API casts an int64 array to int32, which keeps only its low bits.
    seen_in: {mnn: 3.6.1}
    when:
      - {index_dtype: [int64], has: [index-is-class-in-32-bits, negative-index], lacks: [illegal-axis]}
    shows: [extra-hot]
    case: wide-index/negative-past-the-narrower-type[32-bits]
  - id: mnn/high-rank-overruns-the-shape
    cause: mnn/rank-is-not-checked
    title: Indices of a high rank crash the process
    reason: A tensor has room for a fixed number of dimensions, and nothing checks the rank.
    seen_in: {mnn: 3.6.1}
    when: [{rank: {min: 9}}]
    corrupts_memory: true
    case: shape/rank-16

  - id: mnn/scatter-writes-into-another-row
    cause: mnn/scatter-checks-no-axis
    title: A scatter at -1, or past the end, writes into another row
    reason: An update is dropped only if its flat offset lies outside the whole output.
    seen_in: {mnn: 3.6.1}
    when:
      - {operation: [scatter], has: [index-marks-another-row]}
      - {operation: [scatter], has: [bad-indices-reach-other-rows], lacks: [negative-index]}
    shows: [wrong-value]
    case: operations/minus-one[scatter]
