// Reads a command line: response files, flags and the input, then the rules that join flags.
#include "driver/arguments.h"

#include "base/number.h"
#include "driver/files.h"
#include "driver/flags.h"
#include "driver/words.h"
#include "dxil/container/identity.h"

enum { MAX_RESPONSE_FILES = 256, NEWEST_VALIDATOR_MINOR = DXIL_NEWEST_VALIDATOR - 10 };

typedef struct Reader {
    UmberResult *result;
    Request *request;
    StringList arguments; // with response files expanded
    uint32_t response_file_count;
    StringList inputs;
    const char *after_preprocess; // the argument that follows -P
    const char *unknown_flag;     // the first
} Reader;

static void add_argument(Reader *reader, const char *argument);

static void add_response_file(Reader *reader, const char *path) {
    Job *job = &reader->result->job;
    const PpFileSystem *files = reader->request->pp.files;
    if (++reader->response_file_count > MAX_RESPONSE_FILES)
        driver_bad_arguments(reader->result, "'%s' passes the limit of %d response files", path,
                             MAX_RESPONSE_FILES);
    PpFileData data = {0};
    if (!files->read(files, job, path, &data) || data.problem)
        driver_bad_arguments(reader->result, "cannot read the response file '%s': %s", path,
                             data.problem ? data.problem : "there is no such file");
    Str text = text_decode(&job->arena, data.bytes);
    if (strlen(text.data) != text.length)
        driver_bad_arguments(reader->result,
                             "the response file '%s' has a null byte; save it as UTF-8", path);
    StringList words = {0};
    for (const char *at = text.data; *at;)
        if (!driver_take_line(&job->arena, &at, &words))
            driver_bad_arguments(reader->result,
                                 "in '%s', the quote in '%s' is not closed on its line", path,
                                 vec_last(&words));
    for (uint32_t i = 0; i < words.count; i++)
        add_argument(reader, words.items[i]);
}

static void add_argument(Reader *reader, const char *argument) {
    if (argument[0] == '@')
        add_response_file(reader, argument + 1);
    else
        vec_push(&reader->result->job.arena, &reader->arguments, argument);
}

// "/Data/a.hlsl" may be a path or a macro's definition; the file system decides.
static bool is_absolute_path(Reader *reader, const char *argument, const Flag *flag) {
    if (argument[0] != '/' || !strpbrk(argument + 1, "/."))
        return false;
    const PpFileSystem *files = reader->request->pp.files;
    PpFileData data;
    return !flag || files->read(files, &reader->result->job, argument, &data);
}

// Jobs share a shader if only these differ: they make the tokens, or say where outputs go.
static bool shapes_shader(const Flag *flag) {
    static const char others[][4] = {"D",   "I",   "Fo",  "Fc", "Fh", "Vn",
                                     "Fre", "Frs", "Fsh", "Fe", "MF", "MT"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (strcmp(flag->name, others[i]) == 0)
            return false;
    return true;
}

static void digest_flag(const FlagUse *use) {
    uint64_t *digest = &use->request->flags_digest;
    *digest = hash_mix_wide(*digest, (uintptr_t)use->flag);
    for (uint32_t i = 0; i < FLAG_MAX_VALUES && use->values[i]; i++)
        *digest = hash_mix_wide(*digest, hash_bytes_wide(use->values[i], strlen(use->values[i])));
}

// Returns the position of the argument after it and its values.
static uint32_t read_argument(Reader *reader, uint32_t position) {
    const StringList *arguments = &reader->arguments;
    const char *argument = arguments->items[position++];
    FlagUse use = {.result = reader->result, .request = reader->request};
    bool has_prefix = (argument[0] == '-' || argument[0] == '/') && argument[1] != '\0';
    if (has_prefix)
        use.flag = driver_find_flag(argument + (argument[1] == '-' ? 2 : 1), &use.values[0]);
    if (!has_prefix || is_absolute_path(reader, argument, use.flag)) {
        if (argument[0] != '\0')
            vec_push(&reader->result->job.arena, &reader->inputs, argument);
        return position;
    }
    if (!use.flag) {
        reader->unknown_flag = reader->unknown_flag ? reader->unknown_flag : argument;
        return position;
    }
    for (uint32_t i = use.values[0] != NULL; i < driver_count_values(use.flag); i++) {
        if (position == arguments->count)
            driver_bad_arguments(reader->result, "-%s must be followed by %s", use.flag->name,
                                 use.flag->values);
        use.values[i] = arguments->items[position++];
    }
    driver_apply_flag(&use);
    if (shapes_shader(use.flag))
        digest_flag(&use);
    if (use.flag->field == offsetof(Request, preprocess_only) && position < arguments->count)
        reader->after_preprocess = arguments->items[position];
    return position;
}

static void choose_input(Reader *reader, const UmberCompileInfo *info) {
    Request *request = reader->request;
    for (uint32_t i = 0; i < reader->inputs.count; i++) {
        const char *input = reader->inputs.items[i];
        // The older form of -P names its output next.
        if (input == reader->after_preprocess && reader->inputs.count > 1 &&
            !request->preprocessed_path)
            request->preprocessed_path = input;
        else if (request->input && !info->source)
            driver_bad_arguments(reader->result, "there are two input files, '%s' and '%s'",
                                 request->input, input);
        else
            request->input = input;
    }
    if (!request->input && !info->source)
        driver_bad_arguments(reader->result, "there is no input file; --help shows the usage");
    if (!request->input)
        request->input = str_copy(&reader->result->job.arena,
                                  str_of(info->source_name ? info->source_name : "source.hlsl"));
}

// "6_2" is 62. Returns 0 for anything else.
static uint32_t parse_shader_model(Str text) {
    static const char older[][16] = {"4_0", "4_1", "5_0", "5_1"};
    for (size_t i = 0; i < COUNT_OF(older); i++)
        if (str_equal(text, str_of(older[i])))
            return (uint32_t)((older[i][0] - '0') * 10 + older[i][2] - '0');
    uint64_t minor = 0;
    if (str_equal(text, STR("6_x")))
        return SHADER_MODEL_6_X;
    if (!str_take_prefix(&text, "6_") || !number_parse_unsigned(text, 10, &minor) || minor > 10)
        return 0;
    return 60 + (uint32_t)minor;
}

// Takes "ps_" or the like. Returns STAGE_COUNT if no stage has such a profile.
static Stage take_stage(Str *text) {
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        Str rest = *text;
        const char *profile = stage_rows[stage].profile;
        if (*profile && str_take_prefix(&rest, profile) && str_take_prefix(&rest, "_")) {
            *text = rest;
            return stage;
        }
    }
    return STAGE_COUNT;
}

static void read_profile(UmberResult *result, Request *request) {
    CompileOptions *options = &request->compile;
    Str rest = str_of(request->profile);
    if (str_equal(rest, STR("rootsig_1_0")) || str_equal(rest, STR("rootsig_1_1"))) {
        if (!request->backend->has_container)
            driver_bad_arguments(result, "a root signature is for DXIL alone");
        options->dxil.root_signature_only = true;
        options->dxil.root_signature_1_0 = str_equal(rest, STR("rootsig_1_0"));
        return;
    }
    Stage stage = take_stage(&rest);
    uint32_t model = parse_shader_model(rest);
    if (stage == STAGE_COUNT || model < stage_rows[stage].oldest_model ||
        (model == SHADER_MODEL_6_X && stage != STAGE_LIBRARY))
        driver_bad_arguments(result,
                             "unknown profile '%s'; one is ps, vs, gs, hs, ds or cs from _6_0, lib "
                             "from _6_1, or ms or as from _6_5",
                             request->profile);
    if (model > DXIL_NEWEST_MODEL && model != SHADER_MODEL_6_X && !request->preprocess_only)
        job_fatal(&result->job, 0, "shader model 6.%u is a preview, and is not implemented",
                  model - 60);
    if (model < 60)
        job_warning(&result->job, WARNING_GENERAL, 0, "'%s' is compiled as shader model 6.0",
                    request->profile);
    options->dxil.legacy_resource_reservation |= model < 51;
    options->stage = stage;
    options->shader_model = max_u32(model, 60);
}

static void check_validator_version(UmberResult *result, const Request *request) {
    const CompileOptions *options = &request->compile;
    uint32_t major = options->dxil.validator_major;
    uint32_t minor = options->dxil.validator_minor;
    bool is_early_library = options->stage == STAGE_LIBRARY && options->shader_model < 63;
    if (is_early_library && !options->skip_validation)
        driver_bad_arguments(result, "lib_6_1 and lib_6_2 cannot be validated, and need -Vd");
    if (major == 0 && minor == 0)
        return;
    if (is_early_library || options->shader_model == SHADER_MODEL_6_X)
        driver_bad_arguments(result, "-validator-version must be 0.0 for %s", request->profile);
    if (major != 1 || minor > NEWEST_VALIDATOR_MINOR)
        driver_bad_arguments(result, "-validator-version must be 0.0, or from 1.0 to 1.%d",
                             NEWEST_VALIDATOR_MINOR);
    if (60 + minor < options->shader_model)
        driver_bad_arguments(result, "-validator-version 1.%u is too old for the profile %s", minor,
                             request->profile);
}

static void check_combinations(UmberResult *result, const Request *request) {
    const CompileOptions *options = &request->compile;
    uint32_t model = options->shader_model != 0 ? options->shader_model : DXIL_NEWEST_MODEL;
    const struct {
        bool is_broken;
        const char *message;
    } rules[] = {
        {request->spirv && request->wgsl, "-spirv and -wgsl exclude each other"},
        {!request->backend->has_container && request->extract_root_signature,
         "a root signature is for DXIL alone"},
        {(request->new_private_data != NULL) + request->pdb_in_private +
                 request->strip_private_data >
             1,
         "-setprivate, -Qpdb_in_private and -Qstrip_priv exclude each other"},
        {request->new_root_signature && options->dxil.strip_root_signature,
         "-setrootsignature and -Qstrip_rootsignature exclude each other"},
        {request->new_root_signature && request->backend->has_container && request->profile &&
             options->stage == STAGE_LIBRARY,
         "-setrootsignature is not for a library, whose root signatures are subobjects"},
        {request->pdb_path && strlen(request->pdb_path) > DXIL_MAX_PDB_NAME,
         "the path of -Fd passes the limit of 65535 bytes"},
        {request->is_binary && (request->preprocess_only || request->dependencies_only),
         "-dumpbin excludes -P and -M"},
        {options->row_major && request->column_major, "-Zpr and -Zpc exclude each other"},
        {request->avoid_flow && request->prefer_flow, "-Gfa and -Gfp exclude each other"},
        {options->pack_optimised && request->pack_prefix_stable,
         "-pack-optimized and -pack-prefix-stable exclude each other"},
        {request->gl_layout + request->dx_layout + request->scalar_layout > 1,
         "the -fvk-use-*-layout flags exclude each other"},
        {options->vulkan.register_bindings.count > 0 && options->vulkan.shifts.count > 0,
         "-fvk-bind-register and the -fvk-*-shift flags exclude each other"},
        {options->backward_compatible && options->language_version > 2016, "-Gec needs -HV 2016"},
        {options->native_16_bit && (model < 62 || options->language_version < 2018),
         "-enable-16bit-types needs shader model 6.2 and -HV 2018, or later ones"},
        {options->denorm != DENORM_ANY && model < 62, "-denorm needs shader model 6.2 or later"},
        {options->payload_qualifiers && model < 66,
         "-enable-payload-qualifiers needs shader model 6.6 or later"},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (rules[i].is_broken)
            driver_bad_arguments(result, "%s", rules[i].message);
}

static void derive_options(Request *request) {
    CompileOptions *options = &request->compile;

    if (request->avoid_flow || request->prefer_flow)
        options->flow = request->avoid_flow ? FLOW_AVOID : FLOW_PREFER;
    if (request->gl_layout || request->dx_layout)
        options->vulkan.layout = request->gl_layout ? VULKAN_LAYOUT_GL : VULKAN_LAYOUT_DX;
    if (request->scalar_layout)
        options->vulkan.layout = VULKAN_LAYOUT_SCALAR;
    if (options->language_version == 0)
        options->language_version = options->backward_compatible ? 2016 : 2021;
    options->payload_qualifiers = (options->payload_qualifiers || options->shader_model >= 67) &&
                                  !request->no_payload_qualifiers;
}

// Whoever takes a separate file means to ship the shader without its source.
static void derive_debug_options(Request *request, bool takes_pdb) {
    enum { LINES = DEBUG_FILE | DEBUG_SOURCE | DEBUG_LINE | DEBUG_TOOL };
    CompileOptions *options = &request->compile;
    DxilOptions *dxil = &options->dxil;
    const char *path = request->pdb_path;
    if (!request->backend->has_container) {
        if (request->debug && options->debug_info == 0)
            options->debug_info = LINES;
        if (path && !dxil->embed_debug)
            options->debug_info = 0;
        return;
    }
    dxil->names_pdb = (request->debug || request->slim_debug) && !dxil->root_signature_only;
    dxil->pdb_name = path && path[strlen(path) - 1] != '/' ? path : NULL;
    dxil->makes_pdb =
        (dxil->names_pdb || request->is_binary) &&
        (path || request->pdb_in_private || (dxil->names_pdb && request->wants_all_outputs));
    dxil->embed_debug = request->debug && dxil->names_pdb && !dxil->strip_debug &&
                        (dxil->embed_debug || !(path || takes_pdb));
    dxil->hashes_sources &= dxil->names_pdb;
    // Even if the debug module goes nowhere, so that the shader's bytes do not depend on that.
    options->debug_info = dxil->names_pdb ? LINES | DEBUG_SCOPES : 0; // -fspv-debug is not for DXIL
}

static const char *join_arguments(Arena *arena, const StringList *arguments) {
    Text text = {.arena = arena};
    for (uint32_t i = 0; i < arguments->count; i++) {
        text_puts(&text, i > 0 ? " " : "");
        text_puts(&text, arguments->items[i]);
    }
    return text_finish(&text).data;
}

void driver_read_arguments(UmberResult *result, const UmberCompileInfo *info, Request *request) {
    Job *job = &result->job;
    *request = (Request){.compile = {.entry_point = "main",
                                     .optimisation = 3,
                                     .vulkan = {.vulkan_version = 10, .spirv_version = 10}},
                         .pp = {.compile = &request->compile}};
    request->flags_digest = info->flags;
    request->wants_all_outputs = info->flags & UMBER_ALL_OUTPUTS;
    request->pp.files = request->binary_files = driver_file_system(result, info);
    if (info->cache) {
        UmberCompileInfo uncached = *info;
        uncached.cache = NULL;
        request->binary_files = driver_file_system(result, &uncached);
    }
    Reader reader = {.result = result, .request = request};
    driver_check_arguments(result, info->arguments, info->argument_count);
    for (size_t i = 0; i < info->argument_count; i++)
        add_argument(&reader, str_copy(&job->arena, str_of(info->arguments[i])));
    for (uint32_t position = 0; position < reader.arguments.count;)
        position = read_argument(&reader, position);
    if (reader.unknown_flag && !request->allows_unknown_flags)
        driver_bad_arguments(result, "unknown flag '%s'; --help lists them", reader.unknown_flag);
    if (request->help || request->version)
        return;

    choose_input(&reader, info);
    request->backend = request->spirv  ? &backend_spirv
                       : request->wgsl ? &backend_wgsl
                                       : &backend_dxil;
    request->compile.target = request->backend->target;
    request->compile.shows_ir = request->emit_ir || request->emit_source_ir;
    if (request->profile)
        read_profile(result, request);
    else if (!request->preprocess_only && !request->dependencies_only && !request->is_binary)
        driver_bad_arguments(result, "there is no profile; give one with -T, such as -T ps_6_0");
    derive_options(request);
    derive_debug_options(request, info->flags & UMBER_SEPARATE_PDB);
    check_combinations(result, request);
    if (request->profile && request->backend->has_container && !request->preprocess_only)
        check_validator_version(result, request);
    request->compile.command_line = join_arguments(&job->arena, &reader.arguments);
    if (request->compile.dxil.names_pdb)
        request->compile.dxil.arguments =
            driver_pair_arguments(&job->arena, &reader.arguments, request->input);
    // Until now no warning was fatal: -WX is for the source, not for the command line.
    job->fatal_warnings = request->warnings.fatal;
    if (request->warnings_are_errors)
        job->fatal_warnings |= job_warnings_of_dxc() & ~request->spared_warnings;
    job->disabled_warnings = request->no_warnings ? UINT64_MAX : request->warnings.disabled;
    if (request->no_warnings)
        job->diagnostics.count = 0;
}
