causes:
  - id: jax/classes-counted-in-the-index-type
    kind: bug
    title: JAX counts the classes in the type of the indices
    basis: >-
      _one_hot in jax/_src/nn/functions.py makes its iota in the index type, though its
      documentation promises one hot element for each index.
  - id: jax/size-overflow-aborts
    kind: disputed
    title: JAX aborts the process when the size of the output overflows
    basis: >-
      Up to 0.9.0.1 the same call raised an exception. But jnp.zeros((4, 2**62)) aborts too, so the
      fault is not one-hot's own.
  - id: jax/32-bit-mode
    kind: documented
    title: JAX has no 64-bit types by default
    basis: >-
      JAX's page "Default dtypes and the X64 flag" says that no 64-bit value can be made while that
      flag is off.
  - id: jax/take-adds-in-the-index-type
    kind: bug
    title: jnp.take counts from the end in the type of the indices
    basis: >-
      _take in jax/_src/numpy/indexing.py adds the number of rows to a negative index without
      widening it. take_along_axis, in the same file, widens it to avoid that overflow.
  - id: jax/indexing-casts-the-size-to-the-index-type
    kind: bug
    title: JAX's indexing casts the number of rows to the type of the indices
    basis: >-
      NDIndexer.normalize_indices in jax/_src/numpy/indexing.py does so for every signed type, though
      NumPy takes the same call. Maintainers have fixed like faults of narrow indices, as in jax-ml/jax#5089.
  - id: jax/unsigned-index-is-cast-to-int32
    kind: disputed
    title: JAX casts a uint32 index to int32
    basis: >-
      jax/_src/numpy/indexing.py chooses a signed type that holds the number of rows. Only an index
      from 2^31 up shows it, and by default JAX takes it as promised that there is none.

deviations:
  - id: jax/classes-counted-in-the-index-type
    cause: jax/classes-counted-in-the-index-type
    title: A narrow index is hot at two classes
    reason: >-
      The indices are compared with an iota of their own type, which wraps or rounds once the depth
      is more than that type can count. uint8 index 1 at depth 300 is hot at 1 and at 257.
    seen_in: {jax: 0.10.2, jax-jit: 0.10.2, jax-jit-vmap: 0.10.2, keras-jax: 3.16.0}
    when: [{has: [classes-collide], lacks: [depth-past-32-bits, illegal-axis]}]
    shows: [extra-hot]
    case: narrow-index/uint8-depth-300
  - id: jax/indices-cut-to-32-bits
    cause: jax/32-bit-mode
    title: Index 2^32 + 1 becomes class 1
    reason: In the default 32-bit mode a 64-bit array keeps only its low bits, without a warning.
    seen_in: {jax: 0.10.2, jax-jit: 0.10.2, jax-jit-vmap: 0.10.2, keras-jax: 3.16.0}
    when:
      - {index_dtype: [int64, uint64], has: [index-is-class-in-32-bits], expects: [value]}
    shows: [extra-hot]
    case: wide-index/past-32-bits
  - id: jax/output-narrowed-to-32-bits
    cause: jax/32-bit-mode
    title: A 64-bit output type comes back as a 32-bit one
    reason: The default 32-bit mode gives a warning and a narrower type, rather than an error.
    seen_in: {jax: 0.10.2, jax-jit: 0.10.2, jax-jit-vmap: 0.10.2, keras-jax: 3.16.0}
    when:
      - dtype: [int64, uint64, float64, complex128]
        depth: {min: 0}
        lacks: [illegal-axis, depth-past-32-bits]
    shows: [wrong-dtype]
    case: output-type/native[float64]
  - id: jax/absurd-depth-aborts
    cause: jax/size-overflow-aborts
    title: An absurd depth aborts the process
    reason: The size of the output overflows 64 bits, and a check inside XLA aborts rather than raises.
    seen_in: {jax: 0.10.2, jax-jit: 0.10.2, jax-jit-vmap: 0.10.2, keras-jax: 3.16.0}
    introduced_in: {jax: 0.9.1, jax-jit: 0.9.1}
    when: [{depth: {min: 2305843009213693952}, lacks: [illegal-axis]}]  # 2^61
    shows: [crash]
    message: SIGABRT
    case: reported/absurd-depth

  - id: jax/narrow-negative-index-takes-another-row
    cause: jax/take-adds-in-the-index-type
    title: Index -1 in int8 gives row 43 of 300
    reason: The sum of the index and the number of rows wraps round in 8 bits.
    seen_in: &modes {jax: 0.10.2, jax-jit: 0.10.2, jax-jit-vmap: 0.10.2}
    when: [{operation: [embedding], has: [wraps-past-index-type], index_dtype: [int8, int16]}]
    shows: [moved-hot, wrong-value]
    case: operations/int8[embedding]
  - id: jax/narrow-index-into-many-rows-raises
    cause: jax/indexing-casts-the-size-to-the-index-type
    title: An int8 index into 300 rows raises OverflowError
    reason: The number of rows is made a constant of the index type.
    seen_in: *modes
    when:
      - {operation: [scatter, index_add], has: [depth-past-index-type], index_dtype: [int8, int16]}
      - operation: [index]
        target: &whole [jax, jax-jit]  # A mapped index is a scalar, which takes another path.
        has: [depth-past-index-type]
        index_dtype: [int8, int16]
    shows: [error]
    message: out of bounds for int
    case: operations/int8[index]
  - id: jax/large-unsigned-index-turns-negative
    cause: jax/unsigned-index-is-cast-to-int32
    title: Index 2^32 - 1 in uint32 is taken for -1
    reason: It is cast to int32 before it is checked.
    seen_in: *modes
    when:
      - {operation: [index], target: *whole, index_dtype: [uint32], has: [index-turns-negative-in-32-bits]}
      - {operation: [take_along_axis], index_dtype: [uint32], has: [index-wraps-in-32-bits]}
    shows: [moved-hot, wrong-value]
    case: operations/uint32[take_along_axis]
  - id: jax/lookup-index-cut-to-32-bits
    cause: jax/32-bit-mode
    title: Index 2^32 + 1 becomes row 1 in a lookup or a scatter
    reason: In the default 32-bit mode a 64-bit array keeps only its low bits, without a warning.
    seen_in: *modes
    when:
      - operation: [embedding, index, take_along_axis, scatter, index_add]
        has: [index-is-class-in-32-bits]
    shows: [extra-hot, moved-hot, wrong-value]
    case: operations/past-32-bits[embedding]
