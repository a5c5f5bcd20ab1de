name: cldnn
about: clDNN's one_hot primitive.
signature:
  basis: clDNN's src/one_hot.cpp, in which the output has the type of the input.
  arguments: [axis, output_shape]
  axis_counts_from_end: false
  index_dtypes: [int8, uint8, int32, int64]
  default_dtype: index
  max_rank: 4
negative: {rule: off, basis: &test clDNN's one_hot_gpu_test.cpp draws indices from -2 to depth + 2.}
out_of_range: {rule: off, basis: *test}
float_indices: {rule: undefined}
illegal_axis: {rule: error, basis: A check of the axis in clDNN's src/one_hot.cpp.}
zero_depth: {rule: undefined}
negative_depth: {rule: undefined}
nothing_to_infer: {rule: undefined}
scalar: {rule: undefined}
empty: {rule: undefined}
