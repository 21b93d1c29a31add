// Writes C headers and lists of dependencies.
#include "driver/build_files.h"

#include "base/unicode.h"

const char *driver_with_extension(Arena *arena, const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    Str stem = dot && !strpbrk(dot, "/\\") ? (Str){path, (size_t)(dot - path)} : str_of(path);
    return str_format(arena, "%.*s%s", STR_ARG(stem), extension);
}

// C++'s qualified names are allowed, because scripts use them to define a member.
static bool is_variable_name(const char *name) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:";
    const char *at = name;
    while (*at && (strchr(allowed, *at) || unicode_skip_letter(at) != at))
        utf8_take(&at);
    return (unsigned char)name[0] > '9' && *at == '\0';
}

void driver_add_header(UmberResult *result, const Request *request, Str object) {
    enum { BYTES_PER_LINE = 12 };
    static const char digits[] = "0123456789abcdef";
    Text text = {.arena = &result->job.arena};
    const char *name = request->variable_name;
    if (!name)
        name = str_format(text.arena, "g_%s", request->compile.entry_point);
    if (!is_variable_name(name))
        driver_bad_arguments(result, "'%s' cannot name a C array; choose a name with -Vn", name);
    text_format(&text, "const unsigned char %s[] = {", name);
    for (size_t i = 0; i < object.length; i++) {
        unsigned char byte = (unsigned char)object.data[i];
        char item[] = {' ', '0', 'x', digits[byte >> 4], digits[byte & 15], ','};
        if (i % BYTES_PER_LINE == 0)
            text_puts(&text, "\n ");
        text_append_bytes(&text, item, sizeof item);
    }
    text_puts(&text, "\n};\n");
    driver_add_output(result, UMBER_OUTPUT_HEADER, request->header_path, text_finish(&text));
}

// Escapes what both Make and Ninja would otherwise interpret.
static void put_path(Job *job, Text *text, const char *path) {
    // Make has no escape for these, and would run what follows them as a command.
    if (strpbrk(path, ";\t\r\n"))
        job_fatal(job, 0, "a dependency file cannot hold the semicolon, tab or line break in '%s'",
                  path);
    for (const char *at = path; *at; at++) {
        bool is_drive = at == path + 1 && *at == ':' && (at[1] == '/' || at[1] == '\\');
        if (strchr(" #|:", *at) && !is_drive) {
            for (const char *before = at; before > path && before[-1] == '\\'; before--)
                text_putc(text, '\\');
            text_putc(text, '\\');
        }
        if (*at == '$')
            text_putc(text, '$');
        text_putc(text, *at);
    }
}

// The main source is no dependency when it is standard input.
static uint32_t first_include(const UmberResult *result, const Request *request) {
    return result->dependencies.count > 0 && result->dependencies.items[0] == request->input;
}

void driver_add_depfile(UmberResult *result, const Request *request) {
    Job *job = &result->job;
    Text text = {.arena = &job->arena};
    put_path(job, &text, request->depfile_target);
    text_putc(&text, ':');
    for (uint32_t i = 0; i < result->dependencies.count; i++) {
        text_puts(&text, i > 0 ? " \\\n  " : " ");
        put_path(job, &text, result->dependencies.items[i]);
    }
    text_putc(&text, '\n');
    // With these, Make goes on when a header has been deleted.
    for (uint32_t i = first_include(result, request);
         request->phony_targets && i < result->dependencies.count; i++) {
        put_path(job, &text, result->dependencies.items[i]);
        text_puts(&text, ":\n");
    }
    driver_add_output(result, UMBER_OUTPUT_DEPFILE, request->depfile_path, text_finish(&text));
}

// Scripts read these lines, so they are dxc's to the letter.
void driver_add_include_list(UmberResult *result, const Request *request) {
    Text text = {.arena = &result->job.arena};
    for (uint32_t first = first_include(result, request), i = first; i < result->dependencies.count;
         i++) {
        const char *path = result->dependencies.items[i];
        bool is_rooted = path[0] == '/' || path[1] == ':' || strncmp(path, "./", 2) == 0;
        text_format(&text, "; Opening file [%s%s], stack top [%u]\n", is_rooted ? "" : "./", path,
                    i - first);
    }
    driver_add_output(result, UMBER_OUTPUT_INCLUDES, "-", text_finish(&text));
}
