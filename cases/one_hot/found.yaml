# Calls that showed a fault of some target which no other case did.
cases:
  - id: found/float64-depth-at-run-time
    about: A float64 depth that is an input is read as a float32.
    indices: [0, 2, 1]
    depth: 3
    depth_dtype: float64
    depth_at: run
  - id: found/negative-half-float-index-of-many-classes
    about: The depth is added to a negative index in float16, which cannot hold the sum.
    indices: [0.0, -1.0]
    index_dtype: float16
    depth: 2052
  - id: found/class-past-float32-in-a-graph
    about: In a graph, the indices are cast to float32, which has no 2^24 + 1.
    indices: [16777217]
    depth: 16777219
    dynamic_axes: [0]
  - id: found/scalar-at-a-run-time-depth
    about: A scalar is taken only if the depth is a constant.
    indices: 1
    depth: 3
    depth_at: run
  - id: found/integers-at-a-run-time-depth
    about: For an integer output, an exporter builds a table that needs the depth.
    indices: [0, 2]
    depth: 3
    depth_at: run
    dtype: int64
  - id: found/depth-zero-with-narrow-indices
    about: A converter folds an empty output away, and so takes a type that it otherwise refuses.
    indices: [0]
    depth: 0
    matrix: {index_dtype: [int8, uint8]}
  - id: found/float-class-past-bfloat16
    about: For a bfloat16 output, float32 indices are rounded to that type too, which has no 257.
    indices: [257.0]
    depth: 300
    dtype: bfloat16
  - id: found/fraction-just-above-minus-one
    about: The depth is added before the index is cut, and the sum rounds to the last class.
    indices: [-0.9999999999999999]
    index_dtype: float64
    depth: 8
