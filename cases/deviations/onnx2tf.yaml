causes:
  - id: onnx2tf/indices-taken-modulo-the-depth
    kind: bug
    title: onnx2tf takes every index modulo the depth
    basis: >-
      OneHot-11 gives the off value outside [-depth, depth - 1]. build_one_hot_op in
      tflite_builder/op_builders/index.py wraps negative indices with FLOOR_MOD, and masks nothing.
  - id: onnx2tf/floor-mod-at-any-rank
    kind: disputed
    title: onnx2tf writes a FLOOR_MOD of a rank that LiteRT cannot run
    basis: >-
      Its table of operators sets no limit on OneHot's rank, and lite/kernels/floor_mod.cc
      broadcasts in four dimensions with no check. Either side could be asked to change.
  - id: onnx2tf/scalar-becomes-a-vector
    kind: disputed
    title: onnx2tf treats a scalar index as a vector of one
    basis: >-
      ONNX's shape inference refuses scalar indices, though OneHot's text does not.
  - id: onnx2tf/depth-must-be-constant
    kind: documented
    title: onnx2tf converts OneHot only with a constant depth and constant values
    basis: >-
      The table of operators in its README says so.
  - id: onnx2tf/float16-becomes-float32
    kind: disputed
    title: onnx2tf's float32 model has no float16 inputs or outputs
    basis: >-
      It names the file after that precision, so the change of type may be meant. It is no fault of
      one-hot.
  - id: onnx2tf/few-types
    kind: documented
    title: onnx2tf converts fewer types than OneHot has
    basis: >-
      Checks in its builder, and one in LiteRT's CAST, say that the others are not supported.
  - id: onnx2tf/negative-index-reaches-gather-nd
    kind: bug
    title: onnx2tf does not count a negative index from the end in GatherND and GatherElements
    basis: >-
      ONNX takes indices from minus the size in both, and onnx2tf's table of operators sets no such
      limit. Their builders in tflite_builder/op_builders/index.py pass the index to GATHER_ND, which
      refuses it. Those for Gather and ScatterElements add the size first.
  - id: onnx2tf/lookup-indices-narrowed-to-int32
    kind: disputed
    title: onnx2tf casts the indices of every lookup, scatter and loss to int32
    basis: >-
      Its builders do so on purpose, and its table of operators lists the cast but not its type. That
      changes only an index that is invalid.
  - id: onnx2tf/coordinates-are-not-checked
    kind: disputed
    title: onnx2tf turns a bad index into coordinates that LiteRT checks only as a whole
    basis: >-
      It writes GatherElements and ScatterElements as GATHER_ND and SCATTER_ND. LiteRT's
      kernels/internal/reference/scatter_nd.h checks only the flat offset, and GATHER_ND behaves
      alike. Either side could be asked to change, and no memory outside the array is touched.
  - id: onnx2tf/merged-reshapes-lose-an-axis
    kind: disputed
    title: onnx2tf merges two reshapes into one of the wrong rank
    basis: >-
      It shows where Unsqueeze feeds GatherElements with no cast between them. GatherElements alone
      is converted rightly, so the fault is not its own.
  - id: onnx2tf/limits-on-lookups
    kind: documented
    title: onnx2tf has no ScatterND that adds, and no GatherElements of an open or empty shape
    basis: >-
      The table of operators in its README asks for the reduction none, and for fixed sizes above 0.

deviations:
  - id: onnx2tf/index-out-of-range-becomes-a-class
    cause: onnx2tf/indices-taken-modulo-the-depth
    title: Label 255 of 19 classes becomes class 8
    reason: The remainder that wraps a negative index wraps every other one too.
    seen_in: &seen {onnx2tf: 2.6.9}
    when:
      - {has: [index-past-depth], expects: [value]}
      - {has: [index-below-minus-depth], expects: [value]}
      - {has: [scalar, index-past-depth], lacks: [no-classes, float-index], expects: [undefined]}
      - {has: [scalar, index-below-minus-depth], lacks: [no-classes, float-index], expects: [undefined]}
    shows: [extra-hot]
    case: ignore-label/255-of-19
  - id: onnx2tf/high-rank-aborts
    cause: onnx2tf/floor-mod-at-any-rank
    title: Indices of rank 5 abort the process
    reason: The converted model takes a remainder, and LiteRT's kernel for that has four dimensions.
    seen_in: *seen
    when: [{has: [high-rank], lacks: [no-classes, empty], expects: [value, error]}]
    shows: [crash]
    case: shape/rank-5[axis-1]
  - id: onnx2tf/scalar-gains-a-dimension
    cause: onnx2tf/scalar-becomes-a-vector
    title: A scalar index gives shape (1, depth)
    reason: The input is given the shape (1,), and the output keeps that dimension.
    seen_in: *seen
    when: [{has: [scalar], lacks: [illegal-axis, no-classes, depth-past-32-bits, run-time-depth]}]
    shows: [wrong-shape]
    case: shape/scalar
  - id: onnx2tf/illegal-axis-of-a-scalar
    cause: onnx2tf/scalar-becomes-a-vector
    title: Axes 1 and -2 are accepted on a scalar
    reason: The axis is checked after the scalar has been given a dimension.
    seen_in: *seen
    when:
      - has: [scalar, illegal-axis]
        axis: {min: -2, max: 1}
        lacks: [no-classes, depth-past-32-bits, run-time-depth]
    shows: [accepted]
    case: axis/first-illegal-above[scalar]
  - id: onnx2tf/run-time-depth-does-not-load
    cause: onnx2tf/depth-must-be-constant
    title: A model whose depth is an input converts, and then cannot be loaded
    reason: The node is written as a custom operator, for which LiteRT has no kernel.
    seen_in: *seen
    when: [{has: [run-time-depth], expects: [value, error]}]
    shows: [error]
    message: "unresolved custom op: ONNX_ONEHOT"
    case: run-time-depth/scalar
  - id: onnx2tf/run-time-values-do-not-load
    cause: onnx2tf/depth-must-be-constant
    title: A model whose on and off are an input converts, and then cannot be loaded
    reason: The node is written as a custom operator, for which LiteRT has no kernel.
    seen_in: *seen
    when: [{has: [run-time-values], expects: [value, error]}]
    shows: [error]
    message: "unresolved custom op: ONNX_ONEHOT"
    case: reported/values-as-inputs
  - id: onnx2tf/empty-depth-crashes
    cause: onnx/shape-inference-crashed-on-an-empty-depth
    title: A depth that is an empty vector ends the process with SIGSEGV
    reason: onnx2tf comes with onnx 1.20.1, whose shape inference crashes on it.
    seen_in: *seen
    when: [{has: [empty-depth], lacks: [run-time-depth]}]
    shows: [crash]
    case: reported/depth-as-an-empty-vector
  - id: onnx2tf/float16-output-is-float32
    cause: onnx2tf/float16-becomes-float32
    title: float16 values come out as float32
    reason: The float32 model widens every float16 tensor.
    seen_in: *seen
    when: [{dtype: [float16], lacks: [no-classes], expects: [value, undefined]}]
    shows: [wrong-dtype]
    case: output-type/native[float16]
  - id: onnx2tf/float16-indices-are-refused
    cause: onnx2tf/float16-becomes-float32
    title: The converted model refuses the float16 indices that the original took
    reason: Its input has become float32.
    seen_in: *seen
    when: [{index_dtype: [float16], expects: [value, error]}]
    shows: [error]
    message: Got value of type FLOAT16 but expected type FLOAT32
    missing_support: true
    case: index-type/native[float16]
  - id: onnx2tf/missing-types
    cause: onnx2tf/few-types
    title: uint64 indices, and float64, complex or text values, raise
    reason: The builder has no such output types, and LiteRT cannot cast from uint64.
    seen_in: *seen
    when:
      - {index_dtype: [uint64], expects: [value, error]}
      - {dtype: [float64, complex64, complex128, string], expects: [value, error]}
    shows: [error]
    message: output dtype is not supported|Unsupported ONNX dtype|UINT64 is unsupported by op Cast
    missing_support: true
    case: output-type/native[float64]
  - id: onnx2tf/missing-kernels
    cause: tflite/few-types
    title: A model with int16 or wide unsigned values converts, and then cannot run
    reason: LiteRT's ONE_HOT has no kernel for these types.
    seen_in: *seen
    when: [{dtype: [int16, uint16, uint32, uint64], expects: [value, error]}]
    shows: [error]
    message: Unknown output data type|\(ONE_HOT\) failed to invoke
    missing_support: true
    case: output-type/native[uint16]
  - id: onnx2tf/byte-order-is-ignored
    cause: tflite/byte-order-is-ignored
    title: Big-endian indices are read as little-endian ones
    reason: LiteRT's set_tensor takes the bytes of a NumPy array as they are.
    seen_in: *seen
    when:
      - layout: [byte-swapped]
        index_dtype: [int16, int32, int64, uint16, uint32, float32, float64]
        some_index: {min: 1}
    shows: [missing-hot, moved-hot]
    case: layout/byte-swapped[int64]

  - id: onnx2tf/negative-index-is-refused
    cause: onnx2tf/negative-index-reaches-gather-nd
    title: Index -1 raises in GatherND and GatherElements, where ONNX gives the last row
    reason: LiteRT's GATHER_ND takes no negative index.
    seen_in: *seen
    when: [{operation: [index, take_along_axis], has: [wrapping-index], expects: [value]}]
    shows: [error]
    message: indices_has_only_positive_elements
    case: operations/minus-one[index]
  - id: onnx2tf/lookup-indices-cut-to-32-bits
    cause: onnx2tf/lookup-indices-narrowed-to-int32
    title: In a lookup, a scatter or a loss, index 2^32 + 1 is row 1
    reason: An index keeps only its low 32 bits, before any operator checks it.
    seen_in: *seen
    when:
      - operation: [embedding, index, take_along_axis, scatter, cross_entropy]
        has: [index-is-class-in-32-bits]
        expects: [error]
      - {operation: [embedding, scatter], has: [index-wraps-in-32-bits], expects: [error]}
    shows: [accepted-as-class]
    case: operations/past-32-bits[embedding]
  - id: onnx2tf/bad-index-reaches-another-row
    cause: onnx2tf/coordinates-are-not-checked
    title: Label 255 of 150 classes reads or writes the next label's row
    reason: The index raises only if it leads out of the whole array.
    seen_in: *seen
    when:
      - {operation: [scatter], has: [bad-indices-reach-other-rows]}
      - {operation: [take_along_axis], has: [bad-indices-reach-other-rows], lacks: [negative-index]}
    shows: [accepted-as-class, wrong-value]
    case: operations/void-label[scatter]
  - id: onnx2tf/int32-gather-elements-does-not-load
    cause: onnx2tf/merged-reshapes-lose-an-axis
    title: GatherElements of a column of int32 indices converts, and then cannot be loaded
    reason: The indices come out with one axis fewer than the other coordinates.
    seen_in: *seen
    when: [{operation: [take_along_axis], index_dtype: [int32], rank: {min: 1, max: 1}, lacks: [empty, dynamic-shape]}]
    shows: [error]
    message: t->dims->size != t0->dims->size
    case: operations/int32[take_along_axis]
  - id: onnx2tf/scalar-index-is-refused
    cause: onnx2tf/scalar-becomes-a-vector
    title: The converted GatherND or ScatterElements refuses the scalar that the original took
    reason: Its input has become a vector of one, and the Unsqueeze after it is gone.
    seen_in: *seen
    when: [{operation: [index, scatter], has: [scalar], expects: [value, error]}]
    shows: [error]
    message: Indices must be at least a vector|indices.DimensionsCount\(\) >= 1
    case: operations/scalar[index]
  - id: onnx2tf/adding-scatter-does-not-load
    cause: onnx2tf/limits-on-lookups
    title: A model with a ScatterND that adds converts, and then cannot be loaded
    reason: The node is written as a custom operator, for which LiteRT has no kernel.
    seen_in: *seen
    when: [{operation: [index_add], expects: [value, error]}]
    shows: [error]
    message: "unresolved custom op: ONNX_SCATTERND"
    case: operations/valid[index_add]
  - id: onnx2tf/gather-elements-needs-a-fixed-shape
    cause: onnx2tf/limits-on-lookups
    title: GatherElements does not convert for an empty batch, and an open batch may only be 1
    reason: The coordinates of the other axes are constants.
    seen_in: *seen
    when:
      - {operation: [take_along_axis], has: [empty]}
      - {operation: [take_along_axis], has: [dynamic-shape]}
    shows: [error]
    message: requires fully static positive data shape|t->dims->data\[d\] != t0->dims->data\[d\]
    case: operations/dynamic-shape[take_along_axis]
