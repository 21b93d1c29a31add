// An image puts back every byte of an arena, whatever it shares with others that come and go.
#include "base/image.h"
#include "check.h"

enum { IMAGE_COUNT = 6, WORDS_EACH = 40000 };

static void *allocate(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size) {
    (void)user;
    (void)size;
    free(memory);
}

// Before each image a block is added, and one word of the first block is changed.
static void test_images(Arena *arena) {
    Image images[IMAGE_COUNT + 1] = {{.ranges = NULL}};
    uint32_t *blocks[IMAGE_COUNT];
    size_t size = 0;
    for (uint32_t i = 0; i < IMAGE_COUNT; i++) {
        blocks[i] = NEW_ARRAY(arena, uint32_t, WORDS_EACH);
        for (uint32_t at = 0; at < WORDS_EACH; at++)
            blocks[i][at] = at * (i + 2);
        blocks[0][0] = i;
        image_save(&images[i + 1], arena, &images[i], &size);
    }
    CHECK(size < 2 * sizeof(uint32_t) * IMAGE_COUNT * WORDS_EACH);
    for (uint32_t i = 0; i < IMAGE_COUNT; i++) {
        arena_rewind(arena, (ArenaMark){0});
        image_restore(&images[i + 1], arena);
        image_release(&images[i + 1], arena, &size);
        memset(NEW_ARRAY(arena, uint32_t, WORDS_EACH), 0xFF, WORDS_EACH * sizeof(uint32_t));
        bool is_whole = blocks[0][0] == i;
        for (uint32_t block = 0; block <= i; block++) {
            for (uint32_t at = 1; at < WORDS_EACH; at++)
                is_whole &= blocks[block][at] == at * (block + 2);
            memset(blocks[block], 0xFF, WORDS_EACH * sizeof(uint32_t));
        }
        CHECK(is_whole);
    }
    CHECK(size == 0);
}

int main(void) {
    Arena arena;
    arena_init(&arena, &(Allocator){allocate, release, NULL}, NULL);
    test_images(&arena);
    arena_destroy(&arena);
    return check_status();
}
