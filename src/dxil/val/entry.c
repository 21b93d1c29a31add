// Checks an entry point: its stage's limits, and its signatures.
#include "base/number.h"
#include "dxil/val/checks.h"

enum { MAX_CONTROL_POINTS = 32, MAX_MESH_OUTPUTS = 256, MAX_MESH_PAYLOAD = 16384 };

static bool is_float(const DxilElement *element) {
    const DxilComponentRow *component = &dxil_components[element->component];
    return component->kind == 'f' && component->bits <= 32;
}

static bool has_perspective(DxilInterpolation mode) {
    return mode == DXIL_INTERPOLATE_LINEAR || mode == DXIL_INTERPOLATE_CENTROID ||
           mode == DXIL_INTERPOLATE_SAMPLE;
}

static void check_system_value(Checker *checker, const DxilElement *element) {
    const char *name = semantic_rows[element->semantic].name;
    Semantic semantic = element->semantic;
    bool is_distance = semantic == SEMANTIC_CLIP_DISTANCE || semantic == SEMANTIC_CULL_DISTANCE;
    bool is_factor = semantic == SEMANTIC_TESS_FACTOR || semantic == SEMANTIC_INSIDE_TESS_FACTOR;
    bool is_depth = dxil_is_depth(semantic);
    if (semantic == SEMANTIC_TARGET) {
        dxil_require_range(checker, element->indices[element->rows - 1], 0, 7, "SV_Target's index");
        return;
    }
    if (semantic == SEMANTIC_BARYCENTRICS || semantic == SEMANTIC_SHADING_RATE)
        dxil_require_model(checker, semantic == SEMANTIC_BARYCENTRICS ? 61 : 64, name);
    if (is_distance || is_factor || is_depth || semantic == SEMANTIC_POSITION ||
        semantic == SEMANTIC_BARYCENTRICS)
        dxil_require(checker, is_float(element), "%s must be of floats", name);
    else
        dxil_require(checker,
                     element->columns == 1 && (element->component == DXIL_COMPONENT_U32 ||
                                               element->component == DXIL_COMPONENT_U16 ||
                                               element->component == DXIL_COMPONENT_BOOL),
                     "%s must be a %s", name,
                     semantic == SEMANTIC_FRONT_FACING || semantic == SEMANTIC_CULL_PRIMITIVE
                         ? "bool"
                         : "uint");
    if (semantic == SEMANTIC_BARYCENTRICS)
        dxil_require(checker,
                     element->columns == 3 && element->interpolation != DXIL_INTERPOLATE_CONSTANT &&
                         element->indices[0] <= 1,
                     "SV_Barycentrics must be an interpolated float3, with the index 0 or 1");
    else if (!is_distance && !is_factor)
        dxil_require(checker,
                     element->rows == 1 && element->indices[0] == 0 &&
                         (!is_depth || element->columns == 1),
                     "%s is one value, and takes no index", name);
}

static bool share_an_index(const DxilElement *a, const DxilElement *b) {
    for (uint32_t i = 0; i < a->rows; i++)
        for (uint32_t j = 0; j < b->rows; j++)
            if (a->indices[i] == b->indices[j])
                return true;
    return false;
}

static bool overlap(const DxilElement *a, const DxilElement *b) {
    return a->start_row != DXIL_UNBOUND && b->start_row != DXIL_UNBOUND &&
           a->start_row < b->start_row + b->rows && b->start_row < a->start_row + a->rows &&
           a->start_column < b->start_column + b->columns &&
           b->start_column < a->start_column + a->columns;
}

static void check_signature(Checker *checker, const DxilEntry *entry, DxilSignatureKind kind) {
    const DxilSignature *signature = &entry->signatures[kind];
    Point point = dxil_signature_point(entry->stage, kind);
    for (uint32_t i = 0; i < signature->count; i++) {
        const DxilElement *element = &signature->items[i];
        Str name = atom_str(&checker->job->atoms, element->name);
        checker->loc = element->loc;
        bool is_allowed =
            semantic_use(&target_dxil, element->semantic, point) != USE_NONE ||
            (entry->stage == STAGE_GEOMETRY && element->semantic == SEMANTIC_PRIMITIVE_ID);
        dxil_require(checker, is_allowed, "the semantic '%s' cannot be used here", name.data);
        dxil_require_range(checker, name.length, 1, 64, "the length of a semantic");
        dxil_require(checker, is_float(element) || !dxil_is_interpolated(element->interpolation),
                     "'%s' is an integer, and cannot be interpolated", name.data);
        if (element->semantic != SEMANTIC_NONE)
            check_system_value(checker, element);
        for (const DxilElement *other = signature->items; other < element; other++) {
            if (other->stream != element->stream)
                continue;
            dxil_require(
                checker,
                !str_equal_ignoring_case(name, atom_str(&checker->job->atoms, other->name)) ||
                    !share_an_index(element, other),
                "the semantic '%s' is used twice with one index", name.data);
            dxil_require(checker, !overlap(element, other), "'%s' overlaps another element",
                         name.data);
            if (element->semantic == SEMANTIC_BARYCENTRICS && other->semantic == element->semantic)
                dxil_require(checker,
                             has_perspective(element->interpolation) !=
                                 has_perspective(other->interpolation),
                             "of two SV_Barycentrics, exactly one must be 'noperspective'");
        }
    }
}

static void check_pixel(Checker *checker, const DxilEntry *entry) {
    const DxilSignature *inputs = &entry->signatures[DXIL_INPUTS];
    const DxilElement *position = dxil_find_element(inputs, SEMANTIC_POSITION);
    uint32_t depths = 0;
    dxil_require(checker,
                 !(checker->program->flags & DXIL_FLAG(VIEW_ID)) ||
                     dxil_signature_rows(inputs, 0) < DXIL_MAX_ROWS,
                 "SV_ViewID needs a free row among the inputs");
    for (Semantic depth = 0; depth < SEMANTIC_COUNT; depth++) {
        if (!dxil_is_depth(depth) || !dxil_find_element(&entry->signatures[DXIL_OUTPUTS], depth))
            continue;
        dxil_require(checker, ++depths == 1, "a pixel shader can have only one depth output");
        dxil_require(checker,
                     depth == SEMANTIC_DEPTH || !position ||
                         position->interpolation == DXIL_INTERPOLATE_NO_PERSPECTIVE_CENTROID ||
                         dxil_is_per_sample(entry),
                     "with %s, SV_Position must be 'centroid' or 'sample'",
                     semantic_rows[depth].name);
    }
}

static uint32_t scalar_count(const DxilSignature *signature, uint32_t stream) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < signature->count; i++)
        count += signature->items[i].stream == stream
                     ? signature->items[i].rows * signature->items[i].columns
                     : 0;
    return count;
}

static void check_geometry(Checker *checker, const DxilEntry *entry) {
    enum { MAX_VERTICES = 1024, MAX_SCALARS = 1024, MAX_INSTANCES = 32 };

    dxil_require(checker, entry->output_primitive != 0, "a geometry shader needs an output stream");
    dxil_require(checker, entry->stream_mask <= 1 || entry->output_primitive == DXIL_STREAM_POINTS,
                 "where there are several streams, each must be a PointStream");
    dxil_require(checker, entry->stream_mask <= 1 || checker->program->stage != STAGE_LIBRARY,
                 "in a library, a geometry shader can have only one stream");
    dxil_require_range(checker, entry->output_vertices, 0, MAX_VERTICES, "maxvertexcount");
    dxil_require_range(checker, entry->instance_count, 1, MAX_INSTANCES, "the count of instances");
    uint64_t scalars = 0;
    for (uint32_t stream = 0; stream < DXIL_MAX_STREAMS; stream++)
        scalars += scalar_count(&entry->signatures[DXIL_OUTPUTS], stream);
    dxil_require_range(checker, scalars * entry->output_vertices, 0, MAX_SCALARS,
                       "maxvertexcount times the scalars in a vertex");
}

static void check_tessellation(Checker *checker, const DxilEntry *entry) {
    enum { MAX_CONTROL_POINT_SCALARS = 3968 };
    static const uint8_t factor_counts[][2] = {{0, 0}, {2, 0}, {3, 1}, {4, 2}};
    dxil_require_range(checker, entry->input_vertices, 0, MAX_CONTROL_POINTS,
                       "the count of input control points");
    if (!dxil_require(checker,
                      entry->domain != DXIL_DOMAIN_NONE && entry->domain < COUNT_OF(factor_counts),
                      "this stage needs a domain"))
        return;
    for (uint32_t i = 0; i < 2; i++) {
        Semantic semantic = i == 0 ? SEMANTIC_TESS_FACTOR : SEMANTIC_INSIDE_TESS_FACTOR;
        const DxilElement *factors = dxil_find_element(&entry->signatures[DXIL_PATCH], semantic);
        uint32_t count = factor_counts[entry->domain][i];
        checker->loc = factors ? factors->loc : entry->loc;
        dxil_require(checker,
                     factors ? factors->rows == count && factors->columns == 1
                             : count == 0 || entry->stage == STAGE_DOMAIN,
                     "this domain takes an array of %u for %s", count,
                     semantic_rows[semantic].name);
    }
    checker->loc = entry->loc;
    if (entry->stage == STAGE_DOMAIN)
        return;
    double factor = float_from_bits(entry->max_tess_factor, 32);
    dxil_require(checker, factor >= 1 && factor <= 64, "maxtessfactor must be from 1 to 64");
    dxil_require(checker, entry->partitioning != 0 && entry->output_primitive != 0,
                 "a hull shader needs a partitioning and an output topology");
    dxil_require(checker,
                 entry->output_primitive == 0 || entry->output_primitive == DXIL_TESSELLATE_POINT ||
                     (entry->domain == DXIL_DOMAIN_ISOLINE) ==
                         (entry->output_primitive == DXIL_TESSELLATE_LINE),
                 "this output topology does not suit the domain");
    dxil_require_range(checker, entry->output_vertices, 0, MAX_CONTROL_POINTS,
                       "outputcontrolpoints");
    dxil_require_range(
        checker,
        (uint64_t)entry->output_vertices * scalar_count(&entry->signatures[DXIL_OUTPUTS], 0), 0,
        MAX_CONTROL_POINT_SCALARS, "the count of scalars in all output control points");
}

static void check_mesh(Checker *checker, const DxilEntry *entry) {
    enum { MAX_OUTPUT_BYTES = 32 * 1024, MAX_TOTAL_BYTES = 47 * 1024, GRANULE = 32 };
    uint32_t vertex_rows = dxil_signature_rows(&entry->signatures[DXIL_OUTPUTS], 0);
    uint32_t primitive_rows = dxil_signature_rows(&entry->signatures[DXIL_PATCH], 0);
    uint64_t bytes = 4 * ((uint64_t)scalar_count(&entry->signatures[DXIL_OUTPUTS], 0) *
                              align_up(entry->output_vertices, GRANULE) +
                          (uint64_t)scalar_count(&entry->signatures[DXIL_PATCH], 0) *
                              align_up(entry->output_primitives, GRANULE));

    dxil_require_range(checker, entry->output_vertices, 0, MAX_MESH_OUTPUTS,
                       "the count of vertices");
    dxil_require_range(checker, entry->output_primitives, 0, MAX_MESH_OUTPUTS,
                       "the count of primitives");
    dxil_require_range(checker, vertex_rows + primitive_rows, 0, DXIL_MAX_ROWS,
                       "the count of rows in a vertex and a primitive");
    dxil_require_range(checker, bytes, 0, MAX_OUTPUT_BYTES, "the size of the outputs");
    dxil_require_range(checker, bytes + entry->payload_size, 0, MAX_TOTAL_BYTES,
                       "the size of the outputs and the payload");
}

static void check_group(Checker *checker, const DxilEntry *entry) {
    enum { MAX_COMPUTE_THREADS = 1024, MAX_COMPUTE_Z = 64, MAX_MESH_THREADS = 128 };
    uint32_t most = entry->stage == STAGE_COMPUTE ? MAX_COMPUTE_THREADS : MAX_MESH_THREADS;
    if (dxil_require_range(checker, entry->threads[0], 1, most, "numthreads' x") &&
        dxil_require_range(checker, entry->threads[1], 1, most, "numthreads' y") &&
        dxil_require_range(checker, entry->threads[2], 1,
                           entry->stage == STAGE_COMPUTE ? MAX_COMPUTE_Z : most, "numthreads' z"))
        dxil_require_range(checker,
                           (uint64_t)entry->threads[0] * entry->threads[1] * entry->threads[2], 1,
                           most, "the count of threads in a group");
    dxil_require_range(checker, entry->payload_size, 0, MAX_MESH_PAYLOAD,
                       "the size of the payload");
}

static void check_wave_sizes(Checker *checker, const DxilEntry *entry) {
    const uint32_t *sizes = entry->wave_sizes;
    dxil_require(checker, entry->stage == STAGE_COMPUTE, "WaveSize is for compute shaders alone");
    dxil_require_model(checker, sizes[1] ? 68 : 66,
                       sizes[1] ? "a range of wave sizes" : "WaveSize");
    for (uint32_t i = 0; i < 3; i++)
        dxil_require(checker,
                     sizes[i] == 0 ||
                         (sizes[i] >= 4 && sizes[i] <= 128 && (sizes[i] & (sizes[i] - 1)) == 0),
                     "a wave's size must be a power of two from 4 to 128");
    dxil_require(checker, sizes[2] == 0 || (sizes[2] >= sizes[0] && sizes[2] <= sizes[1]),
                 "the preferred wave size must be in the range");
}

void dxil_check_entry(Checker *checker, const DxilEntry *entry) {
    checker->function_name = dxil_text(checker, entry->name);
    for (DxilSignatureKind kind = DXIL_INPUTS; kind < DXIL_SIGNATURE_COUNT; kind++)
        check_signature(checker, entry, kind);
    checker->loc = entry->loc;
    if (entry->stage == STAGE_PIXEL)
        check_pixel(checker, entry);
    if (entry->stage == STAGE_GEOMETRY)
        check_geometry(checker, entry);
    if (entry->stage == STAGE_HULL || entry->stage == STAGE_DOMAIN)
        check_tessellation(checker, entry);
    if (entry->stage == STAGE_MESH)
        check_mesh(checker, entry);
    if (stage_has(entry->stage, STAGE_HAS_GROUP))
        check_group(checker, entry);
    if (entry->wave_sizes[0])
        check_wave_sizes(checker, entry);
    dxil_require_model(checker, dxil_first_model(entry->stage), "this stage");
}
