cases:
  - id: float-index/half
    about: A fraction is rounded, or matches no class.
    question: Index 1.5, depth 3
    tags: [core]
    indices: [0.0, 1.5, 2.0]
    depth: 3
  - id: float-index/whole
    about: A float that is a whole number is read as integer bits.
    indices: [2.0, 0.0, 1.0]
    depth: 3
  - id: float-index/fractions
    about: A fraction is rounded up or to the nearest, in one float type.
    indices: [0.75, 1.25, 2.75]
    depth: 3
    matrix: {index_dtype: [float16, bfloat16, float32, float64]}
  - id: float-index/just-below-a-class
    about: A float64 index passes through float32 and is rounded up.
    indices: [0.9999999999999999, 1.9999999999999998, 2.9999999999999996]
    index_dtype: float64
    depth: 3
  - id: float-index/just-below-a-class-in-float32
    about: An epsilon is added before the cut, or the index passes through float16.
    indices: [0.99999994, 1.9999999, 2.9999998]
    depth: 3
  - id: float-index/between-minus-one-and-zero
    about: -0.5 is floored, or refused for its sign, though it is class 0.
    indices: [1.0, -0.5, -0.99]
    depth: 3
  - id: float-index/minus-zero
    about: The sign bit of -0.0 makes it a negative index.
    indices: [1.0, -0.0, 2.0]
    depth: 3
    native: true
  - id: float-index/negative-fraction
    about: The depth is added before the cut, or the cut goes down.
    tags: [negative-index]
    indices: [0.0, -1.5, -3.5]
    depth: 3
  - id: float-index/fraction-past-the-depth
    about: 3.5 is checked against depth + 1, or clamped.
    indices: [0.0, 3.5, 2.0]
    depth: 3
  - id: float-index/nan
    about: NaN is cast to class 0, or passes a range check made of comparisons.
    question: Index NaN, depth 3
    indices: [1.0, .nan, 2.0]
    depth: 3
  - id: float-index/nan-in-other-types
    about: NaN is found in float32 only.
    indices: [1.0, .nan, 2.0]
    depth: 3
    matrix: {index_dtype: [float16, bfloat16, float64]}
  - id: float-index/infinity
    about: An infinity is cast to 0, or saturates to the last class.
    indices: [1.0, .inf, 1.0]
    depth: 3
    matrix: {index_dtype: [float16, float32]}
  - id: float-index/minus-infinity
    about: Minus infinity is cast to 0, or wrapped.
    indices: [1.0, -.inf, 1.0]
    depth: 3
  - id: float-index/past-int32
    about: A float is cast through 32 bits and comes out as class 1.
    indices: [0.0, 4294967297.0, 2.0]
    index_dtype: float64
    depth: 3
  - id: float-index/past-int64
    about: A cast that overflows lands on a class.
    indices: [1e30, 1.0, -1e30]
    depth: 3
  - id: float-index/subnormal
    about: A tiny index is not cut to class 0.
    indices: [1e-45, 1.0, -1e-45]
    depth: 3
  - id: float-index/depth-past-the-type
    about: The classes are counted in the float type, in which neighbours are equal.
    native: true
    variants:
      bfloat16: {index_dtype: bfloat16, indices: [256.0, 1.0, 298.0], depth: 300}
      float16: {index_dtype: float16, indices: [2048.0, 1.0, 2050.0], depth: 2052}
  - id: float-index/depth-rounds-to-the-index
    about: The depth is rounded to the float type, and the last class is refused.
    indices: [2048.0, 0.0]
    index_dtype: float16
    depth: 2049
  - id: float-index/inner-axis
    about: Only the last-axis path cuts fractions.
    indices: [[0.5, 2.5, 1.5], [1.0, 0.25, 2.75]]
    depth: 4
    axis: 1
