name: torch
about: torch.nn.functional.one_hot.
signature:
  basis: &docs The documentation of torch.nn.functional.one_hot, which takes a LongTensor of any shape.
  arguments: [inferred_depth]
  inferring_depth: -1
  index_dtypes: [int64]
  default_dtype: int64
  refused_layouts: [reversed, mirrored, byte-swapped]  # torch.from_numpy has a check for each.
negative:
  rule: error
  basis: A check in aten/src/ATen/native/Onehot.cpp that class values are non-negative.
out_of_range:
  rule: error
  basis: A check in aten/src/ATen/native/Onehot.cpp that class values are below num_classes.
float_indices: {rule: undefined}
illegal_axis: {rule: undefined}
zero_depth:
  rule: error
  basis: &positive >-
    Checks in aten/src/ATen/native/Onehot.cpp: no class value is below such a num_classes, and an
    empty tensor needs one above 0.
negative_depth: {rule: error, basis: *positive}
nothing_to_infer:
  rule: error
  basis: Checks in aten/src/ATen/native/Onehot.cpp for an empty tensor and for negative values.
scalar: {rule: value, basis: *docs}
empty: {rule: value, basis: A branch of its own in aten/src/ATen/native/Onehot.cpp.}
operations:
  embedding:
    about: torch.nn.functional.embedding
    basis: &any-shape The documentation of torch.nn.Embedding takes an IntTensor or a LongTensor of any shape.
    index_dtypes: [int64, int32]
    negative: &not-a-row
      rule: error
      basis: A check of each index in index_select, in aten/src/ATen/native/TensorAdvancedIndexing.cpp.
    out_of_range: *not-a-row
    scalar: {rule: value, basis: *any-shape}
    empty: {rule: value, basis: *any-shape}
  index:
    about: table[indices]
    basis: A check in aten/src/ATen/native/IndexingUtils.h takes long and int, and bytes only as a mask.
    index_dtypes: [int64, int32]
    negative: {rule: wrap, basis: &as-numpy Its documentation says that indexing follows NumPy's rules.}
    out_of_range: {rule: error, basis: *as-numpy}
    scalar: {rule: value, basis: *as-numpy}
    empty: {rule: value, basis: *as-numpy}
  take_along_axis:
    about: torch.gather
    basis: &long The documentation of torch.gather and of Tensor.scatter_ asks for a LongTensor of any rank.
    index_dtypes: [int64]
    negative: &checked
      rule: error
      basis: A check of each index in aten/src/ATen/native/cpu/ScatterGatherKernel.cpp.
    out_of_range: *checked
    scalar: {rule: value, basis: *long}
    empty: {rule: value, basis: *long}
  scatter:
    about: Tensor.scatter
    basis: *long
    index_dtypes: [int64]
    negative: *checked
    out_of_range: *checked
    scalar: {rule: value, basis: *long}
    empty: {rule: value, basis: *long}
  index_add:
    about: torch.index_add
    basis: &vector The documentation of Tensor.index_add_ takes a vector of int64 or int32.
    index_dtypes: [int64, int32]
    max_rank: 1
    negative: &not-added
      rule: error
      basis: A check of each index in index_add, in aten/src/ATen/native/TensorAdvancedIndexing.cpp.
    out_of_range: *not-added
    empty: {rule: value, basis: *vector}
  cross_entropy:
    about: torch.nn.functional.cross_entropy
    basis: &labels The documentation of CrossEntropyLoss takes long labels of any rank.
    index_dtypes: [int64]
    negative: &no-class {rule: error, basis: A check of each label in aten/src/ATen/native/LossNLL.cpp.}
    out_of_range: *no-class
    ignored_label: {rule: -100, basis: The default of ignore_index in its documentation.}
    scalar: {rule: value, basis: *labels}
    empty: {rule: value, basis: *labels}
exports:  # The default exporter notes each node's call. The legacy one names a node by its module.
  one_hot:
    patterns: [OneHot, Equal]
    calls: one_hot\(
    node_names: one_hot(_\d+)?$
  comparison:
    patterns: [Equal]
    node_names: ^/(.*/)?Equal(_\d+)?$
  index:  # An assignment to table[indices] has the same rules. Other calls are lowered to one too.
    patterns: [Gather, GatherND, ScatterND, GatherBlockQuantized]
    calls: ^aten\.index\.|^aten\.index_put\S* (?!.*index_(add|copy|fill|reduce)).*(\] *[-+*/]?=|index_put)
    node_names: ^/(.*/)?ScatterND(_\d+)?$|^node_index(_\d+)?$
  embedding:
    patterns: [Gather, EmbedLayerNormalization, GatherBlockQuantized, EMBEDDING_LOOKUP]
    calls: ^aten\.(embedding|embedding_bag|index_select)\.
    weight_names: >-  # A module that reads its own weight, or one whose weight is usually tied.
      (?x) ^/Gather\S*\ weight | /([^/]+?)(_\d+)?/Gather\S*\ (\S*\.)?\1\.weight
      | /(embed_tokens|word_embeddings|wte)(_\d+)?/Gather
    node_names: ^node_(embedding|index_select)(_\d+)?$
  take_along_axis:
    patterns: [GatherElements]
    calls: ^aten\.gather\.
  scatter:
    patterns: [ScatterElements]
    calls: ^aten\.scatter(_add|_reduce)?\.
  index_add:
    patterns: [ScatterElements, ScatterND]
    calls: ^aten\.index_(add|copy)\.|index_(add|copy)_?\(
  cross_entropy:
    patterns: [SoftmaxCrossEntropyLoss, NegativeLogLikelihoodLoss]
    calls: ^aten\.(cross_entropy_loss|nll_loss)
