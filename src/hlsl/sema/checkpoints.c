// The checker runs in a job of its own here, which is given only tokens, options and atoms, and has
// no sources. So all that it knows is in that job and its arena, and follows from the tokens that
// it has seen. A checkpoint is a copy of both, and goes back to the same addresses.
//
// A copy is made where a job parts from an earlier one, since others are likely to part there too.
// From there on it makes more at long intervals, so that the next to part has less to do again.
#include "hlsl/sema/checkpoints.h"

#include "base/image.h"
#include "hlsl/sema/parser.h"

// The parser looks at no more than two tokens past the end of a correct declaration.
enum { LOOKAHEAD_MARGIN = 16 };
// A copy takes about as long as to check a twelfth of its tokens. It is made when jobs have lost as
// much for want of it.
enum { LEAST_LOSS = 1024, COPY_COST = 12 };
enum { LEAST_INTERVAL = 16 << 10 };

typedef struct Checkpoint {
    uint32_t block_count;
    uint64_t key; // of the options and of that many blocks
    Parser *parser;
    Job job;
    Image image; // of the job's arena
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
    image_release(&oldest->image, &checkpoints->job.arena, &checkpoints->saved_size);
    checkpoints->saved_size -= sizeof *oldest;
    allocator->release(allocator->user, oldest, sizeof *oldest);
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

// The first checkpoint is the one that this job has last used or made, if it has any, and so has
// most in common with the new one.
static void save(Run *run, uint32_t block_count) {
    Checkpoints *checkpoints = run->checkpoints;
    const Job *job = &checkpoints->job;
    if (checkpoints->count == MAX_CHECKPOINTS)
        drop_oldest(checkpoints);
    Image earlier = checkpoints->count > 0 ? checkpoints->saved[0]->image : (Image){0};
    Checkpoint *saved = job->arena.allocator->allocate(job->arena.allocator->user, sizeof *saved);
    if (!saved)
        longjmp(run->outer->escape, ESCAPE_OUT_OF_MEMORY);
    *saved =
        (Checkpoint){block_count, key_of(run, block_count), run->parser, *job, {.ranges = NULL}};
    checkpoints->saved_size += sizeof *saved;
    put_first(checkpoints, checkpoints->count++, saved);
    image_save(&saved->image, &job->arena, &earlier, &checkpoints->saved_size);
    checkpoints_trim(checkpoints, checkpoints->room);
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
        image_restore(&saved->image, &arena);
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

static uint32_t after_interval(uint32_t position) {
    return position + max_u32(LEAST_INTERVAL, position / 4);
}

// A job that has shared nothing may be the only one, and makes none.
static uint32_t find_first_copy(const Run *run, uint32_t from) {
    uint32_t parting = find_parting(run, from);
    return parting != 0 ? parting : from != 0 ? after_interval(from) : UINT32_MAX;
}

static void check_rest(Run *run) {
    Job *job = &run->checkpoints->job;
    if (run->parser)
        checker_resume(run->parser, run->options);
    else
        run->parser = checker_start(job, run->options, run->source->tokens);
    Parser *p = run->parser;
    uint32_t next_copy = find_first_copy(run, position(p));
    for (uint32_t at = position(p); checker_step(p); at = position(p)) {
        if (job->error_count > 0)
            return;
        uint32_t seen = blocks_seen(position(p)), key;
        for (uint32_t count = blocks_seen(at); count < seen && count <= run->block_count; count++) {
            Boundary *boundary = boundary_slot(run, count, &key);
            *boundary = (Boundary){key, at, boundary->key == key ? boundary->partings : 0};
        }
        if (position(p) >= next_copy && seen <= run->block_count && !p->has_read_stage) {
            save(run, seen);
            next_copy = after_interval(position(p));
        }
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
