# On and off values that arithmetic or a narrower type would change. They are picked, never computed.
cases:
  - id: output-type/native
    about: An output type is missing, or comes back as another.
    indices: [2, 0, 1]
    depth: 3
    native: true
    matrix:
      dtype: &every-type [bool, int8, int16, int32, int64, uint8, uint16, uint32, uint64,
                          float16, bfloat16, float32, float64, complex64, complex128]
  - id: output-type/ignored-row
    about: One type's path has no range check.
    indices: [2, 3, 1]
    depth: 3
    matrix: {dtype: *every-type}
  - id: output-type/inverted
    about: An on value of 0 counts as missing, or an off value of 1 is a mask.
    indices: [2, 0, 1]
    depth: 3
    on_value: 0
    off_value: 1
    matrix: {dtype: *every-type}

  - id: values/label-smoothing
    about: The on value is rebuilt as off + (on - off), and rounds differently.
    tags: [core]
    indices: [2, 0, 1]
    depth: 3
    on_value: 0.9
    off_value: 0.033333333333333333
    matrix: {dtype: [float16, bfloat16, float32, float64]}
  - id: values/off-only
    about: The off value is ignored unless an on value is given too.
    indices: [2, 0, 1]
    depth: 3
    off_value: -1
  - id: values/on-below-off
    about: The values are combined with a maximum, or sorted.
    indices: [2, 0, 1]
    depth: 3
    on_value: -5
    off_value: 3
  - id: values/equal
    about: A division by on - off, or a shortcut for equal values that gives zeros.
    indices: [2, 0, 1]
    depth: 3
    on_value: 7
    off_value: 7
  - id: values/both-zero
    about: An on value of 0 is replaced by the default.
    indices: [2, 0, 1]
    depth: 3
    on_value: 0
  - id: values/on-swallowed-by-off
    about: A small on value is lost beside a large off value.
    indices: [2, 0, 1]
    depth: 3
    on_value: 1
    variants:
      float16: {dtype: float16, off_value: -60000}
      float32: {dtype: float32, off_value: -1e9}
      float64: {dtype: float64, off_value: -1e300}
  - id: values/off-swallowed-by-on
    about: A small off value is lost beside a large on value, or is taken for zero.
    indices: [2, 0, 1]
    depth: 3
    on_value: 1e9
    off_value: 1e-12
  - id: values/negative-on
    about: A mask is multiplied by the on value, which gives -0.0 for off.
    indices: [2, 0, 1]
    depth: 3
    on_value: -1
    matrix: {dtype: [float16, float32]}
  - id: values/minus-zero-off
    about: An off value that equals 0 is written with memset.
    tags: [core]
    indices: [2, 0, 1]
    depth: 3
    off_value: -0.0
    matrix: {dtype: [float16, bfloat16, float32, float64]}
  - id: values/zero-after-minus-zero
    about: A cache of scalars holds -0.0 and 0.0 under one key.
    indices: [2, 0, 1]
    depth: 3
    off_value: 0.0
  - id: values/minus-zero-on
    about: The values compare equal, so the hot element is never written.
    indices: [2, 0, 1]
    depth: 3
    on_value: -0.0
    off_value: 0.0
  - id: values/attention-mask
    about: Minus infinity is multiplied by 0, or clamped to the lowest number.
    tags: [core]
    indices: [2, 0, 1]
    depth: 3
    on_value: 0
    off_value: -.inf
    matrix: {dtype: [float16, bfloat16, float32, float64]}
  - id: values/infinite-on
    about: Infinity times 0 makes every off element NaN.
    indices: [2, 0, 1]
    depth: 3
    on_value: .inf
  - id: values/nan-on
    about: NaN spreads to the off elements, or is replaced.
    indices: [2, 0, 1]
    depth: 3
    on_value: .nan
    matrix: {dtype: [float16, float32]}
  - id: values/nan-off
    about: NaN spreads to the hot element, or marks an element as unwritten.
    indices: [2, 0, 1]
    depth: 3
    off_value: .nan
  - id: values/subnormal
    about: Subnormal values are flushed to zero.
    indices: [2, 0, 1]
    depth: 3
    variants:
      float16: {dtype: float16, on_value: 6e-8, off_value: -6e-8}
      bfloat16: {dtype: bfloat16, on_value: 1e-39, off_value: -1e-39}
      float32: {dtype: float32, on_value: 1e-45, off_value: -1e-45}
      float64: {dtype: float64, on_value: 5e-324, off_value: -5e-324}
  - id: values/float-limits
    about: The difference of the values overflows, or they pass through a narrower float.
    indices: [2, 0, 1]
    depth: 3
    variants:
      float16: {dtype: float16, on_value: 65504, off_value: -65504}
      bfloat16: {dtype: bfloat16, on_value: 3.38e38, off_value: -3.38e38}
      float32: {dtype: float32, on_value: 3.4028234e38, off_value: -3.4028234e38}
      float64: {dtype: float64, on_value: 1.7976931348623157e308, off_value: -1.7976931348623157e308}
  - id: values/last-bit
    about: The values pass through a narrower float, or are taken for equal.
    tags: [core]
    indices: [2, 0, 1]
    depth: 3
    off_value: 1
    variants:
      float16: {dtype: float16, on_value: 1.001}
      float32: {dtype: float32, on_value: 1.0000001}
      float64: {dtype: float64, on_value: 1.0000000000000002}
  - id: values/integer-limits
    about: The values saturate, change sign, or pass through a float.
    indices: [2, 0, 1]
    depth: 3
    variants:
      int8: {dtype: int8, on_value: 127, off_value: -128}
      int16: {dtype: int16, on_value: 32767, off_value: -32768}
      int32: {dtype: int32, on_value: 2147483647, off_value: -2147483648}
      int64: {dtype: int64, on_value: 9223372036854775807, off_value: -9223372036854775808}
      uint8: {dtype: uint8, on_value: 255, off_value: 128}
      uint16: {dtype: uint16, on_value: 65535, off_value: 32768}
      uint32: {dtype: uint32, on_value: 4294967295, off_value: 2147483648}
      uint64: {dtype: uint64, on_value: 18446744073709551615, off_value: 9223372036854775808}
  - id: values/integers-past-a-float
    about: Integer values pass through a float that cannot hold them.
    tags: [core]
    indices: [2, 0, 1]
    depth: 3
    variants:
      int32: {dtype: int32, on_value: 16777217, off_value: -16777219}
      int64: {dtype: int64, on_value: 9007199254740993, off_value: -9007199254740995}
      uint64: {dtype: uint64, on_value: 9007199254740993, off_value: 9007199254740995}
  - id: values/int64-past-32-bits
    about: 64-bit values are held in 32 bits.
    indices: [2, 0, 1]
    depth: 3
    dtype: int64
    on_value: 4294967297
    off_value: 4294967296
  - id: values/off-with-unequal-bytes
    about: The off value is written with memset, from its lowest byte.
    indices: [2, 0, 1]
    depth: 3
    off_value: 258
    matrix: {dtype: [int16, int32, int64]}
  - id: values/unsigned-on-below-off
    about: on - off underflows, and is then widened or saturated.
    indices: [2, 0, 1]
    depth: 3
    on_value: 3
    off_value: 200
    matrix: {dtype: [uint8, uint32]}
  - id: values/bool-both-true
    about: The off value of a bool output is the opposite of the on value.
    indices: [2, 0, 1]
    depth: 3
    dtype: bool
    off_value: true
  - id: values/complex
    about: The imaginary part is dropped or conjugated, or only half an element is written.
    indices: [2, 0, 1]
    depth: 3
    on_value: 0.1+2j
    off_value: -3-0.7j
    matrix: {dtype: [complex64, complex128]}
  - id: values/imaginary-off
    about: An off value whose real part is 0 is taken for zero.
    indices: [2, 0, 1]
    depth: 3
    dtype: complex64
    off_value: 1j
  - id: values/complex-infinity
    about: A complex product with a mask gives NaN in the other part.
    indices: [2, 0, 1]
    depth: 3
    dtype: complex64
    on_value: inf+1j
