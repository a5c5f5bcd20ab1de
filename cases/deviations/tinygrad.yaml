causes:
  - id: tinygrad/byte-order-is-ignored
    kind: disputed
    title: tinygrad ignores an array's byte order
    basis: >-
      It happens when a Tensor is made from the array, so it is no fault of one-hot.
  - id: tinygrad/launch-size-is-factored
    kind: disputed
    title: tinygrad factors a large launch size by trial division
    basis: >-
      _split_dims in codegen/gpudims.py does so for any kernel, before the output is allocated. It
      is no fault of one-hot.
  - id: tinygrad/emulated-float16-is-flushed
    kind: disputed
    title: tinygrad flushes subnormals where it emulates float16
    basis: >-
      Before Python 3.12 its Python device has no float16, and computes it in float32. That holds
      for any operator, so it is no fault of one-hot.
  - id: tinygrad-onnx/indices-narrowed-to-int32
    kind: bug
    title: tinygrad's OneHot narrows the indices to int32
    basis: >-
      OneHot-11 gives the off value for any index out of range, and casts floats to int64. OneHot in
      nn/onnx.py casts all to int32 first, though Tensor.one_hot compares int64 rightly.
  - id: tinygrad-onnx/constants-are-cached-by-name
    kind: disputed
    title: tinygrad keeps the first value of an input that it needs as a number
    basis: >-
      A comment in OnnxRunner._get_python_const admits the wrong answer, and accepts it for the sake
      of the JIT. Its documentation gives no warning.
  - id: tinygrad-onnx/open-sizes-are-bound-once
    kind: disputed
    title: tinygrad fixes a model's open sizes at the first call
    basis: >-
      OnnxRunner never clears its variable_dims. ONNX binds them anew for each run, but comments in
      nn/onnx.py take fixed input shapes for granted.
  - id: tinygrad-onnx/few-types
    kind: documented
    title: tinygrad has no complex or text types
    basis: >-
      OnnxDataType in nn/onnx.py lists the types that it reads.
  - id: tinygrad-onnx/bad-index-matches-no-row
    kind: documented
    title: tinygrad gives 0 for an index out of range, where ONNX asks for an error
    basis: >-
      The documentation of its indexing in mixin/op.py says so. Its gather and scatter compare the
      index with each row in the same way, and nn/onnx.py adds no check.
  - id: tinygrad-onnx/scatter-nd-loops-over-the-first-axis
    kind: bug
    title: tinygrad's ScatterND takes each slice of the first axis for one index
    basis: >-
      ONNX applies each index in turn, for indices of any rank from 1, and allows repeats if it adds.
      ScatterND in nn/onnx.py splits the indices along their first axis, and assigns each slice at
      once.
  - id: tinygrad/negative-index-wraps-in-its-own-type
    kind: bug
    title: tinygrad's indexing adds the size to a negative index in the type of that index
    basis: >-
      _getitem in mixin/op.py takes any integer type and means to count such an index from the end,
      but does not widen it first.

deviations:
  - id: tinygrad/byte-order-is-ignored
    cause: tinygrad/byte-order-is-ignored
    title: Big-endian indices are read as little-endian ones
    reason: Tensor takes the bytes of a NumPy array as they are.
    seen_in: {tinygrad: 0.14.0}
    when:
      - layout: [byte-swapped]
        index_dtype: [int16, int32, int64, uint16, uint32, uint64]
        some_index: {min: 1}
        expects: [value]
    shows: [missing-hot, moved-hot]
    case: layout/byte-swapped[int64]
  - id: tinygrad/absurd-depth-hangs
    cause: tinygrad/launch-size-is-factored
    title: Depth 2^62 + 3 gives no answer for a long time, where it should raise
    reason: The search for a factor of the depth tries every number up to its square root.
    seen_in: {tinygrad: 0.14.0, tinygrad-onnx: 0.14.0}
    when: [{depth: {min: 4611686018427387907, max: 4611686018427387907}, expects: [error]}]
    shows: [timeout]
    intermittent: true  # A quick processor gets to the refusal within the time limit.
    case: depth/bytes-overflow

  - id: tinygrad-onnx/indices-cut-to-32-bits
    cause: tinygrad-onnx/indices-narrowed-to-int32
    title: Index 2^32 + 1 becomes class 1
    reason: Each index is cast to int32, and keeps only its low bits.
    seen_in: &onnx {tinygrad-onnx: 0.14.0}
    when:
      - {has: [index-is-class-in-32-bits], expects: [value]}
      - {index_dtype: [int64, float32, float64], has: [index-wraps-in-32-bits], expects: [value]}
    shows: [extra-hot]
    case: wide-index/past-32-bits
  - id: tinygrad-onnx/float16-subnormals-are-flushed
    cause: tinygrad/emulated-float16-is-flushed
    title: A subnormal float16 value comes out as 0
    reason: The conversion to and from the emulated type drops subnormals.
    seen_in: *onnx
    when: [{dtype: [float16], has: [value-below-float16], expects: [value, undefined]}]
    shows: [wrong-value, missing-hot, extra-hot]
    intermittent: true  # It depends on the version of Python.
    case: values/subnormal[float16]
  - id: tinygrad-onnx/first-depth-is-kept
    cause: tinygrad-onnx/constants-are-cached-by-name
    title: A depth that is an input keeps the value of the first call
    reason: The runner turns the depth into a Python number once, and keeps it under the input's name.
    seen_in: *onnx
    when: [{has: [run-time-depth, later-call]}]
    shows: [wrong-shape]
    case: run-time-depth/scalar
  - id: tinygrad-onnx/second-shape-is-refused
    cause: tinygrad-onnx/open-sizes-are-bound-once
    title: A model with an open batch size refuses a second size
    reason: The runner remembers the size that each named dimension had in the first call.
    seen_in: *onnx
    when:
      - operation: [one_hot, embedding, index, take_along_axis, scatter, index_add, cross_entropy]
        has: [dynamic-shape, later-call]
    shows: [error]
    message: has mismatch on dim
    case: dynamic-shape/batch
  - id: tinygrad-onnx/missing-types
    cause: tinygrad-onnx/few-types
    title: A model with complex or text values cannot be read
    reason: tinygrad has no such types.
    seen_in: *onnx
    when: [{dtype: [complex64, complex128, string], expects: [value, error]}]
    shows: [error]
    message: is not a valid OnnxDataType
    missing_support: true
    case: output-type/native[complex64]
  - id: tinygrad-onnx/bad-index-gives-zeros
    cause: tinygrad-onnx/bad-index-matches-no-row
    title: An id past the table gives a row of zeros, and an update at a bad index is dropped
    reason: Such an index equals no row.
    seen_in: *onnx
    when:
      - operation: &indexing [embedding, index, take_along_axis, scatter, index_add]
        has: [index-past-depth]
        expects: [error]
      - {operation: *indexing, has: [index-below-minus-depth], expects: [error]}
    shows: [accepted]
    case: reported/gather-past-the-table
  - id: tinygrad-onnx/repeated-update-is-lost
    cause: tinygrad-onnx/scatter-nd-loops-over-the-first-axis
    title: Of two updates to one row in the same sequence of a batch, only the last is added
    reason: Both are added to the old row, and the second sum overwrites the first.
    seen_in: *onnx
    when: [{operation: [index_add], has: [row-repeats-in-a-sequence]}]
    shows: [missing-hot]
    case: operations/batch[index_add]
  - id: tinygrad-onnx/scatter-nd-needs-a-batch
    cause: tinygrad-onnx/scatter-nd-loops-over-the-first-axis
    title: ScatterND raises for a single index, and for none
    reason: The first has no axis to split along, and the second has no slice to squeeze.
    seen_in: *onnx
    when:
      - {operation: [index_add], has: [scalar]}
      - {operation: [index_add], has: [empty]}
    shows: [error]
    message: tuple index out of range|size mismatch, can't reshape
    case: operations/scalar[index_add]
  - id: tinygrad/narrow-negative-index-gives-another-row
    cause: tinygrad/negative-index-wraps-in-its-own-type
    title: With 300 rows, table[indices] gives row 43 for an int8 index of -1
    reason: The sum of the index and the size overflows the index type.
    seen_in: {tinygrad: 0.14.0}
    when: [{operation: [index], has: [wraps-past-index-type]}]
    shows: [moved-hot, missing-hot]
    case: operations/int8[index]
