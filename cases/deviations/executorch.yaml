causes:
  - id: executorch/assertions-are-removed
    kind: documented
    title: ExecuTorch removes assertions
    basis: >-
      Its pass RemoveGraphAssertsPass says that it does so until the runtime can handle them, and
      the traced one_hot checks its range with an assertion.
  - id: executorch/strides-of-an-empty-tensor
    kind: disputed
    title: ExecuTorch aborts on the strides of an empty tensor
    basis: >-
      torch calls an empty tensor contiguous whatever its strides, and an assertion in
      tensor_ptr.cpp does not. It happens when the input is set, so it is no fault of one-hot.
  - id: executorch/inputs-must-be-contiguous
    kind: documented
    title: ExecuTorch takes only contiguous inputs
    basis: >-
      Its Python runtime checks each input, and says that it must be contiguous or channels-last.
  - id: executorch/sixteen-dimensions
    kind: documented
    title: ExecuTorch's tensors have at most 16 dimensions
    basis: >-
      Its runtime sets that limit as kTensorDimensionLimit.

deviations:
  - id: executorch/no-range-check
    cause: executorch/assertions-are-removed
    title: An index out of range gives an all-off row, where torch raises
    reason: The program compares with a range of the depth, and the checks do not reach it.
    seen_in: &seen {executorch: 1.5.1}
    when:
      - {has: [negative-index], depth: {min: 0}, lacks: [depth-past-32-bits], expects: [error], index_dtype: [int64]}
      - {has: [index-past-depth], depth: {min: 0}, lacks: [depth-past-32-bits], expects: [error], index_dtype: [int64]}
      - {has: [negative-index], expects: [error], index_dtype: [float16, float32, float64]}
    shows: [accepted]
    case: range/minus-one
  - id: executorch/inferred-depth-does-not-export
    cause: torch-onnx/data-dependent-depth
    title: A model that infers the depth cannot be exported
    reason: The traced one_hot needs the largest index as a Python integer.
    seen_in: *seen
    when:
      - {index_dtype: [int64], has: [inferred-depth], expects: [value]}
      - {index_dtype: [int64], has: [inferred-depth, negative-index], some_index: {min: 0}}
    shows: [error]
    message: data-dependent expression
    case: inferred/largest-plus-one
  - id: executorch/empty-input-aborts
    cause: executorch/strides-of-an-empty-tensor
    title: Empty indices that come from NumPy abort the process
    reason: NumPy gives an empty array strides of 0, and make_tensor_ptr asserts that they are dense.
    seen_in: *seen
    when:
      - {has: [empty], lacks: [depth-past-32-bits]}
      - {has: [empty], operation: [embedding, index, take_along_axis, scatter, index_add, cross_entropy]}
    shows: [crash]
    case: shape/empty
  - id: executorch/gaps-are-refused
    cause: executorch/inputs-must-be-contiguous
    title: Indices that are not contiguous raise
    reason: The Python runtime makes no dense copy of an input.
    seen_in: *seen
    when:
      - {layout: [strided, broadcast], size: {min: 2}, expects: &defined [value, error]}
      - {layout: [column-major, transposed, cropped], lacks: [vector, empty], expects: *defined}
    shows: [error]
    message: should be contiguous or channels-last
    case: layout/vector[strided:int64]
  - id: executorch/high-rank-does-not-load
    cause: executorch/sixteen-dimensions
    title: A model with indices of rank 16 exports, and then cannot be loaded
    reason: The output would have more dimensions than a tensor can.
    seen_in: *seen
    when: [{rank: {min: 16}, expects: *defined}]
    shows: [error]
    message: Failed to load method forward
    case: shape/rank-16
  - id: executorch/classes-counted-in-the-index-type
    cause: torch/traced-form-skips-argument-checks
    title: A float16 index is hot at two classes
    reason: The traced form takes float indices, and compares them with classes of their own type.
    seen_in: *seen
    when: [{index_dtype: [float16, float32], has: [classes-collide], expects: [value]}]
    shows: [extra-hot]
    case: float-index/depth-past-the-type[float16]
