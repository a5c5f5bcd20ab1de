name: openvino
about: OpenVINO's operation OneHot-1.
signature:
  basis: The specification of OneHot-1.
  arguments: [axis, dtype, values]
  index_dtypes: [int32, int64]
  depth_dtypes: index
  dtypes: [bool, int8, int16, int32, int64, uint8, uint16, uint32, uint64,
           float16, bfloat16, float32, float64]
  default_dtype: float32
negative: {rule: undefined}  # The specification of OneHot-1 says so.
out_of_range: {rule: off, basis: The specification of OneHot-1 gives the off value from the depth up.}
float_indices: {rule: undefined}
illegal_axis: {rule: error, basis: A check of the axis when the node is made.}
zero_depth: {rule: undefined}
negative_depth: {rule: error, basis: A check of the depth when the node is made.}
nothing_to_infer: {rule: undefined}
scalar: {rule: value, basis: The specification of OneHot-1 allows indices of rank 0.}
empty: {rule: value, basis: The specification of OneHot-1 gives the output's shape for any shape of indices.}
operations:
  embedding:
    about: Gather-8
    basis: &gather The specification of Gather-8 takes integers of any type and shape.
    index_dtypes: &integers [int8, int16, int32, int64, uint8, uint16, uint32, uint64]
    negative: &from-the-end {rule: wrap, basis: Its specification counts a negative index from the end.}
    out_of_range: {rule: off, basis: Its specification fills the place of such an index with zeros.}
    scalar: {rule: value, basis: *gather}
    empty: {rule: value, basis: *gather}
  index:
    about: GatherND-8
    basis: &gather-nd The specification of GatherND-8 takes integers of any type and shape.
    index_dtypes: *integers
    negative: &from-minus-the-size
      rule: wrap
      basis: From 2025.3 on, its specification takes an index from minus the size.
    out_of_range: {rule: error, basis: A check of each index in intel_cpu/src/nodes/gather_nd.cpp.}
    scalar: {rule: value, basis: *gather-nd}
    empty: {rule: value, basis: *gather-nd}
  take_along_axis:
    about: GatherElements-6
    basis: &elements The specification of GatherElements-6 takes int32 or int64, in any shape.
    negative: *from-minus-the-size
    out_of_range: {rule: error, basis: A check of each index in intel_cpu/src/nodes/gather_elements.cpp.}
    scalar: {rule: value, basis: *elements}
    empty: {rule: value, basis: *elements}
  scatter:
    about: ScatterElementsUpdate-12
    basis: &scatter The specification of ScatterElementsUpdate-12 takes integers of any type and shape.
    index_dtypes: *integers
    negative: *from-the-end
    out_of_range: &raises {rule: error, basis: Its specification promises an exception for an index of no element.}
    scalar: {rule: value, basis: *scatter}
    empty: {rule: value, basis: *scatter}
  index_add:
    about: ScatterNDUpdate-15, summing
    basis: &scatter-nd The specification of ScatterNDUpdate-15 takes int32 or int64, in any shape.
    negative: *from-the-end
    out_of_range: *raises
    scalar: {rule: value, basis: *scatter-nd}
    empty: {rule: value, basis: *scatter-nd}
