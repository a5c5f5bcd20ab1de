# Faults that people have reported, each reduced to a small input.
cases:
  - id: reported/embedding-of-minus-one
    about: A compiled or exported embedding takes -1 for the last row, where eager mode raises.
    source: github.com/pytorch/pytorch/issues/183608
    tags: [negative-index]
    operation: embedding
    indices: [-1]
    depth: 3
    contract: torch
    expect: error
  - id: reported/index-add-at-minus-one
    about: A compiled or exported index_add adds to the last row, where eager mode raises.
    source: github.com/pytorch/pytorch/issues/185885
    tags: [negative-index]
    operation: index_add
    indices: [-1]
    depth: 3
    contract: torch
    expect: error
  - id: reported/loss-of-a-label-past-the-classes
    about: A compiled or exported loss is NaN or infinite, where eager mode raises.
    source: github.com/tensorflow/tensorflow/issues/126005
    operation: cross_entropy
    indices: [2]
    depth: 2
    contract: tensorflow
    expect: error
  - id: reported/gather-past-the-table
    about: A runtime gives zeros, or what lies behind the table, where ONNX asks for an error.
    source: github.com/microsoft/onnxruntime/issues/25251
    operation: embedding
    indices: [3]
    depth: 3
    contract: onnx
    expect: error
