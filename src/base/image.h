// Copies of all that an arena holds, which go back to the same addresses. An image is cut into
// pieces, and shares with an earlier one each piece whose bytes are the same.
#ifndef UMBER_BASE_IMAGE_H
#define UMBER_BASE_IMAGE_H

#include "base/arena.h"

// All zeros is an empty one.
typedef struct Image {
    ArenaMark mark;
    ArenaRange *ranges;
    struct ImagePiece **pieces; // of one range after another
    size_t range_count, piece_count;
} Image;

// These two use the arena's allocator, and keep in `*size` how much all its images have taken.
// If memory runs out, the image is of no use, but must still be released.
void image_save(Image *image, const Arena *arena, const Image *earlier, size_t *size);
void image_release(Image *image, const Arena *arena, size_t *size);
// It takes the same arena, rewound to its start.
void image_restore(const Image *image, Arena *arena);

#endif
