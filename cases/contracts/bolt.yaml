name: bolt
about: Bolt's onehot, which promises ONNX's meaning for fewer types.
extends: onnx
signature:
  basis: The kernels in Bolt's compute/tensor/src/cpu/onehot.cpp.
  arguments: [axis, dtype, values]
  index_dtypes: [int32]
  dtypes: [float32, float16, int8]
  default_dtype: float32
