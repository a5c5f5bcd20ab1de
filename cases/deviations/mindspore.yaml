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
  - id: mindspore/scatter-keeps-old-strides
    kind: bug
    title: MindSpore's scatter keeps the strides of an earlier call
    basis: >-
      Resize in scatter_cpu_kernel.cc shortens its two vectors of strides and never sets their last
      elements back to 1, while one kernel serves every call. The calls are valid.
  - id: mindspore/scatter-is-undefined-for-a-bad-index
    kind: documented
    title: MindSpore's scatter gives up at a bad index
    basis: >-
      The documentation of ops.scatter says that such an index leads to undefined behaviour.
  - id: mindspore/embedding-has-two-rules
    kind: disputed
    title: MindSpore's Embedding raises where its page promises zeros
    basis: >-
      The layer calls Gather, whose own documentation promises an error on the CPU. So the layer's
      page may be what is wrong.
  - id: mindspore/gather-has-only-int32
    kind: disputed
    title: MindSpore casts the int64 indices of a Gather to int32
    basis: >-
      The documentation of ops.gather promises an error for an index out of bounds. But
      gather_cpu_kernel.cc has kernels only for int32, and the cast to that type is not its own.
  - id: mindspore/queued-kernels-run-after-an-error
    kind: disputed
    title: MindSpore runs the kernels that are queued behind one that raised
    basis: >-
      In eager mode, kernels run on a thread of their own. Just before the crash it warns that an
      input's address is null. The fault is in that queue, and not in the code of the loss.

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

  - id: mindspore/scatter-after-a-higher-rank-is-misplaced
    cause: mindspore/scatter-keeps-old-strides
    title: After a scatter of a higher rank, a valid one writes at the wrong places
    reason: >-
      Each index is multiplied by a stride of the earlier call, and may then lie outside the output.
      So any scatter but that of a vector of indices gets a worker of its own, where it is right.
    seen_in: &ops {mindspore: 2.10.0}
    when:
      - {operation: [scatter], has: [scalar]}
      - {operation: [scatter], rank: {min: 2}}
    corrupts_memory: true
    intermittent: true
    case: operations/valid[scatter]
  - id: mindspore/scatter-drops-later-updates
    cause: mindspore/scatter-is-undefined-for-a-bad-index
    title: One bad index in a scatter also drops the valid updates after it
    reason: The kernel's loop returns at that index, with no error.
    seen_in: *ops
    when: [{operation: [scatter], has: [index-out-of-range-in-32-bits], size: {min: 2}}]
    shows: [missing-hot]
    intermittent: true  # It depends on how the indices are shared among threads.
    case: operations/void-label[scatter]
  - id: mindspore/embedding-raises-past-the-table
    cause: mindspore/embedding-has-two-rules
    title: An id past the table raises, where its page promises zeros
    reason: Gather checks its indices on the CPU.
    seen_in: *ops
    when: [{operation: [embedding], has: [index-out-of-range-in-32-bits], expects: [value]}]
    shows: [error]
    message: should be in the range
    case: operations/one-past[embedding]
  - id: mindspore/lookup-indices-cut-to-32-bits
    cause: mindspore/gather-has-only-int32
    title: In a lookup, index 2^32 + 1 is row 1 and 2^32 - 1 the last row
    reason: An index keeps only its low bits, before Gather checks it.
    seen_in: *ops
    when:
      - {operation: [embedding, index], has: [index-is-class-in-32-bits], expects: [value, error]}
      - {operation: [embedding, index], has: [index-wraps-in-32-bits], expects: [value, error]}
    shows: [extra-hot, accepted-as-class]
    case: operations/past-32-bits[index]
  - id: mindspore/loss-of-a-bad-label-may-crash
    cause: mindspore/queued-kernels-run-after-an-error
    title: A label out of range raises, and now and then kills the process
    reason: The loss is several kernels. On a busy machine, one runs after the lookup has refused the label.
    seen_in: *ops
    when:
      - {operation: [cross_entropy], has: [index-past-depth]}
      - {operation: [cross_entropy], has: [index-below-minus-depth]}
    shows: [crash]
    message: SIGSEGV
    intermittent: true
    case: reported/loss-of-a-label-past-the-classes
