// The kernels for CPUs, where a work-group is one work-item that writes a long stretch by itself.
//
// A buffer over host memory can start anywhere, so nothing assumes more than an element's alignment
// without checking the address. Loops avoid built-in functions such as min() and vload8(), which
// PoCL does not inline on a processor that its compiler does not know.

#define LINE 64  // Bytes in a cache line, and in a Vector.
#define LANES (LINE / WIDTH)
#define TILE (16384 / WIDTH)
#define MAX_COLUMNS 16384
#define MAX_TABLE_ROW 32  // In bytes.
#define BLOCK 256  // Indices that `slabs` narrows at a time. No slab has more.
#define STAGED_BYTES 2048  // What `slabs` writes before it streams them, unless one slab is more.
#define MAX_STAGED_SLAB 16384  // In bytes.
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define INLINE static inline __attribute__((always_inline))
#define KERNEL kernel __attribute__((reqd_work_group_size(1, 1, 1)))

typedef uint16 Vector;
typedef uint8 HalfVector;

// A CPU has one address space, so a private array can take the place of the output.
#define AS_GLOBAL(array) ((global void*)(size_t)(array))

#define STREAM(value, to) __builtin_nontemporal_store(value, (global Vector*)(to))
#define FENCE() __sync_synchronize()
#define STORE_UNALIGNED(type, value, to)                          \
    do {                                                          \
        typedef struct __attribute__((packed)) { type bits; } At; \
        ((global At*)(to))->bits = (value);                       \
    } while (0)

long elements_to_alignment(global const Element* address) {
    return -(size_t)address % LINE / WIDTH;
}

Vector repeat(Element value) {
    union { Vector vector; Element lanes[LANES]; } repeated;
    for (int i = 0; i < LANES; ++i) repeated.lanes[i] = value;
    return repeated.vector;
}

ulong class_at(global const void* indices, Problem p, long i) {
    ulong hot;
#define READ_CLASS(type) hot = CLASS_AT(type, i)
    WITH_INDEX_TYPE(READ_CLASS)
    return hot;
}

long index_width(Problem p) {
    return p.index_type < 0 ? -p.index_type : p.index_type;
}

// Whether no index wraps, and none that has a class here is ignored.
bool is_plain(Problem p) {
    return !p.wrap && p.ignored >= p.first_class + p.depth;
}

// The classes of `count` indices as bytes: counted from `base`, and `none` from `none` up.
//
// A vector holds more indices of their own width than of 64 bits. That width will do if every class
// fits in it as a signed number, for a negative index is then too large when it is read unsigned.
void narrow(global const void* indices, Problem p, long first, long count, long base, uchar none,
            private uchar* restrict classes) {
    const long largest = MAX(p.first_class + p.depth, MAX(p.wrap, p.ignored));
    if (largest >> (8 * index_width(p) - 1)) {
        for (long i = 0; i < count; ++i) {
            const ulong hot = class_at(indices, p, first + i) - base;
            classes[i] = MIN(hot, none);
        }
        return;
    }
#define NARROW(Signed, Unsigned)                                                      \
    {                                                                                 \
        global const Signed* from = (global const Signed*)indices + first;            \
        const Signed wrap = p.index_type < 0 ? p.wrap : 0, ignored = p.ignored;       \
        const Unsigned skipped = p.first_class + base;                                \
        if (is_plain(p)) {                                                            \
            for (long i = 0; i < count; ++i) {                                        \
                const Unsigned hot = from[i] - skipped;                               \
                classes[i] = MIN(hot, (Unsigned)none);                                \
            }                                                                         \
        } else {                                                                      \
            for (long i = 0; i < count; ++i) {                                        \
                const Unsigned hot = from[i] - skipped + (from[i] < 0 ? wrap : 0);    \
                classes[i] = from[i] == ignored ? none : MIN(hot, (Unsigned)none);    \
            }                                                                         \
        }                                                                             \
    }
    switch (index_width(p)) {
        case 1: NARROW(char, uchar) break;
        case 2: NARROW(short, ushort) break;
        case 4: NARROW(int, uint) break;
        default: NARROW(long, ulong) break;
    }
}

// Stores `value` where an index is hot in the `size` elements from `begin`, which lie at `to`.
// Any other index is stored to `spare`, as a branch would be mispredicted.
void set_hot(global const void* indices, Problem p, long begin, ulong size, global Element* to,
             Element value, global Element* spare) {
    const long slab = p.depth * p.inner;
    for (long o = begin / slab; o * slab < begin + (long)size; ++o) {
        for (long i = 0; i < p.inner; ++i) {
            const ulong hot = class_at(indices, p, o * p.inner + i);
            const ulong at = o * slab - begin + hot * p.inner + i;
            *((hot < p.depth) & (at < size) ? to + at : spare) = value;
        }
    }
}

// What a class is looked up in. The class `depth` stands for an index that has none.
typedef struct {
    HalfVector blank;
    Element rows[(MAX_TABLE_ROW / WIDTH + 1) * MAX_TABLE_ROW / WIDTH];
    Element values[256];
} Tables;

void fill_tables(private Tables* tables, Problem p, Element on, Element off) {
    tables->blank = repeat(off).lo;
    for (long d = 0; d <= p.depth; ++d) tables->values[d] = d < p.depth ? on : off;
    const long bytes = p.depth * WIDTH;
    if (bytes > MAX_TABLE_ROW) return;
    const long pitch = (bytes <= 8 ? 8 : bytes <= 16 ? 16 : 32) / WIDTH;
    for (long i = 0; i < (p.depth + 1) * pitch; ++i) tables->rows[i] = off;
    for (long d = 0; d < p.depth; ++d) tables->rows[d * pitch + d] = on;
}

// Fills at least `bytes`, given that the fill before it has run up to the next aligned address.
INLINE void fill_on(global Element* to, long bytes, HalfVector blank) {
    global HalfVector* aligned = (global HalfVector*)(((size_t)to + 31) & -32);
#pragma clang loop unroll(disable)
    for (long done = 0; done < bytes; done += LINE) {
        *aligned++ = blank;
        *aligned++ = blank;
    }
}

// Writes `count` slabs with whole vectors, and so up to OVERRUN elements of off values past them.
// Their classes are `narrowed`, or else the indices `wide` as they are.
#define OVERRUN(p) (2 * LANES + (p).inner)
INLINE void write_slabs(global Element* to, long count, Problem p, private const Tables* tables,
                        bool is_wide, global const ulong* wide, private const uchar* narrowed) {
#define CLASS(i) (is_wide ? MIN(wide[i], (ulong)p.depth) : narrowed[i])
#define COPY_ROWS(type)                                                            \
    _Pragma("unroll 4") for (long i = 0; i < count; ++i, to += slab) {             \
        STORE_UNALIGNED(type, ((private const type*)tables->rows)[CLASS(i)], to); \
    }
    const long slab = p.depth * p.inner, bytes = slab * WIDTH;
    if (p.inner == 1 && bytes <= MAX_TABLE_ROW) {
        if (bytes <= 8) COPY_ROWS(uint2)
        else if (bytes <= 16) COPY_ROWS(uint4)
        else COPY_ROWS(uint8)
        return;
    }
    const HalfVector blank = tables->blank;
    STORE_UNALIGNED(HalfVector, blank, to);
    long i = 0;
    while (p.inner == 1 && i + 8 <= count) {
        fill_on(to, 8 * bytes, blank);
#pragma unroll
        for (int row = 0; row < 8; ++row, ++i, to += slab) {
            const ulong hot = CLASS(i);
            to[hot] = tables->values[hot];
        }
    }
    for (; i < count * p.inner; to += slab) {
        fill_on(to, bytes, blank);
#pragma clang loop vectorize(disable)
        for (long column = 0; column < p.inner; ++column, ++i) {
            const ulong hot = CLASS(i);
            to[hot * p.inner + column] = tables->values[hot];
        }
    }
}

// For short lines and at most 255 classes: writes one slab after another. When streaming, they go
// to a stage that is aligned as the output is, and its whole cache lines are copied out.
KERNEL void slabs(CALL, long stretch, int streaming) {
    const long begin = get_group_id(0) * stretch, end = MIN(begin + stretch, p.outer);
    const long slab = p.depth * p.inner;
    const bool is_wide = index_width(p) == 8 && is_plain(p) && !p.first_class;
    Tables tables;
    fill_tables(&tables, p, on, off);

    Vector room[MAX_STAGED_SLAB / LINE + BLOCK / LANES + 4];
    global Element* const stage = AS_GLOBAL(room);
    global Element* to = out + begin * slab;
    long foreign = (size_t)to % LINE / WIDTH, staged = foreign;  // Another group's elements.

    long step = BLOCK / p.inner;
    if (streaming) step = MIN(step, MAX(STAGED_BYTES / (slab * WIDTH), 1));
    if (step > 8) step -= step % 8;
    const long safe_end = streaming ? end : MAX(end - (OVERRUN(p) + slab - 1) / slab, begin);

    for (long first = begin; first < safe_end; first += step) {
        const long count = MIN(step, safe_end - first);
        global Element* const target = streaming ? stage + staged : to;
        if (is_wide) {
            global const ulong* wide = (global const ulong*)indices + first * p.inner;
            write_slabs(target, count, p, &tables, true, wide, 0);
        } else {
            uchar classes[BLOCK];
            narrow(indices, p, first * p.inner, count * p.inner, 0, p.depth, classes);
            write_slabs(target, count, p, &tables, false, 0, classes);
        }
        if (!streaming) {
            to += count * slab;
        } else if ((staged += count * slab) >= LANES) {
            long i = foreign;
            for (foreign = 0; i % LANES; ++i) *to++ = stage[i];
            for (; i + LANES <= staged; i += LANES, to += LANES) {
                STREAM(*(global Vector*)(stage + i), to);
            }
            *(global Vector*)stage = *(global Vector*)(stage + i);
            staged -= i;
        }
    }
    for (long i = foreign; i < staged; ++i) *to++ = stage[i];

    // The last slabs may not overrun, as another group writes what follows them.
    for (long i = 0; i < (end - safe_end) * slab; ++i) to[i] = off;
    set_hot(indices, p, safe_end * slab, (end - safe_end) * slab, to, on, stage);
    FENCE();
}

// For short lines and many classes: fills a tile, then sets its hot elements while it is cached.
// When streaming, the tile is built in private memory, and then copied out.
KERNEL void scatter(CALL, long stretch, int streaming) {
    const long slab = p.depth * p.inner, start = get_group_id(0) * stretch;
    const long end = MIN(start + stretch, p.outer * slab);
    const Vector blank = repeat(off);

    Vector room[TILE / LANES + 1];
    global Vector* const stage = AS_GLOBAL(room);
    global Element* const spare = (global Element*)(stage + TILE / LANES);
    for (long i = 0; streaming && i < TILE / LANES; ++i) stage[i] = blank;

    for (long begin = start, size; begin < end; begin += size) {
        global Element* to = out + begin;
        const long head = elements_to_alignment(to);
        size = MIN(head ? head : TILE, end - begin);
        const long vectors = size / LANES;
        if (streaming && size % LANES == 0) {
            set_hot(indices, p, begin, size, (global Element*)stage, on, spare);
            for (long i = 0; i < vectors; ++i) STREAM(stage[i], to + i * LANES);
            set_hot(indices, p, begin, size, (global Element*)stage, off, spare);
        } else {
            for (long i = 0; i < vectors; ++i) ((global Vector*)to)[i] = blank;
            for (long i = vectors * LANES; i < size; ++i) to[i] = off;
            set_hot(indices, p, begin, size, to, on, spare);
        }
    }
    FENCE();
}

// One cache line of the line for class `d`.
Vector matches(private const uchar* classes, uchar d, Element on, Element off) {
#if WIDTH <= 8
    typedef Element Elements __attribute__((ext_vector_type(LANES)));
    typedef uchar Classes __attribute__((ext_vector_type(LANES), aligned(1)));
    const Elements found = __builtin_convertvector(*(private const Classes*)classes, Elements);
    return __builtin_astype(found == (Elements)d ? (Elements)on : (Elements)off, Vector);
#else
#define LANE(i) as_uint4(classes[i] == d ? on : off)
    return (Vector)(LANE(0), LANE(1), LANE(2), LANE(3));
#endif
}

// For long lines: line d of a slab is `classes == d`. A tile has at most 255 classes.
KERNEL void compare(CALL, Box step, int streaming) {
    const Tile tile = tile_of_group(p, step);
    const long count = tile.size.inner, last = count - LANES;
    uchar classes[MAX_COLUMNS + LANES] __attribute__((aligned(LINE)));
#define MATCHES(i) matches(classes + (i), d, on, off)

    // Only whole cache lines can be streamed, so one may run on from a line into the next. Past
    // the end, the classes start again, less one.
    const bool runs_on = streaming && count == p.inner && last >= 0;

    for (long o = tile.at.outer; o < tile.at.outer + tile.size.outer; ++o) {
        narrow(indices, p, o * p.inner + tile.at.inner, count, tile.at.depth, 255, classes);
        for (long i = 0; runs_on && i < LANES; ++i) classes[count + i] = classes[i] - 1;

        for (uchar d = 0; d < tile.size.depth; ++d) {
            global Element* to = out + (o * p.depth + tile.at.depth + d) * p.inner + tile.at.inner;
            const long head = MIN(elements_to_alignment(to), count);
            if (streaming || last < 0) {
                const long stop = runs_on && d + 1 < tile.size.depth ? count : last + 1;
                long i = runs_on && d > 0 ? head : 0;
                for (; i < head; ++i) to[i] = classes[i] == d ? on : off;
                for (; i < stop; i += LANES) STREAM(MATCHES(i), to + i);
                for (; i < count; ++i) to[i] = classes[i] == d ? on : off;
            } else {
                STORE_UNALIGNED(Vector, MATCHES(0), to);
                for (long i = head; i < last; i += LANES) *(global Vector*)(to + i) = MATCHES(i);
                STORE_UNALIGNED(Vector, MATCHES(last), to + last);
            }
        }
    }
    FENCE();
}
