// Files on the disk, which are read only when a client asks.
#ifndef UMBER_DXCOMPILER_FILES_H
#define UMBER_DXCOMPILER_FILES_H

#include "blob.h"

// The code page may be NO_CODE_PAGE.
HRESULT file_load(Heap *heap, const wchar_t *path, uint32_t code_page, IDxcBlob **blob);
// An IDxcIncludeHandler that does that. Returns null when there is no memory.
void *file_handler_create(Heap *heap);

#endif
