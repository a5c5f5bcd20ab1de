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
operations:  # Its documentation says nothing of a bad index.
  embedding:
    about: MNN.expr.gather
    basis: &int A check in MNN/expr/__init__.py that the indices are int32.
  index: {about: MNN.expr.gather_nd, basis: *int}
  scatter:
    about: MNN.expr.scatter_nd
    basis: MNN's source/geometry/GeometryScatter.cpp reads the indices as int32.
