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
operations:
  embedding:
    about: keras.layers.Embedding
    basis: Its documentation takes integers from 0 to input_dim - 1, and says nothing of any other.
  index:
    about: keras.ops.take
    basis: &no-type Its documentation names no index type, and each backend takes these two.
    index_dtypes: &both [int64, int32]
    negative: &from-the-end
      rule: wrap
      basis: The TensorFlow and torch backends add the size to it, in ops/numpy.py, to agree with JAX.
  take_along_axis:
    about: keras.ops.take_along_axis
    basis: *no-type
    index_dtypes: *both
    negative: *from-the-end
  scatter:
    about: keras.ops.scatter
    basis: *no-type
    index_dtypes: *both
  index_add:
    about: keras.ops.segment_sum
    basis: A check in keras/src/ops/math.py asks for a vector, and each backend takes these two types.
    index_dtypes: *both
    max_rank: 1
    negative:
      rule: off
      basis: The torch backend drops it on purpose, in ops/math.py, as TensorFlow and JAX do.
  cross_entropy:
    about: keras.ops.sparse_categorical_crossentropy
    basis: &labels Its documentation takes integer labels in the shape of the logits, less the last axis.
    scalar: {rule: value, basis: *labels}
    empty: {rule: value, basis: *labels}
