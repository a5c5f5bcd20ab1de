pipelines:
  - id: pipeline/mindspore-tfrecord
    about: A mapped label comes out as another class, in another order, or not at all.
    source: MindSpore tests/ut/python/dataset/test_onehot_op.py
    input: {tfrecord: [3, 0, 9]}
    stages: [{one_hot: {depth: 10}}]
    expect:
      - [0, 0, 0, 1, 0, 0, 0, 0, 0, 0]
      - [1, 0, 0, 0, 0, 0, 0, 0, 0, 0]
      - [0, 0, 0, 0, 0, 0, 0, 0, 0, 1]
  - id: pipeline/tensorflow-noop-elimination
    about: Dropping take(-3) changes the elements, or the stage is not dropped at all.
    source: TensorFlow core/kernels/data/optimize_dataset_op_test.cc
    input: {range: [-3, 3]}
    stages: [{take: -3}]
    optimize: true
    expect: [-3, -2, -1, 0, 1, 2]

  - id: pipeline/no-op
    about: A stage that does nothing changes the elements, or its removal does.
    input: {range: [0, 3]}
    expect: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    variants:
      take: {stages: [{take: -1}, {one_hot: {depth: 3}}]}
      skip: {stages: [{skip: 0}, {one_hot: {depth: 3}}]}
      repeat: {stages: [{repeat: 1}, {one_hot: {depth: 3}}]}
      identity: {stages: [{map: identity}, {one_hot: {depth: 3}}]}
    matrix: {optimize: [true, false]}
  - id: pipeline/near-no-ops
    about: The optimisation also drops stages that do something.
    input: {range: [0, 5]}
    stages: [{skip: 1}, {take: 3}, {repeat: 2}, {one_hot: {depth: 4}}]
    matrix: {optimize: [true, false]}
  - id: pipeline/take-nothing
    about: take(0) is dropped as if it took everything.
    input: {range: [0, 3]}
    stages: [{one_hot: {depth: 3}}, {take: 0}]
    optimize: true
    expect: []

  - id: pipeline/batch-after-one-hot
    about: Rows are stacked along the wrong axis.
    input: {list: [2, 0, 1, 1]}
    stages: [{one_hot: {depth: 3}}, {batch: 2}]
    expect: &batches [[[0, 0, 1], [1, 0, 0]], [[0, 1, 0], [0, 1, 0]]]
  - id: pipeline/batch-before-one-hot
    about: A batch of labels is encoded differently from single ones.
    input: {list: [2, 0, 1, 1]}
    stages: [{batch: 2}, {one_hot: {depth: 3}}]
    expect: *batches
  - id: pipeline/last-batch-of-one
    about: A last batch of one label loses its batch dimension.
    input: {list: [2, 0, 1]}
    expect: [[[0, 0, 1], [1, 0, 0]], [[0, 1, 0]]]
    variants:
      batch-first: {stages: [{batch: 2}, {one_hot: {depth: 3}}]}
      one-hot-first: {stages: [{one_hot: {depth: 3}}, {batch: 2}]}
  - id: pipeline/epochs
    about: Elements are lost or reordered where one epoch meets the next.
    input: {tfrecord: [4, 1, 3, 0, 2, 300]}
    stages: [{take: 5}, {skip: 1}, {repeat: 3}, {batch: 3}, {one_hot: {depth: 5}}]
  - id: pipeline/label-smoothing
    about: The smoothing is spread over the other classes only, or is cut to an integer type.
    input: {list: [1, 3]}
    variants:
      single: {stages: [{one_hot: {depth: 4, smoothing: 0.5}}]}
      batched: {stages: [{batch: 2}, {one_hot: {depth: 10, smoothing: 0.1}}]}
  - id: pipeline/label-past-the-depth
    about: A pipeline swallows the error, or ends early without one.
    input: {list: [0, 3, 1]}
    stages: [{one_hot: {depth: 3}}]
  - id: pipeline/ignore-label-in-a-batch
    about: An ignore label marks the example before it.
    tags: [negative-index]
    input: {list: [0, -1, 1, 2]}
    stages: [{batch: 2}, {one_hot: {depth: 3}}]

  - id: reported/skip-everything
    about: skip(-1) gives no elements, though its length is not 0.
    source: github.com/tensorflow/tensorflow/issues/26903
    input: {range: [0, 10]}
    stages: [{skip: -1}]
    expect: []
  - id: reported/filter-after-a-fused-batch
    about: Once map and batch are fused, a filter sees a short batch as a full one.
    source: github.com/tensorflow/tensorflow/issues/17720
    input: {range: [0, 3]}
    stages: [{map: identity}, {batch: 2}, {filter: full-batches}]
    variants: {fused: {optimize: null}, unfused: {optimize: false}}
    expect: [[0, 1]]
  - id: reported/one-shard
    about: A shard of everything changes the elements, or is left in the graph.
    source: github.com/tensorflow/tensorflow/pull/47499
    input: {range: [0, 3]}
    stages: [{shard: [1, 0]}]
    optimize: true
    expect: [0, 1, 2]
  - id: pipeline/shards
    about: The length that is reported for a shard is rounded the wrong way.
    input: {range: [0, 7]}
    variants:
      first: {stages: [{shard: [3, 0]}, {one_hot: {depth: 7}}]}
      last: {stages: [{shard: [3, 2]}, {batch: 2}, {one_hot: {depth: 7}}]}
    matrix: {optimize: [true, false]}
  - id: pipeline/filter
    about: The length before a filter is reported after it.
    input: {list: [2, 0, 1, 0, 2]}
    variants:
      labels: {stages: [{filter: nonzero}, {one_hot: {depth: 3}}]}
      batches: {stages: [{one_hot: {depth: 3}}, {batch: 2}, {filter: full-batches}]}
  - id: pipeline/skip-past-the-end
    about: The reported length goes below 0.
    input: {range: [0, 3]}
    stages: [{one_hot: {depth: 3}}, {skip: 5}]
    expect: []
