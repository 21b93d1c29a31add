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
    const char *input;
    const char *profile;             // -T
    const char *object_path;         // -Fo
    const char *listing_path;        // -Fc
    const char *header_path;         // -Fh
    const char *reflection_path;     // -Fre
    const char *root_signature_path; // -Frs
    const char *hash_path;           // -Fsh
    const char *variable_name;       // -Vn
    const char *messages_path;       // -Fe
    const char *preprocessed_path;   // -Fi
    const char *depfile_path;        // -MF
    const char *depfile_target;      // -MT
    bool preprocess_only;            // -P
    bool dependencies_only;          // -M
    bool write_depfile;              // -MD
    bool phony_targets;              // -MP
    bool show_includes;              // -H
    bool is_binary;                  // -dumpbin
    bool extract_root_signature;     // -extractrootsignature
    bool emit_source_ir, emit_ir;    // -emit-source-ir, -emit-ir
    bool help, version;
    WarningState warnings;    // -W
    uint64_t spared_warnings; // -Wno-error=NAME
    bool warnings_are_errors; // -WX

    // These only serve to work out the fields above.
    bool spirv, wgsl, debug, no_warnings, column_major, avoid_flow, prefer_flow;
    bool pack_prefix_stable, no_payload_qualifiers, has_debug_file, allows_unknown_flags;
    bool gl_layout, dx_layout, scalar_layout;
} Request;

// Also sets the job's warnings. A wrong command line abandons the call.
void driver_read_arguments(UmberResult *result, const UmberCompileInfo *info, Request *request);

void driver_print_help(Text *out);

#endif
