cases:
  - id: shape/scalar
    about: A scalar is treated as a vector of one.
    question: A scalar index, depth 3
    tags: [core]
    indices: 1
    depth: 3
    expect: [0, 1, 0]
  - id: shape/scalar-out-of-range
    about: The scalar path has no range check.
    indices: 3
    depth: 3
  - id: shape/scalar-negative
    about: The scalar path indexes from the end.
    tags: [negative-index]
    indices: -1
    depth: 3
  - id: shape/scalar-with-values
    about: The scalar path knows only 1 and 0.
    indices: 2
    depth: 3
    on_value: 4
    off_value: -4
  - id: shape/scalar-of-depth-one
    about: An output of one element becomes a scalar.
    indices: 0
    depth: 1
  - id: shape/empty
    about: A minimum or a maximum is taken of nothing, or the depth is lost from the shape.
    question: Empty input, depth 3
    tags: [core]
    indices: []
    depth: 3
  - id: shape/empty-dimension
    about: A size of 0 is divided by, or read as "keep this dimension" in a reshape.
    indices: []
    depth: 4
    matrix:
      shape: [[2, 0], [0, 2], [2, 0, 3]]
      axis: [0, 1, -1]
  - id: shape/empty-keeps-its-type
    about: An early return for empty input gives the default type.
    indices: []
    depth: 3
    matrix: {dtype: [int32, float16]}
  - id: shape/empty-float-indices
    about: The check for NaN reduces over nothing.
    indices: []
    index_dtype: float32
    depth: 3
  - id: shape/one-index
    about: A vector of one is treated as a scalar.
    indices: [1]
    depth: 3
  - id: shape/unit-dimensions
    about: A dimension of size 1 is dropped.
    indices: {cycle: [2, 0, 1]}
    depth: 3
    matrix:
      shape: [[1, 3], [1, 1], [2, 1, 2], [1, 2, 1]]
  - id: shape/unit-dimension-at-the-axis
    about: A channel dimension of size 1 is replaced by the classes, rather than joined by them.
    indices: {cycle: [2, 0, 1]}
    shape: [2, 1, 2]
    depth: 3
    matrix: {axis: [1, 2]}
  - id: shape/last-dimension-equals-depth
    about: Input whose last size is the depth is taken to be one-hot already.
    indices: [[0, 1, 0], [1, 0, 0]]
    depth: 3
  - id: shape/rank-5
    about: Shapes are held in four or five fixed dimensions.
    tags: [core]
    indices: {random: [0, 3], seed: 8}
    shape: [2, 3, 1, 2, 2]
    depth: 3
    matrix: {axis: [2, -1]}
  - id: shape/rank-8
    about: Shapes are held in eight fixed dimensions, and the output has nine.
    indices: {random: [0, 3], seed: 9}
    shape: [2, 1, 2, 1, 3, 2, 1, 2]
    depth: 3
    matrix: {axis: [0, 5, -1]}
  - id: shape/rank-16
    about: A rank past any fixed array of dimensions overruns it.
    indices: {random: [0, 3], seed: 10}
    shape: [2, 1, 1, 1, 1, 1, 1, 2, 1, 1, 1, 1, 1, 1, 1, 2]
    depth: 3

  - id: layout/vector
    about: The strides of a vector are ignored.
    indices: [2, 0, 1, 1]
    depth: 3
    matrix: {layout: [strided, reversed], index_dtype: [int32, int64]}
  - id: layout/matrix
    about: A matrix is read in the order of its memory.
    indices: [[0, 3, 1], [2, 2, 0]]
    depth: 4
    matrix: {layout: [strided, reversed, column-major], axis: [1, -1]}
  - id: layout/column-major-cube
    about: The output takes the input's memory order, and is then filled as if it were dense.
    indices: {random: [0, 3], seed: 5}
    shape: [3, 3, 3]
    index_dtype: int32
    depth: 3
    layout: column-major
  - id: layout/long-and-strided
    about: Only the path for small inputs follows strides.
    indices: {random: [0, 10], seed: 11}
    shape: [4099]
    depth: 10
    layout: strided
  - id: layout/images
    about: A view that is dense along some dimensions, or in some order, is taken to be dense.
    indices: {random: [0, 4], seed: 49}
    shape: [2, 5, 19]
    depth: 4
    matrix: {layout: [cropped, mirrored, transposed], axis: [1, -1]}
  - id: layout/broadcast
    about: A stride of 0 is read as if the indices were dense.
    layout: broadcast
    depth: 4
    variants:
      one-label: {indices: [2, 2, 2]}
      rows: {indices: [[0, 3, 1], [0, 3, 1]]}
      columns: {indices: [[1, 1, 1], [3, 3, 3]], axis: 1}
      batch: {indices: {cycle: [0, 3, 1, 2, 2]}, shape: [64, 4100], index_dtype: int32, dtype: uint8}
  - id: layout/byte-swapped
    about: Indices from a big-endian file are read in the machine's own order.
    indices: [2, 0, 1, 258]
    depth: 259
    layout: byte-swapped
    matrix: {index_dtype: [int16, int32, int64, float32]}
  - id: layout/read-only
    about: A writable buffer is demanded for the indices.
    indices: [2, 0, 1]
    depth: 3
    layout: read-only
    matrix: {index_dtype: [int32, int64]}
  - id: layout/read-only-out-of-range
    about: Indices are wrapped or masked in place.
    tags: [negative-index]
    indices: [2, -1, 3]
    depth: 3
    layout: read-only
