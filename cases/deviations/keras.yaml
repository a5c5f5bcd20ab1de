deviations:
  - id: keras-categorical/last-dimension-is-dropped
    title: A last dimension of size 1 is dropped
    reason: >-
      to_categorical squeezes it on purpose, and its documentation does not say so. keras.ops.one_hot
      keeps it.
    seen_in: {keras-categorical: 3.16.0}
    when: [{has: [column], lacks: [index-past-depth, no-classes]}]
    shows: [wrong-shape]
    case: reported/column-of-labels
  - id: keras-categorical/depth-zero-is-inferred
    title: Depth 0 is taken to mean "infer it"
    reason: The function tests num_classes for truth, where its documentation names only None.
    seen_in: {keras-categorical: 3.16.0}
    when: [{depth: {min: 0, max: 0}, some_index: {min: 0}}]
    shows: [wrong-shape]
    case: depth/zero
