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
