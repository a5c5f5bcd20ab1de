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
  - id: onnx/loss-function-needs-a-batch
    kind: disputed
    title: ONNX's function for SoftmaxCrossEntropyLoss cannot take an empty batch
    basis: >-
      The operator's text allows any batch size. But its function in onnx/defs/math/defs.cc, which a
      runtime may run in its place, reshapes the scores with a size of -1. So the two parts of the
      specification disagree, and the runtime's own code is not at fault.
  - id: onnx-reference/loss-needs-a-batch
    kind: disputed
    title: ONNX's reference evaluator cannot take the loss of an empty batch
    basis: >-
      op_softmax_cross_entropy_loss.py reshapes the scores with a size of -1. The operator's text
      allows any batch size, but the function that defines it fails on an empty one too.

deviations:
  - id: onnx-reference/fractions-are-all-off
    cause: onnx-reference/indices-are-not-cast
    title: Index 1.5 gives an all-off row, where ONNX gives class 1
    reason: A float index is compared with the classes before it is cut to a whole number.
    seen_in: &seen {onnx-reference: 1.24.0}
    when: [{has: [fraction-of-a-class], lacks: [depth-vector, no-classes], expects: [value, undefined]}]
    shows: [missing-hot]
    case: float-index/half
  - id: onnx-reference/fraction-rounds-to-the-last-class
    cause: onnx-reference/indices-are-not-cast
    title: An index just above -1 gives the last class, where ONNX gives class 0
    reason: The depth is added to it as a float, and the sum rounds to a whole number.
    seen_in: *seen
    when: [{has: [just-above-minus-one], lacks: [depth-vector], depth: {min: 2}, expects: [value, undefined]}]
    shows: [moved-hot]
    case: found/fraction-just-above-minus-one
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
  - id: onnx-reference/empty-loss-raises
    cause: onnx-reference/loss-needs-a-batch
    title: The loss of an empty batch raises a ValueError
    reason: NumPy cannot work out a size of -1 for an array with no elements.
    seen_in: *seen
    when: [{operation: [cross_entropy], has: [empty], rank: {max: 1}}]
    shows: [error]
    message: cannot reshape array of size 0
    case: operations/empty[cross_entropy]
