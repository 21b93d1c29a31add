// Blobs: bytes with a count of references, and perhaps a code page.
#ifndef UMBER_DXCOMPILER_BLOB_H
#define UMBER_DXCOMPILER_BLOB_H

#include "interfaces.h"
#include "object.h"

// Not even CODE_PAGE_ANSI.
#define NO_CODE_PAGE UINT32_MAX

// Each of these returns null when there is no memory. UTF-8 or wide text that is empty or ends in a
// null is an IDxcBlobUtf8 or an IDxcBlobWide too.

// Memory for a blob. Clients print any blob as a string, so a null follows the `size` bytes.
void *blob_allocate(Heap *heap, size_t size);
// Takes over such memory, even if it fails. Null memory gives null.
IDxcBlob *blob_take(Heap *heap, void *storage, size_t size, uint32_t code_page);
IDxcBlob *blob_copy(Heap *heap, const void *data, size_t size, uint32_t code_page);
// A copy as CODE_PAGE_UTF8 or CODE_PAGE_WIDE, which ends in a null unless it is empty.
IDxcBlob *blob_of_text(Heap *heap, DxcBuffer text, uint32_t code_page);
// The bytes stay where they are. `owner`, which may be null, is kept for as long as the blob.
IDxcBlob *blob_borrow(Heap *heap, DxcBuffer bytes, void *owner);
// Likewise, and `allocator` frees them in the end.
IDxcBlob *blob_adopt(Heap *heap, DxcBuffer bytes, IMalloc *allocator);

// Sets `*result`, and returns E_OUTOFMEMORY if the blob is null.
HRESULT blob_hand_over(IDxcBlob *blob, IDxcBlob **result);

// These take a client's blob too. Only the second asks for its code page, and gives CODE_PAGE_ANSI
// for none.
DxcBuffer blob_bytes(IDxcBlob *blob);
DxcBuffer blob_text(IDxcBlob *blob);

#endif
