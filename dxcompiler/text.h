// Unicode text, from any of its encodings to UTF-8 or to wchar_t.
#ifndef UMBER_DXCOMPILER_TEXT_H
#define UMBER_DXCOMPILER_TEXT_H

#include "heap.h"
#include "interfaces.h"

// These two give the text without its null.
DxcBuffer text_of_utf8(const char *string);
DxcBuffer text_of_wide(const wchar_t *string);

// The bytes in one unit of a code page: 1, 2 or 4.
size_t text_unit_size(uint32_t code_page);
bool text_ends_in_null(DxcBuffer text);

// Lets a byte order mark choose the code page if none is given, and drops the mark.
DxcBuffer text_without_mark(DxcBuffer text);

// Writes the text as CODE_PAGE_UTF8 or CODE_PAGE_WIDE, unless `out` is null, and returns the count
// of bytes. Any code page of single bytes is taken for UTF-8. What is malformed is replaced, except
// from bytes to bytes.
size_t text_convert(DxcBuffer text, uint32_t code_page, void *out);
// The same in memory of its own, followed by a null. Returns null when there is no memory.
void *text_copy(Heap *heap, DxcBuffer text, uint32_t code_page);

// A copy of a path as dxc spells it for clients: with the system's separators, none doubled, and
// `./` before it if it is relative. Returns null when there is no memory.
wchar_t *text_of_path(Heap *heap, const char *path);

#endif
