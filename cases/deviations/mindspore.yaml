causes:
  - id: mindspore/index-narrowed-to-int
    kind: bug
    title: MindSpore's CPU kernel narrows each index to int
    basis: >-
      one_hot_cpu_kernel.cc passes each index to a function that takes an int, though the
      documentation of ops.OneHot takes int64.
  - id: mindspore/empty-input-is-refused
    kind: documented
    title: MindSpore refuses empty indices
    basis: >-
      A check in its shape inference says that the shape of the input must not contain 0. The
      documentation of ops.OneHot does not speak of empty input.
  - id: mindspore-dataset/negative-label-is-not-checked
    kind: bug
    title: MindSpore's dataset transform writes at a negative label
    basis: >-
      OneHotEncodingImpl in data_utils.cc tests a label only against the upper bound, and then
      writes outside its row or its buffer.
  - id: mindspore-dataset/smoothing-refills-the-output
    kind: bug
    title: MindSpore's label smoothing wipes the earlier rows of a batch
    basis: >-
      For each label, OneHotEncodingImpl in data_utils.cc fills the whole output with the off value
      again.
  - id: mindspore-dataset/squeezes
    kind: disputed
    title: MindSpore's dataset transform squeezes its input and output
    basis: >-
      Its documentation takes a vector of any length and refuses a higher rank. But OneHotEncoding
      in data_utils.cc squeezes on purpose, so the page may be what is wrong.

deviations:
  - id: mindspore/indices-cut-to-32-bits
    cause: mindspore/index-narrowed-to-int
    title: Index 2^32 + 1 becomes class 1
    reason: The CPU kernel casts a positive index to int before it compares.
    seen_in: {mindspore: 2.10.0}
    when:
      - {has: [index-is-class-in-32-bits], some_index: {min: 2147483648}, index_dtype: [int64], expects: [value]}
    shows: [extra-hot]
    case: wide-index/past-32-bits
  - id: mindspore/large-index-raises-or-aborts
    cause: mindspore/index-narrowed-to-int
    title: An index from 2^31 up raises, and now and then aborts the process
    reason: >-
      Cast to int it is negative, and a conversion throws. On one of the kernel's own threads, nothing
      catches that.
    seen_in: {mindspore: 2.10.0}
    when: [{index_dtype: [int64], has: [index-turns-negative-in-32-bits]}]
    shows: [error, crash]
    message: is less than 0|SIGABRT
    case: wide-index/turns-negative-in-32-bits
  - id: mindspore/empty-input-is-refused
    cause: mindspore/empty-input-is-refused
    title: Empty input raises
    reason: A check of the shape refuses a size of 0, which the documentation does not list.
    seen_in: {mindspore: 2.10.0}
    when: [{has: [empty]}]
    shows: [error]
    message: Shape of input should not contain 0
    case: shape/empty

  - id: mindspore-dataset/negative-label-corrupts-memory
    cause: mindspore-dataset/negative-label-is-not-checked
    title: A negative label writes before the output, and the process dies later
    reason: >-
      The transform checks only the upper end of the range. The call returns a plausible value, and
      the damaged heap aborts a later call or the exit.
    seen_in: {mindspore-dataset: 2.10.0}
    when:
      - {index_dtype: [int8, int16, int32, int64], has: [index-before-output], lacks: [no-classes]}
    corrupts_memory: true
    case: narrow-index/int8-minus-one-depth-256
  - id: mindspore-dataset/negative-label-marks-another-row
    cause: mindspore-dataset/negative-label-is-not-checked
    title: A negative label sets an element of an earlier row
    reason: The transform checks only the upper end of the range, and adds the label to the row's offset.
    seen_in: {mindspore-dataset: 2.10.0}
    when:
      - index_dtype: [int8, int16, int32, int64]
        has: [index-marks-another-row]
        lacks: [index-before-output, index-past-depth]
        rank: {max: 1}
        depth: {min: 2}
    shows: [extra-hot]
    case: range/minus-one
  - id: mindspore-dataset/unit-dimensions-are-dropped
    cause: mindspore-dataset/squeezes
    title: Dimensions of size 1 are dropped, so a last batch of one label loses its batch dimension
    reason: The transform squeezes its input and its output.
    seen_in: {mindspore-dataset: 2.10.0}
    when:
      - &returns
        index_dtype: [int8, int16, int32, int64, uint8, uint16, uint32, uint64]
        expects: [value, undefined]
        lacks: [empty]
        depth: {min: 1, max: 1}
      - {<<: *returns, depth: null, rank: {min: 1}, size: {min: 1, max: 1}}
    shows: [wrong-shape]
    case: shape/one-index
  - id: mindspore-dataset/column-is-accepted
    cause: mindspore-dataset/squeezes
    title: Labels of shape (2, 1) are accepted, where its page promises an error
    reason: The transform squeezes its input before it checks the rank.
    seen_in: {mindspore-dataset: 2.10.0}
    when:
      - {<<: *returns, depth: null, has: [vector], rank: {min: 2}, expects: [error], lacks: [empty, index-past-depth, no-classes]}
    shows: [accepted]
    case: reported/column-of-labels
  - id: mindspore-dataset/smoothing-loses-all-labels-but-the-last
    cause: mindspore-dataset/smoothing-refills-the-output
    title: With label smoothing, every label of a batch but the last loses its class
    reason: Only the last row gets the on value. Without smoothing, or on single labels, it is right.
    seen_in: {mindspore-dataset: 2.10.0}
    when:  # Only smoothing turns integers into float64.
      - {index_dtype: [int64], dtype: [float64], size: {min: 2}, expects: [value]}
    shows: [missing-hot]
    case: pipeline/label-smoothing[batched]
