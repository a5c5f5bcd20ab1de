/* Ten one-hot kernels that are each wrong in one way, and a right one. */
#include <stdint.h>
#include <string.h>

#include "onehot_suite.h"

enum { BLOCK = 512, KIB = 1 << 10, MIB = 1 << 20 };

/* A checked call, whose output is seen as (outer, depth, inner). */
typedef struct {
  const void *indices;
  const unsigned char *on, *off;
  unsigned char *out;
  int64_t outer, depth, inner, count, width, bytes;
  int type;
} plan;

/* The shared steps, all of them right. */

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

static int prepare(const onehot_call *c, plan *p) {
  if (c->axis < -c->rank - 1 || c->axis > c->rank || c->depth < 0) return ONEHOT_REFUSED;
  if (c->index_type < ONEHOT_INT8 || c->index_type > ONEHOT_FLOAT64) return ONEHOT_NOT_SUPPORTED;
  int64_t axis = c->axis < 0 ? c->axis + c->rank + 1 : c->axis, span;
  *p = (plan){c->indices, c->on_value, c->off_value, c->output, 1, c->depth, 1,
              0, c->element_bytes, 0, c->index_type};
  if (__builtin_mul_overflow(p->depth ? p->depth : 1, p->width, &span)) return ONEHOT_REFUSED;
  for (int64_t k = 0; k < c->rank; k++) {
    if (c->shape[k] && __builtin_mul_overflow(span, c->shape[k], &span)) return ONEHOT_REFUSED;
    *(k < axis ? &p->outer : &p->inner) *= c->shape[k];
  }
  p->count = p->outer * p->inner;
  p->bytes = p->count * p->depth * p->width;
  return p->bytes == c->output_bytes ? ONEHOT_OK : ONEHOT_REFUSED;
}

static float from_bits(uint32_t bits) {
  float x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

static float finite_half(uint16_t h) {
  float x = h & 0x7c00 ? from_bits(((h & 0x7fffu) << 13) + (112u << 23)) : (h & 0x3ff) * 0x1p-24f;
  return h & 0x8000 ? -x : x;
}

static float half(uint16_t h) {
  return (h & 0x7c00) == 0x7c00 ? from_bits(0x7fc00000) : finite_half(h);
}

static int64_t of_integer(uint64_t x, int64_t depth) {
  return x < (uint64_t)depth ? (int64_t)x : -1;
}

static int64_t of_float(double x, int64_t depth) {
  return x > -1 && x < (double)depth ? (int64_t)x : -1;
}

/* The classes of n indices, with -1 for an all-off row. */
static void decode(const plan *p, int64_t first, int64_t n, int64_t *classes) {
#define DECODE(TYPE, T, CLASS)                    \
  case TYPE:                                      \
    for (int64_t i = 0; i < n; i++) {             \
      T x = ((const T *)p->indices)[first + i];   \
      classes[i] = CLASS;                         \
    }                                             \
    break;
  switch (p->type) {
    DECODE(ONEHOT_INT8, int8_t, of_integer(x, p->depth))
    DECODE(ONEHOT_INT16, int16_t, of_integer(x, p->depth))
    DECODE(ONEHOT_INT32, int32_t, of_integer(x, p->depth))
    DECODE(ONEHOT_INT64, int64_t, of_integer(x, p->depth))
    DECODE(ONEHOT_UINT8, uint8_t, of_integer(x, p->depth))
    DECODE(ONEHOT_UINT16, uint16_t, of_integer(x, p->depth))
    DECODE(ONEHOT_UINT32, uint32_t, of_integer(x, p->depth))
    DECODE(ONEHOT_UINT64, uint64_t, of_integer(x, p->depth))
    DECODE(ONEHOT_FLOAT16, uint16_t, of_float(half(x), p->depth))
    DECODE(ONEHOT_BFLOAT16, uint16_t, of_float(from_bits((uint32_t)x << 16), p->depth))
    DECODE(ONEHOT_FLOAT32, float, of_float(x, p->depth))
    DECODE(ONEHOT_FLOAT64, double, of_float(x, p->depth))
  }
#undef DECODE
}

static int64_t class_at(const plan *p, int64_t i) {
  int64_t k = -1;
  decode(p, i, 1, &k);
  return k;
}

/* Fills a whole number of elements, by doubling up to a block that stays in the cache. */
static void repeat(unsigned char *to, int64_t bytes, const unsigned char *value, int64_t width) {
  if (!bytes) return;
  memcpy(to, value, width);
  for (int64_t done = width, n; done < bytes; done += n) {
    n = least(least(done, 16 * KIB), bytes - done);
    memcpy(to + done, to, n);
  }
}

static void fill(const plan *p) { repeat(p->out, p->bytes, p->off, p->width); }

static inline void set(const plan *p, int64_t element) {
  switch (p->width) {
    case 1: p->out[element] = *p->on; break;
    case 2: memcpy(p->out + element * 2, p->on, 2); break;
    case 4: memcpy(p->out + element * 4, p->on, 4); break;
    case 8: memcpy(p->out + element * 8, p->on, 8); break;
    default: memcpy(p->out + element * 16, p->on, 16);
  }
}

/* Stores the on values of the indices from first up to end. */
static void scatter(const plan *p, int64_t first, int64_t end) {
  int64_t classes[BLOCK], slab = first / p->inner, column = first % p->inner;
  for (; first < end; first += BLOCK) {
    int64_t n = least(BLOCK, end - first);
    decode(p, first, n, classes);
    for (int64_t i = 0; i < n; i++) {
      if (classes[i] >= 0) set(p, (slab * p->depth + classes[i]) * p->inner + column);
      if (++column == p->inner) column = 0, slab++;
    }
  }
}

static void general(const plan *p) {
  fill(p);
  scatter(p, 0, p->count);
}

/* Defines a kernel whose body is the path for the calls that meet a condition. */
#define KERNEL(NAME, CONDITION)                          \
  static void NAME##_path(const plan *p);                \
  int NAME(const onehot_call *call) {                    \
    plan checked, *p = &checked;                         \
    int status = prepare(call, p);                       \
    if (status != ONEHOT_OK || !p->bytes) return status; \
    ((CONDITION) ? NAME##_path : general)(p);            \
    return ONEHOT_OK;                                    \
  }                                                      \
  static void NAME##_path(const plan *p)

/* Right. */
KERNEL(correct, 1) { general(p); }

/* The test for an off value that memset can write looks at no more than its first 8 bytes. */
KERNEL(memset_fill, p->bytes >= 4 * KIB) {
  if (memcmp(p->off, p->off + 1, least(p->width, 8) - 1)) fill(p);
  else memset(p->out, p->off[0], p->bytes);
  scatter(p, 0, p->count);
}

/* A large fill stores aligned lines out of phase if a complex output is aligned to half of one. */
KERNEL(aligned_lines, p->bytes >= MIB) {
  unsigned char line[64];
  repeat(line, 64, p->off, p->width);
  int64_t done = -(uintptr_t)p->out & 63;
  memcpy(p->out, line, done);
  for (; done + 64 <= p->bytes; done += 64) memcpy(p->out + done, line, 64);
  memcpy(p->out + done, line, p->bytes - done);
  scatter(p, 0, p->count);
}

/* Offsets in a slab are 16 bits if the last line starts within them, though it may end beyond. */
KERNEL(short_offsets, p->inner > 1 && p->depth > 1 && (p->depth - 1) * p->inner <= UINT16_MAX) {
  int64_t classes[BLOCK];
  fill(p);
  for (int64_t slab = 0; slab < p->outer; slab++)
    for (int64_t j = 0; j < p->inner; j += BLOCK) {
      int64_t n = least(BLOCK, p->inner - j);
      decode(p, slab * p->inner + j, n, classes);
      for (int64_t i = 0; i < n; i++) {
        uint16_t offset = classes[i] * p->inner + j + i;
        if (classes[i] >= 0) set(p, slab * p->depth * p->inner + offset);
      }
    }
}

static void compare_32(const plan *p, int64_t first, int64_t slab, int64_t column) {
  int64_t classes[32];
  uint16_t on, off, lanes[32];
  memcpy(&on, p->on, 2);
  memcpy(&off, p->off, 2);
  decode(p, first, 32, classes);
  for (int64_t d = 0; d < p->depth; d++) {
    for (int i = 0; i < 32; i++) lanes[i] = classes[i] == d ? on : off;
    memcpy(p->out + ((slab * p->depth + d) * p->inner + column) * 2, lanes, sizeof lanes);
  }
}

/* The overlapping last vector of a line of 2-byte elements reads the first slab's indices. */
KERNEL(overlapped_tail, p->width == 2 && p->inner >= 128 && p->depth <= 32) {
  for (int64_t slab = 0; slab < p->outer; slab++) {
    for (int64_t j = 0; j + 32 <= p->inner; j += 32) compare_32(p, slab * p->inner + j, slab, j);
    if (p->inner % 32) compare_32(p, p->inner - 32, slab, p->inner - 32);
  }
}

/* Tiny rows are copied in pairs from a table, and an odd last one takes all-off for class 0. */
KERNEL(pair_table, p->inner == 1 && p->depth <= 4 && p->width <= 4 && p->count >= 64) {
  unsigned char table[5][5][32];
  int64_t row = p->depth * p->width, classes[BLOCK], paired = p->count & ~(int64_t)1;
  for (int a = 0; a <= p->depth; a++)
    for (int b = 0; b <= p->depth; b++) {
      repeat(table[a][b], 2 * row, p->off, p->width);
      if (a) memcpy(table[a][b] + (a - 1) * p->width, p->on, p->width);
      if (b) memcpy(table[a][b] + row + (b - 1) * p->width, p->on, p->width);
    }
  for (int64_t first = 0; first < paired; first += BLOCK) {
    int64_t n = least(BLOCK, paired - first);
    decode(p, first, n, classes);
    for (int64_t i = 0; i < n; i += 2)
      memcpy(p->out + (first + i) * row, table[classes[i] + 1][classes[i + 1] + 1], 2 * row);
  }
  if (paired < p->count) {
    int64_t k = class_at(p, paired);
    memcpy(p->out + paired * row, table[(k < 0 ? 0 : k) + 1][0], row);
  }
}

/* Groups of eight float16 are widened by a rebias, so infinity and NaN are classes from 65536. */
KERNEL(rebiased_halves, p->type == ONEHOT_FLOAT16 && p->inner == 1) {
  int64_t whole = p->count / 8 * 8;
  fill(p);
  for (int64_t i = 0; i < whole; i++) {
    int64_t k = of_float(finite_half(((const uint16_t *)p->indices)[i]), p->depth);
    if (k >= 0) set(p, i * p->depth + k);
  }
  scatter(p, whole, p->count);
}

/* Byte masks are written as runs of one label, and the length of a run is kept in a byte. */
KERNEL(run_lengths, p->type == ONEHOT_UINT8 && p->inner >= 1024) {
  fill(p);
  for (int64_t slab = 0; slab < p->outer; slab++) {
    const uint8_t *x = (const uint8_t *)p->indices + slab * p->inner;
    for (int64_t start = 0, end = 0; start < p->inner; start = end) {
      uint8_t length = 0;
      while (end < p->inner && x[end] == x[start]) end++, length++;
      if (x[start] >= p->depth) continue;
      int64_t element = (slab * p->depth + x[start]) * p->inner + start;
      repeat(p->out + element * p->width, length * p->width, p->on, p->width);
    }
  }
}

/* A block of off values is kept by the value's zero-extended bits, but not by its width. */
KERNEL(kept_fill_block, p->bytes >= 16 * KIB && p->width <= 8) {
  static _Thread_local unsigned char block[4 * KIB];
  static _Thread_local uint64_t kept;
  uint64_t bits = 0;
  memcpy(&bits, p->off, p->width);
  if (bits != kept) repeat(block, sizeof block, p->off, p->width);
  kept = bits;
  for (int64_t done = 0; done < p->bytes; done += sizeof block)
    memcpy(p->out + done, block, least(sizeof block, p->bytes - done));
  scatter(p, 0, p->count);
}

/* Short rows are 16-byte stores, all but the last, so rows under 8 bytes overrun the output. */
KERNEL(wide_row_stores, p->inner == 1 && p->count >= 256 && p->depth * p->width > 4 &&
                            p->depth * p->width <= 16) {
  unsigned char table[17][16];
  int64_t row = p->depth * p->width, classes[BLOCK], last = p->count - 1;
  for (int k = 0; k <= p->depth; k++) {
    repeat(table[k], 16, p->off, p->width);
    if (k) memcpy(table[k] + (k - 1) * p->width, p->on, p->width);
  }
  for (int64_t first = 0; first < last; first += BLOCK) {
    int64_t n = least(BLOCK, last - first);
    decode(p, first, n, classes);
    for (int64_t i = 0; i < n; i++) memcpy(p->out + (first + i) * row, table[classes[i] + 1], 16);
  }
  memcpy(p->out + last * row, table[class_at(p, last) + 1], row);
}

/* Each of eight shares is floored before it is rounded up to 64, which can leave indices over. */
KERNEL(rounded_shares, p->bytes >= MIB && p->count >= 2048) {
  int64_t share = (p->count / 8 + 63) / 64 * 64;
  fill(p);
  for (int64_t worker = 0; worker < 8; worker++)
    scatter(p, least(worker * share, p->count), least((worker + 1) * share, p->count));
}
