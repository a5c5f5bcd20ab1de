// The kernel for GPUs, where neighbouring work-items should store neighbouring vectors.

#define LANES (16 / WIDTH)

// The work-group fills `count` elements. Alignment is taken from the address, since a buffer over
// host memory can start anywhere.
void fill(global Element* to, int count, Element value) {
    const int item = get_local_id(0), items = get_local_size(0);
    union { uint4 vector; Element lanes[LANES]; } repeated;
    for (int i = 0; i < LANES; ++i) repeated.lanes[i] = value;

    const int head = min(count, (int)(-(size_t)to % 16 / WIDTH));
    const int vectors = (count - head) / LANES;
    for (int i = item; i < head; i += items) to[i] = value;
    for (int i = item; i < vectors; i += items) ((global uint4*)(to + head))[i] = repeated.vector;
    for (int i = head + vectors * LANES + item; i < count; i += items) to[i] = value;
}

// Each work-group fills one tile, then sets the tile's hot elements while it is still cached.
kernel void tiles(CALL, Box step) {
    const Tile tile = tile_of_group(p, step);
    const Box at = tile.at, size = tile.size;
    const long slab = p.depth * p.inner, first = at.outer * p.inner + at.inner;
    out += at.outer * slab + at.depth * p.inner + at.inner;

    if (size.inner == p.inner) {
        fill(out, size.outer * size.depth * size.inner, off);
    } else {
        for (long d = 0; d < size.depth; ++d) fill(out + d * p.inner, size.inner, off);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);

    const uint count = size.outer * size.inner, columns = size.inner;
    for (uint i = get_local_id(0); i < count; i += get_local_size(0)) {
        ulong hot;
#define READ_IN_TILE(type) hot = CLASS_AT(type, first + i) - at.depth
        WITH_INDEX_TYPE(READ_IN_TILE)
        if (hot < size.depth) out[i / columns * slab + hot * p.inner + i % columns] = on;
    }
}
