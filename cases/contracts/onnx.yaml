name: onnx
about: The ONNX operator OneHot, from opset 11 on.
signature:
  basis: The type constraints and the axis of OneHot-11; OneHot-28 adds bfloat16 values.
  arguments: [axis, dtype, values, depth_vector]
  index_dtypes: [int8, int16, int32, int64, uint8, uint16, uint32, uint64, float16, float32, float64]
  depth_dtypes: [int8, int16, int32, int64, uint8, uint16, uint32, uint64, float16, float32, float64]
  dtypes: [bool, int8, int16, int32, int64, uint8, uint16, uint32, uint64,
           float16, bfloat16, float32, float64, complex64, complex128, string]
  default_dtype: float32
negative: {rule: wrap, basis: "OneHot-11 takes indices in [-depth, depth - 1]."}
out_of_range: {rule: off, basis: OneHot-11 gives the off value for any index outside that range.}
float_indices: {rule: cast, basis: OneHot-11 casts indices of other types to int64.}
illegal_axis: {rule: error, basis: "OneHot-11 accepts an axis in [-rank - 1, rank]."}
zero_depth: {rule: undefined}
negative_depth: {rule: undefined}
nothing_to_infer: {rule: undefined}
scalar: {rule: undefined}  # ONNX's shape inference asks for a rank of 1 or more.
empty: {rule: value, basis: OneHot-11 gives the output's shape for any shape of indices.}
operations:
  embedding:
    about: Gather
    basis: &either Its text takes indices of int32 or int64.
    index_dtypes: [int32, int64]
    negative: &from-the-end {rule: wrap, basis: "Its text takes indices in [-s, s - 1]."}
    out_of_range: &an-error {rule: error, basis: Its text calls any other index an error.}
    scalar: &any-shape {rule: value, basis: Its text gives the output's shape for any shape of indices.}
    empty: *any-shape
  index:
    about: GatherND
    basis: &int64 Its text takes indices of int64.
    index_dtypes: [int64]
    negative: *from-the-end
    out_of_range: *an-error
    scalar: *any-shape
    empty: *any-shape
  take_along_axis:
    about: GatherElements
    basis: *either
    index_dtypes: [int32, int64]
    negative: *from-the-end
    out_of_range: *an-error
    scalar: *any-shape
    empty: *any-shape
  scatter:
    about: ScatterElements
    basis: *either
    index_dtypes: [int32, int64]
    negative: *from-the-end
    out_of_range: *an-error
    scalar: *any-shape
    empty: *any-shape
  index_add:
    about: ScatterND with the reduction add
    basis: *int64
    index_dtypes: [int64]
    negative: *from-the-end
    out_of_range: {rule: error, basis: "ScatterND-18 calls any other index an error. Earlier opsets only ask for a valid one."}
    scalar: *any-shape
    empty: *any-shape
  cross_entropy:
    about: SoftmaxCrossEntropyLoss
    basis: >-
      Its text takes labels of int32 or int64, from rank 1. It asks that each be a class or the
      ignore_index, which has no default, and does not say what any other gives.
    index_dtypes: [int32, int64]
    empty: *any-shape
exports:
  one_hot: {patterns: [OneHot]}
  comparison: {patterns: [Equal]}
  embedding: {patterns: [Gather]}
  index: {patterns: [GatherND]}
  take_along_axis: {patterns: [GatherElements]}
  scatter: {patterns: [ScatterElements]}
  index_add: {patterns: [ScatterND]}
  cross_entropy: {patterns: [SoftmaxCrossEntropyLoss, NegativeLogLikelihoodLoss]}
