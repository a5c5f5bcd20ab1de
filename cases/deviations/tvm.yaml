causes:
  - id: tvm/axis-below-minus-one
    kind: bug
    title: TVM's kernel counts only axis -1 from the end
    basis: >-
      The type inference of relax.one_hot takes any axis from -rank - 1, as ONNX does. Yet one_hot
      in include/tvm/topi/transform.h gets that axis as it was written, and converts only -1.
  - id: tvm/integers-cut-to-32-bits
    kind: disputed
    title: TVM cuts a Python integer to the 32 bits of a C++ argument
    basis: >-
      The depth and the axis are declared as int, and are narrowed on the way in from Python. That
      is no fault of one-hot's own, and the documentation gives neither a limit.
  - id: tvm/sign-of-zero
    kind: disputed
    title: TVM takes 0.0 and -0.0 for one constant
    basis: >-
      The documentation of relax.op.one_hot neither promises that sign nor waives it, and the two
      zeros compare equal.
  - id: tvm/missing-types
    kind: disputed
    title: TVM's tensors hold no complex numbers, text or swapped bytes
    basis: >-
      Its parser of type names refuses these cleanly and for every operator, so the fault is not
      one-hot's own.
  - id: tvm-onnx/values-lose-their-type
    kind: bug
    title: TVM's ONNX importer drops the type of the values
    basis: >-
      OneHot-11 gives the output the type of the values. The converter in onnx_frontend.py turns
      them into Python numbers, and calls prim_value with no type.
  - id: tvm-onnx/depth-is-not-made-an-integer
    kind: bug
    title: TVM's ONNX importer passes on a float or a list as the depth
    basis: >-
      OneHot-11 casts a depth of another type to int64, and takes a vector of one. The converter in
      onnx_frontend.py does neither, and has no check that calls them unsupported.
  - id: tvm-onnx/depth-is-held-in-the-index-type
    kind: bug
    title: TVM's ONNX importer stores the depth in the type of the indices
    basis: >-
      OneHot-11 gives the depth a type of its own. The converter in onnx_frontend.py makes that
      constant to wrap negative indices, even for unsigned ones, where it is never used.
  - id: tvm-onnx/integer-indices-only
    kind: documented
    title: TVM's one-hot takes only integer indices
    basis: >-
      A check in src/relax/op/tensor/manipulate.cc says so, and the ONNX importer adds no cast.
  - id: tvm-onnx/constant-depth-only
    kind: documented
    title: TVM's ONNX importer needs a constant depth and constant values
    basis: >-
      Assertions in onnx_frontend.py say that no others are supported yet.
  - id: tvm-onnx/negative-index-was-not-wrapped
    kind: bug
    title: TVM ignored negative indices in an ONNX model
    basis: >-
      OneHot-11 counts them from the end, and the maintainers merged a fix.
    upstream: https://github.com/apache/tvm/issues/20217
  - id: tvm/scatter-is-unchecked
    kind: bug
    title: TVM's scatters write wherever an index points
    basis: >-
      topi/scatter_elements.py and topi/scatter.py check no index, and write outside the output.
      The first is documented as ONNX's operator, for which such an index is an error, and neither
      page warns of it as that of take does.
    upstream: https://github.com/apache/tvm/issues/20297
  - id: tvm/take-is-unchecked
    kind: documented
    title: TVM's take does not check its indices
    basis: >-
      The documentation of relax.op.take says that in its default mode a bad index may crash.
  - id: tvm/gathers-are-unchecked
    kind: disputed
    title: TVM's other lookups and its loss read wherever an index points
    basis: >-
      Their pages neither promise an error nor warn of it, and that of take shows that TVM accepts
      such reads for the sake of speed.
    upstream: https://github.com/apache/tvm/issues/20297
  - id: tvm/index-tensor-does-not-wrap
    kind: bug
    title: TVM's index_tensor does not count a negative index from the end
    basis: >-
      Its documentation promises what the same indexing gives in NumPy and PyTorch. topi.index_tensor
      passes the indices on as they are.
  - id: tvm/scatter-holds-the-size-in-the-index-type
    kind: disputed
    title: TVM's scatter_elements stores the size of the axis in the type of the indices
    basis: >-
      topi/scatter_elements.py casts the size to that type in order to wrap negative ones. Its check
      takes any integer type, but its documentation names only ONNX's operator, which has no narrow
      indices, and the refusal is clean.
  - id: tvm/signed-indices-only
    kind: disputed
    title: TVM's index_tensor and gather_elements take no unsigned indices
    basis: >-
      Their documentation asks only for an integer type, and a check in each refuses these cleanly.
  - id: tvm-onnx/no-loss
    kind: documented
    title: TVM's ONNX importer has no SoftmaxCrossEntropyLoss
    basis: >-
      The table of converters in onnx_frontend.py leaves it out, and a check names it as unsupported.

deviations:
  - id: tvm/axis-below-minus-one
    cause: tvm/axis-below-minus-one
    title: A legal axis of -2 or less does not compile
    reason: No dimension matches the negative axis, so the kernel reads past the shape of the indices.
    seen_in: &both {tvm: 0.27.0.post1, tvm-onnx: 0.27.0.post1}
    when: [{axis: {max: -2}, lacks: [illegal-axis], expects: [value]}]
    shows: [error]
    message: Index \d+ out of bounds
    case: axis/of-a-matrix[axis-2]
  - id: tvm/depth-cut-to-32-bits
    cause: tvm/integers-cut-to-32-bits
    title: Depth 2^48 + 3 gives three classes
    reason: The depth loses its high bits without an error.
    seen_in: *both
    when:
      - target: [tvm]
        has: [depth-valid-in-32-bits]
        lacks: [depth-zero-in-32-bits, illegal-axis, float-index]
        expects: [error]
      - target: [tvm-onnx]
        has: [depth-valid-in-32-bits]
        lacks: [depth-zero-in-32-bits, illegal-axis, float-index, depth-past-index-type]
        expects: [error]
    shows: [accepted]
    case: depth/absurd-and-3-in-32-bits
  - id: tvm/axis-cut-to-32-bits
    cause: tvm/integers-cut-to-32-bits
    title: Axis 2^32 is taken for axis 0
    reason: The axis loses its high bits before it is checked.
    seen_in: *both
    when: [{has: [axis-legal-in-32-bits], lacks: [no-classes, float-index]}]
    shows: [accepted]
    case: axis/illegal-in-64-bits
  - id: tvm/two-zeros-become-one
    cause: tvm/sign-of-zero
    title: With -0.0 for on and 0.0 for off, every element is on
    reason: The compiled function no longer chooses between two values that compare equal.
    seen_in: *both
    when: [{has: [both-zeros], expects: [value, undefined]}]
    shows: [extra-hot]
    case: values/minus-zero-on
  - id: tvm/byte-order-is-refused
    cause: tvm/missing-types
    title: Big-endian indices are refused
    reason: tvm.runtime.tensor does not know the name of such a type.
    seen_in: *both
    when:
      - layout: [byte-swapped]
        index_dtype: [int16, int32, int64, uint16, uint32, uint64]
        expects: [value]
    shows: [error]
    message: unknown dtype `>
    missing_support: true
    case: layout/byte-swapped[int64]

  - id: tvm-onnx/output-is-64-bits-wide
    cause: tvm-onnx/values-lose-their-type
    title: float32 values give a float64 output, and int32 values an int64 one
    reason: On and off become Python numbers, for which TVM chooses float64 or int64.
    seen_in: &importer {tvm-onnx: 0.27.0.post1}
    when:
      - dtype: [int8, int16, int32, uint8, uint16, uint32, uint64, float16, bfloat16, float32]
        depth_dtype: [int8, int16, int32, int64, uint8, uint16, uint32, uint64]
        lacks: [float-index, no-classes, run-time-depth, run-time-values, depth-vector, depth-past-32-bits]
        expects: [value, undefined]
    shows: [wrong-dtype]
    case: shape/one-index
  - id: tvm-onnx/large-uint64-value-is-refused
    cause: tvm-onnx/values-lose-their-type
    title: A uint64 value of 2^63 or more cannot be imported
    reason: It becomes a Python integer, for which TVM chooses int64.
    seen_in: *importer
    when: [{has: [value-past-int64], expects: [value]}]
    shows: [error]
    message: exceeds range of int64
    case: values/integer-limits[uint64]
  - id: tvm-onnx/float-depth-is-refused
    cause: tvm-onnx/depth-is-not-made-an-integer
    title: A depth of a float type cannot be imported
    reason: It reaches relax.op.one_hot as a Python float.
    seen_in: *importer
    when: [{depth_dtype: [float16, float32, float64], lacks: [run-time-depth], expects: [value]}]
    shows: [error]
    message: Expected `int` but got `float`
    case: depth-type/narrow[float64]
  - id: tvm-onnx/vector-depth-is-refused
    cause: tvm-onnx/depth-is-not-made-an-integer
    title: A depth that is a vector of one cannot be imported
    reason: It reaches relax.op.one_hot as a Python list.
    seen_in: *importer
    when: [{has: [depth-vector], lacks: [run-time-depth], expects: [value]}]
    shows: [error]
    message: Expected `int` but got `ffi.Array`
    case: reported/depth-as-a-vector
  - id: tvm-onnx/depth-overflows-the-index-type
    cause: tvm-onnx/depth-is-held-in-the-index-type
    title: A model with uint8 indices and 256 classes cannot be imported
    reason: The depth is made a constant of the index type, which cannot hold it.
    seen_in: *importer
    introduced_in: {tvm-onnx: 0.27.0}
    when: [{has: [depth-past-index-type], lacks: [run-time-depth], expects: [value]}]
    shows: [error]
    message: Python integer \d+ out of bounds for
    case: ignore-label/255-as-a-class[uint8]
  - id: tvm-onnx/float-indices-are-refused
    cause: tvm-onnx/integer-indices-only
    title: A model with float indices cannot be imported
    reason: The importer passes them to an operator that takes only integers.
    seen_in: *importer
    when: [{index_dtype: [float16, float32, float64], expects: [value]}]
    shows: [error]
    message: requires the input indices to have integer dtype
    missing_support: true
    case: float-index/minus-zero
  - id: tvm-onnx/run-time-depth-is-refused
    cause: tvm-onnx/constant-depth-only
    title: A model whose depth is an input cannot be imported
    reason: The depth is an attribute of relax.one_hot.
    seen_in: *importer
    when: [{has: [run-time-depth], expects: [value]}]
    shows: [error]
    message: Only constant depth currently supported
    case: run-time-depth/scalar
  - id: tvm-onnx/run-time-values-are-refused
    cause: tvm-onnx/constant-depth-only
    title: A model whose on and off are an input cannot be imported
    reason: The importer turns them into Python numbers.
    seen_in: *importer
    when: [{has: [run-time-values], expects: [value]}]
    shows: [error]
    message: Only constant values currently supported
    case: reported/values-as-inputs
  - id: tvm-onnx/missing-types
    cause: tvm/missing-types
    title: A model with complex or text values cannot be imported
    reason: TVM has no tensors of these types.
    seen_in: *importer
    when: [{dtype: [complex64, complex128, string], expects: [value]}]
    shows: [error]
    message: unknown dtype `(complex|object)
    missing_support: true
    case: values/complex[complex64]
  - id: tvm-onnx/negative-index-is-off
    cause: tvm-onnx/negative-index-was-not-wrapped
    title: Index -1 gives an all-off row, where ONNX gives the last class
    reason: The importer passed the indices as they were to an operator that ignores negative ones.
    seen_in: {tvm-onnx: 0.26.0}
    fixed_in: {tvm-onnx: 0.27.0}
    when: [{has: [wrapping-index], lacks: [float-index], expects: [value]}]
    shows: [missing-hot]
    case: reported/importer-does-not-wrap
  - id: tvm/scatter-writes-outside-the-output
    cause: tvm/scatter-is-unchecked
    title: A scatter at a bad index writes into another row, or outside the output
    reason: Nothing checks the index, and scatter_nd does not count a negative one from the end.
    seen_in: &own {tvm: 0.27.0.post1}
    when:
      - {operation: [scatter, index_add], has: [index-past-depth]}
      - {operation: [scatter], has: [index-below-minus-depth]}
      - {operation: [index_add], has: [negative-index]}
    corrupts_memory: true
    case: operations/far-past[scatter]
  - id: tvm/take-reads-outside-the-table
    cause: tvm/take-is-unchecked
    title: An embedding reads outside the table, and a large id kills the process
    reason: The default mode of take is the one with no check.
    seen_in: *own
    when:
      - {operation: [embedding], has: [index-past-depth]}
      - {operation: [embedding], has: [negative-index]}
    shows: [crash]
    message: &bad-address SIGSEGV|SIGBUS
    intermittent: true
    case: operations/far-past[embedding]
  - id: tvm/gathers-read-outside-the-data
    cause: tvm/gathers-are-unchecked
    title: A gather or a loss reads outside its data, and a large index kills the process
    reason: Nothing checks the index.
    seen_in: *own
    when:
      - {operation: &reading [index, take_along_axis, cross_entropy], has: [index-past-depth]}
      - {operation: *reading, has: [negative-index]}
    shows: [crash]
    message: *bad-address
    intermittent: true
    case: operations/far-past[take_along_axis]
  - id: tvm/negative-index-reads-before-the-table
    cause: tvm/index-tensor-does-not-wrap
    title: table[indices] gives the memory before the table for -1, and not the last row
    reason: The size is never added to a negative index.
    seen_in: *own
    when: [{operation: [index], has: [wrapping-index]}]
    shows: [wrong-value, missing-hot, moved-hot]
    intermittent: true  # That memory may hold the last row of an earlier copy of the table.
    case: operations/minus-one[index]
  - id: tvm/scatter-size-overflows-the-index-type
    cause: tvm/scatter-holds-the-size-in-the-index-type
    title: A scatter with uint8 indices into 256 places or more does not compile
    reason: The size is made a constant of the index type, which cannot hold it.
    seen_in: *own
    when: [{operation: [scatter], has: [depth-past-index-type], expects: [value]}]
    shows: [error]
    message: Literal value \d+ exceeds
    case: operations/uint8[scatter]
  - id: tvm/unsigned-indices-are-refused
    cause: tvm/signed-indices-only
    title: index_tensor and gather_elements refuse unsigned indices
    reason: Their checks of the type know only the signed integers.
    seen_in: *own
    when:
      - {operation: [index, take_along_axis], index_dtype: [uint8, uint16, uint32, uint64], expects: [value]}
    shows: [error]
    message: requires .* dtype
    missing_support: true
    case: operations/uint8[index]

  - id: tvm-onnx/scatter-writes-outside-the-output
    cause: tvm/scatter-is-unchecked
    title: A scatter at a bad index writes into another row, or outside the output
    reason: The importer only counts a negative index from the end, and the kernel checks none.
    seen_in: *importer
    when:
      - {operation: [scatter, index_add], has: [index-past-depth]}
      - {operation: [scatter, index_add], has: [index-below-minus-depth]}
    corrupts_memory: true
    case: operations/void-label[scatter]
  - id: tvm-onnx/gather-reads-outside-the-table
    cause: tvm/take-is-unchecked
    title: An id past the table gives whatever lies behind it, where ONNX asks for an error
    reason: The importer writes Gather as take, in the mode with no check.
    seen_in: *importer
    when:
      - {operation: [embedding], has: [index-past-depth], expects: [error]}
      - {operation: [embedding], has: [index-below-minus-depth], expects: [error]}
    shows: [accepted, accepted-as-class]
    case: reported/gather-past-the-table
  - id: tvm-onnx/far-id-crashes
    cause: tvm/take-is-unchecked
    title: An id far outside the table kills the process
    reason: It leads out of the process's memory.
    seen_in: *importer
    when:
      - {operation: [embedding], has: [index-past-depth], some_index: {min: 1024}}
      - {operation: [embedding], has: [index-below-minus-depth], some_index: {max: -1024}}
    shows: [crash]
    message: SIGSEGV|SIGBUS
    intermittent: true  # Something else may lie at that address.
    case: operations/far-past[embedding]
  - id: tvm-onnx/gathers-read-outside-the-data
    cause: tvm/gathers-are-unchecked
    title: GatherND and GatherElements give whatever lies at a bad index
    reason: The importer only counts a negative index from the end, and the kernels check none.
    seen_in: *importer
    when:
      - {operation: [index, take_along_axis], has: [index-past-depth], expects: [error]}
      - {operation: [index, take_along_axis], has: [index-below-minus-depth], expects: [error]}
    shows: [accepted, accepted-as-class]
    case: operations/one-past[index]
  - id: tvm-onnx/far-index-crashes
    cause: tvm/gathers-are-unchecked
    title: An index far outside the range kills the process in GatherND and GatherElements
    reason: It leads out of the process's memory.
    seen_in: *importer
    when:
      - {operation: [index, take_along_axis], has: [index-past-depth], some_index: {min: 1024}}
      - {operation: [index, take_along_axis], has: [index-below-minus-depth], some_index: {max: -1024}}
    shows: [crash]
    message: SIGSEGV|SIGBUS
    intermittent: true  # Something else may lie at that address.
    case: operations/far-past[index]
  - id: tvm-onnx/loss-is-refused
    cause: tvm-onnx/no-loss
    title: A model with SoftmaxCrossEntropyLoss cannot be imported
    reason: The importer has no converter for it.
    seen_in: *importer
    when: [{operation: [cross_entropy], expects: [value, error]}]
    shows: [error]
    message: "not supported for frontend ONNX: SoftmaxCrossEntropyLoss"
    case: operations/valid[cross_entropy]
