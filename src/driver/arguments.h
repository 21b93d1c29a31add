// dxc's command line, read into options.
#ifndef UMBER_DRIVER_ARGUMENTS_H
#define UMBER_DRIVER_ARGUMENTS_H

#include "driver/backend.h"
#include "hlsl/pp/pp.h"

// Paths and names that were not given are null.
typedef struct Request {
    const Backend *backend;
    CompileOptions compile;
    PpOptions pp;
    const PpFileSystem *binary_files; // a cache holds files as text, with other line ends
    uint64_t flags_digest; // of all that may shape the shader other than through its tokens
    const char *input;
    const char *profile;              // -T
    const char *object_path;          // -Fo
    const char *listing_path;         // -Fc
    const char *header_path;          // -Fh
    const char *reflection_path;      // -Fre
    const char *root_signature_path;  // -Frs
    const char *hash_path;            // -Fsh
    const char *pdb_path;             // -Fd; a folder ends in `/`
    const char *private_data_path;    // -getprivate
    const char *new_private_data;     // -setprivate
    const char *new_root_signature;   // -setrootsignature
    const char *trial_root_signature; // -verifyrootsignature
    const char *variable_name;        // -Vn
    const char *messages_path;        // -Fe
    const char *preprocessed_path;    // -Fi
    const char *depfile_path;         // -MF
    const char *depfile_target;       // -MT
    const char *time_trace_path;      // -ftime-trace
    uint32_t time_granularity;        // -ftime-trace-granularity
    bool preprocess_only;             // -P
    bool dependencies_only;           // -M
    bool write_depfile;               // -MD
    bool phony_targets;               // -MP
    bool show_includes;               // -H
    bool is_binary;                   // -dumpbin
    bool extract_root_signature;      // -extractrootsignature
    bool pdb_in_private;              // -Qpdb_in_private
    bool strip_private_data;          // -Qstrip_priv
    bool wants_all_outputs;           // UMBER_ALL_OUTPUTS
    bool emit_source_ir, emit_ir;     // -emit-source-ir, -emit-ir
    bool help, version;
    WarningState warnings;    // -W
    uint64_t spared_warnings; // -Wno-error=NAME
    bool warnings_are_errors; // -WX

    // These only serve to work out the fields above.
    bool spirv, wgsl, debug, slim_debug, no_warnings, column_major, avoid_flow, prefer_flow;
    bool pack_prefix_stable, no_payload_qualifiers, allows_unknown_flags;
    bool gl_layout, dx_layout, scalar_layout;
} Request;

// Also sets the job's warnings. A wrong command line abandons the call.
void driver_read_arguments(UmberResult *result, const UmberCompileInfo *info, Request *request);

void driver_print_help(Text *out);

#endif
