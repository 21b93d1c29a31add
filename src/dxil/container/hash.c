// MD5 (RFC 1321), and the container's signature, which is MD5 with its own padding.
#include "dxil/container/container.h"

enum { BLOCK_SIZE = 64, LENGTH_SIZE = 8 };

static const uint32_t sines[64] = {
    0xD76AA478, 0xE8C7B756, 0x242070DB, 0xC1BDCEEE, 0xF57C0FAF, 0x4787C62A, 0xA8304613, 0xFD469501,
    0x698098D8, 0x8B44F7AF, 0xFFFF5BB1, 0x895CD7BE, 0x6B901122, 0xFD987193, 0xA679438E, 0x49B40821,
    0xF61E2562, 0xC040B340, 0x265E5A51, 0xE9B6C7AA, 0xD62F105D, 0x02441453, 0xD8A1E681, 0xE7D3FBC8,
    0x21E1CDE6, 0xC33707D6, 0xF4D50D87, 0x455A14ED, 0xA9E3E905, 0xFCEFA3F8, 0x676F02D9, 0x8D2A4C8A,
    0xFFFA3942, 0x8771F681, 0x6D9D6122, 0xFDE5380C, 0xA4BEEA44, 0x4BDECFA9, 0xF6BB4B60, 0xBEBFBC70,
    0x289B7EC6, 0xEAA127FA, 0xD4EF3085, 0x04881D05, 0xD9D4D039, 0xE6DB99E5, 0x1FA27CF8, 0xC4AC5665,
    0xF4292244, 0x432AFF97, 0xAB9423A7, 0xFC93A039, 0x655B59C3, 0x8F0CCC92, 0xFFEFF47D, 0x85845DD1,
    0x6FA87E4F, 0xFE2CE6E0, 0xA3014314, 0x4E0811A1, 0xF7537E82, 0xBD3AF235, 0x2AD7D2BB, 0xEB86D391};

// One step of a round. The four words take turns at being `a`.
#define STEP(mix, a, b, c, d, word, step, shift)             \
    ((a) += mix(b, c, d) + words[(word) % 16] + sines[step], \
     (a) = (b) + ((a) << (shift) | (a) >> (32 - (shift))))

// Sixteen steps; step i takes the word `first + i * stride`.
#define ROUND(mix, round, first, stride, s0, s1, s2, s3)                               \
    for (uint32_t i = 0; i < 16; i += 4) {                                             \
        STEP(mix, a, b, c, d, (first) + i * (stride), 16 * (round) + i, s0);           \
        STEP(mix, d, a, b, c, (first) + (i + 1) * (stride), 16 * (round) + i + 1, s1); \
        STEP(mix, c, d, a, b, (first) + (i + 2) * (stride), 16 * (round) + i + 2, s2); \
        STEP(mix, b, c, d, a, (first) + (i + 3) * (stride), 16 * (round) + i + 3, s3); \
    }

// Each step waits for the one before, whose result is x, so x comes in as late as it can.
#define MIX_F(x, y, z) ((z) ^ ((x) & ((y) ^ (z))))
#define MIX_G(x, y, z) (((y) & ~(z)) + ((x) & (z)))
#define MIX_H(x, y, z) ((x) ^ ((y) ^ (z)))
#define MIX_I(x, y, z) ((y) ^ ((x) | ~(z)))

static void add_blocks(uint32_t state[4], const char *data, size_t size) {
    for (size_t at = 0; at + BLOCK_SIZE <= size; at += BLOCK_SIZE) {
        uint32_t words[16], a = state[0], b = state[1], c = state[2], d = state[3];
        for (size_t i = 0; i < 16; i++)
            words[i] = dxil_word_at(data + at + 4 * i);
        ROUND(MIX_F, 0, 0, 1, 7, 12, 17, 22)
        ROUND(MIX_G, 1, 1, 5, 5, 9, 14, 20)
        ROUND(MIX_H, 2, 5, 3, 4, 11, 16, 23)
        ROUND(MIX_I, 3, 0, 7, 6, 10, 15, 21)
        state[0] += a;
        state[1] += b;
        state[2] += c;
        state[3] += d;
    }
}

// Both paddings end the data with a set bit and add two words. MD5 puts its words last; the
// container's signature puts one at each end of the last block.
static void hash(Str data, bool is_signature, uint8_t digest[DXIL_DIGEST_SIZE]) {
    uint32_t state[4] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476};
    add_blocks(state, data.data, data.length);
    char bytes[2 * BLOCK_SIZE] = {0};
    Text tail = {.data = bytes};
    size_t left = data.length % BLOCK_SIZE;
    size_t size = left < BLOCK_SIZE - LENGTH_SIZE ? BLOCK_SIZE : 2 * BLOCK_SIZE;
    size_t start = is_signature && size == BLOCK_SIZE ? 4 : 0;
    memcpy(bytes + start, data.data + data.length - left, left);
    bytes[start + left] = (char)0x80;
    dxil_set_word(&tail, size - (is_signature ? BLOCK_SIZE : LENGTH_SIZE),
                  (uint32_t)(data.length << 3));
    dxil_set_word(&tail, size - 4,
                  (uint32_t)(is_signature ? data.length << 1 | 1 : data.length >> 29));
    add_blocks(state, bytes, size);
    for (size_t i = 0; i < DXIL_DIGEST_SIZE; i++)
        digest[i] = (uint8_t)(state[i / 4] >> 8 * (i % 4));
}

void dxil_md5(Str data, uint8_t digest[DXIL_DIGEST_SIZE]) {
    hash(data, false, digest);
}

void dxil_container_digest(Str container, uint8_t digest[DXIL_DIGEST_SIZE]) {
    enum { SKIPPED = 4 + DXIL_DIGEST_SIZE };
    hash((Str){container.data + SKIPPED, container.length - SKIPPED}, true, digest);
}
