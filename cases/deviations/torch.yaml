deviations:
  - id: torch-vmap/no-range-check
    title: An index out of range gives an all-off row, where eager mode raises
    reason: The batching rule compares with a range of the depth, and checks nothing.
    seen_in: {torch-vmap: 2.13.0}
    when: &out-of-range
      - {index_dtype: [int64], has: [negative-index], lacks: [no-classes, depth-past-32-bits]}
      - {index_dtype: [int64], has: [index-past-depth], lacks: [no-classes, depth-past-32-bits]}
    shows: [accepted]
    case: range/minus-one

  - id: torch-onnx-legacy/negative-index-becomes-a-class
    title: Label -100 of 150 classes becomes class 50, where torch raises
    reason: one_hot is exported as ONNX's OneHot, which counts a negative index from the end.
    seen_in: {torch-onnx-legacy: 2.13.0}
    when: [{index_dtype: [int64], has: [wrapping-index], lacks: [depth-past-32-bits]}]
    shows: [accepted-as-class]
    case: ignore-label/minus-100-of-150
  - id: torch-onnx-legacy/no-range-check
    title: An index out of range gives an all-off row, where torch raises
    reason: ONNX's OneHot has no range check, and the exporter adds none.
    seen_in: {torch-onnx-legacy: 2.13.0}
    when: *out-of-range
    shows: [accepted]
    case: range/depth
  - id: torch-onnx-legacy/inferred-depth-is-exported-as-minus-one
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
    title: A model with a scalar index exports, and then cannot be loaded
    reason: ONNX's OneHot wants a rank of 1 or more, and the exporter passes the scalar as it is.
    seen_in: {torch-onnx-legacy: 2.13.0}
    when: [{index_dtype: [int64], has: [scalar]}]
    shows: [error]
    message: Indices tensor must have rank >= 1
    case: shape/scalar

  - id: torch-onnx/no-range-check
    title: An index out of range gives an all-off row, where torch raises
    reason: The export compares with a range of the depth, and the checks do not reach the model.
    seen_in: {torch-onnx: 2.13.0}
    when:
      - {index_dtype: [int64], has: [negative-index], depth: {min: 0}, lacks: [depth-past-32-bits]}
      - {index_dtype: [int64, uint64], has: [index-past-depth], depth: {min: 0}, lacks: [depth-past-32-bits]}
      - {index_dtype: [int64], depth: {min: 0, max: 0}}
    shows: [accepted]
    case: ignore-label/minus-100-of-150
  - id: torch-onnx/inferred-depth-does-not-export
    title: A model that infers the depth cannot be exported
    reason: torch.export cannot trace an output shape that depends on the data in this way.
    seen_in: {torch-onnx: 2.13.0}
    when: *inferred
    shows: [error]
    message: Failed to export the model with torch.export
    case: inferred/largest-plus-one

  - id: torch-compile/classes-counted-in-the-index-type
    title: A float16 index is hot at two classes
    reason: >-
      Eager mode refuses float indices. The traced form takes them, and compares them with classes
      that are rounded to their type.
    seen_in: {torch-compile: 2.13.0, torch-onnx: 2.13.0}
    when: [{index_dtype: [float16, float32], has: [classes-collide], expects: [value]}]
    shows: [extra-hot]
    case: float-index/depth-past-the-type[float16]
  - id: torch-compile/depth-zero-is-accepted
    title: Depth 0 is accepted for empty input, where eager mode raises
    reason: The compiled form checks each index and not the depth.
    seen_in: {torch-compile: 2.13.0}
    when: [{index_dtype: [int64], depth: {min: 0, max: 0}, has: [empty]}]
    shows: [accepted]
    case: depth/zero-with-empty-input
  - id: torch-compile/inferred-depth-is-not-compiled
    title: A call that infers the depth is not compiled
    reason: Dynamo breaks the graph and runs the call eagerly, which under fullgraph is an error.
    seen_in: {torch-compile: 2.13.0}
    when: *inferred
    shows: [error]
    message: data-dependent output shape
    case: inferred/largest-plus-one
