causes:
  - id: iree/index-wraps-in-its-own-type
    kind: bug
    title: IREE counts a negative index from the end before it casts it
    basis: >-
      OneHot-11 casts an index to int64 first, and takes any from minus the depth. The lowering of
      OneHot in torch-mlir, which IREE includes, adds the depth in the type of the indices.
  - id: iree/choice-of-equal-values-is-folded
    kind: disputed
    title: IREE folds a choice between equal values into a scalar
    basis: >-
      The lowering of OneHot in torch-mlir ends in a choice between on and off, and the compiler's
      own verifier rejects the tensor of rank 0 that replaces it. A bare Where between equal values
      fails too, so the fault is not one-hot's own.
  - id: iree/float64-buffers-are-taken-for-float32
    kind: disputed
    title: IREE uses the buffer of a float64 tensor as one of float32
    basis: >-
      By default it computes float64 in float32, yet the compiled function keeps its float64
      signature and converts nothing. A thread on this has the label of a bug, but it needs no
      one-hot, so the fault is not one-hot's own.
    upstream: https://github.com/iree-org/iree/issues/24180
  - id: iree/outputs-lose-their-sign
    kind: disputed
    title: IREE returns an unsigned output as a signed one
    basis: >-
      The bits are right, and the fault is not one-hot's own. The same symptom from another input
      format was labelled a bug in iree-org/iree#9282.
  - id: iree/missing-types
    kind: documented
    title: IREE's ONNX import lacks text and some unsigned types
    basis: >-
      The importer has a check that calls a text tensor unsupported. The compiler's message for
      uint16 and uint64 says that support for unsigned integers is incomplete.
  - id: iree/complex-values-are-taken-for-real
    kind: disputed
    title: IREE takes complex values for real ones, and cannot compile them
    basis: >-
      The lowering of OneHot in torch-mlir knows only integer and float values, and the compiler
      refuses the result. That is only a missing type, though no check says that it is unsupported.
  - id: iree/byte-order-is-refused
    kind: disputed
    title: IREE's Python API takes arrays of only one byte order
    basis: >-
      Its table of NumPy types has no swapped ones. That holds for every input, so the fault is not
      one-hot's own.
  - id: iree/indices-are-not-checked
    kind: disputed
    title: IREE's gathers, scatters and loss read and write wherever an index points
    basis: >-
      ONNX calls such an index an error, and the lowerings in torch-mlir's TorchOnnxToTorch at most
      count a negative one from the end. IREE promises no check at run time. A thread asks for one
      in its scatter, and a change that added it for StableHLO, iree-org/iree#15656, was not merged.
    upstream: https://github.com/iree-org/iree/issues/13580
  - id: iree/loss-takes-only-a-vector-of-labels
    kind: disputed
    title: IREE compiles a loss only for a vector of labels
    basis: >-
      ONNX takes labels of any rank from 1. A thread on the same limit in NegativeLogLikelihoodLoss
      has the label of a bug. But llvm/torch-mlir#4641 shows that the lowering restricts the rank
      on purpose, and the refusal is clean.
    upstream: https://github.com/iree-org/iree/issues/24582
  - id: iree/naming-a-dispatch-divides-by-zero
    kind: disputed
    title: IREE's compiler divides by zero as it names a kernel with an empty operand
    basis: >-
      The backtrace ends in AnnotateDispatches.cpp, which serves many operators, so the fault is not
      the scatter's own.

deviations:
  - id: iree-onnx/narrow-negative-index-overflows
    cause: iree/index-wraps-in-its-own-type
    title: An int8 index of -1 among 200 classes gives an all-off row
    reason: The sum of the index and the depth overflows, and is then another class or none.
    seen_in: &iree {iree-onnx: 3.14.0}
    when: [{has: [wraps-past-index-type], expects: [value]}]
    shows: [missing-hot, moved-hot]
    case: narrow-index/int8-wraps-past-127
  - id: iree-onnx/negative-float-index-moves
    cause: iree/index-wraps-in-its-own-type
    title: Index -0.5 becomes the last class, where ONNX gives the first
    reason: The depth is added to the float, and the sum is rounded and then cut toward zero.
    seen_in: *iree
    when: [{index_dtype: [float16, float32], has: [wraps-otherwise-as-a-float], expects: [value]}]
    shows: [moved-hot, missing-hot, extra-hot]
    case: depth-type/fractions
  - id: iree-onnx/equal-values-do-not-compile
    cause: iree/choice-of-equal-values-is-folded
    title: A model whose on and off are equal does not compile
    reason: The output is replaced by that one value, without its shape.
    seen_in: *iree
    when: [{has: [same-values], expects: [value]}]
    shows: [error]
    message: type of return operand 0 \('!torch.vtensor<\[\],
    case: values/equal
  - id: iree-onnx/float64-indices-are-misread
    cause: iree/float64-buffers-are-taken-for-float32
    title: float64 indices give the wrong classes
    reason: Each half of a float64 is read as a float32 index of its own.
    seen_in: *iree
    when:
      - has: [differs-read-as-float32]
        lacks: [scalar, no-classes]
        expects: [value, undefined]
    shows: [moved-hot, missing-hot, extra-hot]
    case: float-index/fractions[float64]
  - id: iree-onnx/float64-depth-is-misread
    cause: iree/float64-buffers-are-taken-for-float32
    title: A float64 depth that is an input gives no classes
    reason: Its low half is read as a float32, which is 0 for a small whole number.
    seen_in: *iree
    when: [{depth_dtype: [float64], has: [run-time-depth], expects: [value]}]
    shows: [wrong-shape]
    case: found/float64-depth-at-run-time
  - id: iree-onnx/float64-output-does-not-fit
    cause: iree/float64-buffers-are-taken-for-float32
    title: A model with float64 values compiles, and fails when it runs
    reason: The output is allocated for float32, and then handed out as float64.
    seen_in: *iree
    when: [{dtype: [float64], lacks: [empty], expects: [value]}]
    shows: [error]
    message: exceeds backing buffer byte length
    case: output-type/native[float64]
  - id: iree-onnx/unsigned-output-is-signed
    cause: iree/outputs-lose-their-sign
    title: uint8 values give an int8 output, so that 255 becomes -1
    reason: The type of the output loses its sign on the way through the compiler.
    seen_in: *iree
    when:
      - {dtype: [uint8, uint32], expects: [value]}
      - dtype: [uint8, uint32]
        depth: {min: 0}
        lacks: [scalar, depth-past-32-bits, same-values]
        expects: [undefined]
    shows: [wrong-dtype]
    case: output-type/native[uint8]
  - id: iree-onnx/missing-types
    cause: iree/missing-types
    title: Values of uint16, uint64 or text are refused
    reason: The compiler has no scalar type for the first two, and the importer reads no text.
    seen_in: *iree
    when: [{dtype: [uint16, uint64, string], expects: [value]}]
    shows: [error]
    message: "Unhandled type in getScalarTypeForType: ui|Unsupported builtin tensor type"
    missing_support: true
    case: output-type/native[uint16]
  - id: iree-onnx/complex-values-are-refused
    cause: iree/complex-values-are-taken-for-real
    title: A model with complex values does not compile
    reason: On and off are read as real scalars, which fails a check of types in the compiler.
    seen_in: *iree
    when: [{dtype: [complex64, complex128], expects: [value]}]
    shows: [error]
    message: must be 64-bit float, but got 'complex
    missing_support: true
    case: values/complex[complex64]
  - id: iree-onnx/byte-order-is-refused
    cause: iree/byte-order-is-refused
    title: Big-endian indices are refused
    reason: The runtime has no element type for them.
    seen_in: *iree
    when:
      - layout: [byte-swapped]
        index_dtype: [int16, int32, int64, uint16, uint32, uint64, float16, float32, float64]
        expects: [value]
    shows: [error]
    message: could not map dtype
    missing_support: true
    case: layout/byte-swapped[int64]

  - id: iree-onnx/scatter-writes-outside-the-output
    cause: iree/indices-are-not-checked
    title: A scatter at a bad index writes into another row, or outside the output
    reason: Nothing checks the index.
    seen_in: *iree
    when:
      - {operation: [scatter, index_add], has: [index-past-depth]}
      - {operation: [scatter, index_add], has: [index-below-minus-depth]}
    corrupts_memory: true
    case: operations/void-label[scatter]
  - id: iree-onnx/lookup-reads-outside-the-table
    cause: iree/indices-are-not-checked
    title: An id past the table gives whatever lies behind it, where ONNX asks for an error
    reason: Nothing checks the index.
    seen_in: *iree
    when:
      - {operation: &gathers [embedding, index, take_along_axis], has: [index-past-depth], expects: [error]}
      - {operation: *gathers, has: [index-below-minus-depth], expects: [error]}
    shows: [accepted, accepted-as-class]
    case: reported/gather-past-the-table
  - id: iree-onnx/far-index-crashes
    cause: iree/indices-are-not-checked
    title: An index far outside the range kills the process in a gather or a loss
    reason: It leads out of the process's memory.
    seen_in: *iree
    when:
      - operation: [embedding, index, take_along_axis, cross_entropy]
        has: [index-past-depth]
        some_index: {min: 1024}
      - {operation: *gathers, has: [index-below-minus-depth], some_index: {max: -1024}}
      - {operation: [cross_entropy], some_index: {max: -1024}}
    shows: [crash]
    message: SIGSEGV|SIGBUS
    intermittent: true  # Something else may lie at that address.
    case: operations/far-past[embedding]
  - id: iree-onnx/loss-of-a-sequence-does-not-compile
    cause: iree/loss-takes-only-a-vector-of-labels
    title: The loss of a batch of sequences or of masks does not compile
    reason: The loss is not lowered if the labels have more than one axis.
    seen_in: *iree
    when: [{operation: [cross_entropy], rank: {min: 2}, expects: [value, error]}]
    shows: [error]
    message: failed to legalize operation 'torch.constant.float'
    case: operations/batch[cross_entropy]
  - id: iree-onnx/empty-scatter-kills-the-compiler
    cause: iree/naming-a-dispatch-divides-by-zero
    title: A ScatterND with no indices does not compile
    reason: The compiler dies of SIGFPE, in a process of its own.
    seen_in: *iree
    when: [{operation: [index_add], has: [empty], lacks: [dynamic-shape]}]
    shows: [error]
    message: "Error code: -8"
    case: operations/empty[index_add]
