// Writes C headers and dependency files.
#include "driver/build_files.h"

const char *driver_with_extension(Arena *arena, const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    Str stem = dot && !strpbrk(dot, "/\\") ? (Str){path, (size_t)(dot - path)} : str_of(path);
    return str_format(arena, "%.*s%s", STR_ARG(stem), extension);
}

// C++'s qualified names are allowed, because scripts use them to define a member.
static bool is_variable_name(const char *name) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:";
    return name[0] > '9' && name[strspn(name, allowed)] == '\0';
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

static const char *depfile_target(const Request *request) {
    const char *choices[] = {request->depfile_target, request->object_path, request->header_path,
                             request->listing_path, request->preprocessed_path};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (choices[i])
            return choices[i];
    return request->input;
}

void driver_add_depfile(UmberResult *result, const Request *request) {
    Job *job = &result->job;
    Text text = {.arena = &job->arena};
    put_path(job, &text, depfile_target(request));
    text_putc(&text, ':');
    for (uint32_t i = 0; i < result->dependencies.count; i++) {
        text_puts(&text, i > 0 ? " \\\n  " : " ");
        put_path(job, &text, result->dependencies.items[i]);
    }
    text_putc(&text, '\n');

    const char *path = request->depfile_path;
    if (!path && request->write_depfile)
        path = driver_with_extension(&job->arena, request->input, ".d");
    driver_add_output(result, UMBER_OUTPUT_DEPFILE, path ? path : "-", text_finish(&text));
}
