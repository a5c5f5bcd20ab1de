# The shapes of the indices, and tables as real models have them.
cases:
  - id: operations/empty
    about: An empty batch is refused, or has another shape.
    indices: []
    shape: [0]
    depth: 3
    matrix: &each
      operation: [embedding, index, take_along_axis, scatter, index_add, cross_entropy]
  - id: operations/scalar
    about: A single index is refused, or keeps a dimension.
    indices: 1
    depth: 3
    matrix: *each
  - id: operations/repeated
    about: Of two updates to one row only the last counts, or equal indices are merged.
    indices: [1, 1, 1]
    depth: 150
    matrix: *each
  - id: operations/batch
    about: The batch and the sequence are mixed up.
    indices: [[0, 3, 1], [2, 2, 0]]
    depth: 4
    matrix: *each
  - id: operations/dynamic-shape
    about: The size of the first call is kept, or only a graph of fixed shapes checks its indices.
    indices: [2, 0, 149]
    depth: 150
    then: [{indices: [1, 0, 3, 3, 7]}, {indices: [4, 150]}]
    matrix: *each

  - id: operations/vocabulary
    about: A row past 2^15 is counted in 16 bits, or an added token is read past the table.
    depth: 50257
    variants:
      last: {indices: [[0, 32768, 50256]]}
      added-token: {indices: [[0, 32768, 50257]]}
    matrix: {operation: [embedding, cross_entropy]}
  - id: operations/table-as-input
    about: Only the index into a weight is checked, or counted from the end.
    depth: 150
    table_at: run
    variants:
      minus-one: {indices: [2, 0, -1], tags: [negative-index]}
      one-past: {indices: [2, 0, 150]}
    matrix: {operation: [embedding, index]}
