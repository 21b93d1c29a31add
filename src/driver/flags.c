// dxc's flags: one row for each, which says how it is spelt, what it does and what --help prints.
#include "driver/flags.h"

#include "base/number.h"
#include "text/wgsl/write.h"

static void *field_of(const FlagUse *use) {
    return (char *)use->request + use->flag->field;
}

static Arena *arena_of(const FlagUse *use) {
    return &use->result->job.arena;
}

static _Noreturn void refuse_value(const FlagUse *use, Str value, const char *expected) {
    driver_bad_arguments(use->result, "-%s takes %s, not '%.*s'", use->flag->name, expected,
                         STR_ARG(value));
}

static uint32_t number_in(const FlagUse *use, Str text) {
    uint64_t number = 0;
    if (!number_parse_unsigned(text, 10, &number) || number > UINT32_MAX)
        refuse_value(use, text, "a number that is not negative");
    return (uint32_t)number;
}

static uint32_t number_at(const FlagUse *use, int index) {
    return number_in(use, str_of(use->values[index]));
}

// The position of the flag's value among `choices`, which have `|` between them.
static size_t choice_in(const FlagUse *use, const char *choices) {
    const char *rest = choices;
    for (size_t index = 0; *rest; index++) {
        Str choice = {rest, strcspn(rest, "|")};
        if (str_equal_ignoring_case(choice, str_of(use->values[0])))
            return index;
        rest += choice.length + (rest[choice.length] == '|');
    }
    refuse_value(use, str_of(use->values[0]), choices);
}

static void set_bool(const FlagUse *use) {
    *(bool *)field_of(use) = use->flag->constant;
}

static void set_number(const FlagUse *use) {
    *(uint32_t *)field_of(use) = use->flag->constant;
}

static void set_string(const FlagUse *use) {
    *(const char **)field_of(use) = use->values[0];
}

static void add_string(const FlagUse *use) {
    StringList *list = field_of(use);
    vec_push(arena_of(use), list, use->values[0]);
}

// Backslashes separate folders on every system, as they do in an #include.
static void add_include_folder(const FlagUse *use) {
    char *folder = str_copy(arena_of(use), str_of(use->values[0]));
    for (char *at = folder; (at = strchr(at, '\\')) != NULL;)
        *at = '/';
    vec_push(arena_of(use), &use->request->pp.include_folders, folder);
}

static void set_slot(const FlagUse *use) {
    *(VulkanSlot *)field_of(use) =
        (VulkanSlot){.given = true, .binding = number_at(use, 0), .set = number_at(use, 1)};
}

static void accept(const FlagUse *use) {
    (void)use;
}

static void refuse(const FlagUse *use) {
    driver_bad_arguments(use->result, "-%s is not implemented", use->flag->name);
}

static void warn_retired(const FlagUse *use) {
    job_warning(&use->result->job, WARNING_GENERAL, 0, "-%s is ignored, as it is by dxc",
                use->flag->name);
}

// A backslash at its end makes a folder on every system.
static void set_pdb_path(const FlagUse *use) {
    char *path = str_copy(arena_of(use), str_of(use->values[0])), *last = path + strlen(path) - 1;
    if (*last == '\\')
        *last = '/';
    use->request->pdb_path = path;
}

static void trace_to_standard_output(const FlagUse *use) {
    use->request->time_trace_path = "-";
}

static void set_time_granularity(const FlagUse *use) {
    use->request->time_granularity = number_at(use, 0);
}

static void add_storage_format(const FlagUse *use) {
    if (!wgsl_is_format_choice(use->values[0]))
        refuse_value(use, str_of(use->values[0]), "NAME=FORMAT, with a format such as rgba8unorm");
    vec_push(arena_of(use), &use->request->compile.vulkan.storage_formats, use->values[0]);
}

static void set_language(const FlagUse *use) {
    static const uint32_t versions[] = {2016, 2017, 2018, 2021, HLSL_202X, HLSL_202X};
    use->request->compile.language_version =
        versions[choice_in(use, "2016|2017|2018|2021|202x|2026")];
}

static void set_denorm(const FlagUse *use) {
    static const DenormMode modes[] = {DENORM_ANY, DENORM_PRESERVE, DENORM_FLUSH};
    use->request->compile.denorm = modes[choice_in(use, "any|preserve|ftz")];
}

static void set_linkage(const FlagUse *use) {
    use->request->compile.default_linkage =
        choice_in(use, "internal|external") == 0 ? LINKAGE_INTERNAL : LINKAGE_EXTERNAL;
}

static void set_default_space(const FlagUse *use) {
    use->request->compile.has_default_space = true;
    use->request->compile.default_space = number_at(use, 0);
}

static void set_root_signature_version(const FlagUse *use) {
    bool is_old = strcmp(use->values[0], "rootsig_1_0") == 0;
    if (!is_old && strcmp(use->values[0], "rootsig_1_1") != 0)
        driver_bad_arguments(use->result, "-force-rootsig-ver takes rootsig_1_0 or rootsig_1_1");
    use->request->compile.dxil.root_signature_1_0 = is_old;
}

static void set_validator_version(const FlagUse *use) {
    const char *value = use->values[0];
    const char *dot = strchr(value, '.');
    if (!dot)
        refuse_value(use, str_of(value), "MAJOR.MINOR");
    DxilOptions *dxil = &use->request->compile.dxil;
    dxil->has_validator_version = true;
    dxil->validator_major = number_in(use, (Str){value, (size_t)(dot - value)});
    dxil->validator_minor = number_in(use, str_of(dot + 1));
}

static void check_encoding(const FlagUse *use) {
    choice_in(use, "utf8");
}

static void set_message_format(const FlagUse *use) {
    use->result->job.positions_in_parentheses = choice_in(use, "clang|vi|msvc|msvc-fallback") > 1;
}

// A name that is not known is one of dxc's warnings that is never given here.
static void set_warning(const FlagUse *use) {
    Request *request = use->request;
    WarningState *warnings = &request->warnings;
    Str name = str_of(use->values[0]);
    if (str_equal(name, STR("error"))) {
        request->warnings_are_errors = true;
    } else if (str_equal(name, STR("X-")) || str_equal(name, STR("no-error"))) {
        request->warnings_are_errors = false;
    } else if (str_take_prefix(&name, "error=")) {
        warnings->fatal |= job_warnings_named(name);
        warnings->disabled &= ~job_warnings_named(name);
    } else if (str_take_prefix(&name, "no-error=")) {
        warnings->fatal &= ~job_warnings_named(name);
        request->spared_warnings |= job_warnings_named(name);
    } else if (str_take_prefix(&name, "no-")) {
        warnings->disabled |= job_warnings_named(name);
    } else {
        warnings->disabled &= ~job_warnings_named(name);
    }
}

static void add_shift(const FlagUse *use) {
    Str amount = str_of(use->values[0]);
    bool is_negative = str_take_prefix(&amount, "-");
    uint32_t magnitude = number_in(use, amount);
    if (magnitude > INT32_MAX)
        refuse_value(use, amount, "a shift of at most 2147483647");
    VulkanShift shift = {.register_class = (char)use->flag->constant,
                         .shift = is_negative ? -(int32_t)magnitude : (int32_t)magnitude};
    shift.all_spaces = str_equal_ignoring_case(str_of(use->values[1]), STR("all"));
    shift.space = shift.all_spaces ? 0 : number_at(use, 1);
    vec_push(arena_of(use), &use->request->compile.vulkan.shifts, shift);
}

static void add_register_binding(const FlagUse *use) {
    const char *name = use->values[0];
    if (name[0] == '\0' || !strchr("bstuBSTU", name[0]))
        refuse_value(use, str_of(name), "a register such as t0");
    VulkanRegisterBinding binding = {
        .register_class = (char)(name[0] | ('a' - 'A')),
        .number = number_in(use, str_of(name + 1)),
        .space = number_at(use, 1),
        .slot = {.given = true, .binding = number_at(use, 2), .set = number_at(use, 3)}};
    vec_push(arena_of(use), &use->request->compile.vulkan.register_bindings, binding);
}

static void set_stage_io_order(const FlagUse *use) {
    use->request->compile.vulkan.alphabetical_locations = choice_in(use, "alpha|decl") == 0;
}

static void set_target_environment(const FlagUse *use) {
    static const struct {
        uint8_t vulkan, spirv;
    } versions[] = {{10, 10}, {11, 13}, {11, 14}, {12, 15}, {13, 16}, {14, 16}, {0, 15}};
    size_t index = choice_in(
        use, "vulkan1.0|vulkan1.1|vulkan1.1spirv1.4|vulkan1.2|vulkan1.3|vulkan1.4|universal1.5");
    use->request->compile.vulkan.vulkan_version = versions[index].vulkan;
    use->request->compile.vulkan.spirv_version = versions[index].spirv;
}

static void add_extension(const FlagUse *use) {
    Str name = str_of(use->values[0]);
    if (!str_equal(name, STR("KHR")) && !str_take_prefix(&name, "SPV_"))
        refuse_value(use, name, "KHR or the name of a SPIR-V extension");
    add_string(use);
}

static void add_debug_info(const FlagUse *use) {
    enum { SOURCE = DEBUG_FILE | DEBUG_SOURCE, VULKAN = DEBUG_FILE | DEBUG_LINE | DEBUG_SCOPES };
    enum { RICH = VULKAN | DEBUG_OPENCL };
    static const uint8_t bits[] = {DEBUG_FILE,    SOURCE, SOURCE | DEBUG_LINE, DEBUG_TOOL,     RICH,
                                   RICH | SOURCE, VULKAN, VULKAN | SOURCE,     VULKAN | SOURCE};
    use->request->compile.debug_info |=
        bits[choice_in(use, "file|source|line|tool|rich|rich-with-source|vulkan|"
                            "vulkan-with-source|vulkan-with-source-test")];
}

// What a row does: its `apply`, `field` and `constant`.
#define ON(member) set_bool, offsetof(Request, member), true
#define OFF(member) set_bool, offsetof(Request, member), false
#define LEVEL(level) set_number, offsetof(Request, compile.optimisation), level
#define STRING(member) set_string, offsetof(Request, member), 0
#define LIST(member) add_string, offsetof(Request, member), 0
#define SLOT(member) set_slot, offsetof(Request, compile.vulkan.member), 0
#define SHIFT(register_class) add_shift, 0, register_class
#define VULKAN(member) ON(compile.vulkan.member)
#define DXIL(member) ON(compile.dxil.member)
#define CALL(function) function, 0, 0
#define HEADING(text) \
    { "", "", NULL, 0, 0, text }
#define ACCEPTED(name, values) \
    { name, values, CALL(accept), NULL }
#define REFUSED(name) \
    { name, "", CALL(refuse), NULL }

// clang-format off
static const Flag flags[] = {
    HEADING("What to compile"),
    {"T", "PROFILE", STRING(profile), "stage and shader model, such as ps_6_0"},
    {"E", "NAME", STRING(compile.entry_point), "entry point; the default is main"},
    {"spirv", "", ON(spirv), "write SPIR-V, not DXIL"},
    {"wgsl", "", ON(wgsl), "write WGSL, not DXIL"},
    {"D", "NAME[=VALUE]", LIST(pp.defines), "define a macro"},
    {"I", "FOLDER", CALL(add_include_folder), "search a folder for includes"},
    {"ignore-line-directives", "", ON(pp.ignore_line_directives), "ignore #line"},
    {"flegacy-macro-expansion", "", ON(pp.expands_before_pasting),
     "expand the operands of ##, as fxc does"},
    {"dumpbin", "", ON(is_binary), "the input is compiled already"},

    HEADING("Outputs"),
    {"Fo", "FILE", STRING(object_path), "write the compiled shader"},
    {"Fc", "FILE", STRING(listing_path), "write a listing"},
    {"Fh", "FILE", STRING(header_path), "write the shader as a C array"},
    {"Vn", "NAME", STRING(variable_name), "name that array; the default is g_ENTRY"},
    {"Fre", "FILE", STRING(reflection_path), "write reflection; for DXIL, JSON only in FILE.json"},
    {"Fd", "FILE", CALL(set_pdb_path), "write a PDB; in a FOLDER/, its name is the hash"},
    {"Frs", "FILE", STRING(root_signature_path), "write the root signature"},
    {"extractrootsignature", "", ON(extract_root_signature), "make that the only thing in -Fo"},
    {"Fsh", "FILE", STRING(hash_path), "write the shader's hash"},
    {"Fe", "FILE", STRING(messages_path), "write warnings and errors"},
    {"P", "", ON(preprocess_only), "only preprocess"},
    {"Fi", "FILE", STRING(preprocessed_path), "where -P writes; the default is INPUT.i"},
    {"Po", "", ON(preprocess_only), NULL},
    {"M", "", ON(dependencies_only), "only list dependencies, for Make or Ninja"},
    {"MD", "", ON(write_depfile), "list dependencies as well as compiling"},
    {"MF", "FILE", STRING(depfile_path), "where dependencies go"},
    {"MT", "NAME", STRING(depfile_target), "their target; the default is the output"},
    {"MP", "", ON(phony_targets), "add an empty rule for each include"},
    {"H", "", ON(show_includes), "print each include as it is opened"},
    {"Vi", "", ON(show_includes), NULL},
    {"ftime-trace", "", CALL(trace_to_standard_output), "print where the time goes, as JSON"},
    {"ftime-trace", "FILE", STRING(time_trace_path), "write that; it needs `=` before FILE"},
    {"ftime-trace-granularity", "N", CALL(set_time_granularity),
     "leave out what takes under N microseconds"},
    {"help", "", ON(help), "print this text"},
    {"help-hidden", "", ON(help), NULL},
    {"h", "", ON(help), NULL},
    {"?", "", ON(help), NULL},
    {"version", "", ON(version), "print the version"},

    HEADING("Language"),
    {"HV", "VERSION", CALL(set_language), "2016, 2017, 2018, 2021 (the default), or 202x or 2026"},
    {"enable-16bit-types", "", ON(compile.native_16_bit), "make half and int16_t 16 bits wide"},
    {"Zpr", "", ON(compile.row_major), "store matrices by rows"},
    {"Zpc", "", ON(column_major), "store matrices by columns (the default)"},
    {"Gec", "", ON(compile.backward_compatible), "accept older HLSL"},
    {"enable-payload-qualifiers", "", ON(compile.payload_qualifiers),
     "check ray payload access (the default from 6.7)"},
    {"disable-payload-qualifiers", "", ON(no_payload_qualifiers), "do not"},

    HEADING("Warnings"),
    {"W", "[no-|error=]NAME", CALL(set_warning), "turn a warning on, off, or into an error"},
    {"WX", "", ON(warnings_are_errors), "turn the warnings that dxc has too into errors"},
    {"no-warnings", "", ON(no_warnings), "turn all warnings off"},
    {"w", "", ON(no_warnings), NULL},
    {"Qunused-arguments", "", ON(allows_unknown_flags), "ignore flags that are not known"},
    {"fdiagnostics-format", "FORMAT", CALL(set_message_format), "clang (the default) or msvc"},

    HEADING("Code"),
    {"Od", "", LEVEL(0), "optimise only as far as the target needs"},
    {"O0", "", LEVEL(0), "the same"},
    {"O1", "", LEVEL(1), NULL},
    {"O2", "", LEVEL(2), NULL},
    {"O3", "", LEVEL(3), "optimise (the default); -O1 and -O2 also exist"},
    {"Gis", "", ON(compile.ieee_strict), "treat all arithmetic as precise"},
    {"ffinite-math-only", "", ON(compile.finite_math), "assume no NaN and no infinity"},
    {"fno-finite-math-only", "", OFF(compile.finite_math), NULL},
    {"Gfa", "", ON(avoid_flow), "prefer flattening to branches"},
    {"Gfp", "", ON(prefer_flow), "prefer branches to flattening"},
    {"Zi", "", ON(debug), "add debug information"},
    {"Zs", "", ON(slim_debug), "the same, for a PDB alone"},
    {"Vd", "", ON(compile.skip_validation), "do not validate or sign the output"},
    {"auto-binding-space", "SPACE", CALL(set_default_space), "the space of unbound resources"},
    {"default-linkage", "LINKAGE", CALL(set_linkage), "internal or external, in libraries"},
    {"denorm", "MODE", CALL(set_denorm), "any, preserve or ftz"},

    HEADING("DXIL"),
    {"validator-version", "M.N", CALL(set_validator_version), "write for an older validator"},
    {"rootsig-define", "MACRO", STRING(compile.dxil.root_signature_define),
     "take the root signature from a macro"},
    {"force-rootsig-ver", "PROFILE", CALL(set_root_signature_version),
     "rootsig_1_1 (the default) or rootsig_1_0"},
    {"exports", "NAMES", LIST(compile.dxil.exports), "export only these from a library"},
    {"export-shaders-only", "", DXIL(export_shaders_only), "export no plain function"},
    {"pack-optimized", "", ON(compile.pack_optimised), "pack signatures tightly"},
    {"pack-prefix-stable", "", ON(pack_prefix_stable), "pack signatures in order (the default)"},
    {"flegacy-resource-reservation", "", DXIL(legacy_resource_reservation),
     "unused resources keep their registers"},
    {"all-resources-bound", "", DXIL(all_resources_bound), "promise that all are bound"},
    {"res-may-alias", "", DXIL(resources_may_alias), "assume that UAVs may overlap"},
    {"Qembed-debug", "", DXIL(embed_debug), "keep debug information in the container"},
    {"Qsource-in-debug-module", "", DXIL(sources_in_module), "write the PDB in its older form"},
    {"Qpdb-in-private", "", ON(pdb_in_private), "keep the PDB as the private data"},
    {"Zss", "", DXIL(hashes_sources), "hash the sources too"},
    {"Zsb", "", OFF(compile.dxil.hashes_sources), "hash only the program (the default)"},
    {"Qstrip-debug", "", DXIL(strip_debug), "leave out debug information"},
    {"Qstrip-reflect", "", DXIL(strip_reflection), "leave out reflection"},
    {"Qstrip-rootsignature", "", DXIL(strip_root_signature), "leave out the root signature"},
    {"Qstrip-priv", "", ON(strip_private_data), "leave out the private data"},
    {"setrootsignature", "FILE", STRING(new_root_signature), "use that container's root signature"},
    {"verifyrootsignature", "FILE", STRING(trial_root_signature), "check that it would serve"},
    {"setprivate", "FILE", STRING(new_private_data), "add a file as private data"},
    {"getprivate", "FILE", STRING(private_data_path), "write the private data"},

    HEADING("SPIR-V and WGSL"),
    {"fspv-target-env", "ENV", CALL(set_target_environment),
     "vulkan1.0 (the default) to vulkan1.4, and others"},
    {"fspv-extension", "NAME", add_extension, offsetof(Request, compile.vulkan.extensions), 0,
     "allow only the extensions so named"},
    {"fspv-debug", "KIND", CALL(add_debug_info), "file, source, line, tool, vulkan-with-source"},
    {"fspv-entrypoint-name", "NAME", STRING(compile.vulkan.entry_point_name),
     "rename the entry point"},
    {"fspv-reflect", "", VULKAN(reflect), "add semantics and HLSL types as decorations"},
    {"fspv-flatten-resource-arrays", "", VULKAN(flatten_resource_arrays),
     "give each element its own binding"},
    {"fspv-preserve-bindings", "", VULKAN(preserve_bindings), "keep unused resources"},
    {"fspv-preserve-interface", "", VULKAN(preserve_interface), "keep unused inputs and outputs"},
    {"fspv-use-unknown-image-format", "", VULKAN(unknown_image_format), "infer no image format"},
    {"fspv-use-legacy-buffer-matrix-order", "", VULKAN(legacy_buffer_matrix_order),
     "raw buffers hold matrices by rows"},
    {"fspv-use-vulkan-memory-model", "", VULKAN(vulkan_memory_model), "use that memory model"},
    {"fspv-enable-maximal-reconvergence", "", VULKAN(maximal_reconvergence),
     "ask for that execution mode"},
    {"fvk-b-shift", "SHIFT SPACE", SHIFT('b'), "shift b registers' bindings; SPACE may be all"},
    {"fvk-s-shift", "SHIFT SPACE", SHIFT('s'), "likewise for s"},
    {"fvk-t-shift", "SHIFT SPACE", SHIFT('t'), "likewise for t"},
    {"fvk-u-shift", "SHIFT SPACE", SHIFT('u'), "likewise for u"},
    {"fvk-auto-shift-bindings", "", VULKAN(auto_shift_bindings), "shift without a register too"},
    {"fvk-bind-register", "REGISTER SPACE BINDING SET", CALL(add_register_binding),
     "bind one register"},
    {"vkbr", "REGISTER SPACE BINDING SET", CALL(add_register_binding), NULL},
    {"fvk-bind-globals", "BINDING SET", SLOT(globals), "bind $Globals"},
    {"fwgsl-keep-functions", "", ON(compile.keep_functions), "do not inline what WGSL can express"},
    {"fwgsl-storage-format", "NAME=FORMAT", CALL(add_storage_format),
     "the format of a storage texture; NAME may be *"},
    {"fwgsl-bind-push-constants", "BINDING SET", SLOT(push_constants),
     "in WGSL, make push constants a uniform buffer"},
    {"fvk-bind-resource-heap", "BINDING SET", SLOT(resource_heap), "bind ResourceDescriptorHeap"},
    {"fvk-bind-sampler-heap", "BINDING SET", SLOT(sampler_heap), "bind SamplerDescriptorHeap"},
    {"fvk-bind-counter-heap", "BINDING SET", SLOT(counter_heap), "bind the heap's counters"},
    {"fvk-use-gl-layout", "", ON(gl_layout), "lay buffers out by std140 and std430"},
    {"fvk-use-dx-layout", "", ON(dx_layout), "lay buffers out as Direct3D does"},
    {"fvk-use-scalar-layout", "", ON(scalar_layout), "align members to their scalars"},
    {"fvk-stage-io-order", "ORDER", CALL(set_stage_io_order), "alpha, or decl (the default)"},
    {"fvk-invert-y", "", VULKAN(invert_y), "negate the y of the position written"},
    {"fvk-use-dx-position-w", "", VULKAN(dx_position_w), "invert the w of the position read"},
    {"fvk-support-nonzero-base-instance", "", VULKAN(nonzero_base_instance),
     "count SV_InstanceID from 0"},
    {"fvk-support-nonzero-base-vertex", "", VULKAN(nonzero_base_vertex),
     "count SV_VertexID from 0"},

    // For work on the compiler: the object is the IR's text, before or after optimising.
    {"emit-source-ir", "", ON(emit_source_ir), NULL},
    {"emit-ir", "", ON(emit_ir), NULL},

    // These steer parts of dxc that have no counterpart here, and change no shader's meaning.
    ACCEPTED("nologo", ""), ACCEPTED("Ges", ""), ACCEPTED("Oconfig", "PASSES"),
    ACCEPTED("opt-disable", "PASS"), ACCEPTED("opt-enable", "PASS"),
    ACCEPTED("opt-select", "OPTION VALUE"),
    ACCEPTED("enable-lifetime-markers", ""), ACCEPTED("disable-lifetime-markers", ""),
    ACCEPTED("fdiagnostics-show-option", ""), ACCEPTED("fno-diagnostics-show-option", ""),
    ACCEPTED("fspv-reduce-load-size", ""), ACCEPTED("fspv-fix-func-call-arguments", ""),
    ACCEPTED("fspv-max-id", "BOUND"), ACCEPTED("Cc", ""), ACCEPTED("Ni", ""), ACCEPTED("No", ""),
    ACCEPTED("Lx", ""), ACCEPTED("verbose", ""), ACCEPTED("v", ""),
    ACCEPTED("Qstrip-reflect-from-dxil", ""), ACCEPTED("fspv-use-emulated-heap", ""),
    ACCEPTED("fdisable-loc-tracking", ""), ACCEPTED("fnew-inlining-behavior", ""),
    ACCEPTED("force-zero-store-lifetimes", ""), ACCEPTED("disable-exception-handling", ""),
    ACCEPTED("memdep-block-scan-limit", "COUNT"), ACCEPTED("ferror-limit", "COUNT"),
    ACCEPTED("all-warnings", ""), ACCEPTED("fdiagnostics-color", ""),
    ACCEPTED("preserve-intermediate-values", ""), ACCEPTED("ignore-opt-semdefs", ""),
    ACCEPTED("ignore-semdef", "NAME"), ACCEPTED("override-semdef", "DEFINITION"),
    {"encoding", "NAME", CALL(check_encoding), NULL},
    {"no-legacy-cbuf-layout", "", CALL(warn_retired), NULL},
    {"not-use-legacy-cbuf-load", "", CALL(warn_retired), NULL},

    REFUSED("Odump"), REFUSED("Qkeep-reflect-in-dxil"),
    REFUSED("fcgl"), REFUSED("ast-dump"), REFUSED("link"), REFUSED("recompile"), REFUSED("verify"),
    REFUSED("ftime-report"),
    REFUSED("precise-output"), REFUSED("import-binding-table"),
    REFUSED("binding-table-define"), REFUSED("fspv-print-all"), REFUSED("fspv-use-descriptor-heap"),
    REFUSED("metal"),
    // The rewriter's.
    REFUSED("decl-global-cb"), REFUSED("extract-entry-uniforms"), REFUSED("keep-user-macro"),
    REFUSED("global-extern-by-default"), REFUSED("line-directive"), REFUSED("unchanged"),
    REFUSED("remove-unused-functions"), REFUSED("remove-unused-globals"), REFUSED("skip-fn-body"),
    REFUSED("skip-static"),
};
// clang-format on

// The text after the flag's name, or null if it does not start with that.
static const char *after_name(const Flag *flag, const char *text) {
    for (const char *name = flag->name; *name; name++, text++)
        if (*text != *name && !(*text == '_' && *name == '-'))
            return NULL;
    return text;
}

// The value that follows a flag's name in the same argument, or null. A long name needs spaces or
// `=` before its value, so that a misspelt flag is not taken for it. The -F flags are the
// exception: dxc's scripts have -FreFILE.
static const char *joined_value(const char *name, const char *rest) {
    if (*rest == ' ')
        return rest + strspn(rest, " ");
    bool is_long = rest - name > 2;
    if (is_long && *rest == '=')
        return rest + 1;
    return !is_long || name[0] == 'F' ? rest : NULL;
}

const Flag *driver_find_flag(const char *text, const char **joined) {
    const Flag *longest = NULL;
    *joined = NULL;
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        const char *rest = flag->apply ? after_name(flag, text) : NULL;
        if (rest && (*rest == '\0' || (*rest == '=' && flag->apply == refuse))) {
            *joined = NULL;
            return flag;
        }
        const char *value = rest && flag->values[0] != '\0' ? joined_value(text, rest) : NULL;
        if (value && (!longest || strlen(flag->name) > strlen(longest->name))) {
            longest = flag;
            *joined = *rest == ' ' && *value == '\0' ? NULL : value;
        }
    }
    return longest;
}

uint32_t driver_count_values(const Flag *flag) {
    uint32_t count = flag->values[0] != '\0';
    for (const char *at = flag->values; *at; at++)
        count += *at == ' ';
    return count;
}

// Flags keep the user's spelling, since dxc takes only one of `-` and `_` in each. A value that
// must stay joined is a part of the name, and each value after the first has no name.
ArgumentList driver_pair_arguments(Arena *arena, const StringList *words, const char *input) {
    ArgumentList pairs = {0};
    for (uint32_t i = 0; i < words->count; i++) {
        const char *word = words->items[i], *joined = NULL;
        if (word == input || word[0] == '\0')
            continue;
        bool has_prefix = word[0] == '-' || word[0] == '/';
        const char *name = word + has_prefix + (has_prefix && word[1] == '-');
        const Flag *flag = has_prefix ? driver_find_flag(name, &joined) : NULL;
        UmberArgument pair =
            word[0] == '-' || flag ? (UmberArgument){name, ""} : (UmberArgument){"", word};
        if (flag && flag->apply != set_warning && name[strlen(flag->name)] != '=') {
            pair.name = str_copy(arena, (Str){name, strlen(flag->name)});
            if (joined || (driver_count_values(flag) > 0 && i + 1 < words->count)) {
                pair.value = joined ? joined : words->items[++i];
                if (pair.value[0] == '\0')
                    continue;
            }
        }
        vec_push(arena, &pairs, pair);
    }
    return pairs;
}

// As in dxc, an empty value is the same as no flag: scripts pass variables that may be unset. An
// empty folder, though, is the working one.
void driver_apply_flag(const FlagUse *use) {
    const Flag *flag = use->flag;
    bool is_empty = use->values[0] && use->values[0][0] == '\0' && !use->values[1];
    if (!is_empty || flag->apply == add_include_folder)
        flag->apply(use);
    else if (strcmp(flag->values, "FILE") == 0)
        job_warning(&use->result->job, WARNING_GENERAL, 0,
                    "-%s is ignored, because its path is empty", flag->name);
}

void driver_print_help(Text *out) {
    enum { HELP_COLUMN = 34 };
    text_puts(out, "Flags start with - or /. @FILE reads more from a file, and the input - is "
                   "standard input.\n");
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        if (!flag->apply) {
            text_format(out, "\n%s:\n", flag->help);
        } else if (flag->help) {
            size_t start = out->length;
            bool is_joined = flag->values[0] == '\0' || flag->values[0] == '[';
            text_format(out, "  -%s%s%s", flag->name, is_joined ? "" : " ", flag->values);
            int width = (int)(out->length - start);
            if (width >= HELP_COLUMN) {
                text_putc(out, '\n');
                width = 0;
            }
            text_format(out, "%*s%s\n", HELP_COLUMN - width, "", flag->help);
        }
    }
}
