// Records what a stretch of a file comes to, and repeats it in the jobs that follow.
//
// A passage is text that holds only tokens, uses of macros, conditionals, #define and #undef. All
// else, such as an #include, a pragma or __LINE__, is run by every job for itself, and so is
// anything that meets a warning. What a passage gives thus depends only on its Bookmark and on the
// macros that it asks for, and every question about a macro goes through pp_find_macro.
//
// Passages are short, so a macro that one part of a header tests costs only that part, and a header
// is shared whatever includes it and whatever came before.
#include "hlsl/pp/state.h"

// A passage ends at the first directive in another page of its file, so jobs that went different
// ways soon agree again on where passages start.
enum { PAGE_SIZE = 8 << 10, MAX_TRIES = 12 };

// A macro that was asked for and found.
typedef struct Use {
    Atom name;
    uint64_t digest;
} Use;

// Locations are those of the job that recorded it.
typedef struct Passage {
    struct Passage *next; // an older one that starts at the same place
    uint32_t number;      // of its recording
    Bookmark from, to;
    Words absent; // names that it needs not to be macros
    VEC(Use) uses;

    TokenSpan tokens;
    VEC(SourceRange) expansions; // `spelling` is 0 for a macro that was defined before the passage
    VEC(Macro) defined;
    Words undefined;
} Passage;

void passages_init(Passages *passages, Arena *lasting) {
    *passages = (Passages){.lasting = lasting};
    arena_init(&passages->arena, lasting->allocator, lasting->escape);
}

void passages_forget(Passages *passages) {
    arena_destroy(&passages->arena);
    passages->by_start = (Map){0};
    passages->newest.items = NULL;
    passages->newest.count = passages->newest.capacity = 0;
}

// Its conditionals are the preprocessor's own, and so do not last.
static Bookmark bookmark(const Preprocessor *pp, const Tokens *tokens) {
    const OpenFile *open = &vec_last(&pp->open_files);
    uint32_t count = pp->conditionals.count - open->conditionals;
    return (Bookmark){.at = pp->lexer.at,
                      .conditionals =
                          count > 0 ? &pp->conditionals.items[open->conditionals] : NULL,
                      .conditional_count = count,
                      .guard = open->file->guard,
                      .flags = pp->lexer.flags,
                      .owed_spacing = pp->owed_spacing,
                      .packing = pp->packing,
                      .expands_before_pasting = pp->options->expands_before_pasting,
                      .file_loc = pp->lexer.start_loc,
                      .next_loc = pp->job->sources.next,
                      .token_count = tokens->count,
                      .range_count = pp->job->sources.ranges.count,
                      .expansion_work = pp->expansion_work,
                      .made_bytes = pp->made_bytes};
}

static Bookmark keep_bookmark(Arena *arena, Bookmark mark) {
    mark.conditionals = COPY_ARRAY(arena, mark.conditionals, mark.conditional_count);
    return mark;
}

static bool is_same_standing(const Bookmark *a, const Bookmark *b) {
    bool is_same = a->conditional_count == b->conditional_count && a->guard == b->guard &&
                   a->flags == b->flags && a->owed_spacing == b->owed_spacing &&
                   a->packing == b->packing &&
                   a->expands_before_pasting == b->expands_before_pasting;
    for (uint32_t i = 0; is_same && i < a->conditional_count; i++) {
        Conditional x = a->conditionals[i], y = b->conditionals[i];
        is_same = x.loc - a->file_loc == y.loc - b->file_loc && x.guard == y.guard &&
                  x.was_taken == y.was_taken && x.has_else == y.has_else;
    }
    return is_same;
}

static uint64_t digest_of(Macro *macro) {
    if (macro->digest == 0) {
        uint64_t digest = hash_bytes_wide(macro->body_text, macro->body_length);
        digest = hash_mix_wide(digest, (uint64_t)macro->kind << 1 | macro->is_variadic);
        for (uint32_t i = 0; i < macro->parameter_count; i++)
            digest = hash_mix_wide(digest, macro->parameters[i]);
        macro->digest = digest;
    }
    return macro->digest;
}

// Recording

void pp_note_question(Preprocessor *pp, Atom name) {
    Passages *passages = pp->passages;
    while (name >= passages->visits.count)
        vec_push(passages->lasting, &passages->visits, 0);
    if (passages->visits.items[name] == passages->recording_count)
        return;
    passages->visits.items[name] = passages->recording_count;
    Macro *macro = macros_find(pp->macros, name);
    vec_push(&pp->job->arena, &pp->recording.questions, (MacroQuestion){name, macro});
    if (macro && macro->kind != MACRO_OBJECT && macro->kind != MACRO_FUNCTION)
        pp_spoil_passage(pp);
}

static uint32_t count_messages(const Job *job) {
    return job->error_count + job->warnings_met;
}

static void keep_definition(Arena *arena, Passage *passage, Macro *macro) {
    digest_of(macro);
    Macro kept = *macro;
    kept.parameters = COPY_ARRAY(arena, macro->parameters, macro->parameter_count);
    kept.body = (TokenSpan){0};
    kept.is_lexed = false;
    vec_push(arena, &passage->defined, kept);
}

// A macro is asked for before it is changed, so the questions show all changes too.
static void keep_macros(Preprocessor *pp, Passage *passage) {
    Arena *arena = &pp->passages->arena;
    vec_reserve(arena, &passage->absent, pp->recording.questions.count);
    for (uint32_t i = 0; i < pp->recording.questions.count; i++) {
        MacroQuestion question = pp->recording.questions.items[i];
        if (question.answer)
            vec_push(arena, &passage->uses, (Use){question.name, digest_of(question.answer)});
        else
            vec_push(arena, &passage->absent, question.name);
        Macro *macro = macros_find(pp->macros, question.name);
        if (macro && macro != question.answer)
            keep_definition(arena, passage, macro);
        else if (macro != question.answer)
            vec_push(arena, &passage->undefined, question.name);
    }
}

static void keep_expansions(Preprocessor *pp, Passage *passage) {
    const Bookmark *from = &passage->from, *to = &passage->to;
    SourceLoc end = lexer_loc(&pp->lexer), start = end - (SourceLoc)(to->at - from->at);
    vec_reserve(&pp->passages->arena, &passage->expansions, to->range_count - from->range_count);
    for (uint32_t i = from->range_count; i < to->range_count; i++) {
        SourceRange range = pp->job->sources.ranges.items[i];
        range.spelling = range.spelling >= start && range.spelling <= end ? range.spelling : 0;
        passage->expansions.items[passage->expansions.count++] = range;
    }
}

static void keep_passage(Preprocessor *pp, const Tokens *tokens) {
    Arena *arena = &pp->passages->arena;
    const Recording *recording = &pp->recording;
    TokenSpan given = {tokens->items + recording->from.token_count,
                       tokens->count - recording->from.token_count};
    // The lexer takes most names itself, having seen that they are no macros.
    for (uint32_t i = 0; i < given.count; i++)
        if (given.items[i].kind == TOKEN_IDENTIFIER)
            pp_note_question(pp, given.items[i].text);
    Passage **newest = &vec_nth(&pp->passages->newest, recording->start);
    Passage *passage = NEW(arena, Passage);
    *passage = (Passage){.next = *newest,
                         .number = pp->passages->recording_count,
                         .from = keep_bookmark(arena, recording->from),
                         .to = keep_bookmark(arena, bookmark(pp, tokens)),
                         .tokens = {COPY_ARRAY(arena, given.items, given.count), given.count}};
    keep_macros(pp, passage);
    keep_expansions(pp, passage);
    *newest = passage;
}

// Whether a passage may hold what comes next.
static bool may_go_on(Preprocessor *pp) {
    return pp->lexer.at != pp->lexer.end && !pp_is_at_outward_directive(pp);
}

bool pp_end_passage(Preprocessor *pp, const Tokens *tokens) {
    Recording *recording = &pp->recording;
    const Lexer *lexer = &pp->lexer;
    if (!recording->is_spoilt && (size_t)(lexer->at - lexer->start) < recording->page_end &&
        may_go_on(pp))
        return false;
    if (recording->start != 0 && !recording->is_spoilt &&
        recording->message_count == count_messages(pp->job))
        keep_passage(pp, tokens);
    recording->is_open = false;
    recording->start = 0;
    return true;
}

static void open_passage(Preprocessor *pp, const Tokens *tokens, Ordinal start) {
    Recording *recording = &pp->recording;
    size_t offset = (size_t)(pp->lexer.at - pp->lexer.start);
    recording->is_open = true;
    recording->is_spoilt = false;
    recording->page_end = (offset / PAGE_SIZE + 1) * PAGE_SIZE;
    recording->start = start;
    if (start == 0)
        return;
    pp->passages->recording_count++;
    recording->from = keep_bookmark(&pp->job->arena, bookmark(pp, tokens));
    recording->message_count = count_messages(pp->job);
    recording->questions.count = 0;
}

// Repeating

static bool has_same_macros(const Preprocessor *pp, const Passage *passage) {
    for (uint32_t i = 0; i < passage->uses.count; i++) {
        Macro *macro = macros_find(pp->macros, passage->uses.items[i].name);
        if (!macro || digest_of(macro) != passage->uses.items[i].digest)
            return false;
    }
    uintptr_t any = 0;
    for (uint32_t i = 0; i < passage->absent.count; i++)
        any |= (uintptr_t)macros_find(pp->macros, passage->absent.items[i]);
    return any == 0;
}

// A job that would pass a limit must read the text, to say where.
static bool is_within_limits(const Preprocessor *pp, const Passage *passage, const Bookmark *here) {
    const Bookmark *from = &passage->from, *to = &passage->to;
    return passage->tokens.count < PP_MAX_TOKENS - pp->output.repeated_count - here->token_count &&
           to->next_loc - from->next_loc < UINT32_MAX - here->next_loc &&
           to->expansion_work - from->expansion_work <=
               PP_MAX_EXPANSION_WORK - here->expansion_work &&
           to->made_bytes - from->made_bytes + here->made_bytes <= PP_MAX_MADE_BYTES;
}

// The one that is found is tried first the next time.
static const Passage *find_passage(const Preprocessor *pp, Passage **newest, const Bookmark *here) {
    Passage **link = newest;
    for (int tries = 0; *link && tries < MAX_TRIES; tries++, link = &(*link)->next) {
        Passage *passage = *link;
        if (is_same_standing(&passage->from, here) && has_same_macros(pp, passage) &&
            is_within_limits(pp, passage, here)) {
            *link = passage->next;
            passage->next = *newest;
            return *newest = passage;
        }
    }
    return NULL;
}

static inline SourceLoc shifted(Shift shift, SourceLoc loc) {
    uint32_t is_expanded = 0U - (loc >= shift.first_expansion);
    return loc + shift.in_file + (is_expanded & (shift.in_expansions - shift.in_file));
}

SourceLoc passages_token_loc(const PassageOutput *output, uint32_t position) {
    uint32_t low = 0;
    for (uint32_t high = output->repeats.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (output->repeats.items[middle].first <= position)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return output->read.items[position].loc;
    const Repeat *repeat = &output->repeats.items[low - 1];
    uint32_t offset = position - repeat->first;
    return offset < repeat->count
               ? shifted(repeat->shift, repeat->tokens[offset].loc)
               : output->read.items[repeat->read_before + offset - repeat->count].loc;
}

static void repeat_tokens(Preprocessor *pp, const Passage *passage, Shift shift, Tokens *read) {
    PassageOutput *output = &pp->output;
    if (passage->tokens.count == 0)
        return;
    vec_push(&pp->job->arena, &output->repeats,
             (Repeat){passage->number, read->count + output->repeated_count, read->count,
                      passage->tokens.count, passage->tokens.items, shift});
    output->repeated_count += passage->tokens.count;
    read->capacity = min_u32(read->capacity, PP_MAX_TOKENS - output->repeated_count);
}

static void repeat_expansions(Preprocessor *pp, const Passage *passage, Shift shift) {
    Sources *sources = &pp->job->sources;
    vec_reserve(sources->arena, &sources->ranges, passage->expansions.count);
    for (uint32_t i = 0; i < passage->expansions.count; i++) {
        SourceRange range = passage->expansions.items[i];
        range.start += shift.in_expansions;
        range.parent = shifted(shift, range.parent);
        range.spelling = range.spelling != 0 ? range.spelling + shift.in_file
                                             : pp->macros.items[range.owner]->body_loc;
        sources->ranges.items[sources->ranges.count++] = range;
    }
    sources->next = passage->to.next_loc + shift.in_expansions;
}

static void repeat_definitions(Preprocessor *pp, const Passage *passage, Shift shift) {
    Macro *macros = COPY_ARRAY(&pp->job->arena, passage->defined.items, passage->defined.count);
    for (uint32_t i = 0; i < passage->defined.count; i++) {
        macros[i].loc += shift.in_file;
        macros[i].body_loc += shift.in_file;
        pp_set_macro(pp, macros[i].name, &macros[i]);
    }
    for (uint32_t i = 0; i < passage->undefined.count; i++)
        pp_set_macro(pp, passage->undefined.items[i], NULL);
}

static void go_to_end(Preprocessor *pp, const Passage *passage, Shift shift) {
    const Bookmark *from = &passage->from, *to = &passage->to;
    pp->conditionals.count -= from->conditional_count;
    for (uint32_t i = 0; i < to->conditional_count; i++) {
        vec_push(&pp->job->arena, &pp->conditionals, to->conditionals[i]);
        vec_last(&pp->conditionals).loc += shift.in_file;
    }
    vec_last(&pp->open_files).file->guard = to->guard;
    pp->lexer.at = to->at;
    pp->lexer.flags = to->flags;
    pp->owed_spacing = to->owed_spacing;
    pp->expansion_work += to->expansion_work - from->expansion_work;
    pp->made_bytes += to->made_bytes - from->made_bytes;
}

static bool repeat_passage(Preprocessor *pp, Ordinal start, Tokens *tokens) {
    Bookmark here = bookmark(pp, tokens);
    const Passage *passage = find_passage(pp, &vec_nth(&pp->passages->newest, start), &here);
    if (!passage)
        return false;
    Shift shift = {passage->from.next_loc, here.file_loc - passage->from.file_loc,
                   here.next_loc - passage->from.next_loc};
    repeat_tokens(pp, passage, shift, tokens);
    repeat_expansions(pp, passage, shift);
    repeat_definitions(pp, passage, shift);
    go_to_end(pp, passage, shift);
    return true;
}

// Gives 0 for a place that no job has come to before. Much text is read once, and is not worth
// recording.
static Ordinal find_start(Preprocessor *pp) {
    Passages *passages = pp->passages;
    if (!vec_last(&pp->open_files).file->is_kept)
        return 0;
    Ordinal start = map_get(&passages->by_start, (uintptr_t)pp->lexer.at);
    if (start == 0) {
        vec_push(&passages->arena, &passages->newest, NULL);
        map_put(&passages->arena, &passages->by_start, (uintptr_t)pp->lexer.at,
                passages->newest.count);
    }
    return start;
}

void pp_begin_passage(Preprocessor *pp, Tokens *tokens) {
    lexer_peek(&pp->lexer);
    while (may_go_on(pp)) {
        Ordinal start = find_start(pp);
        if (start == 0 || !repeat_passage(pp, start, tokens)) {
            open_passage(pp, tokens, start);
            return;
        }
    }
}
