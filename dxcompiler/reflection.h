// Direct3D 12's reflection of a shader or a library.
#ifndef UMBER_DXCOMPILER_REFLECTION_H
#define UMBER_DXCOMPILER_REFLECTION_H

#include "heap.h"

// Makes the interface `id`, such as ID3D12ShaderReflection, in `*object`, which is null on entry.
// The bytes are a container, perhaps a PDB's, or else the bare parts of DXC_OUT_REFLECTION. They
// may be hostile or unaligned, and do not outlast the call.
HRESULT reflection_create(Heap *heap, const void *data, size_t size, const Guid *id, void **object);

#endif
