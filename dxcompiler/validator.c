// IDxcValidator and IDxcValidator2, which check a container and sign it.
#include "classes.h"
#include "result.h"
#include "version.h"

#include <string.h>

static Result *check(Heap *heap, DxcBuffer bytes, uint32_t flags) {
    UmberToolInfo info = {
        .struct_size = sizeof info, .input = bytes.data, .input_size = bytes.size};
    bool is_root_only = flags & DXC_VALIDATE_ROOT_SIGNATURE;
    UmberResult *verdict =
        is_root_only ? umber_check_root_signature(heap_context(heap), bytes.data, bytes.size)
                     : umber_validate(heap_context(heap), &info);
    Result *result =
        result_create(heap, verdict,
                      is_root_only ? DXC_E_INCORRECT_ROOT_SIGNATURE : DXC_E_IR_VERIFICATION_FAILED);
    umber_result_destroy(verdict);
    return result;
}

// Clients move bindings in a signed container and have it signed again, so what is checked is a
// copy with no signature. Null when there is no memory.
static Result *check_and_sign(Heap *heap, IDxcBlob *shader, const UmberOutput *whole,
                              uint32_t flags) {
    enum { SIGNATURE_AT = 4, SIGNATURE_SIZE = 16 };
    IDxcBlob *copy = blob_copy(heap, whole->data, whole->size, NO_CODE_PAGE);
    if (!copy)
        return NULL;
    memset((char *)blob_bytes(copy).data + SIGNATURE_AT, 0, SIGNATURE_SIZE);
    Result *result = check(heap, blob_bytes(copy), flags);
    if (result && result->status == S_OK) {
        IDxcBlob *signed_blob = com_retain(flags & DXC_VALIDATE_IN_PLACE ? shader : copy);
        umber_sign_container((void *)blob_bytes(signed_blob).data, whole->size);
        result->primary = DXC_OUT_OBJECT;
        result_set(result, DXC_OUT_OBJECT, signed_blob, NULL);
    }
    com_release(copy);
    return result;
}

// The debug module only gives Microsoft's messages their lines.
static HRESULT STDCALL validate_with_debug(void *self, IDxcBlob *shader, uint32_t flags,
                                           const DxcBuffer *debug_module, IDxcResult **out) {
    const uint32_t known =
        DXC_VALIDATE_IN_PLACE | DXC_VALIDATE_ROOT_SIGNATURE | DXC_VALIDATE_MODULE;
    Heap *heap = heap_of(self);
    (void)debug_module;
    if (!out)
        return E_INVALIDARG;
    *out = NULL;
    if (!shader || flags & ~known)
        return E_INVALIDARG;
    if (flags & DXC_VALIDATE_MODULE)
        return E_NOTIMPL;
    DxcBuffer bytes = blob_bytes(shader);
    UmberResult *parts = umber_split_container(heap_context(heap), bytes.data, bytes.size);
    const UmberOutput *whole = umber_result_find_output(parts, UMBER_OUTPUT_OBJECT);
    HRESULT status = E_INVALIDARG; // for a PDB
    if (!whole || whole->data == bytes.data)
        status = result_hand_over(whole ? check_and_sign(heap, shader, whole, flags)
                                        : result_create(heap, parts, DXC_E_CONTAINER_INVALID),
                                  &IID_IDxcResult, (void **)out);
    umber_result_destroy(parts);
    return status;
}

static HRESULT STDCALL validate(void *self, IDxcBlob *shader, uint32_t flags, IDxcResult **result) {
    return validate_with_debug(self, shader, flags, NULL, result);
}

void *validator_create(Heap *heap) {
    static const IDxcValidatorMethods methods = {IUNKNOWN_METHODS, .Validate = validate,
                                                 .ValidateWithDebug = validate_with_debug};
    static const Class class = {
        NULL,
        {{&IID_IDxcValidator, &methods}, {&IID_IDxcValidator2, &methods}, VERSION_INTERFACES}};
    return object_create(heap, &class, sizeof(Versioned));
}
