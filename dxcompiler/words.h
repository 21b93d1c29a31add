// A list of arguments, as UTF-8 for umber or as wide strings for a client.
#ifndef UMBER_DXCOMPILER_WORDS_H
#define UMBER_DXCOMPILER_WORDS_H

#include "text.h"

// Starts as `Words words = {.heap = heap, .code_page = CODE_PAGE_UTF8}`.
typedef struct Words {
    Heap *heap;
    uint32_t code_page;
    HRESULT status; // of the first addition that failed; none is made after it
    void **items;
    uint32_t count, capacity;
} Words;

// What the older interfaces take in place of one list. Any pointer may be null.
typedef struct Parameters {
    const wchar_t *name, *entry_point, *profile;
    const wchar_t **arguments;
    uint32_t argument_count;
    const DxcDefine *defines;
    uint32_t define_count;
} Parameters;

// Adds one word.
void words_add_joined(Words *words, const DxcBuffer *pieces, size_t count);
// Each returns the list's status. A null string is E_INVALIDARG.
HRESULT words_add_utf8(Words *words, const char *const *strings, uint32_t count);
HRESULT words_add_wide(Words *words, const wchar_t *const *strings, uint32_t count);
HRESULT words_add_defines(Words *words, const DxcDefine *defines, uint32_t count);
// All but the name.
HRESULT words_add_parameters(Words *words, const Parameters *parameters);

void words_destroy(Words *words);

// Makes an IDxcCompilerArgs.
HRESULT compiler_arguments_build(Heap *heap, const Parameters *parameters, IDxcCompilerArgs **list);

#endif
