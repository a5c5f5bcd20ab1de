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
operations:
  embedding:
    about: tf.nn.embedding_lookup
    basis: &ids Its documentation takes ids of int32 or int64, in any shape.
    index_dtypes: [int32, int64]
    negative: &refused
      rule: error
      basis: By the documentation of tf.gather, which embedding_lookup calls, of GatherNd and of tensor_scatter_nd_update, a CPU refuses such an index.
    out_of_range: *refused
    scalar: {rule: value, basis: *ids}
    empty: {rule: value, basis: *ids}
  index:
    about: tf.gather_nd
    basis: &indices Its documentation takes indices of int32 or int64, in any shape.
    index_dtypes: [int32, int64]
    negative: *refused
    out_of_range: *refused
    scalar: {rule: value, basis: *indices}
    empty: {rule: value, basis: *indices}
  take_along_axis:
    about: tf.gather with batch_dims
    basis: *indices
    index_dtypes: [int32, int64]
    negative: *refused
    out_of_range: *refused
    scalar: {rule: value, basis: *indices}
    empty: {rule: value, basis: *indices}
  scatter:
    about: tf.tensor_scatter_nd_update
    basis: *indices
    index_dtypes: [int32, int64]
    negative: *refused
    out_of_range: *refused
    empty: {rule: value, basis: *indices}
  index_add:
    about: tf.math.unsorted_segment_sum
    basis: &segments Its documentation takes segment ids of int16, int32 or int64, in any shape.
    index_dtypes: [int16, int32, int64]
    negative: {rule: off, basis: "By its documentation, the value of a negative segment id is dropped."}
    out_of_range: {rule: error, basis: "By its documentation, a CPU refuses an id from num_segments up."}
    empty: {rule: value, basis: *segments}
  cross_entropy:
    about: tf.nn.sparse_softmax_cross_entropy_with_logits
    basis: &labels Its documentation takes labels of int32 or int64, with one dimension less than the logits.
    index_dtypes: [int32, int64]
    negative: &no-class {rule: error, basis: "By its documentation, a CPU raises for such a label."}
    out_of_range: *no-class
    scalar: {rule: value, basis: *labels}
    empty: {rule: value, basis: *labels}
exports:  # TFLite has an operator for each. tf2onnx builds some from others, under names of its own.
  one_hot:
    patterns: [OneHot, Equal, Gather]
    last_opset: {Equal: 999, Gather: 999}
    node_names: one_hot(_\d+)?$
  comparison:
    patterns: [Equal]
    node_names: (^|/)Equal(_\d+)?$
  embedding:
    patterns: [Gather, EmbedLayerNormalization, GatherBlockQuantized, EMBEDDING_LOOKUP]
    node_names: (?i)(gather|embedding_lookup)[^/]*$
  index:
    patterns: [GatherND]
  take_along_axis:
    patterns: [GatherElements]
  scatter:
    patterns: [ScatterND]
    node_names: (TensorScatter[A-Za-z]+|ScatterNd)(_\d+)?$
  index_add:
    patterns: [ScatterND, UNSORTED_SEGMENT_SUM]
    last_opset: {ScatterND: 999}
  cross_entropy:
    patterns: [Gather, OneHot, Equal]
    last_opset: {Gather: 8, OneHot: 10, Equal: 999}
    node_names: SparseSoftmaxCrossEntropy
