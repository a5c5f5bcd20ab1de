// The kernels for CPUs, where a work-group is one work-item that writes a long stretch by itself.
// They follow the C++ paths of the same names. A buffer over host memory can start anywhere, so
// nothing assumes more than an element's alignment without checking the address.

#define LINE 64  // Bytes in a cache line, and in a Vector.
#define LANES (LINE / WIDTH)
#define TILE (16384 / WIDTH)
#define MAX_COLUMNS 8192
#define BLOCK 256
#define GROUP 8

typedef uint16 Vector;
typedef union {
    Vector vector;
    Element lanes[LANES];
} Lanes;

#ifdef __clang__
#define STREAM(value, to) __builtin_nontemporal_store(value, (global Vector*)(to))
#define FENCE() __sync_synchronize()
#else
#define STREAM(value, to) (*(global Vector*)(to) = (value))
#define FENCE()
#endif

bool is_aligned(global const void* address) { return (size_t)address % LINE == 0; }

// The positions in [begin, begin + size), less `begin`, that `count` indices from `first` make hot.
// An index that makes none of them hot gets `size`.
void locate(global const void* indices, Problem p, long first, uint count, long begin, uint size,
            private uint* positions) {
    const long slab = p.depth * p.inner;
    long column = first % p.inner, origin = first / p.inner * slab - begin;
#define LOCATE(type)                                                                  \
    if (p.inner == 1) {                                                               \
        for (long i = 0; i < count; ++i, origin += slab) {                            \
            const ulong hot = CLASS_AT(type, first + i), at = origin + hot;           \
            positions[i] = (hot < p.depth) & (at < size) ? at : size;                 \
        }                                                                             \
    } else {                                                                          \
        for (long i = 0; i < count; column = 0, origin += slab) {                     \
            for (const long stop = min((long)count, i + p.inner - column); i < stop;) { \
                const ulong hot = CLASS_AT(type, first + i);                          \
                const ulong at = origin + hot * p.inner + column++;                   \
                positions[i++] = (hot < p.depth) & (at < size) ? at : size;           \
            }                                                                         \
        }                                                                             \
    }
    WITH_INDEX_TYPE(LOCATE)
}

// Stores `value` at each hot element of a private tile, which has one spare element for the misses.
void mark(global const void* indices, Problem p, long begin, uint size, private Element* tile,
          Element value) {
    const long slab = p.depth * p.inner, last = ((begin + size - 1) / slab + 1) * p.inner;
    for (long first = begin / slab * p.inner; first < last; first += BLOCK) {
        const uint count = min((long)BLOCK, last - first);
        uint positions[BLOCK + GROUP];
        locate(indices, p, first, count, begin, size, positions);
        vstore8((uint8)size, 0, positions + count);
        for (uint i = 0; i < count; i += GROUP) {
            const uint8 at = vload8(0, positions + i);
            tile[at.s0] = tile[at.s1] = tile[at.s2] = tile[at.s3] = value;
            tile[at.s4] = tile[at.s5] = tile[at.s6] = tile[at.s7] = value;
        }
    }
}

// For short lines: builds `stretch` elements a tile at a time, and copies each tile out.
kernel void scatter(CALL, long stretch, int streaming) {
    const long end = min((long)(get_group_id(0) + 1) * stretch, p.outer * p.depth * p.inner);
    union { Vector vectors[TILE / LANES + 1]; Element elements[TILE + LANES]; } tile;
    Lanes blank;
    for (int i = 0; i < LANES; ++i) blank.lanes[i] = off;
    for (int i = 0; i < TILE / LANES; ++i) tile.vectors[i] = blank.vector;

    for (long begin = get_group_id(0) * stretch; begin < end;) {
        global Element* to = out + begin;
        const uint head = -(size_t)to % LINE / WIDTH;
        const uint size = min(head ? (long)head : TILE, end - begin), vectors = size / LANES;
        mark(indices, p, begin, size, tile.elements, on);
        if (streaming) {
            for (uint i = 0; i < vectors; ++i) STREAM(tile.vectors[i], to + i * LANES);
        } else {
            for (uint i = 0; i < vectors; ++i) ((global Vector*)to)[i] = tile.vectors[i];
        }
        for (uint i = vectors * LANES; i < size; ++i) to[i] = tile.elements[i];

        // Undoing a few marks is cheaper than a refill, and a refill cheaper than undoing many.
        if (p.depth * WIDTH >= 4 * LINE && p.inner == 1) {
            mark(indices, p, begin, size, tile.elements, off);
        } else {
            for (uint i = 0; i <= vectors; ++i) tile.vectors[i] = blank.vector;
        }
        tile.elements[size] = off;
        begin += size;
    }
    FENCE();
}

// For long lines: line d of a slab is `classes == d`. A tile has at most 255 classes.
kernel void compare(CALL, Box step, int streaming) {
    const Tile tile = tile_of_group(p, step);
    const long count = tile.size.inner;
    uchar classes[MAX_COLUMNS];

    for (long o = tile.at.outer; o < tile.at.outer + tile.size.outer; ++o) {
        const long first = o * p.inner + tile.at.inner;
#define NARROW(type)                  \
    for (long i = 0; i < count; ++i) \
        classes[i] = min(CLASS_AT(type, first + i) - tile.at.depth, 255UL)
        WITH_INDEX_TYPE(NARROW)

        for (uchar d = 0; d < tile.size.depth; ++d) {
            global Element* to = out + (o * p.depth + tile.at.depth + d) * p.inner + tile.at.inner;
            long i = 0;
#if WIDTH <= 8 && defined(__clang__)
            typedef Element Elements __attribute__((ext_vector_type(LANES)));
            typedef uchar Classes __attribute__((ext_vector_type(LANES), aligned(1)));
            for (; streaming && is_aligned(to) && i + LANES <= count; i += LANES) {
                const Elements hot = __builtin_convertvector(*(Classes*)(classes + i) == d, Elements);
                STREAM(__builtin_astype((hot & on) | (~hot & off), Vector), to + i);
            }
#endif
            for (; i < count; ++i) to[i] = classes[i] == d ? on : off;
        }
    }
    FENCE();
}
