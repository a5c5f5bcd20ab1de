// What every kernel shares. A program is this file followed by cpu.cl or gpu.cl.
//
// The host defines WIDTH, the bytes in an output element. The index type is an argument, so that
// five programs serve every pair of types.

#if WIDTH == 1
#define WORD uchar
#elif WIDTH == 2
#define WORD ushort
#elif WIDTH == 4
#define WORD uint
#elif WIDTH == 8
#define WORD ulong
#else
#define WORD ulong2
#endif
typedef WORD Element;

// The output is (outer, depth, inner), and the indices are (outer, inner). A line is `inner`
// consecutive elements, and a slab is `depth` consecutive lines.
typedef struct {
    long outer, depth, inner;
    long first_class;  // Not 0 when the output is one part of a larger one.
    long wrap;         // Added to a negative index.
    long ignored;      // An index that has no class.
    long index_type;   // Its width in bytes, negated if it is signed.
} Problem;

#define CALL global const void *indices, global Element *out, Element on, Element off, Problem p

// Runs ACTION(type) for the type of the indices, which keeps the choice out of ACTION's loops.
#define WITH_INDEX_TYPE(ACTION)        \
    switch (p.index_type) {            \
        case -1: ACTION(char); break;  \
        case -2: ACTION(short); break; \
        case -4: ACTION(int); break;   \
        case -8: ACTION(long); break;  \
        case 1: ACTION(uchar); break;  \
        case 2: ACTION(ushort); break; \
        case 4: ACTION(uint); break;   \
        default: ACTION(ulong); break; \
    }

// The class of index `i`, counted from p.first_class. One that has none is at least p.depth.
#define CLASS_AT(type, i) \
    class_of(((global const type*)indices)[i], (type)-1 < 0 ? p.wrap : 0, p.ignored, p.first_class)

ulong class_of(long index, long wrap, long ignored, long first_class) {
    return index == ignored ? LONG_MAX : (ulong)index + (index < 0 ? wrap : 0) - first_class;
}

typedef struct {
    long outer, depth, inner;
} Box;

typedef struct {
    Box at, size;
} Tile;

// This work-group's part of an output that is cut into boxes of size `step`.
Tile tile_of_group(Problem p, Box step) {
    const long across = (p.inner + step.inner - 1) / step.inner;
    const long down = (p.depth + step.depth - 1) / step.depth;
    const long group = get_group_id(0);
    Tile tile;
    tile.at.outer = group / across / down * step.outer;
    tile.at.depth = group / across % down * step.depth;
    tile.at.inner = group % across * step.inner;
    tile.size.outer = min(step.outer, p.outer - tile.at.outer);
    tile.size.depth = min(step.depth, p.depth - tile.at.depth);
    tile.size.inner = min(step.inner, p.inner - tile.at.inner);
    return tile;
}

// clDNN's design, kept as the yardstick: a work-item clears one index's classes and sets one.
kernel void baseline(CALL) {
    const long i = get_global_id(0);
    out += i / p.inner * p.depth * p.inner + i % p.inner;
    for (long d = 0; d < p.depth; ++d) out[d * p.inner] = off;

    ulong hot;
#define READ(type) hot = CLASS_AT(type, i)
    WITH_INDEX_TYPE(READ)
    if (hot < p.depth) out[hot * p.inner] = on;
}
