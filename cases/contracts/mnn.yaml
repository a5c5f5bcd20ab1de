name: mnn
about: MNN.expr.one_hot.
signature:
  basis: >-
    MNN's test/op/OneHotTest.cpp for the types, and source/shape/ShapeOneHot.cpp, which knows no
    negative axis but -1.
  arguments: [axis, values]
  axis_counts_from_end: false
  index_dtypes: [int32]
  default_dtype: float32
negative: {rule: off, basis: Two of the three cases in MNN's test/op/OneHotTest.cpp.}
out_of_range: {rule: undefined}
float_indices: {rule: undefined}
illegal_axis: {rule: undefined}
zero_depth: {rule: undefined}
negative_depth: {rule: error, basis: A check of the depth in MNN's source/shape/ShapeOneHot.cpp.}
nothing_to_infer: {rule: undefined}
scalar: {rule: undefined}
empty: {rule: undefined}
