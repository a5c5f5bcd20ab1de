# Several things at once, where the sweep makes no such call or too few.
cases:
  - id: combined/odd-floats-in-each-type
    about: A float type that is decoded from its bits takes an infinity or NaN for a large class.
    variants:
      infinity-in-a-long-row: {indices: [.inf, .nan, 1.0], shape: [3], depth: 140000}
    matrix: {index_dtype: [float16, bfloat16, float32, float64]}
  - id: combined/all-dimensions-alike
    about: Axes are swapped rather than moved, which the shape does not give away.
    indices: {random: [0, 3], seed: 46}
    depth: 3
    variants:
      matrix: {shape: [3, 3], axis: 0}
      images: {shape: [3, 3, 3], axis: 1}
      volumes: {shape: [3, 3, 3, 3], axis: 1}
      volumes-by-class: {shape: [3, 3, 3, 3], axis: 0}
  - id: combined/two-faults
    about: An early return for an empty output comes before the check of another argument.
    variants:
      illegal-axis-at-depth-zero: {indices: [0, 1], depth: 0, axis: 2}
      illegal-axis-at-a-negative-depth: {indices: [0, 1], depth: -2, axis: 2}
