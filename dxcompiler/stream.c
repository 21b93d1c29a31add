// IStream, by which clients give a blob to Microsoft's DIA.
#include "stream.h"

#include <string.h>

typedef struct Stream {
    Object object;
    IDxcBlob *blob;
    size_t position; // never past the end
} Stream;

static HRESULT STDCALL read_bytes(void *self, void *buffer, ULONG size, ULONG *count) {
    Stream *stream = object_of(self);
    if (!buffer)
        return E_POINTER;
    DxcBuffer bytes = blob_bytes(stream->blob);
    size_t left = bytes.size - stream->position, taken = size < left ? size : left;
    memcpy(buffer, (const char *)bytes.data + stream->position, taken);
    stream->position += taken;
    if (count)
        *count = (ULONG)taken;
    return taken == size ? S_OK : S_FALSE;
}

static HRESULT STDCALL seek(void *self, int64_t distance, uint32_t origin, uint64_t *position) {
    Stream *stream = object_of(self);
    size_t size = blob_bytes(stream->blob).size, origins[] = {0, stream->position, size};
    if (origin >= sizeof origins / sizeof *origins || origins[origin] + (uint64_t)distance > size)
        return E_INVALIDARG;
    stream->position = (size_t)(origins[origin] + (uint64_t)distance);
    if (position)
        *position = stream->position;
    return S_OK;
}

static HRESULT STDCALL describe(void *self, StreamFacts *facts, uint32_t flags) {
    enum { STGTY_STREAM = 2 };
    (void)flags;
    if (!facts)
        return E_POINTER;
    *facts = (StreamFacts){.type = STGTY_STREAM,
                           .size = blob_bytes(((Stream *)object_of(self))->blob).size};
    return S_OK;
}

// Microsoft's stream lacks the rest too.

static HRESULT STDCALL write_bytes(void *self, const void *data, ULONG size, ULONG *count) {
    (void)self, (void)data, (void)size, (void)count;
    return E_NOTIMPL;
}

static HRESULT STDCALL set_size(void *self, uint64_t size) {
    (void)self, (void)size;
    return E_NOTIMPL;
}

static HRESULT STDCALL copy_to(void *self, IStream *to, uint64_t size, uint64_t *read,
                               uint64_t *written) {
    (void)self, (void)to, (void)size, (void)read, (void)written;
    return E_NOTIMPL;
}

static HRESULT STDCALL commit(void *self, uint32_t flags) {
    (void)self, (void)flags;
    return E_NOTIMPL;
}

static HRESULT STDCALL revert(void *self) {
    (void)self;
    return E_NOTIMPL;
}

static HRESULT STDCALL change_lock(void *self, uint64_t offset, uint64_t size, uint32_t type) {
    (void)self, (void)offset, (void)size, (void)type;
    return E_NOTIMPL;
}

static HRESULT STDCALL clone_stream(void *self, IStream **copy) {
    (void)self, (void)copy;
    return E_NOTIMPL;
}

static void destroy(void *object) {
    com_release(((Stream *)object)->blob);
}

void *stream_create(Heap *heap, IDxcBlob *blob) {
    static const IStreamMethods methods = {
        IUNKNOWN_METHODS,          .Read = read_bytes,
        .Write = write_bytes,      .Seek = seek,
        .SetSize = set_size,       .CopyTo = copy_to,
        .Commit = commit,          .Revert = revert,
        .LockRegion = change_lock, .UnlockRegion = change_lock,
        .Stat = describe,          .Clone = clone_stream,
    };
    static const Class class = {destroy,
                                {{&IID_IStream, &methods}, {&IID_ISequentialStream, &methods}}};
    Stream *stream = object_create(heap, &class, sizeof *stream);
    if (stream)
        stream->blob = com_retain(blob);
    return stream;
}
