name: bolt
about: Bolt's onehot, which promises ONNX's meaning for fewer types.
extends: onnx
signature:
  basis: The kernels in Bolt's compute/tensor/src/cpu/onehot.cpp.
  arguments: [axis, dtype, values]
  index_dtypes: [int32]
  dtypes: [float32, float16, int8]
  default_dtype: float32
negative: {rule: wrap, basis: "Bolt's kernel adds the depth to a negative index, as ONNX does."}
out_of_range:
  rule: off
  basis: &promise >-
    Bolt's docs/OPERATORS.md says that its OneHot is the same as ONNX's. Its kernel has no check
    for this.
illegal_axis: {rule: error, basis: *promise}
float_indices: {rule: undefined}  # Its kernel takes none.
operations: {}
