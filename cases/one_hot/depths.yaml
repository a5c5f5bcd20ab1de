cases:
  - id: depth/one
    about: A class dimension of size 1 is dropped, or filled with the on value.
    indices: [0, 0, 0]
    depth: 1
    matrix: {axis: [0, -1]}
  - id: depth/one-out-of-range
    about: With one class, the indices are not read at all.
    tags: [negative-index]
    indices: [0, 1, -1, -2]
    depth: 1
  - id: depth/two
    about: Two classes are given one column, or any index but 0 is class 1.
    variants:
      in-range: {indices: [1, 0, 1]}
      out-of-range: {indices: [1, 0, 2]}
    depth: 2
  - id: depth/above-the-largest-index
    about: The given depth is replaced by an inferred one.
    indices: [0, 1, 0]
    depth: 10
  - id: depth/zero
    about: Depth 0 is taken to mean "infer it", or is divided by.
    question: Depth 0
    tags: [core]
    indices: [0, 1]
    depth: 0
  - id: depth/zero-on-an-inner-axis
    about: The inner size is found by dividing by the depth.
    indices: [0, 1]
    depth: 0
    axis: 0
  - id: depth/zero-with-empty-input
    about: Two sizes of 0 collapse into one.
    indices: []
    depth: 0
  - id: depth/zero-with-a-scalar
    about: The scalar path writes into an empty output.
    indices: 0
    depth: 0
  - id: depth/minus-one
    about: Depth -1 is inferred, where the contract does not say so.
    question: Depth -1
    tags: [core]
    indices: [0, 1, 2]
    depth: -1
  - id: depth/negative
    about: A negative depth gives an empty output, or loses its sign.
    tags: [core]
    indices: [0, 1, 2]
    depth: -3
  - id: depth/negative-with-empty-input
    about: An early return for empty input comes before the check of the depth.
    indices: []
    depth: -3
  - id: depth/absurd-and-3-in-32-bits
    about: The depth is narrowed to 32 bits, where 2^48 + 3 is 3.
    tags: [core]
    indices: [0, 1, 2]
    depth: 281474976710659
  - id: depth/negative-and-3-in-32-bits
    about: The depth is narrowed to 32 bits before its sign is checked.
    indices: [0, 1, 2]
    depth: -4294967293
  - id: depth/largest-int64
    about: The size of the output overflows to a negative number.
    indices: [0, 1]
    depth: 9223372036854775807
  - id: depth/bytes-overflow
    about: The count of elements fits in 64 bits, and the count of bytes wraps to a few.
    indices: [0]
    depth: 4611686018427387907  # 2^62 + 3

  - id: inferred/largest-plus-one
    about: The depth is the largest index, or the number of distinct ones.
    tags: [core]
    indices: [0, 4, 1]
    depth: null
  - id: inferred/only-zero
    about: The depth is at least 2, or 0.
    indices: [0, 0, 0]
    depth: null
  - id: inferred/smallest-is-not-zero
    about: The depth is the span of the indices.
    indices: [3, 4, 3]
    depth: null
  - id: inferred/largest-in-the-last-row
    about: The depth is taken from the first row, or for each row.
    indices: [[0, 1, 1], [2, 0, 3]]
    depth: null
    matrix: {axis: [0, -1]}
  - id: inferred/from-negative-indices
    about: The search for the largest index starts at 0, so it finds a class where there is none.
    tags: [negative-index]
    indices: [-1, -3]
    depth: null
  - id: inferred/from-what-is-not-finite
    about: The search for the largest index passes over NaN, or an infinity becomes a depth.
    depth: null
    variants:
      nan: {indices: [1.0, .nan, 2.0]}
      infinity: {indices: [1.0, .inf]}
      minus-infinity: {indices: [1.0, -.inf]}
  - id: inferred/scalar
    about: A scalar has no maximum to take.
    indices: 2
    depth: null
  - id: inferred/largest-of-the-type
    about: One is added to the largest index within its own type.
    depth: null
    variants:
      int8: {index_dtype: int8, indices: [0, 127]}
      uint8: {index_dtype: uint8, indices: [0, 255]}
      uint16: {index_dtype: uint16, indices: [0, 65535]}
      float16: {index_dtype: float16, indices: [2048.0, 0.0]}
  - id: inferred/with-a-negative-index
    about: The largest magnitude sets the depth.
    tags: [core, negative-index]
    indices: [[2, -7, 0]]
    depth: null
  - id: inferred/from-a-fraction
    about: The largest index is rounded up.
    indices: [0.0, 2.5, 1.0]
    depth: null
  - id: inferred/from-empty-input
    about: A depth is made up for no indices.
    tags: [core]
    indices: []
    depth: null
    expect: error
  - id: inferred/absurd
    about: An inferred depth is narrowed to 32 bits, or escapes the check of the size.
    indices: [0, 281474976710658]
    depth: null
    expect: error
