causes:
  - id: paddle/depth-narrowed-to-int
    kind: disputed
    title: Paddle's kernel narrows the depth to int
    basis: >-
      phi/kernels/cpu/one_hot_kernel.cc reads the depth as an int, with no check. Only a depth past
      32 bits shows it, and the documentation of one_hot neither sets a limit nor promises an error
      for an output that no memory holds.
  - id: paddle/nine-dimensions
    kind: documented
    title: Paddle's tensors have at most nine dimensions
    basis: >-
      paddle/common/ddim.h sets that limit, and its check says that more are not supported.
  - id: paddle/byte-order-is-refused
    kind: disputed
    title: Paddle refuses an array of the other byte order
    basis: >-
      It happens in to_tensor, so it is no fault of one-hot, and the documentation of to_tensor says
      nothing of byte order.
  - id: paddle/embedding-does-not-check-minus-one
    kind: bug
    title: Paddle's embedding leaves -1 out of its range check
    basis: >-
      Its documentation promises an exception for any id outside the table. But
      phi/kernels/cpu/embedding_kernel.cc does not check an id that equals the padding index, and
      holds "no padding" as -1.
  - id: paddle/label-narrowed-to-int
    kind: disputed
    title: Paddle's cross-entropy narrows each label to int
    basis: >-
      phi/kernels/funcs/cross_entropy.cc casts the label before it checks that it is a class. That
      changes only a label that is invalid, and the documentation promises no error for one.
  - id: paddle/indexing-is-unchecked
    kind: disputed
    title: Paddle does not check a tensor of indices
    basis: >-
      phi/kernels/cpu/index_elementwise_get_kernel.cc reads wherever an index points. The maintainers
      made that an error for an empty table, but we found no promise for any other.

deviations:
  - id: paddle/depth-cut-to-32-bits
    cause: paddle/depth-narrowed-to-int
    title: Depth 2^48 + 3 gives three classes
    reason: The depth loses its high bits without an error.
    seen_in: &seen {paddle: 3.3.1}
    when:
      - has: [depth-valid-in-32-bits, indices-fit-depth-in-32-bits]
        lacks: [empty]
        index_dtype: &native [int32, int64]
        expects: [error]
    shows: [accepted]
    case: depth/absurd-and-3-in-32-bits
  - id: paddle/high-rank-is-refused
    cause: paddle/nine-dimensions
    title: Indices of rank 9 or more raise
    reason: The output would have more dimensions than a tensor can.
    seen_in: *seen
    when: [{rank: {min: 9}, index_dtype: *native, expects: [value, error]}]
    shows: [error]
    message: only supports access to dimension 0 to 9
    case: shape/rank-16
  - id: paddle/byte-swapped-indices-are-refused
    cause: paddle/byte-order-is-refused
    title: Big-endian indices raise
    reason: to_tensor knows each type only in the machine's own byte order.
    seen_in: *seen
    when: [{layout: [byte-swapped], index_dtype: *native, expects: [value, error]}]
    shows: [error]
    message: incompatible array data type
    case: layout/byte-swapped[int64]

  - id: paddle/embedding-reads-before-the-table
    cause: paddle/embedding-does-not-check-minus-one
    title: An embedding of -1 gives the memory before the table
    reason: The id is taken for the padding index when it is checked, and for a row when it is read.
    seen_in: *seen
    when: [{operation: [embedding], some_index: {min: -1, max: -1}, lacks: [index-past-depth]}]
    shows: [accepted, accepted-as-class]
    case: reported/embedding-of-minus-one
  - id: paddle/labels-cut-to-32-bits
    cause: paddle/label-narrowed-to-int
    title: Label 2^32 + 1 has the loss of class 1
    reason: The label loses its high bits before it is checked.
    seen_in: *seen
    when: [{operation: [cross_entropy], has: [index-is-class-in-32-bits], expects: [error]}]
    shows: [accepted-as-class]
    case: operations/past-32-bits[cross_entropy]
  - id: paddle/indexing-reads-outside-the-table
    cause: paddle/indexing-is-unchecked
    title: table[indices] reads outside the table, and a large index kills the process
    reason: Nothing checks the indices.
    seen_in: *seen
    when:
      - {operation: [index], has: [index-past-depth]}
      - {operation: [index], has: [index-below-minus-depth]}
    shows: [crash]
    message: SIGSEGV|SIGBUS
    intermittent: true
    case: operations/far-past[index]
