causes:
  - id: keras/axis-passed-as-it-is
    kind: bug
    title: Keras's TensorFlow backend refused an axis below -1
    basis: >-
      The documentation of keras.ops.one_hot sets no limit on the axis, and 3.16.0 takes these
      calls.
  - id: keras-categorical/zero-means-infer
    kind: disputed
    title: to_categorical takes depth 0 to mean "infer it"
    basis: >-
      Its documentation names only None for that. But no label is valid at depth 0, and its tests do
      not try it.
  - id: keras-sparse/coordinates-are-not-sorted
    kind: bug
    title: Keras does not sort the coordinates of a sparse one-hot
    basis: >-
      one_hot in backend/tensorflow/ops/nn.py lists them in the order of the input, whatever the
      axis. TensorFlow's operators assume row-major order, and keras.ops.convert_to_numpy raises on
      the result.
  - id: keras-sparse/static-shape-is-assumed
    kind: bug
    title: Keras's sparse one-hot needs every size when it is traced
    basis: >-
      one_hot in backend/tensorflow/ops/nn.py multiplies the static sizes, which may be None. The
      dense form takes such input, and CategoryEncoding, which calls it, is documented for tf.data.
  - id: keras-sparse/depth-is-not-checked
    kind: disputed
    title: Keras's sparse one-hot does not check that there is a class
    basis: >-
      one_hot in backend/tensorflow/ops/nn.py stores an element for each index at any depth. The
      documentation says nothing of a depth below 1.
  - id: keras-torch/few-unsigned-types
    kind: disputed
    title: Keras's torch backend has no unsigned type but uint8
    basis: >-
      TORCH_DTYPES in backend/torch/ops/core.py maps uint16 and uint32 to wider signed types on
      purpose, and lacks uint64. The documentation of one_hot promises the type that is asked for.
  - id: keras/byte-order-is-left-to-the-backend
    kind: disputed
    title: Keras does not convert an array in the other byte order
    basis: >-
      torch and JAX refuse such an array, whatever the operation, and convert_to_tensor passes it on
      as it is. Keras's documentation says nothing of byte order.
  - id: keras-encoding/no-range-check
    kind: bug
    title: CategoryEncoding lacks the range check that it documents
    basis: >-
      Its documentation promises an error for a value outside [0, num_tokens). Neither
      category_encoding.py nor encode_categorical_inputs, which it calls, looks at the values.
  - id: keras-encoding/indices-cast-to-float
    kind: disputed
    title: In a graph, CategoryEncoding casts its integers to a float type
    basis: >-
      The layer is documented for integers and for tf.data, and is right when it runs eagerly. But
      the cast is in DataLayer.__call__ in data_layer.py, which converts the input of every such
      layer when TensorFlow traces it, so the fault is not one-hot's own.
  - id: keras-encoding/branches-on-a-size
    kind: bug
    title: CategoryEncoding branches in Python on the last size
    basis: >-
      encode_categorical_inputs in numerical_utils.py compares that size with 1, and in a graph an
      open size is a tensor. The layer is documented for tf.data, and infers a shape for such
      input.
  - id: keras-encoding/scalar-becomes-a-sample
    kind: disputed
    title: CategoryEncoding makes a batch of one from a scalar
    basis: >-
      encode_categorical_inputs in numerical_utils.py does so on purpose, though
      compute_output_shape says a vector. The documentation asks for a rank of 1 or 2.
  - id: keras-encoding/floats-were-passed-on
    kind: bug
    title: CategoryEncoding refused classes that came as floats
    basis: >-
      keras.Input is float32 by default, and Keras 2 took it. The maintainers fixed it.
    upstream: https://github.com/keras-team/keras/issues/19567

deviations:
  - id: keras/axis-below-minus-one-is-refused
    cause: keras/axis-passed-as-it-is
    title: An axis below -1 raises
    reason: The TensorFlow backend passes the axis on as it is, and tf.one_hot knows no negative one but -1.
    seen_in: {keras: 3.15.1}
    fixed_in: {keras: 3.16.0}
    when: [{axis: {max: -2}, lacks: [illegal-axis], expects: [value]}]
    shows: [error]
    message: Expected axis to be -1 or between
    case: reported/axis-minus-two
  - id: keras-categorical/depth-zero-is-inferred
    cause: keras-categorical/zero-means-infer
    title: Depth 0 is taken to mean "infer it"
    reason: The function tests num_classes for truth, where its documentation names only None.
    seen_in: {keras-categorical: 3.16.0}
    when: [{depth: {min: 0, max: 0}, some_index: {min: 0}}]
    shows: [wrong-shape]
    case: depth/zero

  - id: keras-sparse/inner-axis-is-out-of-order
    cause: keras-sparse/coordinates-are-not-sorted
    title: On any axis but the last, the sparse output cannot be made dense
    reason: Its coordinates are in the order of the indices, which is row-major only with the classes last.
    seen_in: {keras-sparse: 3.16.0}
    when: [{has: [classes-descend-after-axis], lacks: [dynamic-shape, depth-past-32-bits]}]
    shows: [malformed-sparse]
    message: not in row-major order
    case: axis/of-a-vector[axis0]
  - id: keras-sparse/open-axis-raises
    cause: keras-sparse/static-shape-is-assumed
    title: A batch of open size raises a TypeError
    reason: The number of indices is taken from the static shape, which holds None.
    seen_in: {keras-sparse: 3.16.0}
    when: [{has: [dynamic-shape], expects: [value, error]}]
    shows: [error]
    message: unsupported operand type.*NoneType
    case: dynamic-shape/batch
  - id: keras-sparse/element-outside-the-shape
    cause: keras-sparse/depth-is-not-checked
    title: At a depth of 0 or -1, the sparse output has elements outside its shape
    reason: Each index stores an element, even where the one-hot axis has no room for one.
    seen_in: {keras-sparse: 3.16.0}
    when: [{depth: {min: -1, max: 0}, lacks: [empty, illegal-axis, dynamic-shape]}]
    shows: [malformed-sparse]
    message: outside its shape
    case: depth/zero

  - id: keras-torch/unsigned-output-is-widened
    cause: keras-torch/few-unsigned-types
    title: uint16 comes back as int32, and uint32 as int64
    reason: The backend puts a wider signed type in the place of each, without a warning.
    seen_in: {keras-torch: 3.16.0}
    when: [{dtype: [uint16, uint32], lacks: [no-classes, illegal-axis, depth-past-32-bits]}]
    shows: [wrong-dtype]
    case: output-type/native[uint16]
  - id: keras-torch/missing-types
    cause: keras-torch/few-unsigned-types
    title: uint64 output raises
    reason: The backend's table of types lacks it.
    seen_in: {keras-torch: 3.16.0}
    when: [{dtype: [uint64], expects: [value, error]}]
    shows: [error]
    message: Unsupported dtype for PyTorch
    missing_support: true
    case: output-type/native[uint64]
  - id: keras-torch/byte-order-is-refused
    cause: keras/byte-order-is-left-to-the-backend
    title: Big-endian indices raise
    reason: The backend hands the array to torch, which takes only the native byte order.
    seen_in: {keras-torch: 3.16.0}
    when:  # The backend converts uint32 in NumPy first.
      - layout: [byte-swapped]
        index_dtype: [int16, int32, int64, uint16, uint64]
        expects: [value, error]
    shows: [error]
    message: byte order different from the native
    case: layout/byte-swapped[int64]
  - id: keras-jax/byte-order-is-refused
    cause: keras/byte-order-is-left-to-the-backend
    title: Big-endian indices raise
    reason: The backend hands the array to JAX, which takes only the native byte order.
    seen_in: {keras-jax: 3.16.0}
    when:
      - layout: [byte-swapped]
        index_dtype: [int16, int32, int64, uint16, uint32, uint64]
        expects: [value, error]
    shows: [error]
    message: as a JAX value
    case: layout/byte-swapped[int64]

  - id: keras-encoding/no-range-check
    cause: keras-encoding/no-range-check
    title: An index out of range gives an all-off row, where its page promises an error
    reason: The layer passes the indices to the backend's one_hot, which ignores such an index.
    seen_in: {keras-encoding: 3.16.0}
    when:
      - {has: [negative-index], lacks: [no-classes, depth-past-32-bits, scalar], expects: [error]}
      - {has: [index-past-depth], lacks: [no-classes, depth-past-32-bits, scalar], expects: [error]}
    shows: [accepted]
    case: range/depth
  - id: keras-encoding/large-class-is-rounded
    cause: keras-encoding/indices-cast-to-float
    title: In a graph, index 2^24 + 1 becomes class 2^24
    reason: The indices pass through the layer's compute type, which is float32 by default.
    seen_in: {keras-encoding: 3.16.0}
    when: [{has: [dynamic-shape, class-rounded-in-float32], expects: [value]}]
    shows: [moved-hot, missing-hot]
    case: found/class-past-float32-in-a-graph
  - id: keras-encoding/open-last-axis-raises
    cause: keras-encoding/branches-on-a-size
    title: In a graph, sequences of open length raise
    reason: The test for a last dimension of size 1 uses a symbolic tensor as a Python bool.
    seen_in: {keras-encoding: 3.16.0}
    when: [{has: [open-last-dimension], expects: [value, error]}]
    shows: [error]
    message: OperatorNotAllowedInGraphError
    case: dynamic-shape/sequence[axis-1]
  - id: keras-encoding/scalar-gains-a-dimension
    cause: keras-encoding/scalar-becomes-a-sample
    title: A scalar gives shape (1, depth), where the layer infers (depth,)
    reason: The layer gives a scalar a dimension before it encodes it.
    seen_in: {keras-encoding: 3.16.0}
    when: [{has: [scalar], lacks: [no-classes, depth-past-32-bits]}]
    shows: [wrong-shape]
    case: shape/scalar
  - id: keras-encoding/float-indices-are-refused
    cause: keras-encoding/floats-were-passed-on
    title: Classes that come as floats raise
    reason: They reach tf.one_hot as they are, and it takes only integers.
    seen_in: {keras-encoding: 3.2.1}
    fixed_in: {keras-encoding: 3.3.0}
    when: [{has: [float-index], expects: [value, error]}]
    shows: [error]
    message: not in (the )?list of allowed values
    case: reported/classes-held-as-floats
