causes:
  - id: onnx-reference/indices-are-not-cast
    kind: bug
    title: ONNX's reference evaluator does not cast float indices
    basis: >-
      OneHot-11 casts them to int64 before use. onnx/reference/ops/op_one_hot.py wraps and compares
      them as they are.
  - id: onnx-reference/depth-vector-goes-to-arange
    kind: bug
    title: ONNX's reference evaluator refuses a depth that is a vector of one
    basis: >-
      OneHot-11 takes a scalar or such a vector. op_one_hot.py hands either to np.arange, and a
      recent NumPy no longer reads a vector as a number.
  - id: onnx-reference/axis-is-not-checked
    kind: disputed
    title: ONNX's reference evaluator does not check the axis
    basis: >-
      OneHot-11 gives the accepted range, but nothing promises that the evaluator refuses an invalid
      model. That is the work of the checker and of shape inference.
  - id: onnx-reference/range-overflows
    kind: disputed
    title: np.arange gives an empty range for a length near 2^63
    basis: >-
      op_one_hot.py takes its classes from np.arange, so the fault is NumPy's and not one-hot's.
  - id: onnx/shape-inference-crashed-on-an-empty-depth
    kind: disputed
    title: ONNX's shape inference crashed on a depth that is an empty vector
    basis: >-
      The model is invalid, as OneHot-11 asks for exactly one element. infer_shapes dies of SIGSEGV
      on it in onnx 1.20.1, and returns in 1.24.0. So it shows only through the older copies of onnx
      that other frameworks bring, and their own code is not at fault.

deviations:
  - id: onnx-reference/fractions-are-all-off
    cause: onnx-reference/indices-are-not-cast
    title: Index 1.5 gives an all-off row, where ONNX gives class 1
    reason: A float index is compared with the classes before it is cut to a whole number.
    seen_in: &seen {onnx-reference: 1.24.0}
    when: [{has: [fraction-of-a-class], lacks: [depth-vector, no-classes], expects: [value, undefined]}]
    shows: [missing-hot]
    case: float-index/half
  - id: onnx-reference/depth-vector-is-refused
    cause: onnx-reference/depth-vector-goes-to-arange
    title: A depth of shape (1,) raises a TypeError
    reason: The vector is passed to np.arange, which wants a scalar.
    seen_in: *seen
    when: [{has: [depth-vector], expects: [value, error]}]
    shows: [error]
    message: Issues with types
    case: reported/depth-as-a-vector
  - id: onnx-reference/illegal-axis-is-accepted
    cause: onnx-reference/axis-is-not-checked
    title: An illegal axis gives a result
    reason: The shape is cut at the axis with a Python slice, which takes any number.
    seen_in: *seen
    when: [{has: [illegal-axis], lacks: [depth-vector, depth-past-32-bits]}]
    shows: [accepted]
    case: axis/first-illegal-above[vector]
  - id: onnx-reference/largest-depth-gives-no-classes
    cause: onnx-reference/range-overflows
    title: Depth 2^63 - 1 gives an empty output
    reason: np.arange computes its length in float64, where such a depth rounds to 2^63 and overflows.
    seen_in: *seen
    when: [{depth: {min: 9223372036854775296}, lacks: [depth-vector], expects: [error]}]
    shows: [accepted]
    case: depth/largest-int64
