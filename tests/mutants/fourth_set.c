/* One-hot kernels that are each wrong in one way, and the right one that they are built on.
 * An output is seen as (outer, depth, inner). */
#include <stdint.h>
#include <string.h>

#include "onehot_suite.h"

enum { KIB = 1 << 10, MIB = 1 << 20, BLOCK = 1024 };

typedef unsigned char byte;

typedef struct job {
  const byte *indices, *on, *off;
  byte *out;
  int64_t count, outer, depth, inner, width, bytes;
  int32_t type;
} job;

typedef void decoder(const job *j, int64_t start, int64_t n, int64_t *classes);

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

static int plan(const onehot_call *c, job *j) {
  if (c->index_type < ONEHOT_INT8 || c->index_type > ONEHOT_FLOAT64) return ONEHOT_NOT_SUPPORTED;
  if (c->output_type < ONEHOT_BOOL || c->output_type > ONEHOT_COMPLEX128)
    return ONEHOT_NOT_SUPPORTED;
  if (c->depth < 0 || c->axis < -c->rank - 1 || c->axis > c->rank) return ONEHOT_REFUSED;
  int64_t axis = c->axis < 0 ? c->axis + c->rank + 1 : c->axis;
  *j = (job){.indices = c->indices, .on = c->on_value, .off = c->off_value, .out = c->output,
             .outer = 1, .depth = c->depth, .inner = 1, .width = c->element_bytes,
             .type = c->index_type};
  for (int64_t k = 0; k < c->rank; k++) {
    int64_t *side = k < axis ? &j->outer : &j->inner;
    if (__builtin_mul_overflow(*side, c->shape[k], side)) return ONEHOT_REFUSED;
  }
  if (__builtin_mul_overflow(j->outer, j->inner, &j->count) ||
      __builtin_mul_overflow(j->count, j->depth, &j->bytes) ||
      __builtin_mul_overflow(j->bytes, j->width, &j->bytes) || j->bytes != c->output_bytes)
    return ONEHOT_REFUSED;
  return ONEHOT_OK;
}

static float from_bits(uint32_t bits) {
  float value;
  memcpy(&value, &bits, 4);
  return value;
}

/* Right once it is cut toward zero: a subnormal stays below 1. */
static float from_half(uint16_t h) {
  uint32_t exponent = h >> 10 & 31;
  exponent = exponent == 31 ? 255 : exponent + 112;
  return from_bits((uint32_t)(h >> 15) << 31 | exponent << 23 | (uint32_t)(h & 1023) << 13);
}

static int64_t of_integer(uint64_t v, int64_t depth) {
  return v < (uint64_t)depth ? (int64_t)v : -1;
}

static int64_t of_real(double v, int64_t depth) {
  return v > -1 && v < (double)depth ? (int64_t)v : -1;
}

#define EACH(T, CLASS)                                         \
  for (int64_t k = 0; k < n; k++) {                            \
    T v;                                                       \
    memcpy(&v, j->indices + (start + k) * sizeof v, sizeof v); \
    classes[k] = (CLASS);                                      \
  }

/* The class of each of n indices, with -1 for an all-off row. */
static void decode(const job *j, int64_t start, int64_t n, int64_t *classes) {
  int64_t d = j->depth;
  switch (j->type) {
    case ONEHOT_INT8: EACH(int8_t, of_integer(v, d)) break;
    case ONEHOT_INT16: EACH(int16_t, of_integer(v, d)) break;
    case ONEHOT_INT32: EACH(int32_t, of_integer(v, d)) break;
    case ONEHOT_UINT8: EACH(uint8_t, of_integer(v, d)) break;
    case ONEHOT_UINT16: EACH(uint16_t, of_integer(v, d)) break;
    case ONEHOT_UINT32: EACH(uint32_t, of_integer(v, d)) break;
    case ONEHOT_FLOAT16: EACH(uint16_t, of_real(from_half(v), d)) break;
    case ONEHOT_BFLOAT16: EACH(uint16_t, of_real(from_bits((uint32_t)v << 16), d)) break;
    case ONEHOT_FLOAT32: EACH(float, of_real(v, d)) break;
    case ONEHOT_FLOAT64: EACH(double, of_real(v, d)) break;
    default: EACH(uint64_t, of_integer(v, d))
  }
}

static inline void put(byte *to, const byte *value, int64_t width) {
  switch (width) {
    case 1: *to = *value; break;
    case 2: memcpy(to, value, 2); break;
    case 4: memcpy(to, value, 4); break;
    case 8: memcpy(to, value, 8); break;
    default: memcpy(to, value, 16);
  }
}

/* Repeats the off value, by doubling up to a size that stays in the cache. */
static void fill(const job *j, byte *to, int64_t bytes) {
  memcpy(to, j->off, least(j->width, bytes));
  for (int64_t done = j->width, n; done < bytes; done += n) {
    n = least(least(done, 16 * KIB), bytes - done);
    memcpy(to + done, to, n);
  }
}

static void scatter(const job *j, decoder *read) {
  int64_t classes[BLOCK], slab = 0, column = 0;
  for (int64_t start = 0; start < j->count; start += BLOCK) {
    int64_t n = least(BLOCK, j->count - start);
    read(j, start, n, classes);
    for (int64_t k = 0; k < n; k++) {
      if (classes[k] >= 0)
        put(j->out + ((slab + classes[k]) * j->inner + column) * j->width, j->on, j->width);
      if (++column == j->inner) column = 0, slab += j->depth;
    }
  }
}

static void general(const job *j, decoder *read) {
  fill(j, j->out, j->bytes);
  scatter(j, read);
}

static int off_is_zero(const job *j) {
  static const byte zeros[16];
  return memcmp(j->off, zeros, j->width) == 0;
}

/* Defines a kernel whose body runs when WHEN holds. Any other call takes the general path. */
#define KERNEL(NAME, WHEN)                               \
  static void NAME##_path(const job *j);                 \
  int NAME(const onehot_call *call) {                    \
    job planned, *j = &planned;                          \
    int status = plan(call, j);                          \
    if (status != ONEHOT_OK || !j->bytes) return status; \
    if (WHEN) NAME##_path(j);                            \
    else general(j, decode);                             \
    return ONEHOT_OK;                                    \
  }                                                      \
  static void NAME##_path(const job *j)

/* Right: the general path alone. */
KERNEL(correct, 1) { general(j, decode); }

/* Divides by inner with a 32-bit reciprocal, which is one too high at far ends of long lines. */
KERNEL(reciprocal_division, j->inner > 1 && j->count <= INT32_MAX) {
  int64_t classes[BLOCK], magic = ((int64_t)1 << 32) / j->inner + 1, size = j->count * j->depth;
  fill(j, j->out, j->bytes);
  for (int64_t start = 0; start < j->count; start += BLOCK) {
    int64_t n = least(BLOCK, j->count - start);
    decode(j, start, n, classes);
    for (int64_t k = 0; k < n; k++) {
      int64_t slab = (start + k) * magic >> 32, column = start + k - slab * j->inner;
      int64_t at = (slab * j->depth + classes[k]) * j->inner + column;
      if (classes[k] >= 0 && at < size) put(j->out + at * j->width, j->on, j->width);
    }
  }
}

static void decode_packed(const job *j, int64_t start, int64_t all, int64_t *classes) {
  int64_t n = all & -16;
  EACH(uint64_t, of_integer((uint32_t)v, j->depth))
  decode(j, start + n, all - n, classes + n);
}

/* For long lines, whole vectors of 64-bit indices are packed to 32 bits without saturation. */
KERNEL(packed_low_halves, (j->type == ONEHOT_INT64 || j->type == ONEHOT_UINT64) &&
                              j->inner >= 64 && j->depth <= 32) {
  general(j, decode_packed);
}

/* Bytes are compared eight to a word, by a zero test that leaves out the top bit of each. */
KERNEL(seven_bit_lanes, (j->type == ONEHOT_UINT8 || j->type == ONEHOT_INT8) && j->width == 1 &&
                            j->inner >= 32 && j->depth <= 128) {
  const uint64_t ones = 0x0101010101010101, low = 127 * ones;
  uint64_t on = *j->on * ones, off = *j->off * ones;
  for (int64_t line = 0; line < j->outer * j->depth; line++) {
    const byte *from = j->indices + line / j->depth * j->inner;
    byte *to = j->out + line * j->inner;
    int64_t label = line % j->depth, k = 0;
    for (; k + 8 <= j->inner; k += 8) {
      uint64_t word;
      memcpy(&word, from + k, 8);
      uint64_t mask = (~(((word ^ label * ones) & low) + low) >> 7 & ones) * 255;
      word = (on & mask) | (off & ~mask);
      memcpy(to + k, &word, 8);
    }
    for (; k < j->inner; k++) to[k] = from[k] == label ? *j->on : *j->off;
  }
}

/* A large fill restarts its pattern at a cache line, which may be inside a complex element. */
KERNEL(aligned_fill_phase, j->bytes >= 256 * KIB) {
  int64_t head = -(uintptr_t)j->out & 63;
  fill(j, j->out, head);
  fill(j, j->out + head, j->bytes - head);
  scatter(j, decode);
}

/* The last block of a large fill is sized as a remainder, which is 0 when the block is whole. */
KERNEL(last_block_unfilled, j->bytes > MIB && !off_is_zero(j)) {
  int64_t block = 256 * KIB, last = (j->bytes - 1) / block;
  fill(j, j->out, block);
  for (int64_t k = 1; k < last; k++) memcpy(j->out + k * block, j->out, block);
  memcpy(j->out + last * block, j->out, j->bytes % block);
  scatter(j, decode);
}

static int64_t of_half_bits(uint16_t h, int64_t depth) {
  int exponent = h >> 10 & 31;
  if (exponent < 15) return 0;
  if (h >> 15 || exponent > 25) return -1;
  return of_integer((1024 | (h & 1023)) >> (25 - exponent), depth);
}

static void decode_halves(const job *j, int64_t start, int64_t n, int64_t *classes) {
  EACH(uint16_t, of_half_bits(v, j->depth))
}

/* Batches of float16 are cut by a right shift, so those from 2,048 up are taken for no class. */
KERNEL(half_shifts_right_only, j->type == ONEHOT_FLOAT16 && j->count >= 32) {
  general(j, decode_halves);
}

/* Short rows are stored as whole words but for the last, so rows under 4 bytes overrun the end. */
KERNEL(wide_row_stores, j->inner == 1 && j->depth * j->width <= 8 && j->count >= 512) {
  int64_t classes[BLOCK], row = j->depth * j->width;
  byte table[9][8];
  for (int64_t d = 0; d <= j->depth; d++) {
    fill(j, table[d], 8);
    if (d) put(table[d] + (d - 1) * j->width, j->on, j->width);
  }
  for (int64_t start = 0; start < j->count; start += BLOCK) {
    int64_t n = least(BLOCK, j->count - start);
    decode(j, start, n, classes);
    for (int64_t k = 0; k < n; k++) {
      byte *to = j->out + (start + k) * row;
      if (start + k + 1 < j->count) memcpy(to, table[classes[k] + 1], 8);
      else memcpy(to, table[classes[k] + 1], row);
    }
  }
}

/* One tile is reused by undoing its on values, from a list too short for rows under 8 bytes. */
KERNEL(short_undo_list, j->inner == 1 && j->depth * j->width <= KIB && j->bytes >= 256 * KIB) {
  enum { TILE = 16 * KIB, UNDO = TILE / 8 };
  byte tile[TILE];
  uint16_t undo[UNDO];
  int64_t classes[BLOCK], row = j->depth * j->width, rows = TILE / row;
  fill(j, tile, TILE);
  for (int64_t first = 0; first < j->count; first += rows) {
    int64_t here = least(rows, j->count - first), noted = 0;
    for (int64_t start = 0; start < here; start += BLOCK) {
      int64_t n = least(BLOCK, here - start);
      decode(j, first + start, n, classes);
      for (int64_t k = 0; k < n; k++) {
        if (classes[k] < 0) continue;
        int64_t at = (start + k) * row + classes[k] * j->width;
        put(tile + at, j->on, j->width);
        if (noted < UNDO) undo[noted++] = (uint16_t)at;
      }
    }
    memcpy(j->out + first * row, tile, here * row);
    while (noted) put(tile + undo[--noted], j->off, j->width);
  }
}

/* A page of off values is kept by width and first word, which omits half of a complex128. */
KERNEL(page_keyed_on_a_word, j->bytes >= 4 * KIB) {
  static _Thread_local byte page[4 * KIB];
  static _Thread_local int64_t width;
  if (width != j->width || memcmp(page, j->off, least(j->width, 8))) {
    width = j->width;
    fill(j, page, sizeof page);
  }
  for (int64_t at = 0; at < j->bytes; at += sizeof page)
    memcpy(j->out + at, page, least(sizeof page, j->bytes - at));
  scatter(j, decode);
}

/* A 16-bit off value is spread over a word by multiplying, after its sign has been extended. */
KERNEL(sign_extended_splat, j->width == 2 && j->bytes >= 32 * KIB) {
  int16_t off;
  memcpy(&off, j->off, 2);
  uint64_t word = (uint64_t)off * 0x0001000100010001;
  int64_t at = 0;
  for (; at + 8 <= j->bytes; at += 8) memcpy(j->out + at, &word, 8);
  fill(j, j->out + at, j->bytes - at);
  scatter(j, decode);
}
