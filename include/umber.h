// umber: a shader compiler toolchain.
//
//     const char *arguments[] = {"-T", "ps_6_0", "-spirv", "tone.hlsl"};
//     UmberCompileInfo info = {.struct_size = sizeof info,
//                              .arguments = arguments,
//                              .argument_count = 4};
//     UmberResult *result = umber_compile(NULL, &info);
//     fputs(umber_result_messages(result), stderr);
//     const UmberOutput *object = umber_result_find_output(result, UMBER_OUTPUT_OBJECT);
//     if (object)
//         use(object->data, object->size);
//     umber_result_destroy(result);
//
// The library keeps no global state, never prints, writes no file and never exits. Any number of
// threads may call it at once, with one context or several. Text is UTF-8.
//
// Structs grow only at their ends. One that you fill in starts with `struct_size`: set that, and
// leave zero in what you do not need. Those that the library fills in are reached by pointer.
#ifndef UMBER_H
#define UMBER_H

#include "umber_dxil.h"
#include "umber_reflection.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define UMBER_VERSION "0.2.0"

// The version of the library that is linked.
const char *umber_version(void);

// A compiler, as a PDB records it.
typedef struct UmberCompilerVersion {
    uint32_t major, minor;
    uint32_t flags; // 1 for a debug build
    uint32_t commit_count;
    const char *commit, *text; // either may be empty
} UmberCompilerVersion;

// This library: the version of dxc that it follows, a digest of its sources as the commit, and its
// own name and version as the text.
const UmberCompilerVersion *umber_compiler_version(void);

// Contexts

// What outlives a call. Wherever a context is asked for, null stands for the defaults.
typedef struct UmberContext UmberContext;

typedef struct UmberContextInfo {
    size_t struct_size;
    // Give both or neither; the default is malloc and free. The library asks for few, large
    // blocks, aligned to 16 bytes, and often uses only the start of one. Calls that run at once
    // use these at once. Returning null fails the call with UMBER_OUT_OF_MEMORY.
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory, size_t size);
    void *user;
} UmberContextInfo;

// Returns null when there is no memory.
UmberContext *umber_context_create(const UmberContextInfo *info);
// Its results must be destroyed first.
void umber_context_destroy(UmberContext *context);

// Results

// Owns all that its functions return. A null result is valid, and means UMBER_OUT_OF_MEMORY.
typedef struct UmberResult UmberResult;

typedef enum UmberStatus {
    UMBER_OK = 0,
    UMBER_REFUSED = 1, // the input is wrong, cannot be read, or passes a limit
    UMBER_BAD_ARGUMENTS = 2,
    UMBER_OUT_OF_MEMORY = 3
} UmberStatus;

typedef enum UmberSeverity { UMBER_NOTE = 0, UMBER_WARNING = 1, UMBER_ERROR = 2 } UmberSeverity;

// A note belongs to the warning or error before it.
typedef struct UmberDiagnostic {
    UmberSeverity severity;
    const char *message;
    const char *path;      // empty when there is no place
    uint32_t line, column; // from 1, or 0 when there is no place; columns count bytes
    const char *warning;   // the NAME that -Wno-NAME would silence it by, or empty
    size_t text_offset;    // where it starts in umber_result_messages, with what included its file
} UmberDiagnostic;

typedef enum UmberOutputKind {
    UMBER_OUTPUT_OBJECT = 0,         // DXIL, SPIR-V or WGSL; -Fo
    UMBER_OUTPUT_LISTING = 1,        // -Fc
    UMBER_OUTPUT_HEADER = 2,         // -Fh
    UMBER_OUTPUT_PREPROCESSED = 3,   // -P
    UMBER_OUTPUT_DEPFILE = 4,        // -M, -MD
    UMBER_OUTPUT_MESSAGES = 5,       // -Fe; the only kind that a failed call has
    UMBER_OUTPUT_HELP = 6,           // --help
    UMBER_OUTPUT_VERSION = 7,        // --version
    UMBER_OUTPUT_REFLECTION = 8,     // JSON; -Fre
    UMBER_OUTPUT_ROOT_SIGNATURE = 9, // -Frs
    UMBER_OUTPUT_HASH = 10,          // -Fsh
    UMBER_OUTPUT_INCLUDES = 11,      // -H
    UMBER_OUTPUT_PDB = 12,           // -Fd
    // What Direct3D's reflection reads: a bare STAT part, then RDAT for a library; -Fre
    UMBER_OUTPUT_REFLECTION_PARTS = 13,
    UMBER_OUTPUT_PRIVATE_DATA = 14, // -getprivate
    UMBER_OUTPUT_TIME_TRACE = 15    // -ftime-trace
} UmberOutputKind;

// Of an UMBER_OUTPUT_HASH: a word, which is 1 if the sources were hashed too, and then a digest.
enum { UMBER_HASH_SIZE = 20 };

typedef struct UmberOutput {
    UmberOutputKind kind;
    const char *path; // where the arguments send it: "-" for standard output, null for nowhere
    const void *data; // aligned to 4 bytes; text is followed by a null that `size` does not count
    size_t size;
} UmberOutput;

UmberStatus umber_result_status(const UmberResult *result);
// All diagnostics as the command prints them; empty when there are none.
const char *umber_result_messages(const UmberResult *result);

// These four return null for an index past the last.
const UmberDiagnostic *umber_result_diagnostic(const UmberResult *result, size_t index);
const UmberOutput *umber_result_output(const UmberResult *result, size_t index);
// The path of each source file that was read, the main one first, even if the call failed.
const char *umber_result_dependency(const UmberResult *result, size_t index);
// Each path at which a compile looked for a file of any kind, whether or not there was one. While
// nothing changes at any of them, the same arguments give the same result.
const char *umber_result_sought_path(const UmberResult *result, size_t index);

// Returns null when there is no such output.
const UmberOutput *umber_result_find_output(const UmberResult *result, UmberOutputKind kind);
// The name by which a debugger seeks the UMBER_OUTPUT_PDB; null if there is none.
const char *umber_result_pdb_name(const UmberResult *result);
// Whether an UmberCache gave the shader, from an earlier compile that came to the same tokens and
// flags.
bool umber_result_was_shared(const UmberResult *result);
void umber_result_destroy(UmberResult *result);

// Compiling HLSL

// Gives the bytes of a file, or returns false if there is none. It is asked for each place on the
// search path in turn, with `/` between folders and with `.` and `..` resolved. The bytes must stay
// valid until it is called again or umber_compile returns.
typedef bool UmberReadFile(void *user, const char *path, const void **data, size_t *size);

// Is shown the bytes that a compile has just read from the disk, or null if there is no file at the
// path. What an UmberCache supplies is not shown again, nor is standard input.
typedef void UmberSawFile(void *user, const char *path, const void *data, size_t size);

// Lets compiles share their work. It keeps each file that is read, and each path at which there was
// none; what the preprocessor and the checker made of headers; and recent shaders, for permutations
// that come to the same tokens and flags. No output and no message depends on it.
//
// Any number of compiles may share one, on any threads and in any contexts, as long as a path means
// the same file to all of them. It never looks again at a file that it keeps: when one changes,
// make a new cache, or compile with UMBER_CHECK_CACHE.
typedef struct UmberCache UmberCache;

// Its memory comes from the context's allocator. Returns null when there is none.
UmberCache *umber_cache_create(UmberContext *context);
// No compile may be using it.
void umber_cache_destroy(UmberCache *cache);
// The bytes that it holds.
size_t umber_cache_size(const UmberCache *cache);
// Bounds that, between compiles. It forgets work to stay within the bound, and keeps no file that
// would pass it. With no bound, it holds its files and at most 16 MB, and 36 MB more for each
// compile that runs at once.
void umber_cache_set_limit(UmberCache *cache, size_t size);

enum UmberCompileFlags {
    // When the arguments name no output, send a listing to standard output, as the command does.
    UMBER_LIST_BY_DEFAULT = 1,
    // Compile nothing, and give by umber_result_file the files that the arguments name.
    UMBER_FIND_FILES = 2,
    // With that, run the preprocessor, and give the included files too.
    UMBER_FIND_INCLUDES = 4,
    // For DXIL, give these even where the arguments name no path: the hash, the reflection's parts,
    // any root signature, and with -Zi or -Zs the PDB. No -Qstrip flag affects them.
    UMBER_ALL_OUTPUTS = 8,
    // The caller keeps the PDB, so as with -Fd, only -Qembed_debug puts sources in the shader.
    UMBER_SEPARATE_PDB = 16,
    // The caller writes no output to its path, so one may be the same as an input's or another's.
    UMBER_PATHS_ARE_NAMES = 32,
    // Give `read_file` each path as it was put together, with any `.` and `..`.
    UMBER_KEEP_DOTS = 64,
    // Read each file anew, and use the cache only for bytes that are the same. It then keeps each
    // version of a file, and a path may mean another file to each compile.
    UMBER_CHECK_CACHE = 128
};

typedef struct UmberCompileInfo {
    size_t struct_size;
    const char *const *arguments; // dxc's command line, without the program's name
    size_t argument_count;
    // The main file's bytes. If this is null, the file that the arguments name is read; otherwise
    // that name is optional, the last of several counts, and it serves messages and the search for
    // includes.
    const void *source;
    size_t source_size;
    UmberReadFile *read_file; // replaces the file system, for every file, unless it is null
    void *user;
    uint32_t flags;          // UmberCompileFlags
    UmberCache *cache;       // may be null
    const char *source_name; // of `source`, if the arguments have none; null for "source.hlsl"
    UmberSawFile *saw_file;  // may be null; it too is given `user`
} UmberCompileInfo;

UmberResult *umber_compile(UmberContext *context, const UmberCompileInfo *info);

// Reflection

// Describes a SPIR-V module or a DXIL container, from any compiler.
UmberResult *umber_reflect(UmberContext *context, const void *data, size_t size);
// Null unless the result is umber_reflect's, or that of a compile with -Fre. Such a result also has
// an UMBER_OUTPUT_REFLECTION.
const UmberReflection *umber_result_reflection(const UmberResult *result);

// Batches

typedef struct UmberBatchJob {
    const char *const *arguments; // for umber_compile
    size_t argument_count;
    uint32_t line;       // from 1
    const char *problem; // why the line makes no job, or else null
} UmberBatchJob;

// Reads the text of a batch file, and gives a job for each permutation. It compiles nothing.
UmberResult *umber_read_batch(UmberContext *context, const void *text, size_t size);
// Returns null for an index past the last.
const UmberBatchJob *umber_result_batch_job(const UmberResult *result, size_t index);

// A compile refuses an output that would replace one of its inputs or outputs. To check that among
// the jobs of a batch, before any runs, gather their files with UMBER_FIND_FILES.
typedef struct UmberFile {
    const char *path;
    uint64_t identity[3]; // equal for all paths to one file, or to where one would be made
    uint64_t link;        // tells an output's hard links apart
    bool is_output;
    bool may_be_included; // an output that would replace, or make, what may be HLSL
    bool lacks_folder;    // so that its identity is only that of its path, until the folder is made
} UmberFile;

// Returns null for an index past the last. Devices and pipes are left out.
const UmberFile *umber_result_file(const UmberResult *result, size_t index);
// Gives one more input in the same way, such as the batch file; "-" is standard input.
UmberResult *umber_find_input(UmberContext *context, const char *path);
// Whether writing one would lose the other.
bool umber_files_clash(const UmberFile *a, const UmberFile *b);

// Tools for SPIR-V

typedef struct UmberToolInfo {
    size_t struct_size;
    const char *const *arguments; // the tool's command line, without the program's name
    size_t argument_count;
    // The input's bytes. If this is null, the file that the arguments name is read, or else
    // standard input; otherwise that name is optional, and serves messages.
    const void *input;
    size_t input_size;
} UmberToolInfo;

// Takes spirv-val's arguments and a module. It has no output: an invalid module is UMBER_REFUSED,
// with a diagnostic that names the rule.
UmberResult *umber_validate(UmberContext *context, const UmberToolInfo *info);
// Takes the arguments of `umber wgsl` and a SPIR-V module, and gives its WGSL as an
// UMBER_OUTPUT_OBJECT.
UmberResult *umber_translate_to_wgsl(UmberContext *context, const UmberToolInfo *info);
// Takes spirv-as's arguments and text, and gives an UMBER_OUTPUT_OBJECT.
UmberResult *umber_assemble(UmberContext *context, const UmberToolInfo *info);
// Takes spirv-dis's arguments and a module, and gives an UMBER_OUTPUT_LISTING.
UmberResult *umber_disassemble(UmberContext *context, const UmberToolInfo *info);

// Reading DXIL

// Reads a container from any compiler, checking every size and offset. The bytes are copied.
UmberResult *umber_read_dxil(UmberContext *context, const void *data, size_t size);
// The same without `functions`, so it need read no code. It also takes a PDB's container, and the
// bare parts that -Fre writes. The program is the STAT part's, or else ILDB's, or else DXIL's.
UmberResult *umber_read_dxil_reflection(UmberContext *context, const void *data, size_t size);
// Null unless the result is that of one of those two, and it succeeded.
const UmberDxil *umber_result_dxil(const UmberResult *result);

// Containers
//
// Bytes after a container's end are ignored.

// Takes a container or a PDB, and reads no part. The UMBER_OUTPUT_OBJECT is the container, and for
// a PDB there is an UMBER_OUTPUT_HASH too, with its digest. A container is not copied: it and its
// parts are the caller's bytes.
UmberResult *umber_split_container(UmberContext *context, const void *data, size_t size);
// Returns null for an index past the last.
const UmberDxilPart *umber_result_part(const UmberResult *result, size_t index);
// Gives a container with no signature as an UMBER_OUTPUT_OBJECT.
UmberResult *umber_join_container(UmberContext *context, const UmberDxilPart *const *parts,
                                  size_t count);

// Signs in place, or returns false for what is no container. Direct3D takes a signature as a
// promise that the shader is valid, so call umber_validate first.
bool umber_sign_container(void *data, size_t size);
// Whether it was signed, and has not changed since.
bool umber_container_is_signed(const void *data, size_t size);

// Refuses a container unless it has a root signature that is sound, and that binds all that its
// program, if it has one, uses.
UmberResult *umber_check_root_signature(UmberContext *context, const void *data, size_t size);

// Reading PDBs

// Expands a zlib stream to exactly `out_size` bytes, or returns false.
typedef bool UmberDecompress(void *user, const void *data, size_t size, void *out, size_t out_size);

typedef struct UmberPdbInfo {
    size_t struct_size;
    const void *data; // a PDB, a container, or the ILDB part of one; need not outlast the call
    size_t size;
    UmberDecompress *decompress; // if this is null, dxc's PDBs are refused; umber's need none
    void *user;
} UmberPdbInfo;

typedef struct UmberSource {
    const char *path;
    const char *text; // in a result, followed by a null that `size` does not count
    size_t size;
} UmberSource;

// "-D A=1" is "D" and "A=1". One of the two may be empty.
typedef struct UmberArgument {
    const char *name, *value;
} UmberArgument;

// A pointer is null, and a list empty, for what is not recorded.
typedef struct UmberPdb {
    const char *name;
    const uint8_t *hash; // UMBER_HASH_SIZE bytes
    const UmberCompilerVersion *compiler;
    const char *entry_point, *profile;
    const UmberSource *const *sources; // the main one first
    size_t source_count;
    const UmberArgument *const *arguments;
    size_t argument_count;
    bool has_debug_module;
} UmberPdb;

// Reads what a shader was compiled from, checking every size and offset.
UmberResult *umber_read_pdb(UmberContext *context, const UmberPdbInfo *info);
// Null unless the result is that of a successful umber_read_pdb.
const UmberPdb *umber_result_pdb(const UmberResult *result);

#ifdef __cplusplus
}
#endif

#include "umber_analysis.h" // which needs the types above

#endif
