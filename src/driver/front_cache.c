// The life of a FrontCache, and the digests by which it knows tokens again.
#include "driver/front_cache.h"

// Each job has tables with a row for every atom, so those of unrelated shaders must not pile up.
enum { SPARE_ATOMS = 40000 };

FrontCache *front_cache_create(const Allocator *allocator) {
    FrontCache *front = allocator->allocate(allocator->user, sizeof *front);
    if (!front)
        return NULL;
    memset(front, 0, offsetof(FrontCache, checkpoints));
    arena_init(&front->arena, allocator, NULL);
    passages_init(&front->passages, &front->arena);
    checkpoints_init(&front->checkpoints, allocator);
    return front;
}

void front_cache_destroy(FrontCache *front) {
    const Allocator *allocator = front->arena.allocator;
    checkpoints_destroy(&front->checkpoints);
    passages_forget(&front->passages);
    arena_destroy(&front->arena);
    allocator->release(allocator->user, front, sizeof *front);
}

size_t front_cache_size(const FrontCache *front) {
    return sizeof *front + front->arena.total_size + front->passages.arena.total_size +
           checkpoints_size(&front->checkpoints);
}

void front_cache_enter(FrontCache *front, Job *job) {
    front->arena.escape = front->passages.arena.escape = &job->escape;
    if (!front->atoms.arena)
        atoms_init(&front->atoms, &front->arena);
    job->atoms = front->atoms;
}

bool front_cache_leave(FrontCache *front, const Job *job, size_t size) {
    front->atoms = job->atoms;
    uint32_t atom_count = front->atoms.strings.count;
    if (front->first_atom_count == 0)
        front->first_atom_count = atom_count;
    if (front->passages.arena.total_size > size / 3)
        passages_forget(&front->passages);
    size_t rest = front_cache_size(front) - checkpoints_size(&front->checkpoints);
    checkpoints_trim(&front->checkpoints, size > rest ? size - rest : 0);
    return front_cache_size(front) <= size &&
           atom_count <= 2 * front->first_atom_count + SPARE_ATOMS &&
           front->passages.recording_count < UINT32_MAX / 2;
}

// Atoms are digested by their text, so that all FrontCaches agree.
static const uint64_t *digest_atoms(FrontCache *front, const Atoms *atoms) {
    while (front->atom_digests.count < atoms->strings.count) {
        Str text = atom_str(atoms, front->atom_digests.count);
        vec_push(&front->arena, &front->atom_digests, hash_bytes_wide(text.data, text.length));
    }
    return front->atom_digests.items;
}

// Each word is as good as random, so one round of mixing is enough.
static inline uint64_t absorb_token(uint64_t digest, Token token, const uint64_t *atom_digests) {
    uint64_t sort = (uint64_t)(token.flags << 8 | token.kind) * UINT64_C(0xD6E8FEB86659FD93);
    return hash_absorb(digest, atom_digests[token.text] + sort);
}

// In four strands, none of which waits for another's multiplications.
static uint64_t digest_block(uint64_t digest, const Token *tokens, const uint64_t *atom_digests) {
    uint64_t a = digest, b = 1, c = 2, d = 3;
    for (const Token *token = tokens; token != tokens + TOKENS_PER_BLOCK; token += 4) {
        a = absorb_token(a, token[0], atom_digests);
        b = absorb_token(b, token[1], atom_digests);
        c = absorb_token(c, token[2], atom_digests);
        d = absorb_token(d, token[3], atom_digests);
    }
    return hash_mix_wide(hash_mix_wide(hash_mix_wide(hash_mix_wide(0, a), b), c), d);
}

bool front_cache_number(FrontCache *front, Job *job, Tokens tokens, NumberedTokens *numbered) {
    SourceLoc *places = source_number_tokens(&job->sources, tokens.count);
    if (!places)
        return false;
    const uint64_t *atom_digests = digest_atoms(front, &job->atoms);
    uint32_t block_count = tokens.count / TOKENS_PER_BLOCK;
    uint64_t *prefixes = NEW_ARRAY(&job->arena, uint64_t, block_count + 1);
    for (uint32_t block = 0, at = 0; block <= block_count; block++) {
        if (block < block_count)
            prefixes[block + 1] = digest_block(prefixes[block], tokens.items + at, atom_digests);
        for (uint32_t end = min_u32(at + TOKENS_PER_BLOCK, tokens.count); at < end; at++) {
            places[at] = tokens.items[at].loc;
            tokens.items[at].loc = SOURCE_FIRST_TOKEN + at;
        }
    }
    uint64_t digest = prefixes[block_count];
    for (uint32_t at = block_count * TOKENS_PER_BLOCK; at < tokens.count; at++)
        digest = absorb_token(digest, tokens.items[at], atom_digests);
    *numbered = (NumberedTokens){tokens, prefixes, digest};
    return true;
}
