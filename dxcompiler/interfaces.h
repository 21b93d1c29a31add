// The classes and interfaces of dxcapi.h that the library has. Where one interface extends another,
// they share a type here, and a comment marks the slots that each adds.
#ifndef UMBER_DXCOMPILER_INTERFACES_H
#define UMBER_DXCOMPILER_INTERFACES_H

#include "abi.h"

// clang-format off
DEFINE_GUID(CLSID_DxcCompiler, 0x73E22D93, 0xE6CE, 0x47F3, 0xB5BF, 0xF0664F39C1B0);
DEFINE_GUID(CLSID_DxcCompilerArgs, 0x3E56AE82, 0x224D, 0x470F, 0xA1A1, 0xFE3016EE9F9D);
DEFINE_GUID(CLSID_DxcContainerBuilder, 0x94134294, 0x411F, 0x4574, 0xB4D0, 0x8741E25240D2);
DEFINE_GUID(CLSID_DxcContainerReflection, 0xB9F54489, 0x55B8, 0x400C, 0xBA3A, 0x1675E4728B91);
DEFINE_GUID(CLSID_DxcPdbUtils, 0x54621DFB, 0xF2CE, 0x457E, 0xAE8C, 0xEC355FAEEC7C);
DEFINE_GUID(CLSID_DxcUtils, 0x6245D6AF, 0x66E0, 0x48FD, 0x80B4, 0x4D271796748C);
DEFINE_GUID(CLSID_DxcValidator, 0x8CA3E215, 0xF728, 0x4CF3, 0x8CDD, 0x88AF917587A1);

// Blobs

enum {
    CODE_PAGE_ANSI = 0,
    CODE_PAGE_UTF8 = 65001,
    CODE_PAGE_UTF16 = 1200,
    CODE_PAGE_UTF16_BIG = 1201,
    CODE_PAGE_UTF32 = 12000,
    CODE_PAGE_UTF32_BIG = 12001,
    CODE_PAGE_WIDE = sizeof(wchar_t) == 2 ? CODE_PAGE_UTF16 : CODE_PAGE_UTF32
};

typedef struct DxcBuffer {
    const void *data;
    size_t size;
    uint32_t code_page;
} DxcBuffer;

DEFINE_GUID(IID_IDxcBlob, 0x8BA5FB08, 0x5195, 0x40E2, 0xAC58, 0x0D989C3A0102);
DEFINE_GUID(IID_IDxcBlobEncoding, 0x7241D424, 0x2646, 0x4191, 0x97C0, 0x98E96E42FC68);
DEFINE_GUID(IID_IDxcBlobUtf8, 0x3DA636C9, 0xBA71, 0x4024, 0xA301, 0x30CBF125305B);
DEFINE_GUID(IID_IDxcBlobWide, 0xA3F84EAB, 0x0FAA, 0x497E, 0xA39C, 0xEE6ED60B2D84);
INTERFACE(IDxcBlob) {
    IUNKNOWN_SLOTS;
    METHOD(void *, GetBufferPointer)(void *self);
    METHOD(size_t, GetBufferSize)(void *self);
    // IDxcBlobEncoding
    METHOD(HRESULT, GetEncoding)(void *self, BOOL *is_known, uint32_t *code_page);
    // IDxcBlobUtf8 or IDxcBlobWide
    METHOD(const void *, GetStringPointer)(void *self);
    METHOD(size_t, GetStringLength)(void *self);
};

typedef struct StreamFacts { // STATSTG
    wchar_t *name;
    uint32_t type;
    uint64_t size;
    uint32_t unused[14];
} StreamFacts;

DEFINE_GUID(IID_ISequentialStream, 0x0C733A30, 0x2A1C, 0x11CE, 0xADE5, 0x00AA0044773D);
DEFINE_GUID(IID_IStream, 0x0000000C, 0x0000, 0x0000, 0xC000, 0x000000000046);
INTERFACE(IStream) {
    IUNKNOWN_SLOTS;
    METHOD(HRESULT, Read)(void *self, void *buffer, ULONG size, ULONG *count);
    METHOD(HRESULT, Write)(void *self, const void *data, ULONG size, ULONG *count);
    // IStream
    METHOD(HRESULT, Seek)(void *self, int64_t distance, uint32_t origin, uint64_t *position);
    METHOD(HRESULT, SetSize)(void *self, uint64_t size);
    METHOD(HRESULT, CopyTo)(void *self, IStream *to, uint64_t size, uint64_t *read,
                            uint64_t *written);
    METHOD(HRESULT, Commit)(void *self, uint32_t flags);
    METHOD(HRESULT, Revert)(void *self);
    METHOD(HRESULT, LockRegion)(void *self, uint64_t offset, uint64_t size, uint32_t type);
    METHOD(HRESULT, UnlockRegion)(void *self, uint64_t offset, uint64_t size, uint32_t type);
    METHOD(HRESULT, Stat)(void *self, StreamFacts *facts, uint32_t flags);
    METHOD(HRESULT, Clone)(void *self, IStream **copy);
};

// Results

typedef enum DxcOutput {
    DXC_OUT_NONE = 0,
    DXC_OUT_OBJECT = 1,
    DXC_OUT_ERRORS = 2,
    DXC_OUT_PDB = 3,
    DXC_OUT_SHADER_HASH = 4,
    DXC_OUT_DISASSEMBLY = 5,
    DXC_OUT_HLSL = 6,
    DXC_OUT_TEXT = 7,
    DXC_OUT_REFLECTION = 8,
    DXC_OUT_ROOT_SIGNATURE = 9,
    DXC_OUT_REMARKS = 11,
    DXC_OUT_COUNT
} DxcOutput;

DEFINE_GUID(IID_IDxcOperationResult, 0xCEDB484A, 0xD4E9, 0x445A, 0xB991, 0xCA21CA157DC2);
DEFINE_GUID(IID_IDxcResult, 0x58346CDA, 0xDDE7, 0x4497, 0x9461, 0x6F87AF5E0659);
INTERFACE(IDxcResult) {
    IUNKNOWN_SLOTS;
    METHOD(HRESULT, GetStatus)(void *self, HRESULT *status);
    METHOD(HRESULT, GetResult)(void *self, IDxcBlob **primary);
    METHOD(HRESULT, GetErrorBuffer)(void *self, IDxcBlob **messages);
    // IDxcResult
    METHOD(int, HasOutput)(void *self, uint32_t kind);
    METHOD(HRESULT, GetOutput)(void *self, uint32_t kind, const Guid *id, void **output,
                               IDxcBlob **name);
    METHOD(uint32_t, GetNumOutputs)(void *self);
    METHOD(uint32_t, GetOutputByIndex)(void *self, uint32_t index);
    METHOD(uint32_t, PrimaryOutput)(void *self);
};

// Compiling

typedef struct DxcDefine {
    const wchar_t *name, *value;
} DxcDefine;

DEFINE_GUID(IID_IDxcIncludeHandler, 0x7F61FC7D, 0x950D, 0x467F, 0xB3E3, 0x3C02FB49187C);
INTERFACE(IDxcIncludeHandler) {
    IUNKNOWN_SLOTS;
    METHOD(HRESULT, LoadSource)(void *self, const wchar_t *path, IDxcBlob **source);
};

DEFINE_GUID(IID_IDxcCompilerArgs, 0x73EFFE2A, 0x70DC, 0x45F8, 0x9690, 0xEFF64C02429D);
INTERFACE(IDxcCompilerArgs) {
    IUNKNOWN_SLOTS;
    METHOD(const wchar_t **, GetArguments)(void *self);
    METHOD(uint32_t, GetCount)(void *self);
    METHOD(HRESULT, AddArguments)(void *self, const wchar_t **arguments, uint32_t count);
    METHOD(HRESULT, AddArgumentsUTF8)(void *self, const char **arguments, uint32_t count);
    METHOD(HRESULT, AddDefines)(void *self, const DxcDefine *defines, uint32_t count);
};

DEFINE_GUID(IID_IDxcCompiler, 0x8C210BF3, 0x011F, 0x4422, 0x8D70, 0x6F9ACB8DB617);
DEFINE_GUID(IID_IDxcCompiler2, 0xA005A9D9, 0xB8BB, 0x4594, 0xB5C9, 0x0E633BEC4D37);
INTERFACE(IDxcCompiler) {
    IUNKNOWN_SLOTS;
    METHOD(HRESULT, Compile)(void *self, IDxcBlob *source, const wchar_t *name,
                             const wchar_t *entry_point, const wchar_t *profile,
                             const wchar_t **arguments, uint32_t argument_count,
                             const DxcDefine *defines, uint32_t define_count,
                             IDxcIncludeHandler *handler, IDxcResult **result);
    METHOD(HRESULT, Preprocess)(void *self, IDxcBlob *source, const wchar_t *name,
                                const wchar_t **arguments, uint32_t argument_count,
                                const DxcDefine *defines, uint32_t define_count,
                                IDxcIncludeHandler *handler, IDxcResult **result);
    METHOD(HRESULT, Disassemble)(void *self, IDxcBlob *shader, IDxcBlob **listing);
    // IDxcCompiler2
    METHOD(HRESULT, CompileWithDebug)(void *self, IDxcBlob *source, const wchar_t *name,
                                      const wchar_t *entry_point, const wchar_t *profile,
                                      const wchar_t **arguments, uint32_t argument_count,
                                      const DxcDefine *defines, uint32_t define_count,
                                      IDxcIncludeHandler *handler, IDxcResult **result,
                                      wchar_t **pdb_name, IDxcBlob **pdb);
};

DEFINE_GUID(IID_IDxcCompiler3, 0x228B4687, 0x5A6A, 0x4730, 0x900C, 0x9702B2203F54);
INTERFACE(IDxcCompiler3) {
    IUNKNOWN_SLOTS;
    METHOD(HRESULT, Compile)(void *self, const DxcBuffer *source, const wchar_t **arguments,
                             uint32_t count, IDxcIncludeHandler *handler, const Guid *id,
                             void **result);
    METHOD(HRESULT, Disassemble)(void *self, const DxcBuffer *shader, const Guid *id,
                                 void **result);
};

// Utilities

DEFINE_GUID(IID_IDxcLibrary, 0xE5204DC7, 0xD18C, 0x4C3C, 0xBDFB, 0x851673980FE7);
INTERFACE(IDxcLibrary) {
    IUNKNOWN_SLOTS;
    METHOD(HRESULT, SetMalloc)(void *self, IMalloc *allocator);
    METHOD(HRESULT, CreateBlobFromBlob)(void *self, IDxcBlob *whole, uint32_t offset, uint32_t size,
                                        IDxcBlob **blob);
    METHOD(HRESULT, CreateBlobFromFile)(void *self, const wchar_t *path, const uint32_t *code_page,
                                        IDxcBlob **blob);
    METHOD(HRESULT, CreateBlobWithEncodingFromPinned)(void *self, const void *data, uint32_t size,
                                                      uint32_t code_page, IDxcBlob **blob);
    METHOD(HRESULT, CreateBlobWithEncodingOnHeapCopy)(void *self, const void *data, uint32_t size,
                                                      uint32_t code_page, IDxcBlob **blob);
    METHOD(HRESULT, CreateBlobWithEncodingOnMalloc)(void *self, const void *data, IMalloc *owner,
                                                    uint32_t size, uint32_t code_page,
                                                    IDxcBlob **blob);
    METHOD(HRESULT, CreateIncludeHandler)(void *self, IDxcIncludeHandler **handler);
    METHOD(HRESULT, CreateStreamFromBlobReadOnly)(void *self, IDxcBlob *blob, IStream **stream);
    METHOD(HRESULT, GetBlobAsUtf8)(void *self, IDxcBlob *blob, IDxcBlob **text);
    METHOD(HRESULT, GetBlobAsWide)(void *self, IDxcBlob *blob, IDxcBlob **text);
};

DEFINE_GUID(IID_IDxcUtils, 0x4605C4CB, 0x2019, 0x492A, 0xADA4, 0x65F20BB7D67F);
INTERFACE(IDxcUtils) {
    IUNKNOWN_SLOTS;
    METHOD(HRESULT, CreateBlobFromBlob)(void *self, IDxcBlob *whole, uint32_t offset, uint32_t size,
                                        IDxcBlob **blob);
    METHOD(HRESULT, CreateBlobFromPinned)(void *self, const void *data, uint32_t size,
                                          uint32_t code_page, IDxcBlob **blob);
    METHOD(HRESULT, MoveToBlob)(void *self, const void *data, IMalloc *owner, uint32_t size,
                                uint32_t code_page, IDxcBlob **blob);
    METHOD(HRESULT, CreateBlob)(void *self, const void *data, uint32_t size, uint32_t code_page,
                                IDxcBlob **blob);
    METHOD(HRESULT, LoadFile)(void *self, const wchar_t *path, const uint32_t *code_page,
                              IDxcBlob **blob);
    METHOD(HRESULT, CreateReadOnlyStreamFromBlob)(void *self, IDxcBlob *blob, IStream **stream);
    METHOD(HRESULT, CreateDefaultIncludeHandler)(void *self, IDxcIncludeHandler **handler);
    METHOD(HRESULT, GetBlobAsUtf8)(void *self, IDxcBlob *blob, IDxcBlob **text);
    METHOD(HRESULT, GetBlobAsWide)(void *self, IDxcBlob *blob, IDxcBlob **text);
    METHOD(HRESULT, GetDxilContainerPart)(void *self, const DxcBuffer *shader, uint32_t kind,
                                          void **data, uint32_t *size);
    METHOD(HRESULT, CreateReflection)(void *self, const DxcBuffer *shader, const Guid *id,
                                      void **reflection);
    METHOD(HRESULT, BuildArguments)(void *self, const wchar_t *name, const wchar_t *entry_point,
                                    const wchar_t *profile, const wchar_t **arguments,
                                    uint32_t argument_count, const DxcDefine *defines,
                                    uint32_t define_count, IDxcCompilerArgs **list);
    METHOD(HRESULT, GetPDBContents)(void *self, IDxcBlob *pdb, IDxcBlob **hash,
                                    IDxcBlob **container);
};

// Containers

enum { DXC_VALIDATE_IN_PLACE = 1, DXC_VALIDATE_ROOT_SIGNATURE = 2, DXC_VALIDATE_MODULE = 4 };

DEFINE_GUID(IID_IDxcValidator, 0xA6E82BD2, 0x1FD7, 0x4826, 0x9811, 0x2857E797F49A);
DEFINE_GUID(IID_IDxcValidator2, 0x458E1FD1, 0xB1B2, 0x4750, 0xA6E1, 0x9C10F03BED92);
INTERFACE(IDxcValidator) {
    IUNKNOWN_SLOTS;
    METHOD(HRESULT, Validate)(void *self, IDxcBlob *shader, uint32_t flags, IDxcResult **result);
    // IDxcValidator2
    METHOD(HRESULT, ValidateWithDebug)(void *self, IDxcBlob *shader, uint32_t flags,
                                       const DxcBuffer *debug_module, IDxcResult **result);
};

DEFINE_GUID(IID_IDxcContainerBuilder, 0x334B1F50, 0x2292, 0x4B35, 0x99A1, 0x25588D8C17FE);
INTERFACE(IDxcContainerBuilder) {
    IUNKNOWN_SLOTS;
    METHOD(HRESULT, Load)(void *self, IDxcBlob *container);
    METHOD(HRESULT, AddPart)(void *self, uint32_t kind, IDxcBlob *content);
    METHOD(HRESULT, RemovePart)(void *self, uint32_t kind);
    METHOD(HRESULT, SerializeContainer)(void *self, IDxcResult **result);
};

DEFINE_GUID(IID_IDxcContainerReflection, 0xD2C21B26, 0x8350, 0x4BDC, 0x976A, 0x331CE6F4C54C);
INTERFACE(IDxcContainerReflection) {
    IUNKNOWN_SLOTS;
    METHOD(HRESULT, Load)(void *self, IDxcBlob *container);
    METHOD(HRESULT, GetPartCount)(void *self, uint32_t *count);
    METHOD(HRESULT, GetPartKind)(void *self, uint32_t index, uint32_t *kind);
    METHOD(HRESULT, GetPartContent)(void *self, uint32_t index, IDxcBlob **content);
    METHOD(HRESULT, FindFirstPartKind)(void *self, uint32_t kind, uint32_t *index);
    METHOD(HRESULT, GetPartReflection)(void *self, uint32_t index, const Guid *id,
                                       void **reflection);
};

// Versions

DEFINE_GUID(IID_IDxcVersionInfo, 0xB04F5B50, 0x2059, 0x4F12, 0xA8FF, 0xA1E0CDE1CC7E);
DEFINE_GUID(IID_IDxcVersionInfo2, 0xFB6904C4, 0x42F0, 0x4B62, 0x9C46, 0x983AF7DA7C83);
INTERFACE(IDxcVersionInfo) {
    IUNKNOWN_SLOTS;
    METHOD(HRESULT, GetVersion)(void *self, uint32_t *major, uint32_t *minor);
    METHOD(HRESULT, GetFlags)(void *self, uint32_t *flags);
    // IDxcVersionInfo2
    METHOD(HRESULT, GetCommitInfo)(void *self, uint32_t *count, char **hash);
};

DEFINE_GUID(IID_IDxcVersionInfo3, 0x5E13E843, 0x9D25, 0x473C, 0x9AD2, 0x03B2D0B44B1E);
INTERFACE(IDxcVersionInfo3) {
    IUNKNOWN_SLOTS;
    METHOD(HRESULT, GetCustomVersionString)(void *self, char **text);
};

// PDBs. The two interfaces have methods of the same names, whose `text` is a BSTR in the first and
// an IDxcBlobWide in the second.

#define PDB_SOURCE_SLOTS                                                                 \
    METHOD(HRESULT, Load)(void *self, IDxcBlob *pdb);                                    \
    METHOD(HRESULT, GetSourceCount)(void *self, uint32_t *count);                        \
    METHOD(HRESULT, GetSource)(void *self, uint32_t index, IDxcBlob **source);           \
    METHOD(HRESULT, GetSourceName)(void *self, uint32_t index, void **text)

#define PDB_ARGUMENT_SLOTS                                                               \
    METHOD(HRESULT, GetFlagCount)(void *self, uint32_t *count);                          \
    METHOD(HRESULT, GetFlag)(void *self, uint32_t index, void **text);                   \
    METHOD(HRESULT, GetArgCount)(void *self, uint32_t *count);                           \
    METHOD(HRESULT, GetArg)(void *self, uint32_t index, void **text);                    \
    METHOD(HRESULT, GetArgPairCount)(void *self, uint32_t *count);                       \
    METHOD(HRESULT, GetArgPair)(void *self, uint32_t index, void **name, void **value);  \
    METHOD(HRESULT, GetDefineCount)(void *self, uint32_t *count);                        \
    METHOD(HRESULT, GetDefine)(void *self, uint32_t index, void **text);                 \
    METHOD(HRESULT, GetTargetProfile)(void *self, void **text);                          \
    METHOD(HRESULT, GetEntryPoint)(void *self, void **text);                             \
    METHOD(HRESULT, GetMainFileName)(void *self, void **text);                           \
    METHOD(HRESULT, GetHash)(void *self, IDxcBlob **hash);                               \
    METHOD(HRESULT, GetName)(void *self, void **text)

DEFINE_GUID(IID_IDxcPdbUtils, 0xE6C9647E, 0x9D6A, 0x4C3B, 0xB94C, 0x524B5A6C343D);
INTERFACE(IDxcPdbUtils) {
    IUNKNOWN_SLOTS;
    PDB_SOURCE_SLOTS;
    PDB_ARGUMENT_SLOTS;
    METHOD(int, IsFullPDB)(void *self);
    METHOD(HRESULT, GetFullPDB)(void *self, IDxcBlob **pdb);
    METHOD(HRESULT, GetVersionInfo)(void *self, IDxcVersionInfo **version);
    METHOD(HRESULT, SetCompiler)(void *self, const void *compiler);
    METHOD(HRESULT, CompileForFullPDB)(void *self, IDxcResult **result);
    METHOD(HRESULT, OverrideArgs)(void *self, const void *pairs, uint32_t count);
    METHOD(HRESULT, OverrideRootSignature)(void *self, const void *text);
};

DEFINE_GUID(IID_IDxcPdbUtils2, 0x4315D938, 0xF369, 0x4F93, 0x95A2, 0x252017CC3807);
INTERFACE(IDxcPdbUtils2) {
    IUNKNOWN_SLOTS;
    PDB_SOURCE_SLOTS;
    METHOD(HRESULT, GetLibraryPDBCount)(void *self, uint32_t *count);
    METHOD(HRESULT, GetLibraryPDB)(void *self, uint32_t index, IDxcPdbUtils2 **pdb, void **text);
    PDB_ARGUMENT_SLOTS;
    METHOD(HRESULT, GetVersionInfo)(void *self, IDxcVersionInfo **version);
    METHOD(HRESULT, GetCustomToolchainID)(void *self, uint32_t *id);
    METHOD(HRESULT, GetCustomToolchainData)(void *self, IDxcBlob **data);
    METHOD(HRESULT, GetWholeDxil)(void *self, IDxcBlob **shader);
    METHOD(int, IsFullPDB)(void *self);
    METHOD(int, IsPDBRef)(void *self);
};
    // clang-format on

#endif
