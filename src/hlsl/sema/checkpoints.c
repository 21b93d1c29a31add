// The checker runs in a job of its own here, which is given only tokens, options and atoms, and has
// no sources. So all that it knows is in that job and its arena, and follows from the tokens that
// it has seen. A checkpoint is a copy of both, and goes back to the same addresses.
//
// A copy is made where a job parts from an earlier one, since others are likely to part there too.
#include "hlsl/sema/checkpoints.h"

#include "hlsl/sema/parser.h"

// The parser looks at no more than two tokens past the end of a correct declaration.
enum { LOOKAHEAD_MARGIN = 16 };
// A copy takes about as long as to check a sixth of its tokens. It is made when jobs have lost as
// much for want of it.
enum { LEAST_LOSS = 1024, COPY_COST = 6 };

typedef struct Checkpoint {
    size_t size;
    uint32_t block_count;
    uint64_t key; // of the options and of that many blocks
    Parser *parser;
    Job job;
    uint64_t arena_image[];
} Checkpoint;

// One job's way through its tokens.
typedef struct Run {
    Checkpoints *checkpoints;
    Job *outer;
    const CompileOptions *options;
    const NumberedTokens *source;
    uint32_t block_count;
    uint64_t seed;
    Parser *parser; // null until there is one
    Program *program;
} Run;

void checkpoints_init(Checkpoints *checkpoints, const Allocator *allocator) {
    memset(checkpoints, 0, sizeof *checkpoints);
    job_init(&checkpoints->job, allocator);
    checkpoints->room = SIZE_MAX;
}

static void drop_oldest(Checkpoints *checkpoints) {
    const Allocator *allocator = checkpoints->job.arena.allocator;
    Checkpoint *oldest = checkpoints->saved[--checkpoints->count];
    checkpoints->saved_size -= oldest->size;
    allocator->release(allocator->user, oldest, oldest->size);
}

size_t checkpoints_size(const Checkpoints *checkpoints) {
    const Job *job = &checkpoints->job;
    return checkpoints->saved_size + job->arena.total_size + job->scratch.total_size;
}

void checkpoints_trim(Checkpoints *checkpoints, size_t size) {
    checkpoints->room = size;
    while (checkpoints->count > 0 && checkpoints_size(checkpoints) > size)
        drop_oldest(checkpoints);
}

void checkpoints_destroy(Checkpoints *checkpoints) {
    checkpoints_trim(checkpoints, 0);
    job_destroy(&checkpoints->job);
}

static uint64_t key_of(const Run *run, uint32_t block_count) {
    return hash_mix_wide(run->seed, run->source->prefixes[block_count]);
}

// The one at `index` is overwritten.
static void put_first(Checkpoints *checkpoints, uint32_t index, Checkpoint *checkpoint) {
    for (; index > 0; index--)
        checkpoints->saved[index] = checkpoints->saved[index - 1];
    checkpoints->saved[0] = checkpoint;
}

// The longest that fits, or null.
static const Checkpoint *find_checkpoint(const Run *run) {
    Checkpoints *checkpoints = run->checkpoints;
    Checkpoint *best = NULL;
    uint32_t best_index = 0;
    for (uint32_t i = 0; i < checkpoints->count; i++) {
        Checkpoint *saved = checkpoints->saved[i];
        if (saved->block_count <= run->block_count &&
            (!best || saved->block_count > best->block_count) &&
            saved->key == key_of(run, saved->block_count)) {
            best = saved;
            best_index = i;
        }
    }
    if (best)
        put_first(checkpoints, best_index, best);
    return best;
}

// Fresh pages cost far more than the copy does, so where one checkpoint must go, the oldest that is
// of a fit size gives its memory.
static Checkpoint *make_room(Run *run, size_t size) {
    Checkpoints *checkpoints = run->checkpoints;
    bool is_full = checkpoints->count == MAX_CHECKPOINTS ||
                   checkpoints_size(checkpoints) + size > checkpoints->room;
    for (uint32_t i = checkpoints->count; is_full && i-- > checkpoints->count / 2;) {
        Checkpoint *old = checkpoints->saved[i];
        if (old->size >= size && old->size / 4 <= size) {
            put_first(checkpoints, i, old);
            return old;
        }
    }
    if (checkpoints->count == MAX_CHECKPOINTS)
        drop_oldest(checkpoints);
    const Allocator *allocator = checkpoints->job.arena.allocator;
    size += size / 4;
    Checkpoint *fresh = allocator->allocate(allocator->user, size);
    if (!fresh)
        longjmp(run->outer->escape, ESCAPE_OUT_OF_MEMORY);
    fresh->size = size;
    checkpoints->saved_size += size;
    put_first(checkpoints, checkpoints->count++, fresh);
    return fresh;
}

static void save(Run *run, uint32_t block_count) {
    const Job *job = &run->checkpoints->job;
    Checkpoint *saved = make_room(run, sizeof *saved + arena_image_size(&job->arena));
    *saved = (Checkpoint){saved->size, block_count, key_of(run, block_count), run->parser, *job};
    arena_save(&job->arena, saved->arena_image);
}

// Puts the checker's job as it was at the checkpoint, or with none as it was at first.
static void restore(Run *run, const Checkpoint *saved) {
    Job *job = &run->checkpoints->job;
    Arena arena = job->arena, scratch = job->scratch;
    arena_rewind(&arena, (ArenaMark){0});
    arena_rewind(&scratch, (ArenaMark){0});
    if (saved) {
        *job = saved->job;
        run->parser = saved->parser;
        arena_restore(&arena, saved->arena_image);
    } else {
        job_init(job, arena.allocator);
    }
    arena.escape = scratch.escape = &run->outer->escape;
    job->arena = arena;
    job->scratch = scratch;
    job->atoms = run->outer->atoms;
    job->disabled_warnings = run->outer->disabled_warnings;
    job->stack_limit = run->outer->stack_limit;
}

// What is found here is only a hint, so it need not be whole or right.
static Boundary *boundary_slot(const Run *run, uint32_t block_count, uint32_t *key) {
    uint64_t wide = key_of(run, block_count);
    *key = (uint32_t)wide;
    return &run->checkpoints->boundaries[(wide >> 32) % BOUNDARY_SLOTS];
}

// Where this job parts from all earlier ones, or 0 if a checkpoint there would gain too little.
static uint32_t find_parting(const Run *run, uint32_t from) {
    for (uint32_t count = run->block_count, key; count > from / TOKENS_PER_BLOCK; count--) {
        Boundary *boundary = boundary_slot(run, count, &key);
        if (boundary->key != key)
            continue;
        uint64_t gain = boundary->position - min_u32(from, boundary->position);
        uint32_t cost = max_u32(LEAST_LOSS, boundary->position / COPY_COST);
        return ++boundary->partings * gain > cost ? boundary->position : 0;
    }
    return 0;
}

// How many blocks hold all that the checker may have seen when it is at this position.
static uint32_t blocks_seen(uint32_t position) {
    return (position + LOOKAHEAD_MARGIN + TOKENS_PER_BLOCK - 1) / TOKENS_PER_BLOCK;
}

static void check_rest(Run *run) {
    Job *job = &run->checkpoints->job;
    if (run->parser)
        checker_resume(run->parser, run->options, run->source->tokens);
    else
        run->parser = checker_start(job, run->options, run->source->tokens);
    Parser *p = run->parser;
    uint32_t parting = find_parting(run, position(p));
    for (uint32_t at = position(p); checker_step(p); at = position(p)) {
        if (job->error_count > 0)
            return;
        uint32_t seen = blocks_seen(position(p)), key;
        for (uint32_t count = blocks_seen(at); count < seen && count <= run->block_count; count++) {
            Boundary *boundary = boundary_slot(run, count, &key);
            *boundary = (Boundary){key, at, boundary->key == key ? boundary->partings : 0};
        }
        if (position(p) == parting && seen <= run->block_count && !p->has_read_stage)
            save(run, seen);
    }
    run->program = checker_finish(p);
}

static void check_guarded(Run *run) {
    if (setjmp(run->checkpoints->job.escape) == 0)
        check_rest(run);
}

Program *checkpoints_check(Checkpoints *checkpoints, Job *job, const CompileOptions *options,
                           const NumberedTokens *source, Diagnostics *warnings) {
    uint64_t seed = hash_mix_wide(checker_digest_options(options), job->disabled_warnings);
    Run run = {.checkpoints = checkpoints,
               .outer = job,
               .options = options,
               .source = source,
               .block_count = source->tokens.count / TOKENS_PER_BLOCK,
               .seed = hash_mix_wide(seed, (uintptr_t)source->tokens.items)};
    restore(&run, find_checkpoint(&run));
    check_guarded(&run);
    job->atoms = checkpoints->job.atoms;
    *warnings = checkpoints->job.diagnostics;
    if (!run.program || !job_repeat_warnings(job, *warnings))
        return NULL;
    run.program->types.job = job;
    return run.program;
}
