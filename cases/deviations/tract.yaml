causes:
  - id: tract/range-is-not-checked
    kind: bug
    title: tract writes at an index that it has not checked
    basis: >-
      OneHot-11 gives an all-off row for an index outside the range. The kernel in
      core/src/ops/array/one_hot.rs indexes the output with it, and panics.
  - id: tract/index-narrowed-to-int32
    kind: bug
    title: tract casts the indices to int32
    basis: >-
      OneHot-11 takes 64-bit indices, and tract's tensors hold them. The kernel in
      core/src/ops/array/one_hot.rs casts them before it looks at them.
  - id: tract/axis-is-not-checked
    kind: bug
    title: tract counts up to an axis that it has not checked
    basis: >-
      OneHot-11 limits the axis, and tract's maintainer agreed in sonos/tract#499 that an invalid
      model should give an error. The shape rules in onnx/src/ops/array/one_hot.rs make the axis
      unsigned, and add one rule for each dimension before it.
  - id: tract/empty-depth-is-read
    kind: bug
    title: tract reads an element of an empty depth
    basis: >-
      OneHot-11 asks for exactly one element, and tract's maintainer agreed in sonos/tract#499 that
      an invalid model should give an error. The shape rules in onnx/src/ops/array/one_hot.rs take
      the depth as a scalar, and do not check its size.
  - id: tract/failed-allocation-aborts
    kind: disputed
    title: tract aborts when it cannot allocate a tensor
    basis: >-
      The fault is not one-hot's own, and a Rust program usually ends so. Yet tract does return an
      error for a size that overflows.
  - id: tract/byte-order-is-ignored
    kind: disputed
    title: tract's Python API ignores an array's byte order
    basis: >-
      Tensor.from_numpy looks only at the kind and the width of the type. It is a fault of every
      input, and the documentation of that function says nothing of byte order.
  - id: tract/constant-depth-only
    kind: documented
    title: tract needs a constant depth and constant values
    basis: >-
      A check in onnx/src/ops/array/one_hot.rs says that the depth and the values must be known
      when the model is loaded.
  - id: tract/missing-types
    kind: documented
    title: tract lacks some of ONNX's types
    basis: >-
      Its ONNX loader has a check that refuses bfloat16 and complex tensors by name, and its public
      API has one that calls text unsupported.
  - id: tract/int64-casts-become-dimensions
    kind: disputed
    title: tract cannot return an output that was cast to int64
    basis: >-
      It reads such a cast as one to its type for dimensions, TDim, which its public API calls
      unsupported. That is a fault of any model that ends so, and not of one-hot.
  - id: tract/lookup-range-is-not-checked
    kind: bug
    title: tract's gathers and scatters use an index that they have not checked
    basis: >-
      ONNX calls such an index an error, and tract's GatherElements returns one. The kernels in
      gather.rs, gather_nd.rs, scatter_elements.rs and scatter_nd.rs of core/src/ops/array panic.
      A later version of gather_nd.rs returns an error too.
  - id: tract/nd-indices-are-not-wrapped
    kind: bug
    title: tract's GatherND and ScatterND do not count a negative index from the end
    basis: >-
      ONNX takes indices from minus the size in both. gather_nd.rs and scatter_nd.rs of
      core/src/ops/array make the index unsigned as it is. A later version of gather_nd.rs wraps it.
  - id: tract/gather-nd-narrows-to-int32
    kind: disputed
    title: tract's GatherND casts the indices to int32
    basis: >-
      core/src/ops/array/gather_nd.rs does so before it looks at them. That changes only an index
      that is invalid, and tract does not say that it refuses every such index.
  - id: tract/no-loss
    kind: documented
    title: tract has no SoftmaxCrossEntropyLoss
    basis: >-
      The list of ONNX's operators in its README leaves it out.

deviations:
  - id: tract/exported-one-hot-has-no-output
    cause: tract/int64-casts-become-dimensions
    title: The output of torch's exported one-hot cannot be read
    reason: The default exporter ends the graph with a Cast to int64.
    seen_in: {torch-onnx+tract: 2.13.0}
    when: [{expects: [value]}]
    shows: [error]
    message: Unsupported DatumType in the public API TDim
    case: shape/one-index
  - id: tract/out-of-range-aborts
    cause: tract/range-is-not-checked
    title: An index outside the range aborts the process
    reason: The kernel panics on the write, and the panic cannot unwind through the C API.
    seen_in: &tract {tract: 0.23.9}
    when:
      - dtype: [bool, int8, int16, int32, int64, uint8, uint16, uint32, uint64,
                float16, float32, float64, string]
        depth: {min: 0}
        has: [index-out-of-range-in-32-bits]
        lacks: [run-time-depth, run-time-values]
        expects: [value, undefined]
    shows: [crash]
    message: SIGABRT
    case: range/depth
  - id: tract/indices-cut-to-32-bits
    cause: tract/index-narrowed-to-int32
    title: Index 2^32 + 1 becomes class 1, and 2^32 - 1 the last class
    reason: An index keeps only its low 32 bits, and is counted from the end if they are negative.
    seen_in: *tract
    when:
      - {index_dtype: [int64, uint64], has: [index-is-class-in-32-bits], expects: [value]}
      - {index_dtype: [int64, uint32, uint64], has: [index-wraps-in-32-bits], expects: [value]}
    shows: [extra-hot]
    case: wide-index/past-32-bits
  - id: tract/illegal-axis-fills-the-memory
    cause: tract/axis-is-not-checked
    title: An axis below the legal range makes loading allocate until it aborts
    reason: As an unsigned number it is near 2^64, and each dimension before it gets a shape rule.
    seen_in: *tract
    when:
      - {has: [illegal-axis], axis: {max: -2}}
      - {axis: {min: 16777216}}
    shows: [crash, timeout]
    case: axis/first-illegal-below[vector]
  - id: tract/empty-depth-crashes
    cause: tract/empty-depth-is-read
    title: A depth that is an empty vector crashes the process
    reason: Its first element is read, though it has none.
    seen_in: *tract
    when: [{has: [empty-depth], lacks: [run-time-depth]}]
    shows: [crash]
    message: SIGSEGV
    case: reported/depth-as-an-empty-vector
  - id: tract/absurd-depth-aborts
    cause: tract/failed-allocation-aborts
    title: An output that no memory holds aborts the process
    reason: The allocation fails, which ends in a panic.
    seen_in: *tract
    when:
      - depth: {min: 1}
        lacks: [illegal-axis, empty-depth, run-time-depth, run-time-values, bytes-past-int64]
        expects: [error]
    shows: [crash]
    message: SIGABRT
    case: depth/absurd-and-3-in-32-bits
  - id: tract/byte-order-is-ignored
    cause: tract/byte-order-is-ignored
    title: Big-endian indices are read as little-endian ones
    reason: They become other classes, or fall outside the range and abort the process.
    seen_in: *tract
    when:
      - layout: [byte-swapped]
        index_dtype: &wide [int16, int32, int64, uint16, uint32, uint64, float16, float32, float64]
        some_index: {min: 1}
      - {layout: [byte-swapped], index_dtype: *wide, some_index: {max: -2}}
    shows: [moved-hot, extra-hot, crash]
    case: layout/byte-swapped[int64]
  - id: tract/run-time-depth-is-refused
    cause: tract/constant-depth-only
    title: A model whose depth is an input cannot be loaded
    reason: The depth is a field of tract's operator.
    seen_in: *tract
    when: [{has: [run-time-depth], expects: [value]}]
    shows: [error]
    message: Expected dim and value to be determined
    case: run-time-depth/scalar
  - id: tract/run-time-values-are-refused
    cause: tract/constant-depth-only
    title: A model whose on and off are an input cannot be loaded
    reason: They are fields of tract's operator.
    seen_in: *tract
    when: [{has: [run-time-values], expects: [value]}]
    shows: [error]
    message: Expected dim and value to be determined
    case: reported/values-as-inputs
  - id: tract/missing-types
    cause: tract/missing-types
    title: Values of bfloat16, a complex type or text are refused
    reason: The loader knows neither of the first two, and the API cannot return text.
    seen_in: *tract
    when: [{dtype: [bfloat16, complex64, complex128, string], expects: [value]}]
    shows: [error]
    message: Unknown DatumType|Unsupported DatumType in the public API
    missing_support: true
    case: values/complex[complex64]

  - id: tract/bad-lookup-aborts
    cause: tract/lookup-range-is-not-checked
    title: An id past the table aborts the process, and so does a bad index in a scatter
    reason: The kernel panics, and the panic cannot unwind through the C API.
    seen_in: *tract
    when:
      - {operation: &wide-index [embedding, scatter, index_add], has: [index-past-depth]}
      - {operation: *wide-index, has: [index-below-minus-depth]}
      - {operation: [index], has: [index-out-of-range-in-32-bits]}
    shows: [crash]
    message: SIGABRT
    case: reported/gather-past-the-table
  - id: tract/negative-nd-index-aborts
    cause: tract/nd-indices-are-not-wrapped
    title: Index -1 aborts the process in GatherND and ScatterND, where ONNX gives the last row
    reason: As an unsigned number it is far past the end, and the kernel panics.
    seen_in: *tract
    when:
      - {operation: [index, index_add], has: [wrapping-index]}
      - {operation: [index], has: [index-wraps-in-32-bits]}
    shows: [crash]
    message: SIGABRT
    case: operations/minus-one[index_add]
  - id: tract/gather-nd-indices-cut-to-32-bits
    cause: tract/gather-nd-narrows-to-int32
    title: In GatherND, index 2^32 + 1 is row 1
    reason: An index keeps only its low 32 bits.
    seen_in: *tract
    when: [{operation: [index], has: [index-is-class-in-32-bits], expects: [error]}]
    shows: [accepted-as-class]
    case: operations/past-32-bits[index]
  - id: tract/loss-is-refused
    cause: tract/no-loss
    title: A model with SoftmaxCrossEntropyLoss cannot be loaded
    reason: tract does not implement the operator.
    seen_in: *tract
    when: [{operation: [cross_entropy], expects: [value, error]}]
    shows: [error]
    message: Unimplemented\(SoftmaxCrossEntropyLoss\)
    case: operations/valid[cross_entropy]
