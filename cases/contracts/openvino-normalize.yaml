name: openvino-normalize
about: OpenVINO's operation OneHot-16, with negative_indices_mode set to normalize.
extends: openvino
negative: {rule: wrap, basis: The specification of OneHot-16 adds the depth to an index from -depth to -1.}
out_of_range:
  rule: off
  basis: The specification of OneHot-16 gives the off value from the depth up, and in an example below minus the depth.
operations: {}
