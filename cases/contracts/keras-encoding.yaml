name: keras-encoding
about: keras.layers.CategoryEncoding, in its mode one_hot.
signature:
  basis: >-
    The documentation of CategoryEncoding, which takes integers of rank 1 or 2. They may come as
    floats: keras.Input is float32 by default, the maintainers fixed a refusal of it
    (github.com/keras-team/keras/issues/19567), and in a graph DataLayer itself casts them to the
    float type of its policy.
  arguments: []
  index_dtypes: [int8, int16, int32, int64, uint8, uint16, uint32, uint64,
                 float16, bfloat16, float32, float64]
  default_dtype: float32
  max_rank: 2
negative:
  rule: error
  basis: &range Its documentation says that an error is thrown for any value outside [0, num_tokens).
out_of_range:
  rule: error
  basis: *range
float_indices: {rule: undefined}
illegal_axis: {rule: undefined}
zero_depth:
  rule: error
  basis: &positive A check of num_tokens in its constructor.
negative_depth:
  rule: error
  basis: *positive
nothing_to_infer: {rule: undefined}
scalar: {rule: undefined}
empty:
  rule: value
  basis: Its documentation encodes each element of the input.
column:
  rule: dropped
  basis: Its documentation says that it encodes on a last dimension of size 1.
