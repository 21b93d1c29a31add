// Formats text, within a limit that grows with the module.
#include "text/printer.h"

// Constants and copies are spelt out part by part, which can take far more text than code.
static uint64_t limit_text(const IrModule *module) {
    enum { ALLOWANCE = 8 << 20, BYTES_PER_ITEM = 1 << 10 };
    uint64_t items = (uint64_t)module->constants.count + module->globals.count;
    for (uint32_t i = 0; i < module->types.count; i++)
        items += module->types.items[i]->kind == IR_TYPE_STRUCT ? module->types.items[i]->count : 1;
    for (uint32_t i = 0; i < module->functions.count; i++)
        items += module->functions.items[i]->code.count;
    return ALLOWANCE + BYTES_PER_ITEM * items;
}

Printer print_start(IrModule *module, const Dialect *dialect) {
    Arena *arena = &module->job->scratch;
    return (Printer){.job = module->job,
                     .arena = arena,
                     .module = module,
                     .dialect = dialect,
                     .code.arena = arena,
                     .spare.arena = arena,
                     .text_limit = limit_text(module),
                     .members = NEW_ARRAY(arena, const char **, module->types.count)};
}

static void append_number(Text *text, uint32_t number) {
    char digits[10];
    size_t start = sizeof digits;
    do {
        digits[--start] = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    text_append_bytes(text, digits + start, sizeof digits - start);
}

// The C library's formatting would take most of the writer's time.
static void append_values(Printer *printer, Text *text, const char *format, va_list values) {
    size_t start = text->length;
    for (const char *mark; (mark = strchr(format, '%')) != NULL; format = mark + 2) {
        text_append_bytes(text, format, (size_t)(mark - format));
        if (mark[1] == 's')
            text_puts(text, va_arg(values, const char *));
        else
            append_number(text, va_arg(values, uint32_t));
    }
    text_puts(text, format);
    printer->text_length += text->length - start;
    if (printer->text_length > printer->text_limit)
        job_fatal(printer->job, printer->loc,
                  "the %s passes the limit of %llu bytes for a shader of this size",
                  printer->module->options->target->name, (unsigned long long)printer->text_limit);
}

void print_append(Printer *printer, Text *text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    append_values(printer, text, format, values);
    va_end(values);
}

const char *print_format(Printer *printer, const char *format, ...) {
    printer->spare.length = 0;
    va_list values;
    va_start(values, format);
    append_values(printer, &printer->spare, format, values);
    va_end(values);
    return str_copy(printer->arena, (Str){printer->spare.data, printer->spare.length});
}

void print_list(Printer *printer, Text *list, const char *item) {
    print_append(printer, list, list->length > 0 ? ", %s" : "%s", item);
}

static void start_line(Printer *printer, char first) {
    printer->indent -= first == '}';
    for (uint32_t i = 0; i < printer->indent; i++)
        text_append(&printer->code, STR("  "));
}

void print_opening(Printer *printer, const char *line) {
    if (printer->opening) {
        start_line(printer, *printer->opening);
        print_append(printer, &printer->code, "%s\n", printer->opening);
        printer->indent++;
    }
    printer->opening = line;
}

bool print_drop_opening(Printer *printer) {
    bool is_held = printer->opening != NULL;
    printer->opening = NULL;
    return is_held;
}

void print_line(Printer *printer, const char *format, ...) {
    Text *code = &printer->code;
    print_opening(printer, NULL);
    start_line(printer, *format);
    va_list values;
    va_start(values, format);
    append_values(printer, code, format, values);
    va_end(values);
    printer->indent += code->data[code->length - 1] == '{';
    text_putc(code, '\n');
}

void print_refuse(Printer *printer, const char *format, ...) {
    Text construct = {.arena = printer->arena};
    va_list values;
    va_start(values, format);
    text_vformat(&construct, format, values);
    va_end(values);
    job_fatal(printer->job, printer->loc, "%s cannot express %s",
              printer->module->options->target->name, text_finish(&construct).data);
}
