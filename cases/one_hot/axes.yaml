cases:
  - id: axis/of-a-vector
    about: The two dimensions come out in the other order.
    tags: [core]
    indices: [2, 0]
    depth: 3
    matrix: {axis: [0, 1]}
  - id: axis/square
    about: A transposed output, which has the right shape when the sizes are equal.
    indices: [1, 2, 0]
    depth: 3
    axis: 0
  - id: axis/of-a-matrix
    about: The new axis is swapped into place rather than moved, or reshaped into it.
    indices: [[0, 3, 1], [2, 2, 0]]
    depth: 4
    matrix: {axis: [-3, -2, 0, 1, 2]}
  - id: axis/of-a-cube
    about: Dimensions are permuted, which equal sizes hide from the shape.
    indices: {random: [0, 3], seed: 5}
    shape: [3, 3, 3]
    depth: 3
    matrix: {axis: [-4, -3, 0, 1, 2, 3]}
  - id: axis/of-rank-4
    about: An outer or inner size takes only the neighbouring dimension.
    indices: {random: [0, 6], seed: 6}
    shape: [2, 3, 4, 5]
    depth: 6
    matrix: {axis: [-5, -4, -3, -2, -1, 0]}
  - id: axis/of-rank-4-from-the-front
    about: An axis above 2 takes a path made for fewer dimensions.
    indices: {random: [0, 6], seed: 7}
    shape: [2, 3, 4, 5]
    depth: 6
    matrix: {axis: [1, 2, 3, 4]}
  - id: axis/of-a-scalar
    about: The one legal axis of a scalar is refused.
    indices: 1
    depth: 3
    axis: 0
  - id: axis/minus-two-as-written
    about: An axis below -1 is not counted from the end, and not refused either.
    question: Axis -2, indices of shape (2, 3), depth 4
    tags: [core]
    indices: [[0, 3, 1], [2, 2, 0]]
    depth: 4
    axis: -2
    native: true
  - id: axis/front-from-the-end-as-written
    about: The lowest legal axis is refused, or counted against the input's rank.
    indices: [[0, 3, 1], [2, 2, 0]]
    depth: 4
    axis: -3
    native: true
  - id: axis/values-on-an-inner-axis
    about: The inner-axis path knows only 1 and 0.
    indices: [[0, 3, 1], [2, 2, 0]]
    depth: 4
    on_value: -2
    off_value: 9
    matrix: {axis: [0, 1], dtype: [int8, float16, float32, int64]}
  - id: axis/first-illegal-above
    about: An axis past the end is clamped, or taken modulo the rank.
    tags: [core]
    depth: 4
    variants:
      scalar: {indices: 1, axis: 1}
      vector: {indices: [2, 0], axis: 2}
      matrix: {indices: [[0, 3, 1], [2, 2, 0]], axis: 3}
  - id: axis/first-illegal-below
    about: An axis before the front is clamped, or wrapped twice.
    depth: 4
    variants:
      scalar: {indices: 1, axis: -2}
      vector: {indices: [2, 0], axis: -3}
      matrix: {indices: [[0, 3, 1], [2, 2, 0]], axis: -4}
  - id: axis/far-illegal
    about: Only the first illegal axes are refused, or the axis is narrowed to a byte.
    indices: [2, 0]
    depth: 4
    matrix: {axis: [256, -100]}
  - id: axis/illegal-in-64-bits
    about: The axis is narrowed to 32 bits, where it is 0.
    indices: [2, 0]
    depth: 4
    axis: 4294967296
  - id: axis/illegal-on-empty-input
    about: An early return for empty input comes before the check of the axis.
    indices: []
    depth: 3
    axis: 2
