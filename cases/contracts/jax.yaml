name: jax
about: jax.nn.one_hot, in JAX's default 32-bit mode.
signature:
  basis: >-
    The documentation of jax.nn.one_hot, which asks for a float dtype, and its warning on indices
    that are not integers. The default mode has no 64-bit types.
  arguments: [axis, dtype]
  index_dtypes: [int8, int16, int32, uint8, uint16, uint32]
  dtypes: [float16, bfloat16, float32]
  default_dtype: float32
  refused_layouts: [byte-swapped]  # JAX has types of only one byte order, and a check for it.
negative:
  rule: off
  basis: &zeros The documentation of jax.nn.one_hot, by which an index outside [0, num_classes) gives zeros.
out_of_range: {rule: off, basis: *zeros}
float_indices: {rule: undefined}
illegal_axis: {rule: error, basis: A check of the axis in jax/_src/nn/functions.py.}
zero_depth: {rule: undefined}
negative_depth: {rule: undefined}
nothing_to_infer: {rule: undefined}
scalar: {rule: value, basis: &each The documentation of jax.nn.one_hot encodes each index of any tensor.}
empty: {rule: value, basis: *each}
operations:
  embedding:
    about: jnp.take
    basis: &integers Its documentation takes an array of integers. The default mode has no 64-bit types.
    negative: &from-the-end {rule: wrap, basis: "By the documentation of ndarray.at, it counts from the end by default."}
    out_of_range: &filled {rule: nan, basis: "By its documentation, the default mode fills such a place with NaN."}
    scalar: &any-shape {rule: value, basis: *integers}
    empty: *any-shape
  index:
    about: table[indices]
    basis: *integers
    negative: *from-the-end
    out_of_range: {rule: clamp, basis: "By the documentation of ndarray.at, a retrieval clips such an index."}
    scalar: *any-shape
    empty: *any-shape
  take_along_axis:
    about: jnp.take_along_axis
    basis: *integers
    negative: *from-the-end
    out_of_range: *filled
    scalar: *any-shape
    empty: *any-shape
  scatter:
    about: .at[indices].set
    basis: *integers
    negative: *from-the-end
    out_of_range: &dropped {rule: off, basis: "By the documentation of ndarray.at, such an update is dropped."}
    scalar: *any-shape
    empty: *any-shape
  index_add:
    about: .at[indices].add
    basis: *integers
    negative: *from-the-end
    out_of_range: *dropped
    scalar: *any-shape
    empty: *any-shape
  cross_entropy:
    about: optax.softmax_cross_entropy_with_integer_labels
    basis: &labels Its documentation takes integer labels of any shape, and says nothing of a bad one.
    scalar: {rule: value, basis: *labels}
    empty: {rule: value, basis: *labels}
exports:  # All its lookups are one primitive, whose mode a model does not keep.
  one_hot:
    patterns: [OneHot, Equal]
    node_names: one_hot(_\d+)?$
  comparison: {patterns: [Equal]}
  index: &gathers {patterns: [Gather, GatherND, GatherElements, EMBEDDING_LOOKUP]}
  embedding: *gathers
  take_along_axis: *gathers
  scatter: &scatters {patterns: [ScatterElements, ScatterND]}
  index_add: *scatters
  cross_entropy: {patterns: [SoftmaxCrossEntropyLoss, NegativeLogLikelihoodLoss]}
