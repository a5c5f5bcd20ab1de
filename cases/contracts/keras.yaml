name: keras
about: keras.ops.one_hot.
signature:
  basis: &docs The documentation of keras.ops.one_hot, which takes integers of any shape.
  arguments: [axis, dtype]
  index_dtypes: [int8, int16, int32, int64, uint8, uint16, uint32, uint64]
  dtypes: [bool, int8, int16, int32, int64, uint8, uint16, uint32, uint64,
           float16, bfloat16, float32, float64, complex64, complex128]
  default_dtype: float32
negative: {rule: off, basis: Keras's own test of ops.one_hot has negative inputs.}
out_of_range:
  rule: off
  basis: The documentation of keras.ops.one_hot, by which every class but the index's own is 0.
float_indices: {rule: undefined}
illegal_axis: {rule: error, basis: A check of the axis in keras/src/backend/tensorflow/ops/nn.py.}
zero_depth: {rule: undefined}
negative_depth: {rule: undefined}
nothing_to_infer: {rule: undefined}
scalar: {rule: value, basis: *docs}
empty: {rule: value, basis: *docs}
