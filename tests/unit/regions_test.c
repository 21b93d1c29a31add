// The command's allocator, whose regions are huge pages.
#include "../../cli/memory.c"

#include "check.h"

void cli_lock(void) {
}
void cli_unlock(void) {
}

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

// Each block keeps its bytes while others come and go, and one that has gone is used again.
static void test_shared_blocks(uint64_t *seed) {
    Pool pool = {.regions = create_region(FIRST_REGION_SIZE, false)};
    Block blocks[BLOCK_COUNT] = {{0}};
    for (int round = 0; round < 10 * BLOCK_COUNT; round++) {
        int i = round % BLOCK_COUNT;
        if (blocks[i].bytes) {
            CHECK(blocks[i].bytes[0] == i && blocks[i].bytes[blocks[i].size - 1] == i);
            release_shared(&pool, blocks[i].bytes, blocks[i].size);
        }
        size_t size = 1 + (check_random(seed) >> 32) % ((size_t)2 << round % 21);
        blocks[i] = (Block){memset(allocate_shared(&pool, size), i, size), size};
    }
    for (int i = 0; i < BLOCK_COUNT; i++)
        release_shared(&pool, blocks[i].bytes, blocks[i].size);
    void *block = allocate_shared(&pool, 4096);
    release_shared(&pool, block, 4096);
    CHECK(allocate_shared(&pool, 4000) == block);
}

int main(void) {
    Region *first = create_region(FIRST_REGION_SIZE, true);
    if (!CHECK(first != NULL))
        return check_status();
    uint64_t seed = 1;
    for (int round = 0; round < 2; round++)
        test_blocks_are_apart(first, &seed);
    test_overruns_are_seen(first);
    test_shared_blocks(&seed);
    return check_status();
}

#else

int main(void) {
    return !CHECK(cli_create_context() == NULL);
}

#endif
