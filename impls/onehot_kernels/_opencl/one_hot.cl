// One-hot kernels. The host defines ELEMENT, an unsigned type as wide as an output element, and
// CPU. The index type is an argument, so that five programs serve every pair of types.

// The output is (outer, depth, inner), and the indices are (outer, inner).
typedef struct {
    long outer, depth, inner;
    long first_class;  // Not 0 when the output is one part of a larger one.
    long wrap;         // Added to a negative index.
    long index_type;   // Its width in bytes, negated if it is signed.
} Problem;

typedef struct {
    long outer, depth, inner;
} Box;

#if CPU
typedef uint16 Vector;
#else
typedef uint4 Vector;
#endif
#define LANES ((long)(sizeof(Vector) / sizeof(ELEMENT)))

// Runs ACTION(type) for the type of the indices, which keeps the choice out of ACTION's loops.
#define WITH_INDEX_TYPE(ACTION)         \
    switch (p.index_type) {             \
        case -1: ACTION(char); break;   \
        case -2: ACTION(short); break;  \
        case -4: ACTION(int); break;    \
        case -8: ACTION(long); break;   \
        case 1: ACTION(uchar); break;   \
        case 2: ACTION(ushort); break;  \
        case 4: ACTION(uint); break;    \
        default: ACTION(ulong); break;  \
    }

// The class of index `i`, counted from p.first_class. One that has none is at least p.depth.
#define CLASS_AT(type, i) class_of(((global const type*)indices)[i], (type)-1 < 0, p)

inline ulong class_of(long index, bool is_signed, Problem p) {
    return (ulong)index + (is_signed && index < 0 ? p.wrap : 0) - p.first_class;
}

// The work-group fills `count` elements; neighbouring work-items store neighbouring vectors.
// Alignment is taken from the address, since a buffer over host memory can start anywhere.
inline void fill(global ELEMENT* to, long count, ELEMENT value) {
    const long item = get_local_id(0), items = get_local_size(0);
    union { Vector vector; ELEMENT lanes[LANES]; } repeated;
    for (int i = 0; i < LANES; ++i) repeated.lanes[i] = value;

    const long head = min(count, (long)(-(size_t)to % sizeof(Vector) / sizeof(ELEMENT)));
    const long vectors = (count - head) / LANES;
    for (long i = item; i < head; i += items) to[i] = value;
    for (long i = item; i < vectors; i += items) ((global Vector*)(to + head))[i] = repeated.vector;
    for (long i = head + vectors * LANES + item; i < count; i += items) to[i] = value;
}

// Each work-group fills one box of the output, then sets the box's hot elements while it is cached.
kernel void tiles(global const void* indices, global ELEMENT* out, ELEMENT on, ELEMENT off,
                  Problem p, Box tile) {
    const long across = (p.inner + tile.inner - 1) / tile.inner;
    const long down = (p.depth + tile.depth - 1) / tile.depth;
    const long group = get_group_id(0);
    const Box at = {group / across / down * tile.outer, group / across % down * tile.depth,
                    group % across * tile.inner};
    const Box size = {min(tile.outer, p.outer - at.outer), min(tile.depth, p.depth - at.depth),
                      min(tile.inner, p.inner - at.inner)};
    const long slab = p.depth * p.inner, first = at.outer * p.inner + at.inner;
    out += at.outer * slab + at.depth * p.inner + at.inner;

    if (size.inner == p.inner) {
        fill(out, size.outer * size.depth * size.inner, off);
    } else {
        for (long d = 0; d < size.depth; ++d) fill(out + d * p.inner, size.inner, off);
    }
#if !CPU  // There, a work-group is one work-item.
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif

    const uint count = size.outer * size.inner, columns = size.inner;
#define MARK(type)                                                           \
    for (uint i = get_local_id(0); i < count; i += get_local_size(0)) {      \
        const ulong hot = CLASS_AT(type, first + i) - at.depth;              \
        const uint row = columns == 1 ? i : count == columns ? 0 : i / columns; \
        if (hot < size.depth) out[row * slab + hot * p.inner + (i - row * columns)] = on; \
    }
    WITH_INDEX_TYPE(MARK)
}

// clDNN's design, kept as the yardstick: a work-item clears one index's line and sets one element.
kernel void baseline(global const void* indices, global ELEMENT* out, ELEMENT on, ELEMENT off,
                     Problem p) {
    const long i = get_global_id(0);
    out += i / p.inner * p.depth * p.inner + i % p.inner;
    for (long d = 0; d < p.depth; ++d) out[d * p.inner] = off;

    ulong hot;
#define READ(type) hot = CLASS_AT(type, i)
    WITH_INDEX_TYPE(READ)
    if (hot < p.depth) out[hot * p.inner] = on;
}
