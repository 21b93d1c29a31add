// What all of libdxcompiler's interfaces share: types, statuses, and the methods of IUnknown.
//
// A pointer to an interface is a pointer to a pointer to its table of methods. Each method takes
// that as `self`. Names are those of Microsoft's documentation, so never include <windows.h> too.
#ifndef UMBER_DXCOMPILER_ABI_H
#define UMBER_DXCOMPILER_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Clients elsewhere declare a BOOL with one byte or with four. So a method returns an int, and
// writes only this through a pointer.
#ifdef _WIN32
#define STDCALL __stdcall
typedef int BOOL;
#else
#define STDCALL
typedef bool BOOL;
#endif

typedef unsigned long ULONG;
typedef int32_t HRESULT; // negative for a failure

#define S_OK ((HRESULT)0)
#define S_FALSE ((HRESULT)1)
#define E_BOUNDS ((HRESULT)0x8000000B)
#define E_NOTIMPL ((HRESULT)0x80004001)
#define E_NOINTERFACE ((HRESULT)0x80004002)
#define E_POINTER ((HRESULT)0x80004003)
#define E_FAIL ((HRESULT)0x80004005)
#define E_FILE_NOT_FOUND ((HRESULT)0x80070002)
#define E_ACCESSDENIED ((HRESULT)0x80070005)
#define E_OUTOFMEMORY ((HRESULT)0x8007000E)
#define E_INVALIDARG ((HRESULT)0x80070057)
#define E_NOT_VALID_STATE ((HRESULT)0x8007139F)
#define REGDB_E_CLASSNOTREG ((HRESULT)0x80040154)
#define DXC_E_IR_VERIFICATION_FAILED ((HRESULT)0x80AA0009)
#define DXC_E_CONTAINER_INVALID ((HRESULT)0x80AA000D)
#define DXC_E_DUPLICATE_PART ((HRESULT)0x80AA0011)
#define DXC_E_MISSING_PART ((HRESULT)0x80AA0012)
#define DXC_E_INCORRECT_ROOT_SIGNATURE ((HRESULT)0x80AA0014)
#ifdef _WIN32
#define E_NOT_FOUND ((HRESULT)0x80070490)
#else
#define E_NOT_FOUND ((HRESULT)0x8007005F)
#endif

typedef struct Guid {
    uint32_t first;
    uint16_t second, third;
    uint8_t rest[8];
} Guid;

// Defines an identifier from the five groups in which it is usually written.
#define GUID_BYTE(group, index) ((uint8_t)((uint64_t)(group) >> 8 * (index)))
#define DEFINE_GUID(name, a, b, c, d, e)                                                           \
    static const Guid name = {a,                                                                   \
                              b,                                                                   \
                              c,                                                                   \
                              {GUID_BYTE(d, 1), GUID_BYTE(d, 0), GUID_BYTE(e, 5), GUID_BYTE(e, 4), \
                               GUID_BYTE(e, 3), GUID_BYTE(e, 2), GUID_BYTE(e, 1),                  \
                               GUID_BYTE(e, 0)}}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
// Declares the type NAME, and starts the definition of its table, NAMEMethods.
#define INTERFACE(Name)                         \
    typedef struct Name##Methods Name##Methods; \
    typedef struct Name {                       \
        const Name##Methods *methods;           \
    } Name;                                     \
    struct Name##Methods

#define METHOD(Result, Name) Result(STDCALL *Name)
// NOLINTEND(bugprone-macro-parentheses)

// The first three slots of nearly every table.
#define IUNKNOWN_SLOTS                                                          \
    METHOD(HRESULT, QueryInterface)(void *self, const Guid *id, void **object); \
    METHOD(ULONG, AddRef)(void *self);                                          \
    METHOD(ULONG, Release)(void *self)

DEFINE_GUID(IID_IUnknown, 0x00000000, 0x0000, 0x0000, 0xC000, 0x000000000046);
INTERFACE(IUnknown) {
    IUNKNOWN_SLOTS;
};

// Later slots are left out, since nothing here calls them.
INTERFACE(IMalloc) {
    IUNKNOWN_SLOTS;
    METHOD(void *, Alloc)(void *self, size_t size);
    METHOD(void *, Realloc)(void *self, void *memory, size_t size);
    METHOD(void, Free)(void *self, void *memory);
};

// The library's two exports.
typedef HRESULT STDCALL CreateInstance(const Guid *class_id, const Guid *id, void **object);
typedef HRESULT STDCALL CreateInstance2(IMalloc *allocator, const Guid *class_id, const Guid *id,
                                        void **object);

#endif
