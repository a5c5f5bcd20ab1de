# Index types that are narrower than the depth, or have no sign.
cases:
  - id: operations/int32
    about: The kernel for int32 has another rule for a negative index than that for int64.
    tags: [negative-index]
    indices: [2, 0, -1]
    index_dtype: int32
    depth: 150
    matrix: &each
      operation: [embedding, index, take_along_axis, scatter, index_add, cross_entropy]
  - id: operations/uint8
    about: A byte is read with a sign, or the number of rows is cast to the index type.
    indices: [200, 0, 255]
    index_dtype: uint8
    depth: 300
    matrix: *each
  - id: operations/int8
    about: The number of rows is added to a negative index in a type that cannot hold the sum.
    tags: [negative-index]
    indices: [100, 0, -1]
    index_dtype: int8
    depth: 300
    matrix: *each
  - id: operations/uint32
    about: The largest unsigned index is read as -1.
    indices: [2, 0, 4294967295]
    index_dtype: uint32
    depth: 150
    matrix: *each
  - id: operations/bytes-as-a-mask
    about: Indices of type uint8 are taken for a mask, and select other rows.
    operation: index
    indices: [2, 2, 1]
    index_dtype: uint8
    depth: 3
    native: true
