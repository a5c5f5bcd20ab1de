name: tinygrad
about: Tensor.one_hot of tinygrad.
signature:
  basis: A check in Tensor.one_hot that the indices are integers. Its ones and zeros have the default integer type.
  arguments: []
  index_dtypes: [int8, int16, int32, int64, uint8, uint16, uint32, uint64]
  default_dtype: int32
negative: {rule: undefined}
out_of_range: {rule: undefined}
float_indices: {rule: undefined}
illegal_axis: {rule: undefined}
zero_depth: {rule: undefined}
negative_depth:
  rule: error
  basis: A check of num_classes in Tensor.one_hot.
nothing_to_infer: {rule: undefined}
scalar: {rule: undefined}
empty: {rule: undefined}
operations:
  embedding:
    about: tinygrad.nn.Embedding
    basis: &integers A check that the indices are integers.
  index:
    about: table[indices]
    basis: *integers
    negative: {rule: wrap, basis: _getitem in mixin/op.py adds the size to a negative index.}
    out_of_range: {rule: off, basis: The documentation of Tensor.__getitem__ gives 0 for an index out of bounds.}
  take_along_axis: {about: Tensor.gather, basis: *integers}
  scatter: {about: Tensor.scatter, basis: *integers}
  cross_entropy:
    about: Tensor.sparse_categorical_crossentropy
    basis: *integers
    ignored_label: {rule: -1, basis: The default of its argument ignore_index.}
