// A client's own include handler and blobs, which are as unhelpful as real ones have been.
#ifndef UMBER_TESTS_DXCOMPILER_HANDLER_H
#define UMBER_TESTS_DXCOMPILER_HANDLER_H

#include "client.h"

enum { MAX_FILES = 4 };

// Any use of its IUnknown fails the test.
typedef struct Handler {
    IDxcIncludeHandler interface;
    struct {
        const char *path; // with `/`
        const char *text;
    } files[MAX_FILES];
    // If this is not null it answers for every other path, which otherwise is E_FAIL.
    HRESULT (*otherwise)(IDxcBlob **source);
    char asked[1024]; // each path, and a space
} Handler;

extern const IDxcIncludeHandlerMethods handler_methods;
// HANDLER({"./a.h", "text"}, ...)
#define HANDLER(...)                                              \
    {                                                             \
        .interface = {&handler_methods}, .files = { __VA_ARGS__ } \
    }

// A copy that is only an IDxcBlob, has no null after it, and is overwritten when it is released.
// Null data stays null.
IDxcBlob *plain_blob(const void *data, size_t size);
extern atomic_long plain_blobs_alive;

#endif
