# The limits of every index type, and what a narrower type would change.
cases:
  - id: index-type/native
    about: Indices of one type are read as another's.
    indices: [2, 0, 1]
    depth: 3
    native: true
    matrix:
      index_dtype: [int8, int16, int32, int64, uint8, uint16, uint32, uint64,
                    float16, bfloat16, float32, float64]
  - id: index-type/maximum
    about: The largest index overflows, or is read as -1.
    depth: 3
    variants:
      int8: {index_dtype: int8, indices: [0, 127, 2]}
      int16: {index_dtype: int16, indices: [0, 32767, 2]}
      int32: {index_dtype: int32, indices: [0, 2147483647, 2]}
      int64: {index_dtype: int64, indices: [0, 9223372036854775807, 2]}
      uint8: {index_dtype: uint8, indices: [0, 255, 2]}
      uint16: {index_dtype: uint16, indices: [0, 65535, 2]}
      uint32: {index_dtype: uint32, indices: [0, 4294967295, 2]}
      uint64: {index_dtype: uint64, indices: [0, 18446744073709551615, 2]}
  - id: index-type/minimum
    about: The smallest index overflows when it is negated, scaled or narrowed.
    tags: [negative-index]
    depth: 3
    variants:
      int8: {index_dtype: int8, indices: [[0, -128, 2]]}
      int16: {index_dtype: int16, indices: [[0, -32768, 2]]}
      int32: {index_dtype: int32, indices: [[0, -2147483648, 2]]}
      int64: {index_dtype: int64, indices: [[0, -9223372036854775808, 2]]}
  - id: index-type/sign-bit
    about: An unsigned index with its top bit set is read as signed, or loses that bit.
    depth: 3
    variants:
      uint8: {index_dtype: uint8, indices: [0, 129, 2]}
      uint16: {index_dtype: uint16, indices: [0, 32769, 2]}
      uint32: {index_dtype: uint32, indices: [0, 2147483649, 2]}
      uint64: {index_dtype: uint64, indices: [0, 9223372036854775809, 2]}

  - id: narrow-index/uint8-depth-300
    about: The classes are counted in uint8, so class 257 looks like class 1.
    tags: [core]
    indices: [1]
    index_dtype: uint8
    depth: 300
  - id: narrow-index/int8-depth-300
    about: The classes are counted in int8, or the depth is cast to it.
    indices: [1, 127, 50]
    index_dtype: int8
    depth: 300
  - id: narrow-index/16-bits-depth-65540
    about: The classes are counted in 16 bits, so class 65537 looks like class 1.
    indices: [1, 32767]
    depth: 65540
    matrix: {index_dtype: [int16, uint16]}
  - id: narrow-index/depth-just-past-the-type
    about: The depth wraps to 0 or below in the index type, and every index is refused.
    variants:
      int8: {index_dtype: int8, indices: [0, 127], depth: 128}
      uint8: {index_dtype: uint8, indices: [0, 255], depth: 256}
      int16: {index_dtype: int16, indices: [0, 32767], depth: 32768}
      uint16: {index_dtype: uint16, indices: [0, 65535], depth: 65536}
  - id: narrow-index/int8-minus-one-depth-256
    about: A signed index is read as unsigned, so -1 is class 255.
    tags: [core, negative-index]
    indices: [-1]
    index_dtype: int8
    depth: 256
  - id: narrow-index/int8-wraps-past-127
    about: The depth is added to a negative index within int8.
    tags: [negative-index]
    indices: [5, -1, -100]
    index_dtype: int8
    depth: 200
  - id: narrow-index/int16-minus-one-depth-65536
    about: A signed index is read as unsigned, so -1 is class 65535.
    tags: [negative-index]
    indices: [0, -1]
    index_dtype: int16
    depth: 65536
  - id: narrow-index/upper-half-is-a-class
    about: An unsigned index is read as signed, and a valid class is lost.
    variants:
      uint8: {index_dtype: uint8, indices: [127, 128, 199], depth: 200}
      uint16: {index_dtype: uint16, indices: [32768, 65535], depth: 65536}
  - id: narrow-index/offset-overflows
    about: Row times depth, or index times inner size, is computed in the index type.
    indices: {random: [0, 100], seed: 4}
    shape: [700]
    depth: 100
    matrix: {index_dtype: [int8, uint8, int16], axis: [0, -1]}

  - id: wide-index/past-8-bits
    about: Indices are narrowed to a byte before the range check.
    indices: [0, 257, 2]
    depth: 3
    matrix: {index_dtype: [int16, int64]}
  - id: wide-index/past-16-bits
    about: Indices are narrowed to 16 bits before the range check.
    indices: [0, 65537, 2]
    depth: 3
    matrix: {index_dtype: [int32, int64]}
  - id: wide-index/past-32-bits
    about: Indices are narrowed to 32 bits before the range check.
    question: Index 2^32 + 1, depth 3
    tags: [core]
    indices: [0, 4294967297, 2]
    depth: 3
  - id: wide-index/unsigned-past-32-bits
    about: Unsigned indices are narrowed to 32 bits before the range check.
    indices: [0, 4294967297, 2]
    index_dtype: uint64
    depth: 3
  - id: wide-index/negative-past-the-narrower-type
    about: A negative index turns into class 1 when it is narrowed.
    tags: [negative-index]
    depth: 3
    variants:
      8-bits: {indices: [[0, -255, 2]]}
      16-bits: {indices: [[0, -65535, 2]]}
      32-bits: {indices: [[0, -4294967295, 2]]}
  - id: wide-index/turns-negative-in-32-bits
    about: 2^32 - 1 is narrowed to -1, and then wraps.
    indices: [0, 4294967295, 2]
    depth: 3
  - id: wide-index/offset-wraps-in-64-bits
    about: The index is scaled to a byte offset before the range check.
    indices: [0, 4611686018427387905, 2]  # 2^62 + 1
    depth: 3
  - id: wide-index/class-past-a-byte
    about: A valid class is narrowed to 8 bits, or rounded to bfloat16.
    indices: [257, 299, 256]
    depth: 300
  - id: wide-index/class-past-float16
    about: Classes are compared in float16, which has no 2049.
    indices: [2049, 2048, 2051]
    depth: 2052
    matrix: {dtype: [float16, float32]}
  - id: wide-index/class-past-16-bits
    about: A valid class is narrowed to 16 bits.
    indices: [65537, 32769]
    depth: 65540
  - id: wide-index/class-past-float32
    about: Classes, or the depth, pass through float32, which has no 2^24 + 1.
    indices: 16777217
    depth: 16777219
  - id: wide-index/class-past-the-output-type
    about: Classes are counted in the output type.
    indices: [257, 1, 130]
    depth: 300
    matrix: {dtype: [bool, int8, uint8, bfloat16]}
