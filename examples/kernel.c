/* A kernel in C, for int32 and int64 indices and any output type, as its contract says.
 *
 *     cc -O2 -shared -fPIC -I"$(onehot-suite include-dir)" examples/kernel.c -o kernel.so
 *     onehot-suite run --target kernel.so:one_hot@examples/kernel-contract.yaml
 */
#include <string.h>

#include "onehot_suite.h"

int one_hot(const onehot_call *call) {
  if (call->index_type != ONEHOT_INT32 && call->index_type != ONEHOT_INT64) {
    return ONEHOT_NOT_SUPPORTED;
  }
  const int64_t rank = call->rank, depth = call->depth, width = call->element_bytes;
  if (depth < 0 || call->axis < -rank - 1 || call->axis > rank) return ONEHOT_REFUSED;

  const int64_t axis = call->axis < 0 ? call->axis + rank + 1 : call->axis;
  int64_t outer = 1, inner = 1;
  for (int64_t d = 0; d < axis; ++d) outer *= call->shape[d];
  for (int64_t d = axis; d < rank; ++d) inner *= call->shape[d];
  if (outer * inner == 0) return ONEHOT_OK;
  if (call->output_bytes / width / (outer * inner) < depth) return ONEHOT_REFUSED;

  char *output = call->output;
  for (int64_t at = 0; at < call->output_bytes; at += width) {
    memcpy(output + at, call->off_value, (size_t)width);
  }
  for (int64_t i = 0; i < outer * inner; ++i) {
    const int64_t index = call->index_type == ONEHOT_INT32 ? ((const int32_t *)call->indices)[i]
                                                           : ((const int64_t *)call->indices)[i];
    if (index < 0 || index >= depth) continue;
    const int64_t element = (i / inner * depth + index) * inner + i % inner;
    memcpy(output + element * width, call->on_value, (size_t)width);
  }
  return ONEHOT_OK;
}
