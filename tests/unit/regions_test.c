// The command's allocator, whose regions are huge pages.
#include "../../cli/memory.c"

#include "check.h"

#if defined(__linux__) || defined(_WIN64)

enum { BLOCK_COUNT = 40, LARGEST_BLOCK = 6 << 20 };

typedef struct Block {
    unsigned char *bytes;
    size_t size;
} Block;

// Together the blocks need more than all the regions hold, so the last come from malloc.
static void test_blocks_are_apart(Region *first, uint64_t *seed) {
    Block blocks[BLOCK_COUNT];
    for (int i = 0; i < BLOCK_COUNT; i++) {
        size_t size = LARGEST_BLOCK / 2 + (check_random(seed) >> 32) % (LARGEST_BLOCK / 2);
        blocks[i] = (Block){allocate(first, size), size};
        CHECK((uintptr_t)blocks[i].bytes % 16 == 0);
        blocks[i].bytes[0] = blocks[i].bytes[size - 1] = (unsigned char)i;
        for (int j = 0; j < i; j++)
            CHECK((uintptr_t)blocks[i].bytes - (uintptr_t)blocks[j].bytes >= blocks[j].size &&
                  (uintptr_t)blocks[j].bytes - (uintptr_t)blocks[i].bytes >= size);
    }
    CHECK(blocks[0].bytes == (unsigned char *)first + ALIGNMENT);
    CHECK(first->next && first->next->next && !first->next->next->next);
    for (int i = 0; i < BLOCK_COUNT; i++) {
        CHECK(blocks[i].bytes[0] == i && blocks[i].bytes[blocks[i].size - 1] == i);
        release(first, blocks[i].bytes, blocks[i].size);
    }
    for (const Region *region = first; region; region = region->next)
        CHECK(region->used == ALIGNMENT);
}

static void test_overruns_are_seen(Region *first) {
    char *block = allocate(first, 24);
    CHECK(block == (char *)first + ALIGNMENT);
#if ARENA_IS_GUARDED
    CHECK(!__asan_address_is_poisoned(block + 23) && __asan_address_is_poisoned(block + 24));
    release(first, block, 24);
    CHECK(__asan_address_is_poisoned(block));
#endif
}

int main(void) {
    Region *first = create_region(FIRST_REGION_SIZE);
    if (!CHECK(first != NULL))
        return check_status();
    uint64_t seed = 1;
    for (int round = 0; round < 2; round++)
        test_blocks_are_apart(first, &seed);
    test_overruns_are_seen(first);
    return check_status();
}

#else

int main(void) {
    return !CHECK(cli_create_context() == NULL);
}

#endif
