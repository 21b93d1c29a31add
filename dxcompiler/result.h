// What an operation gives: a status, and blobs with names.
#ifndef UMBER_DXCOMPILER_RESULT_H
#define UMBER_DXCOMPILER_RESULT_H

#include "blob.h"

typedef struct Result {
    Object object;
    HRESULT status;
    DxcOutput primary;
    struct {
        IDxcBlob *blob, *name;
    } outputs[DXC_OUT_COUNT];
    bool is_incomplete; // memory ran out for one of those
} Result;

// Takes the status and the messages of a call to umber. Returns null when there is no memory, now
// or in that call.
Result *result_create(Heap *heap, const UmberResult *call, HRESULT refused);

// These take a null result too. The first takes over the blob; a null one means that memory ran
// out. The name may be null.
void result_set(Result *result, DxcOutput kind, IDxcBlob *blob, const char *name);
// Like object_hand_over.
HRESULT result_hand_over(Result *result, const Guid *id, void **object);

#endif
