causes:
  - id: sklearn/categories-cast-to-the-data-type
    kind: disputed
    title: scikit-learn casts the given categories to the type of the data
    basis: >-
      The documentation of OneHotEncoder takes any sorted list of numbers, and _BaseEncoder._fit
      casts it to the column's type. The same loss for strings was accepted as a bug, in issue 25171
      of its tracker. But OrdinalEncoder fails alike, so the fault is not one-hot's own.

deviations:
  - id: sklearn/narrow-column-is-refused
    cause: sklearn/categories-cast-to-the-data-type
    title: A uint8 column cannot be encoded with 300 categories
    reason: The categories wrap around in the column's type, and are then called duplicate or unsorted.
    seen_in: {sklearn: 1.9.1}
    when:
      - {index_dtype: [int8], depth: {min: 129}, expects: &defined [value, error]}
      - {index_dtype: [uint8], depth: {min: 257}, expects: *defined}
      - {index_dtype: [int16], depth: {min: 32769}, expects: *defined}
      - {index_dtype: [uint16], depth: {min: 65537}, expects: *defined}
    shows: [error]
    message: categories contain duplicate elements|Unsorted categories
    case: narrow-index/uint8-depth-300
