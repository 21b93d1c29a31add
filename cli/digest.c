// Digests of 64 bits, which tell bytes apart unless somebody has worked to make them collide.
#include "ledger.h"

#include <string.h>

// A file is digested a piece at a time, so that it needs no more room than this.
enum { PIECE_SIZE = 64 << 10 };

// It can be undone, so one changed word always shows. Each of its bits changes half of the state's.
static uint64_t absorb(uint64_t state, uint64_t word) {
    state = (state ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    state = (state ^ state >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    return state ^ state >> 29;
}

static uint64_t load(const unsigned char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

// The processor works on the four lanes at once.
Digest cli_digest(Digest before, const void *data, size_t size) {
    const unsigned char *bytes = data;
    uint64_t state = absorb(absorb(1, before), size), a = 2, b = 3, c = 4, last = 0;
    bool uses_lanes = size >= 32;
    for (; size >= 32; bytes += 32, size -= 32) {
        state = absorb(state, load(bytes));
        a = absorb(a, load(bytes + 8));
        b = absorb(b, load(bytes + 16));
        c = absorb(c, load(bytes + 24));
    }
    if (uses_lanes)
        state = absorb(absorb(absorb(absorb(state, 0), a), b), c);
    for (; size >= 8; bytes += 8, size -= 8)
        state = absorb(state, load(bytes));
    while (size > 0)
        last = last << 8 | bytes[--size];
    state = absorb(state, last);
    return state < FIRST_REAL_DIGEST ? ~state : state;
}

Digest cli_digest_contents(const void *data, size_t size) {
    const char *bytes = data;
    Digest digest = 0;
    for (; size >= PIECE_SIZE; bytes += PIECE_SIZE, size -= PIECE_SIZE)
        digest = cli_digest(digest, bytes, PIECE_SIZE);
    return cli_digest(digest, bytes, size);
}

Digest cli_digest_file(const char *path) {
    int descriptor = cli_open_to_read(path);
    if (descriptor < 0)
        return DIGEST_UNREADABLE;
    char piece[PIECE_SIZE];
    Digest digest = 0;
    int size = PIECE_SIZE;
    while (size == PIECE_SIZE && (size = cli_read_all(descriptor, piece, PIECE_SIZE)) >= 0)
        digest = cli_digest(digest, piece, (size_t)size);
    cli_close(descriptor);
    return size < 0 ? DIGEST_UNREADABLE : digest;
}
