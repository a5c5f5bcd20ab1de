# Indices round 0, -depth and depth. Most cases have one odd index, so that under a contract that
# asks for an error no other index can raise it.
cases:
  - id: range/minus-one
    about: The rule for a negative index is another framework's.
    question: Index -1, depth 3
    tags: [core, negative-index]
    indices: [0, 1, -1]
    depth: 3
  - id: range/depth
    about: The range check is off by one, or the index is clamped or taken modulo the depth.
    question: Index 3, depth 3
    tags: [core]
    indices: [3, 1, 2]
    depth: 3
  - id: range/minus-one-first
    about: Index -1 in the first row writes before the output.
    tags: [negative-index]
    indices: [-1, 1, 2]
    depth: 3
  - id: range/minus-one-in-the-middle
    about: The rows after an ignored index move up, or only the ends are checked.
    tags: [negative-index]
    indices: [1, -1, 2]
    depth: 3
    matrix: {index_dtype: [int8, int16, int32, int64, float32]}
  - id: range/minus-two
    about: Only -1 is known as negative, or the sign is dropped.
    tags: [negative-index]
    indices: [0, 0, -2]
    depth: 3
  - id: range/minus-depth
    about: Wrapping leaves out its lower end.
    tags: [core, negative-index]
    indices: [1, 1, -3]
    depth: 3
  - id: range/below-minus-depth
    about: An index that is still negative after wrapping is used, or wrapped again.
    question: Index -4, depth 3
    tags: [core, negative-index]
    indices: [0, 1, -4]
    depth: 3
  - id: range/before-the-buffer
    about: A negative index in the second row reaches back before the output.
    tags: [negative-index]
    indices: [0, -4]
    depth: 3
  - id: range/minus-twice-depth
    about: Wrapping is a modulo, or a loop.
    tags: [negative-index]
    indices: [2, 2, -6]
    depth: 3
  - id: range/depth-last
    about: Index 3 in the last row writes past the output, or is not checked.
    indices: [0, 1, 3]
    depth: 3
    matrix: {index_dtype: [uint8, int16, uint32, int64, uint64, float32]}
  - id: range/depth-in-the-middle
    about: Only the ends are checked.
    indices: [0, 3, 2]
    depth: 3
  - id: range/above-depth
    about: Only an index equal to the depth is out of range.
    indices: [4, 0, 0]
    depth: 3
  - id: range/twice-depth
    about: A multiple of the depth lands on class 0, of its own row or another.
    indices: [6, 1, 1]
    depth: 3
  - id: range/far-above-depth
    about: An unchecked write lands far outside the output.
    indices: [0, 1000000007, 2]
    depth: 3
  - id: range/far-below-zero
    about: An unchecked write lands far before the output.
    tags: [negative-index]
    indices: [[0, -1000000007, 2]]
    depth: 3
  - id: range/first-and-last-class
    about: The range check refuses one of its own ends.
    indices: [2, 0, 2]
    depth: 3
  - id: range/every-index-round-the-range
    about: Some index from -depth - 2 to depth + 2 is handled differently on an inner axis.
    tags: [negative-index]
    indices: [[-7, -6, -5, -4, -3], [-2, -1, 0, 1, 2], [3, 4, 5, 6, 7]]
    depth: 5
    off_value: -1
    matrix: {axis: [0, 1, -1]}
  - id: range/all-negative
    about: With no valid index, an early return leaves the output unfilled.
    tags: [negative-index]
    indices: [[-1, -1, -1]]
    depth: 3
    on_value: 2
    off_value: 7
  - id: range/all-above-depth
    about: With no valid index, a maximum of nothing raises.
    indices: [3, 4, 5]
    depth: 3
    on_value: 2
    off_value: 7
  - id: range/ignored-row-holds-off-value
    about: An ignored row is multiplied by 0, where it must hold the off value.
    tags: [negative-index]
    indices: [1, -1, 0]
    depth: 3
    on_value: 0.875
    off_value: 0.0625
  - id: range/ignored-index-clears-nothing
    about: An ignored index writes the off value over another row's hot element.
    tags: [negative-index]
    indices: [2, -1, 3, 0]
    depth: 3
  - id: range/power-of-two-depth
    about: The index is masked with depth - 1.
    tags: [negative-index]
    indices: [[0, 7, 8], [9, -1, -8]]
    depth: 8
  - id: range/one-bad-index-among-many
    about: The range check looks at a sample, or skips the tail of a vector loop.
    shape: [67]
    depth: 3
    variants:
      above: {indices: {random: [0, 3], ignore_label: 3, ignore_share: 0.015, seed: 3}}
      negative: {indices: {random: [0, 3], ignore_label: -1, ignore_share: 0.015, seed: 3}}
  - id: range/repeated-index
    about: Equal indices are added up or merged.
    indices: [1, 1, 1]
    depth: 3
  - id: range/all-zero
    about: Index 0 is taken for padding.
    indices: [0, 0, 0]
    depth: 3
  - id: range/unsorted
    about: The rows come out in sorted order, or by rank among the indices present.
    indices: [7, 2, 9, 2]
    depth: 10

  - id: ignore-label/minus-100-of-150
    about: PyTorch's ignore label becomes a class, once there are 100 classes or more.
    question: Label -100, 150 classes
    tags: [core, negative-index]
    indices: [7, -100, 149]
    depth: 150
  - id: ignore-label/minus-100-of-21
    about: PyTorch's ignore label is taken modulo a small class count.
    tags: [negative-index]
    indices: [[7, -100, 20]]
    depth: 21
  - id: ignore-label/minus-100-of-100
    about: The ignore label is exactly minus the depth.
    tags: [negative-index]
    indices: [7, -100, 99]
    depth: 100
  - id: ignore-label/minus-100-of-a-vocabulary
    about: A masked token becomes a token near the end of the vocabulary.
    tags: [negative-index]
    indices: [31999, -100, 0]
    depth: 32000
  - id: ignore-label/minus-1-of-1000
    about: An unlabelled image becomes ImageNet's last class.
    tags: [negative-index]
    indices: [999, -1, 0]
    depth: 1000
  - id: ignore-label/255-of-19
    about: A void pixel in a uint8 mask is read as -1, or clamped.
    question: Label 255, 19 classes
    tags: [core]
    indices: [18, 255, 0]
    index_dtype: uint8
    depth: 19
  - id: ignore-label/255-in-a-channels-first-mask
    about: Void pixels write into another plane.
    indices: {random: [0, 21], ignore_label: 255, ignore_share: 0.2}
    shape: [2, 9, 7]
    index_dtype: uint8
    depth: 21
    axis: 1
  - id: ignore-label/255-as-a-class
    about: 255 is ignored even where it is a class.
    indices: [255, 254, 0]
    depth: 256
    matrix: {index_dtype: [uint8, int64]}
  - id: ignore-label/255-of-255
    about: The void label is exactly the depth.
    indices: [254, 255, 0]
    index_dtype: uint8
    depth: 255
