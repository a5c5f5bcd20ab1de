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
      It writes a bare OneHot. A reply in ONNX's tracker sees no problem in that, as valid torch
      models are not affected.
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
