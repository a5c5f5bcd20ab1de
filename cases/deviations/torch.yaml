causes:
  - id: torch-vmap/no-range-check
    kind: bug
    title: torch.vmap loses the range check
    basis: >-
      Its batching rule was rewritten to compare with a range, and 2.5.1 still raised. Upstream gave
      the same loss under torch.compile a high priority.
    upstream: https://github.com/pytorch/pytorch/pull/160837
  - id: torch-onnx-legacy/invalid-indices-get-onnx-rules
    kind: disputed
    title: torch's legacy exporter gives invalid indices ONNX's meaning
    basis: >-
      It writes a bare OneHot, gather, scatter or loss. A reply in ONNX's tracker sees no problem in
      that, as valid torch models are not affected.
    upstream: https://github.com/onnx/onnx/issues/4154
  - id: torch-onnx-legacy/depth-passed-as-it-is
    kind: bug
    title: torch's legacy exporter writes num_classes=-1 as the depth
    basis: >-
      one_hot in symbolic_opset9.py has no branch for that documented default, and ONNX refuses a
      negative depth.
  - id: torch-onnx-legacy/scalar-passed-as-it-is
    kind: disputed
    title: torch's legacy exporter gives OneHot a scalar
    basis: >-
      ONNX's shape inference refuses one, though OneHot's text does not. Either side could be asked
      to change.
  - id: torch-onnx/assertions-are-removed
    kind: documented
    title: torch's exporter removes assertions
    basis: >-
      It always runs its pass remove_assertion_nodes, and the traced one_hot checks its range with
      an assertion.
  - id: torch-onnx/data-dependent-depth
    kind: documented
    title: torch's exporter cannot infer a depth
    basis: >-
      The traced one_hot needs the largest index as a Python integer. torch's page on
      GuardOnDataDependentSymNode errors says that a trace cannot decide on such a value, and the
      export's error names that limit.
  - id: torch/traced-form-skips-argument-checks
    kind: bug
    title: torch's traced one_hot skips checks that eager mode makes
    basis: >-
      one_hot in torch/_decomp/decompositions.py lacks the checks of the index type and of an empty
      input's depth that Onehot.cpp has.
  - id: torch/tracers-cannot-read-a-value
    kind: documented
    title: torch's tracers cannot follow a value that is read from a tensor
    basis: >-
      The errors of make_fx and of torch.compile name that limit. Eager one_hot reads the smallest
      and the largest index to check them, and indexing reads an index of rank 0.
    upstream: https://github.com/pytorch/pytorch/issues/115817
  - id: torch/bytes-are-a-mask
    kind: documented
    title: torch takes indices of type uint8 for a mask
    basis: >-
      A warning from aten/src/ATen/native/IndexingUtils.h calls that use deprecated, and asks for bool.
  - id: torch/index-add-is-traced-as-index-put
    kind: disputed
    title: torch's traced index_add counts a negative index from the end
    basis: >-
      _index_add in torch/_decomp/decompositions.py calls index_put, which does so, and eager mode
      raises. But a maintainer held back the fix, as eager mode should perhaps count from the end too.
    upstream: https://github.com/pytorch/pytorch/issues/185885
  - id: torch-compile/error-leaves-a-parallel-loop
    kind: bug
    title: Inductor throws the error for a bad index inside an OpenMP loop
    basis: >-
      C++ ends the process when an exception leaves such a loop. Eager mode raises, and so does the
      same compiled call when it is small.
    upstream: https://github.com/pytorch/pytorch/issues/195402
  - id: torch-onnx/invalid-indices-get-onnx-rules
    kind: disputed
    title: torch's exporter writes lookups, scatters and the loss with no range check
    basis: >-
      Upstream fixed the same loss under torch.compile, but nothing promises that an export keeps the
      errors of an invalid call.
    upstream: https://github.com/pytorch/pytorch/issues/183608
  - id: torch-onnx/int32-indices-are-not-cast
    kind: bug
    title: torch's exporter gives int32 indices to operators that take only int64
    basis: >-
      torch takes such indices. _aten_index_onnx and aten_index_put, in onnxscript's torch_lib, pass
      them to GatherND and ScatterND with no cast.
  - id: torch-onnx/single-label-passed-as-it-is
    kind: bug
    title: torch's exporters give SoftmaxCrossEntropyLoss a loss with no batch
    basis: >-
      torch documents logits of shape (C), and ONNX asks for (N, C). aten_cross_entropy_loss in
      onnxscript's torch_lib adds no dimension.
  - id: torch-onnx-legacy/repeated-indices-are-not-added
    kind: documented
    title: torch's legacy exporter does not support repeated indices in index_add
    basis: >-
      index_add in symbolic_opset9.py warns that the model will be wrong for them, and refuses more
      indices than there are rows.

deviations:
  - id: torch-vmap/no-range-check
    cause: torch-vmap/no-range-check
    title: An index out of range gives an all-off row, where eager mode raises
    reason: The batching rule compares with a range of the depth, and checks nothing.
    seen_in: {torch-vmap: 2.13.0, torch-compile-vmap: 2.13.0}
    when: &out-of-range
      - {index_dtype: [int64], has: [negative-index], lacks: [no-classes, depth-past-32-bits]}
      - {index_dtype: [int64], has: [index-past-depth], lacks: [no-classes, depth-past-32-bits]}
    shows: [accepted]
    case: range/minus-one

  - id: torch-onnx-legacy/negative-index-becomes-a-class
    cause: torch-onnx-legacy/invalid-indices-get-onnx-rules
    title: Label -100 of 150 classes becomes class 50, where torch raises
    reason: one_hot is exported as ONNX's OneHot, which counts a negative index from the end.
    seen_in: {torch-onnx-legacy: 2.13.0}
    when: [{index_dtype: [int64], has: [wrapping-index], lacks: [depth-past-32-bits]}]
    shows: [accepted-as-class]
    case: ignore-label/minus-100-of-150
  - id: torch-onnx-legacy/no-range-check
    cause: torch-onnx-legacy/invalid-indices-get-onnx-rules
    title: An index out of range gives an all-off row, where torch raises
    reason: ONNX's OneHot has no range check, and the exporter adds none.
    seen_in: {torch-onnx-legacy: 2.13.0}
    when: *out-of-range
    shows: [accepted]
    case: range/depth
  - id: torch-onnx-legacy/inferred-depth-is-exported-as-minus-one
    cause: torch-onnx-legacy/depth-passed-as-it-is
    title: A model that infers the depth exports, and then cannot run
    reason: num_classes=-1 is written into the model as the depth.
    seen_in: {torch-onnx-legacy: 2.13.0}
    when: &inferred
      - {index_dtype: [int64], has: [inferred-depth], expects: [value]}
      - {index_dtype: [int64], has: [inferred-depth, negative-index], some_index: {min: 0}}
    shows: [error]
    message: must be non-negative
    case: inferred/largest-plus-one
  - id: torch-onnx-legacy/scalar-does-not-load
    cause: torch-onnx-legacy/scalar-passed-as-it-is
    title: A model with a scalar index exports, and then cannot be loaded
    reason: ONNX's OneHot wants a rank of 1 or more, and the exporter passes the scalar as it is.
    seen_in: {torch-onnx-legacy: 2.13.0}
    when: [{index_dtype: [int64], has: [scalar]}]
    shows: [error]
    message: Indices tensor must have rank >= 1
    case: shape/scalar

  - id: torch-onnx/no-range-check
    cause: torch-onnx/assertions-are-removed
    title: An index out of range gives an all-off row, where torch raises
    reason: The export compares with a range of the depth, and the checks do not reach the model.
    seen_in: {torch-onnx: 2.13.0}
    when:
      - {index_dtype: [int64], has: [negative-index], depth: {min: 0}, lacks: [depth-past-32-bits]}
      - {index_dtype: [int64, uint64], has: [index-past-depth], depth: {min: 0}, lacks: [depth-past-32-bits]}
      - {index_dtype: [int64], depth: {min: 0, max: 0}}
      - {index_dtype: [float16, float32, float64], has: [negative-index], expects: [error]}
    shows: [accepted]
    case: ignore-label/minus-100-of-150
  - id: torch-onnx/inferred-depth-does-not-export
    cause: torch-onnx/data-dependent-depth
    title: A model that infers the depth cannot be exported
    reason: torch.export cannot trace an output shape that depends on the data in this way.
    seen_in: {torch-onnx: 2.13.0}
    when: *inferred
    shows: [error]
    message: Failed to export the model with torch.export
    case: inferred/largest-plus-one

  - id: torch-compile/classes-counted-in-the-index-type
    cause: torch/traced-form-skips-argument-checks
    title: A float16 index is hot at two classes
    reason: >-
      Eager mode refuses float indices. The traced form takes them, and compares them with classes
      that are rounded to their type.
    seen_in: {torch-compile: 2.13.0, torch-compile-dynamic: 2.13.0, torch-onnx: 2.13.0}
    when: [{index_dtype: [float16, float32], has: [classes-collide], expects: [value]}]
    shows: [extra-hot]
    case: float-index/depth-past-the-type[float16]
  - id: torch-compile/depth-zero-is-accepted
    cause: torch/traced-form-skips-argument-checks
    title: Depth 0 is accepted for empty input, where eager mode raises
    reason: The compiled form checks each index and not the depth.
    seen_in: {torch-compile: 2.13.0, torch-compile-dynamic: 2.13.0}
    when: [{index_dtype: [int64], depth: {min: 0, max: 0}, has: [empty]}]
    shows: [accepted]
    case: depth/zero-with-empty-input

  - id: torch-make-fx/one-hot-cannot-be-traced
    cause: torch/tracers-cannot-read-a-value
    title: make_fx cannot trace one_hot in its default mode
    reason: The range check reads the indices, which are real tensors in that mode.
    seen_in: {torch-make-fx: 2.13.0}
    when: [{index_dtype: [int64], expects: [value, error], lacks: [empty]}]
    shows: [error]
    message: _local_scalar_dense
    case: reported/traced-by-make-fx
  - id: torch/scalar-index-cannot-be-traced
    cause: torch/tracers-cannot-read-a-value
    title: table[i] cannot be traced as one graph if i has rank 0
    reason: Such an index is read as a Python integer.
    seen_in: {torch-make-fx: 2.13.0, torch-compile: 2.13.0, torch-compile-dynamic: 2.13.0, executorch: 1.5.1}
    when: [{operation: [index], has: [scalar]}]
    shows: [error]
    message: _local_scalar_dense|data-dependent
    case: operations/scalar[index]
  - id: torch/bytes-select-other-rows
    cause: torch/bytes-are-a-mask
    title: Indices of type uint8 select the rows where they are not 0
    reason: They are a mask, and not indices.
    seen_in: {torch: 2.13.0, torch-vmap: 2.13.0, torch-make-fx: 2.13.0, torch-onnx-legacy: 2.13.0}
    when: [{operation: [index], index_dtype: [uint8]}]
    shows: [moved-hot, wrong-shape]
    case: operations/bytes-as-a-mask
  - id: torch-compile/negative-index-is-added-from-the-end
    cause: torch/index-add-is-traced-as-index-put
    title: index_add at -1 adds to the last row, where eager mode raises
    reason: It is traced as index_put, which counts from the end.
    seen_in: {torch-compile: 2.13.0, torch-compile-dynamic: 2.13.0, torch-onnx: 2.13.0, executorch: 1.5.1}
    when:
      - {operation: [index_add], has: [wrapping-index], index_dtype: [int64]}
      - {operation: [index_add], has: [wrapping-index], target: [torch-compile, torch-compile-dynamic, executorch]}
    shows: [accepted-as-class]
    case: reported/index-add-at-minus-one
  - id: torch-compile/bad-index-aborts
    cause: torch-compile/error-leaves-a-parallel-loop
    title: One bad index in a large batch aborts the process, where eager mode raises
    reason: From 512 elements for each thread, the loop that checks the indices is parallel.
    seen_in: {torch-compile: 2.13.0, torch-compile-dynamic: 2.13.0, torch-compile-vmap: 2.13.0}
    when:
      - {operation: [embedding, index], expects: [error], size: {min: 256}}
      - {operation: [take_along_axis, scatter, index_add, cross_entropy], expects: [error], has: [thousand-elements]}
      - {operation: [index_add], expects: [error], has: [dynamic-shape]}
    shows: [crash]
    message: SIGABRT
    intermittent: true  # It depends on the number of cores.
    case: operations/one-bad-among-many[embedding]

  - id: torch-onnx/negative-index-takes-a-row
    cause: torch-onnx/invalid-indices-get-onnx-rules
    title: Index -100 of 150 becomes row 50, where torch raises
    reason: ONNX's gathers and scatters count a negative index from the end, and so does its loss.
    seen_in: {torch-onnx: 2.13.0}
    when:
      - {operation: [embedding, take_along_axis, scatter, cross_entropy], has: [wrapping-index], expects: [error]}
    shows: [accepted-as-class]
    case: reported/embedding-of-minus-one
  - id: torch-onnx-legacy/negative-index-takes-a-row
    cause: torch-onnx-legacy/invalid-indices-get-onnx-rules
    title: Index -100 of 150 becomes row 50, where torch raises
    reason: ONNX's gathers and scatters count a negative index from the end, and so does its loss.
    seen_in: {torch-onnx-legacy: 2.13.0}
    when:
      - operation: [embedding, take_along_axis, scatter, index_add, cross_entropy]
        has: [wrapping-index]
        expects: [error]
    shows: [accepted-as-class]
    case: operations/minus-100[embedding]
  - id: torch-onnx/int32-indices-do-not-load
    cause: torch-onnx/int32-indices-are-not-cast
    title: A model that indexes with int32 exports, and then cannot be loaded
    reason: GatherND and ScatterND take only int64.
    seen_in: {torch-onnx: 2.13.0}
    when: [{operation: [index, index_add], index_dtype: [int32], lacks: [scalar]}]
    shows: [error]
    message: Type 'tensor\(int32\)' of input parameter
    case: operations/int32[index]
  - id: torch-onnx/loss-of-one-label-does-not-load
    cause: torch-onnx/single-label-passed-as-it-is
    title: A loss with no batch exports, and then cannot be loaded
    reason: SoftmaxCrossEntropyLoss needs scores of rank 2 or more.
    seen_in: {torch-onnx: 2.13.0, torch-onnx-legacy: 2.13.0}
    when: [{operation: [cross_entropy], has: [scalar]}]
    shows: [error]
    message: Invalid position of 0
    case: operations/scalar[cross_entropy]
  - id: torch-onnx-legacy/repeated-index-is-added-once
    cause: torch-onnx-legacy/repeated-indices-are-not-added
    title: Of several updates to one row, index_add keeps only the last
    reason: It is exported as a scatter that does not add.
    seen_in: {torch-onnx-legacy: 2.13.0}
    when: [{operation: [index_add], has: [repeated-index], rank: {max: 1}}]
    shows: [missing-hot, error]
    message: duplicated values
    case: operations/repeated[index_add]
