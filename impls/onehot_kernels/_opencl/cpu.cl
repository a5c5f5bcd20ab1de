// The kernels for CPUs, where a work-group is one work-item that writes a long stretch by itself.
//
// A buffer over host memory can start anywhere, so nothing assumes more than an element's alignment
// without checking the address. Loops avoid built-in functions such as min() and vload8(), which
// PoCL does not inline on a processor that its compiler does not know.

#define LINE 64  // Bytes in a cache line, and in a Vector.
#define LANES (LINE / WIDTH)
#define TILE (16384 / WIDTH)
#define BLOCK 256
#define MAX_COLUMNS 8192
#define MAX_ROW 128  // In bytes.
#define MIN(a, b) ((a) < (b) ? (a) : (b))

typedef uint16 Vector;

#ifdef __clang__
#define STREAM(value, to) __builtin_nontemporal_store(value, (global Vector*)(to))
#define FENCE() __sync_synchronize()
#else
#define STREAM(value, to) (*(global Vector*)(to) = (value))
#define FENCE()
#endif

long elements_to_alignment(global const Element* address) {
    return -(size_t)address % LINE / WIDTH;
}

Vector repeat(Element value) {
    union { Vector vector; Element lanes[LANES]; } repeated;
    for (int i = 0; i < LANES; ++i) repeated.lanes[i] = value;
    return repeated.vector;
}

// The classes of `count` indices as bytes: counted from `base`, and `none` from `none` up.
void narrow(global const void* indices, Problem p, long first, long count, long base, ulong none,
            private uchar* restrict classes) {
#define NARROW(type)                                        \
    for (long i = 0; i < count; ++i) {                      \
        const ulong hot = CLASS_AT(type, first + i) - base; \
        classes[i] = MIN(hot, none);                        \
    }
    WITH_INDEX_TYPE(NARROW)
}

// For rows of at most MAX_ROW bytes on the last axis: copies each row from a table. A copy has a
// fixed size, and what it writes past the end of its row is overwritten by the next.
kernel void rows(CALL, long stretch) {
    const long begin = get_group_id(0) * stretch, end = MIN(begin + stretch, p.outer);
    const long bytes = p.depth * WIDTH;
    const long size = bytes <= 16 ? 16 : bytes <= 32 ? 32 : bytes <= 64 ? 64 : 128;
    const long pitch = size / WIDTH, safe_end = end - size / bytes;

    Element table[(MAX_ROW / WIDTH + 1) * MAX_ROW / WIDTH] __attribute__((aligned(MAX_ROW)));
    for (long i = 0; i < (p.depth + 1) * pitch; ++i) table[i] = off;
    for (long d = 0; d < p.depth; ++d) table[d * pitch + d] = on;

    for (long first = begin; first < end; first += BLOCK) {
        const long count = MIN(BLOCK, end - first), safe = MIN(count, safe_end - first);
        uchar classes[BLOCK];
        narrow(indices, p, first, count, 0, p.depth, classes);

        global Element* to = out + first * p.depth;
        long i = 0;
#define COPY_ROWS(type)                                                      \
    for (; i < safe; ++i, to += p.depth) {                                   \
        typedef struct __attribute__((packed)) { type bits; } Row;           \
        ((global Row*)to)->bits = ((private const type*)table)[classes[i]]; \
    }
        switch (size) {
            case 16: COPY_ROWS(uint4) break;
            case 32: COPY_ROWS(uint8) break;
            case 64: COPY_ROWS(uint16) break;
            default: COPY_ROWS(ulong16) break;
        }
        for (; i < count; ++i, to += p.depth) {
            for (long d = 0; d < p.depth; ++d) to[d] = classes[i] == d ? on : off;
        }
    }
}

// Where `count` indices are hot in the `size` elements from `begin`, or -1 where they are not.
void locate(global const void* indices, Problem p, long first, long count, long begin, ulong size,
            private int* restrict positions) {
    const long slab = p.depth * p.inner;
    long column = first % p.inner, origin = first / p.inner * slab - begin;
#define POSITION(hot, at) ((hot < p.depth) & (at < size) ? (int)at : -1)
#define LOCATE(type)                                                            \
    if (p.inner == 1) {                                                         \
        for (long i = 0; i < count; ++i, origin += slab) {                      \
            const ulong hot = CLASS_AT(type, first + i), at = origin + hot;     \
            positions[i] = POSITION(hot, at);                                   \
        }                                                                       \
    } else {                                                                    \
        for (long i = 0; i < count; column = 0, origin += slab) {               \
            for (long stop = MIN(count, i + p.inner - column); i < stop; ++i) { \
                const ulong hot = CLASS_AT(type, first + i);                    \
                const ulong at = origin + hot * p.inner + column++;             \
                positions[i] = POSITION(hot, at);                               \
            }                                                                   \
        }                                                                       \
    }
    WITH_INDEX_TYPE(LOCATE)
}

// Runs ACTION(position) for every index that may be hot in the `size` elements from `begin`.
#define FOR_EACH_POSITION(ACTION)                                                         \
    for (long first = begin / slab * p.inner,                                             \
              last = ((begin + size - 1) / slab + 1) * p.inner; first < last; first += BLOCK) { \
        const long count = MIN(BLOCK, last - first);                                      \
        int positions[BLOCK];                                                             \
        locate(indices, p, first, count, begin, size, positions);                         \
        for (long i = 0; i < count; ++i) ACTION(positions[i]);                            \
    }

// For short lines: fills a tile, then sets its hot elements while it is cached. When streaming,
// the tile is built in private memory, where position -1 is a spare element, and then copied out.
kernel void scatter(CALL, long stretch, int streaming) {
    const long slab = p.depth * p.inner, start = get_group_id(0) * stretch;
    const long end = MIN(start + stretch, p.outer * slab);
    const Vector blank = repeat(off);

    union { Vector vectors[1 + TILE / LANES]; Element elements[LANES + TILE]; } stage;
    for (long i = 0; streaming && i <= TILE / LANES; ++i) stage.vectors[i] = blank;

    for (long begin = start, size; begin < end; begin += size) {
        global Element* to = out + begin;
        const long head = elements_to_alignment(to);
        size = MIN(head ? head : TILE, end - begin);
        if (streaming && size == TILE) {
#define STAGE(at) stage.elements[LANES + at] = on
#define UNSTAGE(at) stage.elements[LANES + at] = off
            FOR_EACH_POSITION(STAGE)
            for (long i = 0; i < TILE / LANES; ++i) STREAM(stage.vectors[1 + i], to + i * LANES);
            FOR_EACH_POSITION(UNSTAGE)
        } else {
            for (long i = 0; i < size / LANES; ++i) ((global Vector*)to)[i] = blank;
            for (long i = size / LANES * LANES; i < size; ++i) to[i] = off;
#define MARK(at) if (at >= 0) to[at] = on
            FOR_EACH_POSITION(MARK)
        }
    }
    FENCE();
}

// For long lines: line d of a slab is `classes == d`. A tile has at most 255 classes.
kernel void compare(CALL, Box step, int streaming) {
    const Tile tile = tile_of_group(p, step);
    const long count = tile.size.inner;
    uchar classes[MAX_COLUMNS] __attribute__((aligned(LINE)));

    for (long o = tile.at.outer; o < tile.at.outer + tile.size.outer; ++o) {
        narrow(indices, p, o * p.inner + tile.at.inner, count, tile.at.depth, 255, classes);
        for (uchar d = 0; d < tile.size.depth; ++d) {
            global Element* to = out + (o * p.depth + tile.at.depth + d) * p.inner + tile.at.inner;
            long i = 0;
#if WIDTH <= 8 && defined(__clang__)
            typedef Element Elements __attribute__((ext_vector_type(LANES)));
            typedef uchar Classes __attribute__((ext_vector_type(LANES)));
            for (; streaming && elements_to_alignment(to) == 0 && i + LANES <= count; i += LANES) {
                const Classes found = *(Classes*)(classes + i);
                const Elements hot = __builtin_convertvector(found == d, Elements);
                STREAM(__builtin_astype((hot & on) | (~hot & off), Vector), to + i);
            }
#endif
            for (; i < count; ++i) to[i] = classes[i] == d ? on : off;
        }
    }
    FENCE();
}
