# Sizes round vector widths, tiles and thread splits. The off value is not 0, so that an element
# which is left unwritten in fresh, zeroed memory shows.
cases:
  - id: size/count-round-a-vector
    about: The indices after the last full vector are dropped.
    indices: {random: [0, 4], seed: 12}
    depth: 4
    off_value: -1
    matrix:
      shape: [[7], [8], [9], [15], [16], [17], [31], [33], [63], [64], [65], [127], [129]]
  - id: size/depth-round-a-vector
    about: The classes after the last full vector are dropped, or a row is padded.
    off_value: -1
    variants:
      7: {depth: 7, indices: [6, 0, 5]}
      8: {depth: 8, indices: [7, 0, 4]}
      9: {depth: 9, indices: [8, 0, 7]}
      15: {depth: 15, indices: [14, 0, 8]}
      16: {depth: 16, indices: [15, 0, 8]}
      17: {depth: 17, indices: [16, 0, 15]}
      31: {depth: 31, indices: [30, 0, 16]}
      32: {depth: 32, indices: [31, 0, 16]}
      33: {depth: 33, indices: [32, 0, 31]}
      63: {depth: 63, indices: [62, 0, 32]}
      64: {depth: 64, indices: [63, 31, 32]}
      65: {depth: 65, indices: [64, 0, 63]}
      129: {depth: 129, indices: [128, 64, 127]}
      1025: {depth: 1025, indices: [1024, 512, 1023]}
      4097: {depth: 4097, indices: [4096, 0, 4095]}
  - id: size/inner-round-a-vector
    about: The tail of an inner run is dropped, or spills into the next class.
    indices: {random: [0, 5], seed: 13}
    depth: 5
    axis: 1
    off_value: -1
    matrix:
      shape: [[2, 7], [2, 8], [2, 9], [2, 16], [2, 17], [2, 33], [2, 65], [2, 257]]
  - id: size/tail-in-each-width
    about: The tail is counted in elements for one width, and in bytes for another.
    indices: {random: [0, 13], seed: 14}
    shape: [67]
    depth: 13
    on_value: 3
    off_value: 2
    matrix: {dtype: [uint8, float16, float64, complex128], axis: [0, -1]}
  - id: size/tiny-depth-table
    about: A table of whole rows is indexed without a range check.
    tags: [negative-index]
    indices: {random: [-3, 8], seed: 15}
    shape: [5, 205]
    off_value: -1
    matrix: {depth: [2, 4]}
  - id: size/count-round-a-tile
    about: The last, partial tile is dropped, or a tile keeps the hot elements of the one before.
    indices: {random: [0, 10], seed: 16}
    depth: 10
    off_value: -1
    matrix:
      shape: [[255], [257], [1023], [1024], [1025], [4099]]
  - id: size/count-past-16-bits
    about: Rows are counted in 16 bits, or a grid stops at 65535.
    indices: {random: [0, 3], seed: 17}
    shape: [65539]
    depth: 3
    off_value: -1
    matrix: {axis: [0, -1]}
  - id: size/fewer-rows-than-threads
    about: A split gives each thread 0 rows.
    indices: [299999]
    depth: 300000
    off_value: -1
  - id: size/prime-count-across-threads
    about: The remainder of a split between threads is dropped.
    tags: [core]
    indices: {random: [0, 11], seed: 18}
    shape: [100003]
    depth: 11
    off_value: -1
  - id: size/ignored-labels-across-threads
    about: The path for large inputs has no range check.
    tags: [negative-index]
    indices: {random: [-13, 14], seed: 19}
    shape: [331, 307]
    depth: 11
    off_value: -1
    matrix: {axis: [1, -1]}
  - id: size/odd-planes-across-threads
    about: A split between threads falls inside a plane.
    indices: {random: [0, 21], seed: 20}
    shape: [3, 127, 129]
    depth: 21
    axis: 1
    off_value: -1
  - id: size/count-past-a-million
    about: A cap on the grid or on a chunk drops what comes after 2^20.
    indices: {random: [0, 2], seed: 21}
    shape: [1048583]
    index_dtype: int32
    depth: 2
    off_value: -1
  - id: size/float-offsets-past-float32
    about: Offsets are computed in the type of the indices.
    indices: {random: [0, 4099], seed: 48}
    shape: [4099]
    index_dtype: float32
    depth: 4099
    dtype: uint8
  - id: size/offsets-past-float32
    about: Offsets past 2^24 are computed in float32, or streaming stores miss an unaligned tail.
    indices: {random: [0, 4099], seed: 22}
    shape: [4099]
    depth: 4099
    off_value: -1

  - id: huge/long-rows
    about: An offset past 2^31 overflows an int32.
    tags: [huge]
    indices: {random: [0, 65537], seed: 23}
    shape: [32771]
    depth: 65537
    dtype: uint8
    matrix: {axis: [0, -1]}
  - id: huge/one-row
    about: A depth and an index past 2^31 are held in an int32.
    tags: [huge]
    indices: [2147483650]
    depth: 2147483653
    dtype: uint8
  - id: huge/past-32-bits
    about: An offset past 2^32 overflows an unsigned 32-bit integer.
    tags: [huge]
    indices: {random: [0, 65537], seed: 24}
    shape: [65539]
    depth: 65537
    dtype: uint8
