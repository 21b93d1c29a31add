// Diagnostics as text: position, message, source line, caret, and include and macro trails.
#include "base/job.h"

// Generated code has lines and trails of any length; these keep a message readable.
enum { MAX_COLUMNS_BESIDE_CARET = 100, MAX_TRAIL_LENGTH = 8 };

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

// Control characters would act on the terminal.
static void put_printable(Text *out, Str text) {
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        bool is_control = (byte < ' ' && byte != '\t' && byte != '\n') || byte == 0x7F;
        text_putc(out, (char)(is_control ? '?' : byte));
    }
}

static void render_source_line(Text *out, SourcePosition position) {
    Str text = position.file->text;
    size_t line_start = position.offset - (position.column - 1);
    size_t start = position.offset - min_u32(position.column - 1, MAX_COLUMNS_BESIDE_CARET);
    while (start > line_start && start < position.offset && continues_character(text.data[start]))
        start++;
    size_t end = position.offset;
    bool is_cut = false;
    for (; end < text.length && text.data[end] != '\n' && text.data[end] != '\r'; end++) {
        size_t shown = end - position.offset;
        is_cut = shown >= MAX_COLUMNS_BESIDE_CARET + (continues_character(text.data[end]) ? 3U : 0);
        if (is_cut)
            break;
    }

    text_puts(out, start > line_start ? "..." : "");
    put_printable(out, (Str){text.data + start, end - start});
    text_puts(out, is_cut ? "...\n" : "\n");
    text_puts(out, start > line_start ? "   " : "");
    for (size_t i = start; i < position.offset; i++)
        if (!continues_character(text.data[i]))
            text_putc(out, text.data[i] == '\t' ? '\t' : ' ');
    text_puts(out, "^\n");
}

static void render_message(Job *job, Text *out, const Diagnostic *diagnostic) {
    static const char severities[][8] = {"note", "warning", "error"};
    SourcePosition position = source_position(&job->sources, diagnostic->loc);
    if (position.file) {
        put_printable(out, str_of(position.path));
        text_format(out, job->positions_in_parentheses ? "(%u,%u): " : ":%u:%u: ", position.line,
                    position.column);
    }
    text_format(out, "%s: ", severities[diagnostic->severity]);
    put_printable(out, str_of(diagnostic->message));
    if (diagnostic->warning)
        text_format(out, " [-W%s]", diagnostic->warning);
    text_putc(out, '\n');
    if (position.file)
        render_source_line(out, position);
}

static void render_include_trail(Job *job, Text *out, SourceLoc included_at) {
    SourceLoc trail[MAX_TRAIL_LENGTH];
    size_t count = 0;
    for (; included_at != 0 && count < MAX_TRAIL_LENGTH; count++) {
        trail[count] = source_outside_macros(&job->sources, included_at);
        included_at = source_origin(&job->sources, trail[count]).parent;
    }
    while (count-- > 0) {
        SourcePosition position = source_position(&job->sources, trail[count]);
        text_puts(out, "In file included from ");
        put_printable(out, str_of(position.path));
        text_format(out, ":%u:\n", position.line);
    }
}

static void render_macro_trail(Job *job, Text *out, SourceLoc loc) {
    SourceOrigin trail[MAX_TRAIL_LENGTH];
    size_t count = 0;
    for (; count < MAX_TRAIL_LENGTH; count++) {
        trail[count] = source_origin(&job->sources, loc);
        if (trail[count].macro == 0)
            break;
        loc = trail[count].parent;
    }
    while (count-- > 0) {
        const char *name = atom_text(&job->atoms, trail[count].macro);
        Diagnostic note = {.severity = SEVERITY_NOTE, .loc = trail[count].spelling};
        note.message = str_format(&job->arena, "expanded from macro '%.200s'", name);
        render_message(job, out, &note);
    }
}

void job_render_diagnostics(Job *job, Text *out) {
    SourceLoc last_included_at = 0;
    for (uint32_t i = 0; i < job->diagnostics.count; i++) {
        Diagnostic *diagnostic = &job->diagnostics.items[i];
        diagnostic->text_offset = (uint32_t)out->length;
        SourceLoc loc = source_outside_macros(&job->sources, diagnostic->loc);
        SourceLoc included_at = source_origin(&job->sources, loc).parent;
        if (diagnostic->severity != SEVERITY_NOTE) {
            if (included_at != last_included_at)
                render_include_trail(job, out, included_at);
            last_included_at = included_at;
        }
        render_message(job, out, diagnostic);
        if (diagnostic->severity != SEVERITY_NOTE)
            render_macro_trail(job, out, diagnostic->loc);
    }
}
