# Faults that users reported elsewhere. The inputs are rebuilt from the reports' descriptions.
cases:
  - id: reported/minus-one-by-contract
    about: A runtime follows another framework's rule for -1.
    source: github.com/onnx/onnx/issues/4154
    tags: [negative-index]
    indices: [0, -1]
    depth: 3
    contract: onnx
    expect: [[1, 0, 0], [0, 0, 1]]
  - id: reported/compiled-range-check
    about: A compiler drops the range check.
    source: github.com/pytorch/pytorch/issues/144211
    tags: [core]
    indices: [0, 2]
    depth: 1
    contract: torch
    expect: error
  - id: reported/compiled-depth-zero
    about: A compiler drops the check of the depth.
    source: github.com/pytorch/pytorch/pull/185922
    tags: [core]
    indices: [0, 1, 2]
    depth: 0
    contract: torch
    expect: error
  - id: reported/size-held-in-the-index-type
    about: The count of 256 indices wraps to 0 in uint8.
    source: github.com/tensorflow/tensorflow/issues/26099
    tags: [core]
    indices: {random: [0, 10]}
    shape: [256]
    index_dtype: uint8
    depth: 10
    axis: 0
  - id: reported/empty-outer-size
    about: The inner size is found by dividing by an outer size of 0.
    source: github.com/tensorflow/tensorflow/pull/49086
    tags: [core]
    indices: []
    shape: [0, 2]
    depth: 3
    expect: []
  - id: reported/stray-element
    about: An index out of range sets an element of another row.
    source: github.com/tensorflow/tfjs/issues/443
    tags: [negative-index]
    indices: [-1, 5, 12345]
    depth: 5
    expect: [[0, 0, 0, 0, 0], [0, 0, 0, 0, 0], [0, 0, 0, 0, 0]]
  - id: reported/modulo-for-wrap
    about: Wrapping is done with a modulo, which also brings in what is out of range.
    source: github.com/onnx/onnx/pull/8113
    tags: [negative-index]
    indices: [3, -4, -1]
    depth: 3
    contract: onnx
    expect: [[0, 0, 0], [0, 0, 0], [0, 0, 1]]
  - id: reported/values-are-picked
    about: The values are computed from their difference, which overflows.
    source: &picked github.com/onnx/onnx/pull/8434
    tags: [core]
    indices: [0, 2]
    depth: 3
    on_value: 3e38
    off_value: -3e38
    expect: [[3e38, -3e38, -3e38], [-3e38, -3e38, 3e38]]
  - id: reported/bool-values
    about: The values are computed from their difference, which bool does not have.
    source: *picked
    indices: [0, 2]
    depth: 3
    dtype: bool
    on_value: false
    off_value: true
    expect: [[false, true, true], [true, true, false]]
  - id: reported/float-indices
    about: A float index is compared without being cut to an integer.
    source: github.com/microsoft/onnxruntime/pull/14285
    indices: [1.76, 0.4, 0.98, 2.24]
    depth: 3
    contract: onnx
    expect: [[0, 1, 0], [1, 0, 0], [1, 0, 0], [0, 0, 1]]
  - id: reported/axis-minus-two
    about: Only -1 is known as a negative axis.
    source: github.com/microsoft/onnxruntime/issues/1313
    indices: [[0, 1], [2, 0]]
    depth: 3
    axis: -2
    expect: [[[1, 0], [0, 1], [0, 0]], [[0, 1], [0, 0], [1, 0]]]
  - id: reported/absurd-depth
    about: The size of the output overflows to 0.
    source: github.com/microsoft/onnxruntime/pull/28014
    tags: [core]
    indices: [0, 1, 2, 3]
    depth: 4611686018427387904  # 2^62
    expect: error
  - id: reported/column-of-labels
    about: A last dimension of size 1 is dropped.
    source: github.com/keras-team/keras/pull/19790
    question: A column of labels, shape (2, 1)
    tags: [core]
    indices: [[0], [2]]
    depth: 3
    expect: [[[1, 0, 0]], [[0, 0, 1]]]
  - id: reported/importer-does-not-wrap
    about: An importer of ONNX gives a negative index its own operator's meaning.
    source: github.com/apache/tvm/issues/20217
    tags: [core, negative-index]
    indices: [0, 2, 4, -1]
    depth: 5
    dtype: int64
    contract: onnx
    expect: [[1, 0, 0, 0, 0], [0, 0, 1, 0, 0], [0, 0, 0, 0, 1], [0, 0, 0, 0, 1]]
  - id: reported/inferred-depth-with-dynamic-shapes
    about: The depth that was inferred in the first call is kept.
    source: github.com/pytorch/pytorch/issues/122171
    tags: [core]
    indices: [0, 1, 2, 3, 4]
    depth: null
    then: [{indices: [0, 1, 2, 3]}]
  - id: reported/dynamic-column
    about: An open dimension beside one of size 1 is broadcast wrongly.
    source: github.com/iree-org/iree/issues/21028
    tags: [core]
    indices: [[0], [2]]
    depth: 3
    dynamic_axes: [0]
    expect: [[[1, 0, 0]], [[0, 0, 1]]]
  - id: reported/depth-at-run-time
    about: The depth must be a constant.
    source: github.com/openvinotoolkit/openvino/pull/27442
    indices: [0, 1]
    depth: 2
    depth_at: run
    expect: [[1, 0], [0, 1]]
  - id: reported/announced-shape
    about: The shape that a layer infers lacks a dimension.
    source: github.com/keras-team/keras/issues/22520
    indices: [[0, 6, 2], [1, 1, 5]]
    depth: 7
    dynamic_axes: [0]
  - id: reported/index-equal-to-the-depth
    about: The range check lets the depth itself through.
    source: github.com/PaddlePaddle/Paddle/issues/40217
    indices: [5]
    depth: 5
    contract: paddle
    expect: error
  - id: reported/default-type
    about: With no type given, the output has another than the documented one.
    source: github.com/pandas-dev/pandas/issues/45848
    indices: [0, 2]
    depth: 3
    defaults: true
    contract: pandas
    expect: [[true, false, false], [false, false, true]]
  - id: reported/depth-as-a-vector
    about: Only a scalar is taken as the depth.
    source: &vector github.com/onnx/onnx/issues/2210
    tags: [core]
    indices: [0, 1]
    depth: 2
    depth_shape: [1]
    expect: [[1, 0], [0, 1]]
  - id: reported/depth-as-an-empty-vector
    about: The first element of an empty vector is read.
    source: *vector
    indices: [0, 1]
    depth: 2
    depth_shape: [0]
    contract: onnx
    expect: error
  - id: reported/int32-indices-with-int64-depth
    about: There is no kernel for this mix of types.
    source: github.com/microsoft/onnxruntime/issues/1537
    indices: [0, 1]
    index_dtype: int32
    depth: 2
    depth_dtype: int64
    dtype: float32
    expect: [[1, 0], [0, 1]]
  - id: reported/values-as-inputs
    about: On and off must be constants, or are read before the graph is given them.
    source: github.com/Samsung/ONE/pull/2759
    indices: [0]
    depth: 2
    on_value: 5
    off_value: -2
    values_at: run
    expect: [[5, -2]]
  - id: reported/traced-by-make-fx
    about: The range check reads a value, which a tracer does not allow.
    source: github.com/pytorch/pytorch/issues/115817
    tags: [core]
    indices: [0, 1]
    depth: 2
    expect: [[1, 0], [0, 1]]
  - id: reported/classes-held-as-floats
    about: Classes that come as floats, as those of a Keras Input do by default, are refused.
    source: github.com/keras-team/keras/issues/19567
    indices: [0.0, 2.0]
    depth: 3
    native: true
    contract: keras-encoding
    expect: [[1, 0, 0], [0, 0, 1]]
