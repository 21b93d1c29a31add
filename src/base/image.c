// Saving and restoring an arena. Nothing is told what has changed: only equal bytes are shared.
#include "base/image.h"

// With its count, a piece is 4 KB.
enum { PIECE_SIZE = 4096 - sizeof(uint64_t) };

typedef struct ImagePiece {
    uint64_t image_count;
    char bytes[PIECE_SIZE];
} ImagePiece;

static size_t piece_size_at(ArenaRange range, size_t offset) {
    return range.size - offset < PIECE_SIZE ? range.size - offset : PIECE_SIZE;
}

// Of whole pieces. Nearly all that are compared are the same, so it does not stop early.
static bool is_same(const char *a, const char *b) {
    uint64_t difference = 0;
    for (size_t at = 0; at < PIECE_SIZE; at += sizeof difference) {
        uint64_t x, y;
        memcpy(&x, a + at, sizeof x);
        memcpy(&y, b + at, sizeof y);
        difference |= x ^ y;
    }
    return difference == 0;
}

static void *allocate(const Arena *arena, size_t size, size_t *total) {
    void *memory = arena->allocator->allocate(arena->allocator->user, size);
    if (!memory)
        longjmp(*arena->escape, ESCAPE_OUT_OF_MEMORY);
    *total += size;
    return memory;
}

static void release(const Arena *arena, void *memory, size_t size, size_t *total) {
    if (!memory)
        return;
    arena->allocator->release(arena->allocator->user, memory, size);
    *total -= size;
}

static void list_ranges(Image *image, const Arena *arena, size_t *size) {
    image->mark = arena_mark(arena);
    image->range_count = arena_list_ranges(arena, NULL);
    image->ranges = allocate(arena, image->range_count * sizeof(ArenaRange), size);
    arena_list_ranges(arena, image->ranges);
    size_t count = 0;
    for (size_t i = 0; i < image->range_count; i++)
        count += (image->ranges[i].size + PIECE_SIZE - 1) / PIECE_SIZE;
    image->pieces = allocate(arena, count * sizeof(ImagePiece *), size);
    image->piece_count = count;
    memset((void *)image->pieces, 0, count * sizeof(ImagePiece *));
}

void image_save(Image *image, const Arena *arena, const Image *earlier, size_t *size) {
    list_ranges(image, arena, size);
    for (size_t i = 0, index = 0; i < image->range_count; i++) {
        ArenaRange range = image->ranges[i];
        for (size_t at = 0; at < range.size; at += PIECE_SIZE, index++) {
            ImagePiece *piece = index < earlier->piece_count ? earlier->pieces[index] : NULL;
            size_t used = piece_size_at(range, at);
            if (!piece || used < PIECE_SIZE || !is_same(piece->bytes, range.start + at)) {
                piece = allocate(arena, sizeof *piece, size);
                piece->image_count = 0;
                memcpy(piece->bytes, range.start + at, used);
                memset(piece->bytes + used, 0, PIECE_SIZE - used);
            }
            piece->image_count++;
            image->pieces[index] = piece;
        }
    }
}

void image_release(Image *image, const Arena *arena, size_t *size) {
    for (size_t i = 0; i < image->piece_count && image->pieces[i]; i++)
        if (--image->pieces[i]->image_count == 0)
            release(arena, image->pieces[i], sizeof(ImagePiece), size);
    release(arena, (void *)image->pieces, image->piece_count * sizeof(ImagePiece *), size);
    release(arena, image->ranges, image->range_count * sizeof(ArenaRange), size);
}

void image_restore(const Image *image, Arena *arena) {
    ImagePiece *const *piece = image->pieces;
    for (size_t i = 0; i < image->range_count; i++) {
        ArenaRange range = image->ranges[i];
        arena_reclaim(arena, range);
        for (size_t at = 0; at < range.size; at += PIECE_SIZE)
            memcpy(range.start + at, (*piece++)->bytes, piece_size_at(range, at));
    }
    arena_rewind(arena, image->mark);
}
