// Memory for the command's own lists.
#include "cli.h"

#include <stdlib.h>

void *cli_resize(void *memory, size_t count, size_t item_size) {
    static const char message[] = "error: out of memory\n";
    void *resized = count < SIZE_MAX / item_size ? realloc(memory, count * item_size + 1) : NULL;
    if (!resized) {
        cli_write_all(STANDARD_ERROR, message, sizeof message - 1);
        _Exit(EXIT_REFUSED);
    }
    return resized;
}

// The list doubles whenever its count reaches a power of two.
void *cli_make_room(void *memory, size_t count, size_t item_size) {
    return count & (count - 1) ? memory : cli_resize(memory, count > 0 ? 2 * count : 1, item_size);
}
