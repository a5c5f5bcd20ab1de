name: paddle
about: paddle.nn.functional.one_hot.
signature:
  basis: The documentation of paddle.nn.functional.one_hot, which asks for at least one dimension.
  arguments: [inferred_depth]
  inferring_depth: -1
  index_dtypes: [int32, int64]
  default_dtype: float32
negative:
  rule: error
  basis: A check in phi/kernels/cpu/one_hot_kernel.cc that each index is at least 0.
out_of_range:
  rule: error
  basis: The second example in the documentation of one_hot, which throws an exception.
float_indices: {rule: undefined}
illegal_axis: {rule: undefined}
zero_depth: {rule: undefined}
negative_depth: {rule: undefined}
nothing_to_infer: {rule: undefined}
scalar: {rule: undefined}
empty:
  rule: value
  basis: The documentation gives the shape of the output for any shape of indices.
operations:
  embedding:
    about: paddle.nn.functional.embedding
    basis: &both Its documentation takes int32 or int64.
    negative: &throws {rule: error, basis: Its documentation promises an exception for an id outside the table.}
    out_of_range: *throws
    empty: {rule: value, basis: Its documentation gives the shape of the output for any shape of ids.}
  index:
    about: table[indices]
    basis: Indexing takes int32 or int64, and a check in its kernel refuses bytes.
    negative: {rule: wrap, basis: phi/kernels/cpu/index_elementwise_get_kernel.cc adds the size to it.}
  take_along_axis:
    about: paddle.take_along_axis
    basis: *both
    negative: &from-the-end
      rule: wrap
      basis: &check A check in phi/kernels/funcs/gather_scatter_functor.cc allows an index from minus the size to the last.
    out_of_range: &refused {rule: error, basis: *check}
  scatter:
    about: paddle.put_along_axis
    basis: *both
    negative: *from-the-end
    out_of_range: *refused
  index_add:
    about: paddle.index_add
    basis: Its documentation takes a vector of int32 or int64.
    max_rank: 1
    negative:
      rule: wrap
      basis: &range A check in phi/kernels/cpu/index_add_impl.h allows an index from minus the size to the last.
    out_of_range: {rule: error, basis: *range}
  cross_entropy:
    about: paddle.nn.functional.cross_entropy
    basis: Its documentation takes int32 or int64 labels of at least one dimension.
    negative: &no-class {rule: error, basis: A check of each label in phi/kernels/funcs/cross_entropy.cc.}
    out_of_range: *no-class
    ignored_label: {rule: -100, basis: The default of ignore_index in its documentation.}
