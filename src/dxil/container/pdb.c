// An MSF file is an array of blocks. The first names a map, which lists the blocks of a directory,
// which has the count of streams, their sizes, and then the blocks of each. LLVM's manual describes
// it, in "The MSF File Format".
#include "dxil/container/pdb.h"

static const char magic[32] = "Microsoft C/C++ MSF 7.00\r\n\x1A"
                              "DS\0\0";

// The words that follow that.
enum { BLOCK_SIZE_AT = 32, DIRECTORY_SIZE_AT = 44, MAP_BLOCK_AT = 52 };
// As dxc writes them. Two blocks after the first would say which are free, and none is.
enum { BLOCK_SIZE = 512, FREE_LIST_BLOCK = 1, MAP_BLOCK = 3 };
// Those between are for native code, and are empty.
enum { IDENTITY_STREAM = 1, CONTAINER_STREAM = 5, STREAM_COUNT };
enum { DIGEST_AT = 12 }; // in the identity
#define ABSENT_STREAM UINT32_MAX

bool dxil_is_pdb(Str bytes) {
    return bytes.length >= sizeof magic && memcmp(bytes.data, magic, sizeof magic) == 0;
}

static uint32_t count_blocks(uint64_t size, uint32_t block_size) {
    return (uint32_t)((size + block_size - 1) / block_size);
}

static void skip_to_block(Text *out, uint32_t block) {
    size_t end = (size_t)block * BLOCK_SIZE;
    memset(out->data + out->length, 0, end - out->length);
    out->length = end;
}

static void list_blocks(Text *out, uint32_t first, uint32_t end) {
    for (uint32_t block = first; block < end; block++)
        dxil_put_words(out, &block, 1);
}

static Str identity_stream(Arena *arena, Str digest) {
    enum { VERSION_7 = 20000404, TIME = 0, AGE = 1 };
    Text out = {.arena = arena};
    dxil_put_words(&out, BC_LIST(VERSION_7, TIME, AGE));
    text_append(&out, digest);
    // No stream has a name: no strings, and an empty hash table with room for one.
    dxil_put_words(&out, BC_LIST(0, 0, 1, 0, 0, 0, 0));
    return text_finish(&out);
}

Str dxil_write_pdb(Arena *arena, DxilPdb pdb) {
    Str identity = identity_stream(arena, pdb.digest);
    uint32_t stream_blocks = 1 + count_blocks(pdb.container.length, BLOCK_SIZE);
    uint32_t directory_size = 4 * (1 + STREAM_COUNT + stream_blocks);
    uint32_t directory_blocks = count_blocks(directory_size, BLOCK_SIZE);
    uint32_t directory = MAP_BLOCK + count_blocks(UINT64_C(4) * directory_blocks, BLOCK_SIZE);
    uint32_t streams = directory + directory_blocks, end = streams + stream_blocks;
    uint32_t sizes[STREAM_COUNT] = {[IDENTITY_STREAM] = (uint32_t)identity.length,
                                    [CONTAINER_STREAM] = (uint32_t)pdb.container.length};
    Text out = {.arena = arena};
    text_reserve(&out, (size_t)end * BLOCK_SIZE);
    text_append_bytes(&out, magic, sizeof magic);
    dxil_put_words(&out, BC_LIST(BLOCK_SIZE, FREE_LIST_BLOCK, end, directory_size, 0, MAP_BLOCK));
    skip_to_block(&out, MAP_BLOCK);
    list_blocks(&out, directory, streams);
    skip_to_block(&out, directory);
    dxil_put_words(&out, BC_LIST(STREAM_COUNT));
    dxil_put_words(&out, sizes, STREAM_COUNT);
    list_blocks(&out, streams, end);
    skip_to_block(&out, streams);
    text_append(&out, identity);
    skip_to_block(&out, streams + 1);
    text_append(&out, pdb.container);
    skip_to_block(&out, end);
    return text_finish(&out);
}

static void expect(Job *job, bool holds) {
    if (!holds)
        job_fatal(job, 0, "the PDB is cut short or damaged");
}

// Joins the `size` bytes whose blocks are listed in `list`, from `offset`.
static Str gather(Job *job, Str file, Str list, uint64_t offset, uint32_t size) {
    uint32_t block_size = dxil_word_in(file, BLOCK_SIZE_AT);
    expect(job, size <= file.length &&
                    offset + UINT64_C(4) * count_blocks(size, block_size) <= list.length);
    Text out = {.arena = &job->arena};
    text_reserve(&out, size);
    for (; out.length < size; offset += 4) {
        uint64_t start = (uint64_t)dxil_word_in(list, offset) * block_size;
        uint32_t length = min_u32(block_size, size - (uint32_t)out.length);
        expect(job, start + length <= file.length);
        text_append_bytes(&out, file.data + start, length);
    }
    return text_finish(&out);
}

DxilPdb dxil_read_pdb(Job *job, Str bytes) {
    uint32_t block_size = dxil_word_in(bytes, BLOCK_SIZE_AT);
    expect(job, block_size >= BLOCK_SIZE && bytes.length >= block_size);
    Str directory =
        gather(job, bytes, bytes, (uint64_t)dxil_word_in(bytes, MAP_BLOCK_AT) * block_size,
               dxil_word_in(bytes, DIRECTORY_SIZE_AT));
    uint32_t count = dxil_word_in(directory, 0);
    uint64_t list_at = 4 + UINT64_C(4) * count;
    Str streams[STREAM_COUNT] = {0};
    for (uint32_t i = 0; i < min_u32(count, STREAM_COUNT); i++) {
        uint32_t size = dxil_word_in(directory, 4 + UINT64_C(4) * i);
        if (size == ABSENT_STREAM)
            continue;
        if (i == IDENTITY_STREAM || i == CONTAINER_STREAM)
            streams[i] = gather(job, bytes, directory, list_at, size);
        list_at += UINT64_C(4) * count_blocks(size, block_size);
    }
    if (!dxil_is_container(streams[CONTAINER_STREAM]))
        job_fatal(job, 0, "this PDB is not a shader's");
    expect(job, streams[IDENTITY_STREAM].length >= DIGEST_AT + DXIL_DIGEST_SIZE);
    return (DxilPdb){{streams[IDENTITY_STREAM].data + DIGEST_AT, DXIL_DIGEST_SIZE},
                     streams[CONTAINER_STREAM]};
}
