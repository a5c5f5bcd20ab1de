/* Behaves as Bolt's kernel does: it adds the depth to a negative index and checks no range. */
#include <string.h>

#include "onehot_suite.h"

int one_hot(const onehot_call *call) {
  if (call->index_type != ONEHOT_INT32) return ONEHOT_NOT_SUPPORTED;
  const int64_t rank = call->rank, depth = call->depth, width = call->element_bytes;
  const int64_t axis = (call->axis + rank + 1) % (rank + 1);
  int64_t count = 1, inner = 1;
  for (int64_t d = 0; d < rank; ++d) count *= call->shape[d];
  for (int64_t d = axis; d < rank; ++d) inner *= call->shape[d];

  char *output = call->output;
  for (int64_t at = 0; at < call->output_bytes; at += width) {
    memcpy(output + at, call->off_value, (size_t)width);
  }
  for (int64_t i = 0; i < count; ++i) {
    int64_t index = ((const int32_t *)call->indices)[i];
    if (index < 0) index += depth;
    const int64_t element = (i / inner * depth + index) * inner + i % inner;
    memcpy(output + element * width, call->on_value, (size_t)width);
  }
  return ONEHOT_OK;
}

int writes_nothing(const onehot_call *call) { return ONEHOT_OK; }

int declines_hard_cases(const onehot_call *call) {
  for (int64_t i = 0; call->rank == 1 && i < call->shape[0]; ++i) {
    if (((const int32_t *)call->indices)[i] < 0) return ONEHOT_NOT_SUPPORTED;
  }
  return one_hot(call);
}

int supports_nothing(const onehot_call *call) { return ONEHOT_NOT_SUPPORTED; }
