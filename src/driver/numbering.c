// Puts a job's tokens together, and makes the digests by which they are known again.
#include "driver/numbering.h"

#include "hlsl/sema/keywords.h"

// Checkpoints hold the array's address, so it has room for any usual shader from the start.
enum { FIRST_CAPACITY = 1 << 17 };

// Atoms are digested by their text, so that all FrontCaches agree.
static void learn_atoms(Numbering *numbering, const Atoms *atoms, uint32_t language_version) {
    while (numbering->atom_digests.count < atoms->strings.count) {
        Str text = atom_str(atoms, numbering->atom_digests.count);
        vec_push(numbering->arena, &numbering->atom_digests,
                 hash_bytes_wide(text.data, text.length));
        vec_push(numbering->arena, &numbering->keywords, 0);
    }
    if (numbering->language_version == language_version)
        return;
    numbering->language_version = language_version;
    numbering->repeats.count = 0;
    memset(numbering->keywords.items, 0, numbering->keywords.count);
    find_keywords(atoms, language_version, numbering->keywords.items);
}

static void make_room(Numbering *numbering, uint32_t count) {
    Tokens *tokens = &numbering->tokens;
    if (count > tokens->capacity)
        vec_reserve(numbering->arena, tokens, max_u32(count, FIRST_CAPACITY) - tokens->count);
    tokens->count = count;
    while (numbering->block_digests.count <= count / TOKENS_PER_BLOCK)
        vec_push(numbering->arena, &numbering->block_digests, 0);
}

static void put_tokens(Numbering *numbering, uint32_t first, const Token *given, uint32_t count) {
    const uint8_t *keywords = numbering->keywords.items;
    Token *to = numbering->tokens.items + first;
    for (uint32_t i = 0; i < count; i++)
        to[i] = (Token){kind_with_keywords(&given[i], keywords), given[i].flags, given[i].text,
                        SOURCE_FIRST_TOKEN + first + i};
    for (uint32_t block = first / TOKENS_PER_BLOCK;
         count > 0 && block * TOKENS_PER_BLOCK < first + count; block++)
        numbering->block_digests.items[block] = 0;
}

// A passage that the last job had in the same place is still there.
static void put_output(Numbering *numbering, const PassageOutput *output) {
    Repeats *before = &numbering->repeats;
    uint32_t at = 0, read = 0, old = 0;
    for (uint32_t i = 0; i < output->repeats.count; i++) {
        const Repeat *repeat = &output->repeats.items[i];
        put_tokens(numbering, at, output->read.items + read, repeat->first - at);
        while (old < before->count && before->items[old].first < repeat->first)
            old++;
        if (old == before->count || before->items[old].first != repeat->first ||
            before->items[old].passage != repeat->passage)
            put_tokens(numbering, repeat->first, repeat->tokens, repeat->count);
        at = repeat->first + repeat->count;
        read = repeat->read_before;
    }
    put_tokens(numbering, at, output->read.items + read, output->read.count - read);
    before->count = 0;
    for (uint32_t i = 0; i < output->repeats.count; i++)
        vec_push(numbering->arena, before, output->repeats.items[i]);
}

// Each word is as good as random, so one round of mixing is enough.
static inline uint64_t absorb_token(uint64_t digest, Token token, const uint64_t *atom_digests) {
    uint64_t sort = (uint64_t)(token.flags << 8 | token.kind) * UINT64_C(0xD6E8FEB86659FD93);
    return hash_absorb(digest, atom_digests[token.text] + sort);
}

// In four strands, none of which waits for another's multiplications.
static uint64_t digest_block(const Token *tokens, const uint64_t *atom_digests) {
    uint64_t a = 0, b = 1, c = 2, d = 3;
    for (const Token *token = tokens; token != tokens + TOKENS_PER_BLOCK; token += 4) {
        a = absorb_token(a, token[0], atom_digests);
        b = absorb_token(b, token[1], atom_digests);
        c = absorb_token(c, token[2], atom_digests);
        d = absorb_token(d, token[3], atom_digests);
    }
    return hash_mix_wide(hash_mix_wide(hash_mix_wide(hash_mix_wide(0, a), b), c), d);
}

static NumberedTokens digest_tokens(Numbering *numbering, Arena *arena) {
    Tokens tokens = numbering->tokens;
    const uint64_t *atom_digests = numbering->atom_digests.items;
    uint32_t block_count = tokens.count / TOKENS_PER_BLOCK, at = 0;
    uint64_t *prefixes = NEW_ARRAY(arena, uint64_t, block_count + 1);
    for (uint32_t block = 0; block < block_count; block++, at += TOKENS_PER_BLOCK) {
        uint64_t *digest = &numbering->block_digests.items[block];
        if (*digest == 0)
            *digest = digest_block(tokens.items + at, atom_digests);
        prefixes[block + 1] = hash_mix_wide(prefixes[block], *digest);
    }
    uint64_t digest = prefixes[block_count];
    for (; at < tokens.count; at++)
        digest = absorb_token(digest, tokens.items[at], atom_digests);
    return (NumberedTokens){tokens, prefixes, digest};
}

static SourceLoc find_token(const void *output, uint32_t number) {
    return passages_token_loc(output, number);
}

bool number_tokens(Numbering *numbering, Job *job, uint32_t language_version,
                   const PassageOutput *output, NumberedTokens *numbered) {
    uint32_t count = output->read.count + output->repeated_count;
    learn_atoms(numbering, &job->atoms, language_version);
    make_room(numbering, count);
    put_output(numbering, output);
    *numbered = digest_tokens(numbering, &job->arena);
    if (source_number_tokens(&job->sources, (TokenPlaces){count, find_token, output}))
        return true;
    Token *own = numbered->tokens.items = COPY_ARRAY(&job->arena, numbering->tokens.items, count);
    for (uint32_t i = 0; i < count; i++)
        own[i].loc = passages_token_loc(output, i);
    return false;
}
