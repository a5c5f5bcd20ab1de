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
