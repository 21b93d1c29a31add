// The map from locations to files, lines and macro expansions.
#include "base/source.h"

// Sets the line, and perhaps the path, of the line that holds `offset`.
typedef struct LineDirective {
    uint32_t offset, line;
    const char *path;
} LineDirective;

typedef struct Inclusion {
    const SourceFile *file;
    VEC(LineDirective) directives; // by offset
} Inclusion;

SourceFile *source_add_file(Sources *sources, const char *path, Str text) {
    SourceFile *file = NEW(sources->arena, SourceFile);
    *file = (SourceFile){.path = path, .text = text, .id = sources->files.count};
    vec_push(sources->arena, &sources->files, file);
    return file;
}

static SourceLoc add_range(Sources *sources, SourceRange range, size_t length) {
    range.start = max_u32(sources->next, 1);
    if (length >= UINT32_MAX - range.start)
        return 0;
    vec_push(sources->arena, &sources->ranges, range);
    sources->next = range.start + (uint32_t)length + 1;
    return range.start;
}

SourceLoc source_enter_file(Sources *sources, const SourceFile *file, SourceLoc included_at) {
    SourceRange range = {.parent = included_at, .owner = sources->inclusions.count};
    vec_push(sources->arena, &sources->inclusions, (Inclusion){.file = file});
    return add_range(sources, range, file->text.length);
}

SourceLoc source_enter_macro(Sources *sources, uint32_t name, SourceLoc body, uint32_t length,
                             SourceLoc used_at) {
    return add_range(sources, (SourceRange){0, used_at, body, name}, length);
}

bool source_number_tokens(Sources *sources, TokenPlaces tokens) {
    if (sources->next > SOURCE_FIRST_TOKEN)
        return false;
    sources->tokens = tokens;
    sources->next = SOURCE_FIRST_TOKEN + tokens.count;
    return true;
}

SourceLoc source_new_alias(Sources *sources, SourceLoc loc) {
    SourceLoc alias = UINT32_MAX - sources->aliases.count, plain = source_plain(sources, loc);
    if (alias < sources->next)
        return 0;
    vec_push(sources->arena, &sources->aliases, plain);
    return alias;
}

static const SourceRange *find_range(const Sources *sources, SourceLoc loc) {
    if (loc == 0 || loc >= sources->next)
        return NULL;
    uint32_t low = 0;
    for (uint32_t high = sources->ranges.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        if (sources->ranges.items[middle].start <= loc)
            low = middle;
        else
            high = middle;
    }
    return &sources->ranges.items[low];
}

SourceOrigin source_origin(const Sources *sources, SourceLoc loc) {
    const SourceRange *range = find_range(sources, loc);
    if (!range)
        return (SourceOrigin){0};
    SourceOrigin origin = {.start = range->start, .parent = range->parent, .spelling = loc};
    if (range->spelling != 0) {
        origin.macro = range->owner;
        origin.spelling = range->spelling + (loc - range->start);
    }
    return origin;
}

// Moves `*loc` out of all macro expansions, and returns the range of the file that it is then in.
static const SourceRange *find_file_range(const Sources *sources, SourceLoc *loc) {
    *loc = source_plain(sources, *loc);
    const SourceRange *range = find_range(sources, *loc);
    while (range && range->spelling != 0) {
        *loc = range->parent;
        range = find_range(sources, *loc);
    }
    return range;
}

SourceLoc source_outside_macros(const Sources *sources, SourceLoc loc) {
    return find_file_range(sources, &loc) ? loc : 0;
}

void source_set_line(Sources *sources, SourceLoc loc, uint32_t line, const char *path) {
    const SourceRange *range = find_file_range(sources, &loc);
    Inclusion *inclusion = &sources->inclusions.items[range->owner];
    if (!path)
        path = inclusion->directives.count > 0 ? vec_last(&inclusion->directives).path
                                               : inclusion->file->path;
    vec_push(sources->arena, &inclusion->directives,
             (LineDirective){loc - range->start, line, path});
}

static void find_line_starts(Arena *arena, SourceFile *file) {
    Words starts = {0};
    vec_push(arena, &starts, 0);
    for (size_t at = 0; at < file->text.length;) {
        const char *newline = memchr(file->text.data + at, '\n', file->text.length - at);
        if (!newline)
            break;
        at = (size_t)(newline - file->text.data) + 1;
        vec_push(arena, &starts, (uint32_t)at);
    }
    file->line_starts = starts;
}

// From 0.
static uint32_t line_index(const SourceFile *file, uint32_t offset) {
    uint32_t low = 0;
    for (uint32_t high = file->line_starts.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        if (file->line_starts.items[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static const LineDirective *directive_before(const Inclusion *inclusion, uint32_t offset) {
    uint32_t low = 0;
    for (uint32_t high = inclusion->directives.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (inclusion->directives.items[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? &inclusion->directives.items[low - 1] : NULL;
}

SourcePosition source_position(Sources *sources, SourceLoc loc) {
    const SourceRange *range = find_file_range(sources, &loc);
    if (!range)
        return (SourcePosition){.path = ""};
    const Inclusion *inclusion = &sources->inclusions.items[range->owner];
    SourceFile *file = sources->files.items[inclusion->file->id];
    if (file->line_starts.count == 0)
        find_line_starts(sources->arena, file);

    uint32_t offset = loc - range->start;
    uint32_t line = line_index(file, offset);
    SourcePosition position = {file, file->path, line + 1,
                               offset - file->line_starts.items[line] + 1, offset};
    const LineDirective *directive = directive_before(inclusion, offset);
    if (directive) {
        position.path = directive->path;
        position.line = directive->line + (line - line_index(file, directive->offset));
    }
    return position;
}
