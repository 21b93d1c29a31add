// IDxcVersionInfo, IDxcVersionInfo2 and IDxcVersionInfo3.
#include "version.h"

#include "system.h"

#include <string.h>

typedef struct Version {
    Versioned base;
    void *owner;
} Version;

static const UmberCompilerVersion *version_of(void *self) {
    const UmberCompilerVersion *version = ((Versioned *)object_of(self))->version;
    return version ? version : umber_compiler_version();
}

static HRESULT hand_over(const char *text, char **copy) {
    *copy = system_copy(text, strlen(text) + 1);
    return *copy ? S_OK : E_OUTOFMEMORY;
}

static HRESULT STDCALL get_version(void *self, uint32_t *major, uint32_t *minor) {
    if (!major || !minor)
        return E_INVALIDARG;
    *major = version_of(self)->major;
    *minor = version_of(self)->minor;
    return S_OK;
}

static HRESULT STDCALL get_flags(void *self, uint32_t *flags) {
    if (!flags)
        return E_INVALIDARG;
    *flags = version_of(self)->flags;
    return S_OK;
}

static HRESULT STDCALL get_commit(void *self, uint32_t *count, char **hash) {
    if (!count || !hash)
        return E_INVALIDARG;
    *count = version_of(self)->commit_count;
    return hand_over(version_of(self)->commit, hash);
}

static HRESULT STDCALL get_text(void *self, char **text) {
    return text ? hand_over(version_of(self)->text, text) : E_INVALIDARG;
}

const IDxcVersionInfoMethods version_methods = {
    IUNKNOWN_METHODS,
    .GetVersion = get_version,
    .GetFlags = get_flags,
    .GetCommitInfo = get_commit,
};

const IDxcVersionInfo3Methods version_text_methods = {
    IUNKNOWN_METHODS,
    .GetCustomVersionString = get_text,
};

static void destroy(void *object) {
    com_release(((Version *)object)->owner);
}

void *version_create(Heap *heap, const UmberCompilerVersion *version, void *owner) {
    static const Class class = {destroy, {VERSION_INTERFACES}};
    Version *object = object_create(heap, &class, sizeof *object);
    if (object) {
        object->base.version = version;
        object->owner = com_retain(owner);
    }
    return object;
}
