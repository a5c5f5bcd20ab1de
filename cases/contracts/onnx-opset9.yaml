name: onnx-opset9
about: The ONNX operator OneHot, in opsets 9 and 10.
extends: onnx
signature:
  basis: The type constraints of OneHot-9, whose text explains no negative axis but -1.
  arguments: [axis, dtype, values, depth_vector]
  axis_counts_from_end: false
  index_dtypes: &numbers [int8, int16, int32, int64, uint8, uint16, uint32, uint64, float16, float32, float64]
  depth_dtypes: *numbers
  dtypes: [bool, int8, int16, int32, int64, uint8, uint16, uint32, uint64,
           float16, float32, float64, complex64, complex128, string]
  default_dtype: float32
negative:  # Its text also asks for indices that are not negative, so a runtime may dispute this.
  rule: off
  basis: &outside "OneHot-9 gives the off value for any index outside [0, depth)."
out_of_range: {rule: off, basis: *outside}
float_indices: {rule: cast, basis: OneHot-9 casts indices of other types to int64.}
illegal_axis: {rule: error, basis: "ONNX's shape inference refuses an axis outside [-rank - 1, rank]."}
empty: {rule: value, basis: OneHot-9 gives the output's shape for any shape of indices.}
operations: {}
