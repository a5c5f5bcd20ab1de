# Each edge of the range, for the operations that imply a one-hot. A case has one odd index, so
# that under a contract that asks for an error no other index can raise it.
cases:
  - id: operations/valid
    about: The first or the last row is refused, or the rows are counted from 1.
    indices: [2, 0, 149]
    depth: 150
    matrix: &each
      operation: [embedding, index, take_along_axis, scatter, index_add, cross_entropy]
  - id: operations/minus-one
    about: The rule for a negative index is another framework's.
    question: Index -1, 150 rows
    tags: [core, negative-index]
    indices: [2, 0, -1]
    depth: 150
    matrix: *each
  - id: operations/minus-100
    about: PyTorch's ignored label is counted from the end, and so is a real row.
    question: Index -100, 150 rows
    tags: [negative-index]
    indices: [2, 0, -100]
    depth: 150
    matrix: *each
  - id: operations/one-past
    about: The range check is off by one, or the index is clamped or read past the end.
    question: Index 150, 150 rows
    tags: [core]
    indices: [2, 0, 150]
    depth: 150
    matrix: *each
  - id: operations/past-32-bits
    about: Only the low 32 bits of an index are read, and these are a valid row.
    question: Index 2^32 + 1, 150 rows
    indices: [2, 0, 4294967297]
    depth: 150
    matrix: *each
  - id: operations/minus-depth
    about: Counting from the end leaves out its lower end.
    tags: [negative-index]
    indices: [2, 1, -150]
    depth: 150
    matrix: *each
  - id: operations/below-minus-depth
    about: An index that is still negative once the depth is added is used, or wrapped again.
    tags: [negative-index]
    indices: [-151, 2, 0]
    depth: 150
    matrix: *each
  - id: operations/void-label
    about: The label 255 of a segmentation mask reaches into the data of the next index.
    indices: [255, 2, 0]
    depth: 150
    matrix: *each
  - id: operations/far-past
    about: Nothing checks the index, and it leads out of the process's memory.
    indices: [2, 0, 2000000000]
    depth: 150
    matrix: *each
  - id: operations/one-bad-among-many
    about: A vectorised or threaded loop loses the error of one element.
    indices: {random: [0, 19], seed: 1, put: {677: 19}}
    shape: [1000]
    depth: 19
    matrix: *each
