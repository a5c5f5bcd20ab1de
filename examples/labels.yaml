# yaml-language-server: $schema=../docs/cases.schema.json
cases:
  - id: ade20k/ignore
    about: Our masks mark unlabelled pixels with -100.
    indices: [[3, -100], [149, 0]]
    depth: 150
  - id: ade20k/labelled
    indices: [[3, 7], [149, 0]]
    depth: 150
