/* One correct one-hot kernel, and mutants with the memory faults that only C can have.
 *
 * A model wrote them without seeing the suite's cases. No mutant strays more than 64 bytes from
 * a buffer.
 */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "onehot_suite.h"

#define TOO_MANY_ELEMENTS (INT64_C(1) << 44)

enum { VECTOR = 32, CACHE_LINE = 64, MAX_STRAY = 64, STREAMING_BYTES = 1 << 20 };

/* A valid call, with its output seen as (outer, depth, inner). */
typedef struct job {
  const onehot_call *call;
  unsigned char *out;
  int64_t count, depth, inner, width, bytes;
} job;

typedef void step(const job *j);

/* NaN fails both comparisons. */
static int64_t cut(double x) { return x > -0x1p63 && x < 0x1p63 ? (int64_t)x : INT64_MIN; }

static int64_t saturate(uint64_t x) { return x > INT64_MAX ? INT64_MAX : (int64_t)x; }

static int64_t index_at(const job *j, int64_t i) {
  const void *p = j->call->indices;
  switch (j->call->index_type) {
    case ONEHOT_INT8: return ((const int8_t *)p)[i];
    case ONEHOT_INT16: return ((const int16_t *)p)[i];
    case ONEHOT_INT32: return ((const int32_t *)p)[i];
    case ONEHOT_INT64: return ((const int64_t *)p)[i];
    case ONEHOT_UINT8: return ((const uint8_t *)p)[i];
    case ONEHOT_UINT16: return ((const uint16_t *)p)[i];
    case ONEHOT_UINT32: return ((const uint32_t *)p)[i];
    case ONEHOT_UINT64: return saturate(((const uint64_t *)p)[i]);
    case ONEHOT_FLOAT32: return cut(((const float *)p)[i]);
    default: return cut(((const double *)p)[i]);
  }
}

static bool in_range(const job *j, int64_t index) { return index >= 0 && index < j->depth; }

static int64_t offset_of(const job *j, int64_t i, int64_t index) {
  return ((i / j->inner * j->depth + index) * j->inner + i % j->inner) * j->width;
}

static void store_on(const job *j, int64_t offset) {
  memcpy(j->out + offset, j->call->on_value, (size_t)j->width);
}

static void fill_range(const job *j, int64_t begin, int64_t end) {
  for (int64_t at = begin; at < end; at += j->width) {
    memcpy(j->out + at, j->call->off_value, (size_t)j->width);
  }
}

static void fill(const job *j) { fill_range(j, 0, j->bytes); }

static void scatter(const job *j) {
  for (int64_t i = 0; i < j->count; i++) {
    int64_t index = index_at(j, i);
    if (in_range(j, index)) store_on(j, offset_of(j, i, index));
  }
}

static int run(const onehot_call *call, step *fill_step, step *scatter_step) {
  int32_t type = call->index_type;
  bool is_integer = type >= ONEHOT_INT8 && type <= ONEHOT_UINT64;
  if (!is_integer && type != ONEHOT_FLOAT32 && type != ONEHOT_FLOAT64) return ONEHOT_NOT_SUPPORTED;
  if (call->depth < 0 || call->axis < -call->rank - 1 || call->axis > call->rank) {
    return ONEHOT_REFUSED;
  }

  int64_t axis = call->axis < 0 ? call->axis + call->rank + 1 : call->axis;
  job j = {call, call->output, .count = 1, .depth = call->depth, .inner = 1};
  for (int64_t k = 0; k < call->rank; k++) {
    j.count *= call->shape[k];
    if (k >= axis) j.inner *= call->shape[k];
  }
  if (j.count > 0 && j.depth > (TOO_MANY_ELEMENTS - 1) / j.count) return ONEHOT_REFUSED;
  j.width = call->element_bytes;
  j.bytes = j.count * j.depth * j.width;

  fill_step(&j);
  scatter_step(&j);
  return ONEHOT_OK;
}

int correct(const onehot_call *call) { return run(call, fill, scatter); }

/* Each of these exports mutant_<fault>, and opens the body of the step that it replaces. */
#define MUTANT(fault, fill_step, scatter_step)                                               \
  static step fault;                                                                         \
  int mutant_##fault(const onehot_call *call) { return run(call, fill_step, scatter_step); } \
  static void fault(const job *j)
#define FAULTY_FILL(fault) MUTANT(fault, fault, scatter)
#define FAULTY_SCATTER(fault) MUTANT(fault, fill, fault)

/* Fills whole vectors and forgets the rest. */
FAULTY_FILL(tail_left_unwritten) {
  fill_range(j, 0, j->bytes < VECTOR ? j->bytes : j->bytes / VECTOR * VECTOR);
}

/* Rounds the fill up to whole vectors. */
FAULTY_FILL(vector_store_past_the_end) {
  fill_range(j, 0, (j->bytes + VECTOR - 1) / VECTOR * VECTOR);
}

/* Ends with a vector that overlaps the one before, even when the output is shorter than that. */
FAULTY_FILL(overlapping_tail_before_the_start) {
  fill(j);
  if (j->bytes > 0) fill_range(j, j->bytes - VECTOR, j->bytes);
}

/* Skips the fill when the off value is zero. */
FAULTY_FILL(relies_on_zeroed_buffer) {
  static const unsigned char zero[16];
  if (memcmp(j->call->off_value, zero, (size_t)j->width) != 0) fill(j);
}

/* Fills in a do-while loop, which stores once into an empty output. */
FAULTY_FILL(stores_into_empty_output) { fill_range(j, 0, j->bytes > 0 ? j->bytes : j->width); }

/* Streams whole cache lines in a large output, past its end. */
FAULTY_FILL(streaming_store_past_the_end) {
  int64_t unit = j->bytes < STREAMING_BYTES ? 1 : CACHE_LINE;
  fill_range(j, 0, (j->bytes + unit - 1) / unit * unit);
}

/* Skips the whole row of an index that is out of range, off values included. */
FAULTY_FILL(invalid_row_left_unwritten) {
  for (int64_t i = 0; i < j->count; i++) {
    if (!in_range(j, index_at(j, i))) continue;
    for (int64_t d = 0; d < j->depth; d++) {
      int64_t at = offset_of(j, i, d);
      fill_range(j, at, at + j->width);
    }
  }
}

/* Stores for the first index before checking that it is not negative, as a peeled loop may. */
FAULTY_SCATTER(negative_index_writes_before_the_start) {
  scatter(j);
  if (j->bytes == 0) return;
  int64_t index = index_at(j, 0);
  if (index < 0 && index >= -MAX_STRAY / (j->inner * j->width)) store_on(j, offset_of(j, 0, index));
}

/* Avoids a branch by sending the stores of invalid indices to a slot after the output. */
FAULTY_SCATTER(dummy_slot_past_the_end) {
  for (int64_t i = 0; i < j->count; i++) {
    int64_t index = index_at(j, i);
    store_on(j, in_range(j, index) ? offset_of(j, i, index) : j->bytes);
  }
}

/* Clamps int32 and int64 indices to [-1, depth] in the caller's array. */
FAULTY_SCATTER(clamps_input_in_place) {
  void *indices = (void *)j->call->indices;
  for (int64_t i = 0; i < j->count; i++) {
    int64_t index = index_at(j, i);
    int64_t clamped = index < -1 ? -1 : index > j->depth ? j->depth : index;
    if (j->call->index_type == ONEHOT_INT32) ((int32_t *)indices)[i] = (int32_t)clamped;
    if (j->call->index_type == ONEHOT_INT64) ((int64_t *)indices)[i] = clamped;
  }
  scatter(j);
}
