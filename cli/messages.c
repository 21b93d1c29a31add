// Standard error. Each group of messages is one write, so that those of processes in parallel do
// not mingle. It does not go through stdio, which drops text when a pipe is full and does not
// block.
#include "cli.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static char waiting[1 << 16];
static size_t waiting_size;

void cli_flush_messages(void) {
    cli_write_all(STANDARD_ERROR, waiting, waiting_size);
    waiting_size = 0;
}

void cli_say(const char *format, ...) {
    size_t room = sizeof waiting - waiting_size;
    va_list values;
    va_start(values, format);
    int length = vsnprintf(waiting + waiting_size, room, format, values);
    va_end(values);
    if (length < 0 || (size_t)length < room) {
        waiting_size += length > 0 ? (size_t)length : 0;
        return;
    }
    cli_flush_messages();
    char *text = malloc((size_t)length + 1);
    if (!text)
        return;
    va_start(values, format);
    vsnprintf(text, (size_t)length + 1, format, values);
    va_end(values);
    cli_write_all(STANDARD_ERROR, text, (size_t)length);
    free(text);
}
