// IDxcOperationResult and IDxcResult.
#include "result.h"

#include "text.h"

static HRESULT STDCALL get_status(void *self, HRESULT *status) {
    if (!status)
        return E_INVALIDARG;
    *status = ((Result *)object_of(self))->status;
    return S_OK;
}

static HRESULT share_output(const Result *result, DxcOutput kind, IDxcBlob **blob) {
    if (!blob)
        return E_INVALIDARG;
    *blob = com_retain(result->outputs[kind].blob);
    return S_OK;
}

static HRESULT STDCALL get_primary(void *self, IDxcBlob **primary) {
    const Result *result = object_of(self);
    return share_output(result, result->primary, primary);
}

static HRESULT STDCALL get_messages(void *self, IDxcBlob **messages) {
    return share_output(object_of(self), DXC_OUT_ERRORS, messages);
}

static int STDCALL has_output(void *self, uint32_t kind) {
    return kind < DXC_OUT_COUNT && ((Result *)object_of(self))->outputs[kind].blob;
}

static HRESULT STDCALL get_output(void *self, uint32_t kind, const Guid *id, void **output,
                                  IDxcBlob **name) {
    const Result *result = object_of(self);
    if (name)
        *name = NULL;
    if (output)
        *output = NULL;
    if (!output || !has_output(self, kind))
        return E_INVALIDARG;
    IDxcBlob *blob = result->outputs[kind].blob;
    HRESULT status = blob->methods->QueryInterface(blob, id, output);
    if (name && status >= 0)
        *name = com_retain(result->outputs[kind].name);
    return status;
}

static uint32_t STDCALL count_outputs(void *self) {
    uint32_t count = 0;
    for (uint32_t kind = 0; kind < DXC_OUT_COUNT; kind++)
        count += has_output(self, kind);
    return count;
}

static uint32_t STDCALL get_kind(void *self, uint32_t index) {
    for (uint32_t kind = 0; kind < DXC_OUT_COUNT; kind++)
        if (has_output(self, kind) && index-- == 0)
            return kind;
    return DXC_OUT_NONE;
}

static uint32_t STDCALL get_primary_kind(void *self) {
    return ((Result *)object_of(self))->primary;
}

static void destroy(void *object) {
    Result *result = object;
    for (size_t kind = 0; kind < DXC_OUT_COUNT; kind++) {
        com_release(result->outputs[kind].blob);
        com_release(result->outputs[kind].name);
    }
}

static const IDxcResultMethods methods = {
    IUNKNOWN_METHODS,
    .GetStatus = get_status,
    .GetResult = get_primary,
    .GetErrorBuffer = get_messages,
    .HasOutput = has_output,
    .GetOutput = get_output,
    .GetNumOutputs = count_outputs,
    .GetOutputByIndex = get_kind,
    .PrimaryOutput = get_primary_kind,
};

Result *result_create(Heap *heap, const UmberResult *call, HRESULT refused) {
    static const Class class = {
        destroy, {{&IID_IDxcResult, &methods}, {&IID_IDxcOperationResult, &methods}}};
    HRESULT status = status_of(call, refused);
    Result *result = status == E_OUTOFMEMORY ? NULL : object_create(heap, &class, sizeof *result);
    if (!result)
        return NULL;
    result->status = status;
    result_set(result, DXC_OUT_ERRORS,
               blob_of_text(heap, text_of_utf8(umber_result_messages(call)), CODE_PAGE_UTF8), NULL);
    return result;
}

void result_set(Result *result, DxcOutput kind, IDxcBlob *blob, const char *name) {
    if (!result) {
        com_release(blob);
        return;
    }
    result->outputs[kind].blob = blob;
    if (name)
        result->outputs[kind].name =
            blob_of_text(result->object.heap, text_of_utf8(name), CODE_PAGE_WIDE);
    result->is_incomplete |= !blob || (name && !result->outputs[kind].name);
}

HRESULT result_hand_over(Result *result, const Guid *id, void **object) {
    if (result && result->is_incomplete) {
        com_release(result);
        result = NULL;
    }
    return object_hand_over(result, id, object);
}
