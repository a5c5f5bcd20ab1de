name: mindspore
about: mindspore.ops.one_hot.
signature:
  basis: The documentation of mindspore.ops.OneHot.
  arguments: [axis, dtype, values]
  axis_counts_from_end: false
  index_dtypes: [int32, int64]
  dtypes: [int32, int64, float16, float32]
  default_dtype: int64
  refused_layouts: [byte-swapped]  # Tensor checks an array's type against a list of native ones.
negative:
  rule: off
  basis: &others The documentation of mindspore.ops.OneHot, by which class i is off wherever the index is not i.
out_of_range: {rule: off, basis: *others}
float_indices: {rule: undefined}
illegal_axis: {rule: error, basis: &raises The errors that the documentation of mindspore.ops.OneHot lists.}
zero_depth: {rule: value, basis: The documentation of mindspore.ops.OneHot refuses only a depth below 0.}
negative_depth: {rule: error, basis: *raises}
nothing_to_infer: {rule: undefined}
scalar: {rule: value, basis: &rank The documentation of mindspore.ops.one_hot gives rank N + 1 for any rank N.}
empty: {rule: value, basis: *rank}
operations:
  embedding:
    about: mindspore.nn.Embedding
    basis: Its documentation takes int32 or int64.
    out_of_range: {rule: off, basis: Its documentation gives a vector of zeros for an id past the vocabulary.}
  index:
    about: table[indices]
    basis: Indexing by a tensor is ops.gather, which takes int32 or int64.
    negative:
      rule: wrap
      basis: tensor_index_by_tensor in multitype_ops/_compile_utils.py adds the size to it.
    out_of_range: {rule: error, basis: The documentation of ops.gather promises an error on the CPU.}
  take_along_axis:
    about: mindspore.ops.gather_elements
    basis: The documentation of ops.GatherD takes int32 or int64.
    negative: {rule: wrap, basis: Its documentation gives the range of an index from minus the size.}
    out_of_range: {rule: error, basis: A check of each index in gather_d_cpu_kernel.cc.}
  scatter:
    about: mindspore.ops.scatter
    basis: Its documentation takes int32 or int64, and calls an index outside the range undefined.
  index_add:
    about: mindspore.ops.index_add
    basis: The documentation of ops.IndexAdd takes a vector of int32.
    index_dtypes: [int32]
    max_rank: 1
    negative: &bounds {rule: error, basis: "By its documentation, it checks the bounds unless told not to."}
    out_of_range: *bounds
  cross_entropy:
    about: mindspore.ops.cross_entropy
    basis: &labels Its documentation takes int32 labels of any rank.
    index_dtypes: [int32]
    out_of_range: {rule: error, basis: A check of each label in gather_d_cpu_kernel.cc.}
    ignored_label: {rule: -100, basis: The default of ignore_index in its documentation.}
    scalar: {rule: value, basis: *labels}
