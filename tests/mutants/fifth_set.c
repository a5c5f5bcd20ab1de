/* Ten one-hot kernels that are each wrong in one way, and a correct one. */
#include <stdint.h>
#include <string.h>

#include "onehot_suite.h"

/* A checked call, whose output is seen as (outer, depth, inner). */
typedef struct {
  const onehot_call *call;
  unsigned char *out;
  int64_t count, outer, inner, depth, width, bytes;
} job;

typedef int64_t decoder(const job *, int64_t);

static int prepare(const onehot_call *c, job *j) {
  if (c->axis < -c->rank - 1 || c->axis > c->rank || c->depth < 0) return ONEHOT_REFUSED;
  if (c->index_type < ONEHOT_INT8 || c->index_type > ONEHOT_FLOAT64) return ONEHOT_NOT_SUPPORTED;
  int64_t axis = c->axis < 0 ? c->axis + c->rank + 1 : c->axis;
  *j = (job){c, c->output, 0, 1, 1, c->depth, c->element_bytes, 0};
  for (int64_t k = 0; k < c->rank; k++)
    if (c->shape[k] == 0) return ONEHOT_OK;
  for (int64_t k = 0; k < c->rank; k++) *(k < axis ? &j->outer : &j->inner) *= c->shape[k];
  j->count = j->outer * j->inner;
  if (__builtin_mul_overflow(j->count, j->depth, &j->bytes) ||
      __builtin_mul_overflow(j->bytes, j->width, &j->bytes) || j->bytes != c->output_bytes)
    return ONEHOT_REFUSED;
  return ONEHOT_OK;
}

static inline float from_bits(uint32_t bits) {
  float value;
  memcpy(&value, &bits, 4);
  return value;
}

static inline int64_t cut(double x) { return x > -1 && x < 0x1p63 ? (int64_t)x : -1; }

static inline int64_t cut_half(uint16_t h) {
  uint32_t exponent = h >> 10 & 31;
  if (exponent < 15) return 0;
  if (exponent == 31 || h >> 15) return -1;
  return (int64_t)(1024 | (h & 1023)) << (exponent - 15) >> 10;
}

/* Index i as an integer, which is negative if it can be no class. */
static inline int64_t load(const job *j, int64_t i) {
  const void *p = j->call->indices;
  switch (j->call->index_type) {
    case ONEHOT_INT8: return ((const int8_t *)p)[i];
    case ONEHOT_INT16: return ((const int16_t *)p)[i];
    case ONEHOT_INT32: return ((const int32_t *)p)[i];
    case ONEHOT_UINT8: return ((const uint8_t *)p)[i];
    case ONEHOT_UINT16: return ((const uint16_t *)p)[i];
    case ONEHOT_UINT32: return ((const uint32_t *)p)[i];
    case ONEHOT_FLOAT16: return cut_half(((const uint16_t *)p)[i]);
    case ONEHOT_BFLOAT16: return cut(from_bits((uint32_t)((const uint16_t *)p)[i] << 16));
    case ONEHOT_FLOAT32: return cut(((const float *)p)[i]);
    case ONEHOT_FLOAT64: return cut(((const double *)p)[i]);
    default: return ((const int64_t *)p)[i];
  }
}

static inline int64_t class_of(const job *j, int64_t i) {
  int64_t index = load(j, i);
  return index >= 0 && index < j->depth ? index : -1;
}

static void fill(const job *j, unsigned char *to, int64_t bytes) {
  if (!bytes) return;
  memcpy(to, j->call->off_value, j->width);
  for (int64_t done = j->width, step; done < bytes; done += step) {
    step = done < 16384 ? done : 16384;
    if (step > bytes - done) step = bytes - done;
    memcpy(to + done, to, step);
  }
}

static inline void put(const job *j, int64_t at) {
  memcpy(j->out + at * j->width, j->call->on_value, j->width);
}

static inline void scatter(const job *j, decoder *decode, int64_t count) {
  for (int64_t i = 0, slab = 0, column = 0; i < count; i++) {
    int64_t hot = decode(j, i);
    if (hot >= 0) put(j, slab + hot * j->inner + column);
    if (++column == j->inner) column = 0, slab += j->depth * j->inner;
  }
}

static inline void general(const job *j, decoder *decode) {
  fill(j, j->out, j->bytes);
  scatter(j, decode, j->count);
}

/* The body runs for a valid call with some output, if the condition holds. */
#define KERNEL(name, condition)                          \
  static void name##_path(const job *j);                 \
  int name(const onehot_call *c) {                       \
    job prepared, *j = &prepared;                        \
    int status = prepare(c, j);                          \
    if (status != ONEHOT_OK || !j->bytes) return status; \
    if (condition) name##_path(j);                       \
    else general(j, class_of);                           \
    return ONEHOT_OK;                                    \
  }                                                      \
  static void name##_path(const job *j)

KERNEL(correct, 1) { general(j, class_of); }

/* A large fill uses memset if the first and last bytes of off agree, whatever lies between. */
KERNEL(memset_by_end_bytes, j->bytes >= 65536) {
  const unsigned char *off = j->call->off_value;
  if (off[0] == off[j->width - 1]) memset(j->out, off[0], j->bytes);
  else fill(j, j->out, j->bytes);
  scatter(j, class_of, j->count);
}

/* The aligned stores of a large fill assume a head of whole elements, untrue of complex types. */
KERNEL(aligned_fill_out_of_phase, j->bytes >= 1 << 20) {
  int64_t head = -(uintptr_t)j->out & 63;
  fill(j, j->out, 64);
  fill(j, j->out + head, j->bytes - head);
  scatter(j, class_of, j->count);
}

/* Division by inner uses a 32-bit reciprocal, which is one too high at the ends of late lines. */
KERNEL(reciprocal_division, j->inner > 1 && j->count < INT32_MAX) {
  uint64_t reciprocal = UINT32_MAX / (uint64_t)j->inner + 1;
  fill(j, j->out, j->bytes);
  for (int64_t i = 0; i < j->count; i++) {
    int64_t hot = class_of(j, i), slab = (uint64_t)i * reciprocal >> 32;
    int64_t at = i + (slab * (j->depth - 1) + hot) * j->inner;
    if (hot >= 0 && at < j->count * j->depth) put(j, at);
  }
}

static int64_t class_in_float(const job *j, int64_t i) {
  float x = ((const float *)j->call->indices)[i];
  return x > -1 && x < (float)j->depth ? (int64_t)x : -1;
}

/* Float32 indices are checked against the depth as a float, which may round down past 2**24. */
KERNEL(depth_compared_as_float, c->index_type == ONEHOT_FLOAT32) { general(j, class_in_float); }

/* Bytes are compared eight at a time by the zero-byte trick, whose borrow marks a neighbour. */
KERNEL(word_compare_borrows,
       c->index_type == ONEHOT_UINT8 && j->width == 1 && j->inner >= 256 && j->depth <= 32) {
  const uint64_t ones = 0x0101010101010101;
  const uint8_t on = *(const uint8_t *)j->call->on_value;
  const uint8_t off = *(const uint8_t *)j->call->off_value;
  for (int64_t line = 0; line < j->outer * j->depth; line++) {
    const uint8_t *from = (const uint8_t *)j->call->indices + line / j->depth * j->inner;
    uint8_t *to = j->out + line * j->inner;
    int64_t hot = line % j->depth, i = 0;
    for (uint64_t word; i + 8 <= j->inner; i += 8) {
      memcpy(&word, from + i, 8);
      word ^= hot * ones;
      uint64_t mask = (((word - ones) & ~word) >> 7 & ones) * 255;
      word = (on * ones & mask) | (off * ones & ~mask);
      memcpy(to + i, &word, 8);
    }
    for (; i < j->inner; i++) to[i] = from[i] == hot ? on : off;
  }
}

/* A row is copied from the one before if the index repeats, as judged by its low 32 bits. */
KERNEL(repeated_row_by_low_word, j->inner == 1 && j->count >= 64 && j->depth * j->width <= 256) {
  int64_t row = j->depth * j->width;
  uint32_t previous = 0;
  for (int64_t i = 0; i < j->count; i++) {
    uint32_t index = (uint32_t)load(j, i);
    int64_t hot = class_of(j, i);
    if (i && index == previous) {
      memcpy(j->out + i * row, j->out + (i - 1) * row, row);
    } else {
      fill(j, j->out + i * row, row);
      if (hot >= 0) put(j, i * j->depth + hot);
    }
    previous = index;
  }
}

/* The kept table of rows is keyed on the first 8 bytes of on and off, half of a complex128. */
KERNEL(table_keyed_on_one_word, j->inner == 1 && j->depth <= 16 && j->count >= 32) {
  static _Thread_local unsigned char table[17 * 16 * 16];
  static _Thread_local uint64_t kept[4];
  uint64_t key[4] = {j->depth, j->width, 0, 0};
  int64_t row = j->depth * j->width;
  memcpy(key + 2, j->call->on_value, j->width < 8 ? j->width : 8);
  memcpy(key + 3, j->call->off_value, j->width < 8 ? j->width : 8);
  if (memcmp(key, kept, sizeof key)) {
    memcpy(kept, key, sizeof key);
    fill(j, table, row * (j->depth + 1));
    for (int64_t d = 0; d < j->depth; d++)
      memcpy(table + (d + 1) * row + d * j->width, j->call->on_value, j->width);
  }
  for (int64_t i = 0; i < j->count; i++)
    memcpy(j->out + i * row, table + (class_of(j, i) + 1) * row, row);
}

static int64_t class_saturated(const job *j, int64_t i) {
  int64_t index = load(j, i);
  if (i < j->count / 32 * 32 && index > 127) index = 127;
  return index >= 0 && index < j->depth ? index : -1;
}

/* Whole vectors of int16 or int32 are packed to bytes, saturating to 127: a class at depth 128. */
KERNEL(saturating_pack,
       (c->index_type == ONEHOT_INT16 || c->index_type == ONEHOT_INT32) && j->depth <= 128) {
  general(j, class_saturated);
}

/* A long row goes by 16 KiB tiles, and a hot element that starts one is stored a tile too soon. */
KERNEL(tile_edge_refilled, j->inner == 1 && j->depth * j->width > 16384) {
  int64_t tile = 16384 / j->width;
  for (int64_t i = 0; i < j->count; i++) {
    int64_t hot = class_of(j, i);
    for (int64_t start = 0; start < j->depth; start += tile) {
      int64_t end = start + tile < j->depth ? start + tile : j->depth;
      fill(j, j->out + (i * j->depth + start) * j->width, (end - start) * j->width);
      if (hot >= 0 && hot <= end) put(j, i * j->depth + hot), hot = -1;
    }
  }
}

/* Eight shards take count / 8 rounded up to 16, too few if the floor is already a multiple. */
KERNEL(shards_rounded_too_late, j->count >= 16384) {
  int64_t covered = (j->count / 8 + 15) / 16 * 16 * 8;
  fill(j, j->out, j->bytes);
  scatter(j, class_of, covered < j->count ? covered : j->count);
}
