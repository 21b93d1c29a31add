// What the command needs under Node, besides its own sources.
#ifdef __EMSCRIPTEN__

#include <emscripten.h>
#include <poll.h>
#include <unistd.h>

// clang-format off
EM_JS(void, sleep_in_node, (int milliseconds), {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
})

EM_JS(int, is_terminal_in_node, (int descriptor), {
    return require('node:tty').isatty(descriptor);
})
// clang-format on

// Emscripten's takes a pipe for a terminal.
int isatty(int descriptor) {
    return is_terminal_in_node(descriptor);
}

// Emscripten's returns at once, so `batch --watch` or a full pipe would keep a core busy. Node
// cannot wait on a descriptor, but each caller tries it again.
int poll(struct pollfd *descriptors, nfds_t count, int milliseconds) {
    (void)descriptors;
    sleep_in_node(milliseconds < 0 ? 1 : milliseconds);
    return (int)count;
}

#endif
