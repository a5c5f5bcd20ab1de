name: onehot-torch
about: The defaults of onehot_kernels.torch.one_hot.
extends: onehot
signature:
  basis: onehot-suite's docs/library.md.
  arguments: [axis, dtype, values, inferred_depth]
  index_dtypes: [int8, int16, int32, int64, uint8, uint16, uint32, uint64,
                 float16, bfloat16, float32, float64]
  dtypes: [bool, int8, int16, int32, int64, uint8, uint16, uint32, uint64,
           float16, bfloat16, float32, float64, complex64, complex128]
  default_dtype: float32
  refused_layouts: [reversed, mirrored, byte-swapped]  # torch.from_numpy has a check for each.
