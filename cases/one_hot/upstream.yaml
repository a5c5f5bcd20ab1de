# The examples of MNN, clDNN, Bolt and MindSpore.
cases:
  - id: mnn/vector
    about: The plain call; a kernel that fails it fails everything.
    source: &mnn MNN test/op/OneHotTest.cpp
    tags: [core]
    indices: [0, 1, 2]
    index_dtype: int32
    depth: 3
    dtype: float32
    contract: mnn
    expect: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
  - id: mnn/negative-index
    about: Index -1 between valid ones, with an on value that is not 1.
    source: *mnn
    tags: [core, negative-index]
    indices: [0, 2, -1, 1]
    index_dtype: int32
    depth: 3
    on_value: 5
    off_value: 0
    dtype: float32
    contract: mnn
    expect: [[5, 0, 0], [0, 0, 5], [0, 0, 0], [0, 5, 0]]
  - id: mnn/matrix
    about: Indices of rank 2 that are flattened, or whose last one is let through.
    source: *mnn
    tags: [core, negative-index]
    indices: [[0, 2], [1, -1]]
    index_dtype: int32
    depth: 3
    dtype: float32
    contract: mnn
    expect: [[[1, 0, 0], [0, 0, 1]], [[0, 1, 0], [0, 0, 0]]]

  - id: cldnn/declared-shape
    about: The depth is read from the wrong dimension of a declared output shape.
    source: clDNN src/one_hot.cpp
    indices: {random: [0, 5], seed: 1}
    shape: [1, 10, 10, 10]
    output_shape: [10, 10, 5, 10]
    axis: 2
    contract: cldnn
    matrix: {index_dtype: [int8, uint8, int32, int64]}
  - id: cldnn/indices-round-the-range
    about: Indices from -2 to depth + 2 reach another line, on some axis.
    source: clDNN one_hot_gpu_test.cpp
    tags: [negative-index]
    indices: {random: [-2, 8], seed: 2}
    shape: [1, 4, 3, 6]
    index_dtype: int32
    contract: cldnn
    variants:
      b: {axis: 0, output_shape: [5, 4, 3, 6]}
      f: {axis: 1, output_shape: [4, 5, 3, 6]}
      y: {axis: 2, output_shape: [4, 3, 5, 6]}
      x: {axis: 3, output_shape: [4, 3, 6, 5]}
  - id: cldnn/output-has-the-input-type
    about: The batch dimension is kept, or the output takes a default type.
    source: clDNN one_hot_ref.cl
    indices: [[[[0, 2]]]]
    index_dtype: uint8
    output_shape: [1, 3, 1, 2]
    axis: 1
    contract: cldnn
    expect: [[[[1, 0]], [[0, 0]], [[0, 1]]]]
  - id: cldnn/refuses-axis-above-3
    about: An axis that a four-dimensional output does not have.
    source: clDNN src/one_hot.cpp
    indices: [[[[0]]]]
    output_shape: [1, 1, 1, 1]
    axis: 4
    contract: cldnn
    expect: error
  - id: cldnn/refuses-batch-above-1
    about: A batch for which the output has no dimension left.
    source: clDNN src/one_hot.cpp
    indices: {cycle: [0]}
    shape: [10, 1, 1, 1]
    output_shape: [10, 1, 50, 1]
    axis: 2
    contract: cldnn
    expect: error
  - id: cldnn/refuses-other-output-shape
    about: A declared shape that the input does not fill.
    source: clDNN src/one_hot.cpp
    indices: [[[[0]]]]
    output_shape: [1, 5, 50, 1]
    axis: 2
    contract: cldnn
    expect: error

  - id: bolt/output-types
    about: The caller's choice of output type is ignored.
    source: &bolt Bolt compute/tensor/src/onehot.cpp
    indices: [2, 0, 1]
    index_dtype: int32
    depth: 3
    on_value: 7
    off_value: -1
    contract: bolt
    expect: [[-1, -1, 7], [7, -1, -1], [-1, 7, -1]]
    matrix: {dtype: [float32, float16, int8]}
  - id: bolt/axis-from-the-end
    about: Shape inference counts a negative axis against the input's rank.
    source: *bolt
    indices: [2, 0]
    index_dtype: int32
    depth: 3
    axis: -2
    contract: bolt
    expect: [[0, 1], [0, 0], [1, 0]]
  - id: bolt/adds-the-depth
    about: A negative index that must count from the end.
    source: *bolt
    tags: [negative-index]
    indices: [0, -1, -3]
    index_dtype: int32
    depth: 3
    contract: bolt
    expect: [[1, 0, 0], [0, 0, 1], [1, 0, 0]]
  - id: bolt/writes-into-another-row
    about: With no range check, index 4 sets an element of the next row.
    source: *bolt
    indices: [4, 0, 2]
    index_dtype: int32
    depth: 3
    contract: bolt
    expect: [[0, 0, 0], [1, 0, 0], [0, 0, 1]]
  - id: bolt/writes-past-the-buffer
    about: With no range check, the last index writes after the output.
    source: *bolt
    indices: [0, 1, 5]
    index_dtype: int32
    depth: 3
    contract: bolt
    expect: [[1, 0, 0], [0, 1, 0], [0, 0, 0]]
  - id: bolt/axis-modulo-the-rank
    about: An illegal axis is folded into a legal one.
    source: *bolt
    indices: [0, 1, 2]
    index_dtype: int32
    depth: 3
    axis: 3
    contract: bolt
    expect: error
  - id: bolt/type-without-a-kernel
    about: A type that has no kernel is run through another type's.
    source: *bolt
    indices: [0, 1, 2]
    index_dtype: int32
    depth: 3
    dtype: int16
    native: true

  - id: mindspore/label-encoding
    about: A label is encoded as some other class, which a sum of differences cannot see.
    source: MindSpore tests/ut/python/dataset/test_onehot_op.py
    indices: [3, 0, 9]
    index_dtype: int32
    depth: 10
    contract: mindspore-dataset
    expect:
      - [0, 0, 0, 1, 0, 0, 0, 0, 0, 0]
      - [1, 0, 0, 0, 0, 0, 0, 0, 0, 0]
      - [0, 0, 0, 0, 0, 0, 0, 0, 0, 1]
