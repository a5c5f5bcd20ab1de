name: tensorflow
about: tf.one_hot, and tf.data for pipelines.
signature:
  basis: >-
    The documentation of tf.raw_ops.OneHot for the types, and a check in
    tensorflow/core/kernels/one_hot_op.cc that the axis is -1 or counts from the front.
  arguments: [axis, dtype, values]
  axis_counts_from_end: false
  index_dtypes: [uint8, int8, int32, int64]
  run_time_depth_dtype: int32
  dtypes: [bool, int8, int16, int32, int64, uint8, uint16, uint32, uint64,
           float16, bfloat16, float32, float64, complex64, complex128, string]
  default_dtype: float32
negative: {rule: off, basis: The examples with index -1 in the documentation of tf.one_hot.}
out_of_range:
  rule: off
  basis: The documentation of tf.one_hot, by which class i is off wherever the index is not i.
float_indices: {rule: undefined}
illegal_axis: {rule: error, basis: A check of the axis in tensorflow/core/kernels/one_hot_op.cc.}
zero_depth:
  rule: value
  basis: tensorflow/core/kernels/one_hot_op.cc lets depth 0 through its check, and gives an empty output.
negative_depth: {rule: error, basis: A check of the depth in tensorflow/core/kernels/one_hot_op.cc.}
nothing_to_infer: {rule: undefined}
scalar: {rule: value, basis: The documentation of tf.one_hot gives the shape for a scalar.}
empty: {rule: value, basis: A branch of its own in tensorflow/core/kernels/one_hot_op.cc.}
operators:
  Equal:
    node_names: (^|/)Equal(_\d+)?$
    negative: &unequal {rule: off, basis: Such an index equals no class.}
    out_of_range: *unequal
  Gather:  # tf2onnx writes some calls of tf.one_hot so too.
    node_names: (?i)gather[^/]*$
    negative: &on-cpu
      rule: error
      basis: By the documentation of tf.gather, gather_nd and scatter_nd, a CPU refuses such an index.
    out_of_range: *on-cpu
  GatherND: &refusing {negative: *on-cpu, out_of_range: *on-cpu}
  ScatterND: *refusing
cross_entropy:
  node_names: SparseSoftmaxCrossEntropy
  exported_as: {Gather: 8, OneHot: 10, Equal: 999}  # By tf2onnx, under names of its own making.
  negative: &bad-label
    rule: error
    basis: By the documentation of tf.nn.sparse_softmax_cross_entropy_with_logits, a CPU raises for such a label.
  out_of_range: *bad-label
