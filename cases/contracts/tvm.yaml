name: tvm
about: relax.op.one_hot of Apache TVM.
signature:
  basis: >-
    The documentation of relax.op.one_hot, and a check in src/relax/op/tensor/manipulate.cc that the
    indices are integers. The output has the type of the two values.
  arguments: [axis, dtype, values]
  index_dtypes: [int8, int16, int32, int64, uint8, uint16, uint32, uint64]
  dtypes: [bool, int8, int16, int32, int64, uint8, uint16, uint32, uint64,
           float16, bfloat16, float32, float64]
  default_dtype: float32
negative:
  rule: off
  basis: &elsewhere The documentation of relax.op.one_hot fills every other location with off.
out_of_range:
  rule: off
  basis: *elsewhere
float_indices: {rule: undefined}
illegal_axis:
  rule: error
  basis: A check of the axis in src/relax/op/tensor/manipulate.cc.
zero_depth:
  rule: error
  basis: &positive A check in src/relax/op/tensor/manipulate.cc that the depth is positive.
negative_depth:
  rule: error
  basis: *positive
nothing_to_infer: {rule: undefined}
scalar: {rule: undefined}
empty: {rule: undefined}
operations:
  embedding:
    about: relax.op.take
    basis: Its documentation takes integers, and in the default mode leaves it to the caller to keep them in range.
  index:
    about: relax.op.index_tensor
    basis: &integers Its documentation takes integers of any type.
    negative: {rule: wrap, basis: Its documentation promises what the same indexing gives in NumPy and PyTorch.}
  take_along_axis: {about: relax.op.gather_elements, basis: *integers}
  scatter:
    about: relax.op.scatter_elements
    basis: &check A check in src/relax/op/tensor/manipulate.cc that the indices are integers.
    negative: {rule: wrap, basis: "Its documentation calls it ONNX's, and topi/scatter_elements.py adds the size to it."}
  index_add: {about: "relax.op.scatter_nd, adding", basis: *check}
  cross_entropy:
    about: relax.op.nn.nll_loss of log_softmax
    basis: Its documentation takes integer labels of at least one dimension.
    ignored_label: {rule: -100, basis: The default of ignore_index in its signature.}
