// Small questions about a program, and the tracing of handles.
#include "dxil/container/program.h"

#include "umber.h"

const char dxil_register_letters[DXIL_CLASS_COUNT] = {'t', 'u', 'b', 's'};
const uint8_t dxil_class_order[DXIL_CLASS_COUNT] = {DXIL_CBV, DXIL_SAMPLER, DXIL_SRV, DXIL_UAV};

const DxilComponentRow dxil_components[DXIL_COMPONENT_COUNT] = {
#define COMPONENT(id, ...) {__VA_ARGS__},
#include "dxil/container/components.def"
#undef COMPONENT
};

const DxilKindRow dxil_kinds[DXIL_KIND_COUNT] = {
#define KIND(id, name, reflected, dimension, properties) \
    {name, UMBER_RESOURCE_##reflected, UMBER_DIMENSION_##dimension, properties},
#include "dxil/container/kinds.def"
#undef KIND
};

Point dxil_signature_point(Stage stage, DxilSignatureKind kind) {
    static const Point points[STAGE_COUNT][DXIL_SIGNATURE_COUNT] = {
        [STAGE_PIXEL] = {PIXEL_IN, PIXEL_OUT},
        [STAGE_VERTEX] = {VERTEX_IN, VERTEX_OUT},
        [STAGE_GEOMETRY] = {GEOMETRY_VERTEX_IN, GEOMETRY_OUT},
        [STAGE_HULL] = {HULL_POINT_IN, HULL_POINT_OUT, PATCH_OUT},
        [STAGE_DOMAIN] = {DOMAIN_POINT_IN, DOMAIN_OUT, DOMAIN_IN},
        [STAGE_MESH] = {MESH_IN, MESH_VERTEX_OUT, MESH_PRIMITIVE_OUT},
    };
    return points[stage][kind] != 0 ? points[stage][kind] : COMPUTE_IN;
}

uint32_t dxil_signature_rows(const DxilSignature *signature, uint32_t stream) {
    uint32_t rows = 0;
    for (uint32_t i = 0; i < signature->count; i++) {
        const DxilElement *element = &signature->items[i];
        if (element->start_row != DXIL_UNBOUND && element->stream == stream)
            rows = max_u32(rows, element->start_row + element->rows);
    }
    return rows;
}

bool dxil_is_per_sample(const DxilEntry *entry) {
    const DxilSignature *inputs = &entry->signatures[DXIL_INPUTS];
    for (uint32_t i = 0; i < inputs->count; i++)
        if (inputs->items[i].interpolation == DXIL_INTERPOLATE_SAMPLE ||
            inputs->items[i].interpolation == DXIL_INTERPOLATE_NO_PERSPECTIVE_SAMPLE)
            return true;
    return dxil_find_element(inputs, SEMANTIC_SAMPLE_INDEX) != NULL;
}

const DxilElement *dxil_find_element(const DxilSignature *signature, Semantic semantic) {
    for (uint32_t i = 0; i < signature->count; i++)
        if (signature->items[i].semantic == semantic)
            return &signature->items[i];
    return NULL;
}

DxilSignatureKind dxil_signature_of(DxilOp op, Stage stage) {
    switch (op) {
    case DXIL_LOAD_INPUT:
    case DXIL_EVAL_SNAPPED:
    case DXIL_EVAL_SAMPLE_INDEX:
    case DXIL_EVAL_CENTROID:
    case DXIL_ATTRIBUTE_AT_VERTEX:
        return DXIL_INPUTS;
    case DXIL_STORE_OUTPUT:
    case DXIL_STORE_VERTEX_OUTPUT:
        return DXIL_OUTPUTS;
    case DXIL_LOAD_OUTPUT_CONTROL_POINT:
        return stage == STAGE_HULL ? DXIL_OUTPUTS : DXIL_INPUTS;
    case DXIL_LOAD_PATCH_CONSTANT:
    case DXIL_STORE_PATCH_CONSTANT:
    case DXIL_STORE_PRIMITIVE_OUTPUT:
        return DXIL_PATCH;
    default:
        return DXIL_SIGNATURE_COUNT;
    }
}

// The first word of a handle's properties.
enum {
    PROPERTY_ALIGNMENT_SHIFT = 8,
    PROPERTY_UAV = 1 << 12,
    PROPERTY_ORDERED = 1 << 13,
    PROPERTY_COHERENT = 1 << 14,
    PROPERTY_COMPARISON_OR_COUNTER = 1 << 15,
    PROPERTY_REORDER_COHERENT = 1 << 16,
};

void dxil_encode_view(const DxilView *view, uint32_t words[2]) {
    words[0] = view->kind | (uint32_t)view->alignment_log << PROPERTY_ALIGNMENT_SHIFT;
    words[0] |= view->resource_class == DXIL_UAV ? PROPERTY_UAV : 0;
    words[0] |= view->flags & DXIL_RESOURCE_ORDERED ? PROPERTY_ORDERED : 0;
    words[0] |= view->flags & DXIL_RESOURCE_COHERENT ? PROPERTY_COHERENT : 0;
    words[0] |= view->flags & DXIL_RESOURCE_REORDER_COHERENT ? PROPERTY_REORDER_COHERENT : 0;
    if (view->flags & (DXIL_RESOURCE_COUNTER | DXIL_RESOURCE_COMPARISON))
        words[0] |= PROPERTY_COMPARISON_OR_COUNTER;
    words[1] = dxil_is_typed(view->kind)
                   ? view->component | (uint32_t)view->lanes << 8 | (view->samples & 0xFF) << 16
                   : view->size;
}

static DxilView decode_view(uint32_t first, uint32_t second) {
    DxilView view = {.kind = (uint8_t)first, .size = second};
    if (view.kind >= DXIL_KIND_COUNT)
        view.kind = DXIL_KIND_NONE;
    view.resource_class = first & PROPERTY_UAV             ? DXIL_UAV
                          : view.kind == DXIL_KIND_CBUFFER ? DXIL_CBV
                          : view.kind == DXIL_KIND_SAMPLER ? DXIL_SAMPLER
                                                           : DXIL_SRV;
    if (first & PROPERTY_COMPARISON_OR_COUNTER)
        view.flags =
            view.kind == DXIL_KIND_SAMPLER ? DXIL_RESOURCE_COMPARISON : DXIL_RESOURCE_COUNTER;
    view.flags |= first & PROPERTY_ORDERED ? DXIL_RESOURCE_ORDERED : 0;
    view.flags |= first & PROPERTY_COHERENT ? DXIL_RESOURCE_COHERENT : 0;
    view.flags |= first & PROPERTY_REORDER_COHERENT ? DXIL_RESOURCE_REORDER_COHERENT : 0;
    if (dxil_is_typed(view.kind)) {
        view.component = (uint8_t)second;
        view.lanes = (uint8_t)(second >> 8);
    }
    return view;
}

static const DxilResource *listed_under(const DxilProgram *program, const Map *map, uint64_t key) {
    uint32_t index = map_get_number(map, key);
    return index != MAP_ABSENT ? program->listed.items[index] : NULL;
}

static const DxilResource *resource_bound_at(const DxilProgram *program, BcValue binding) {
    const BcModule *module = program->module;
    enum { FIRST, LAST, SPACE, CLASS };
    uint64_t resource_class = bc_constant_part(module, binding, CLASS);
    uint64_t first = bc_constant_part(module, binding, FIRST),
             space = bc_constant_part(module, binding, SPACE);
    if (resource_class >= DXIL_CLASS_COUNT)
        return NULL;
    return listed_under(program, &program->bound_resources[resource_class], space << 32 | first);
}

static const DxilResource *created_resource(const DxilProgram *program, BcValue handle, DxilOp op) {
    const BcModule *module = program->module;
    BcValue first = dxil_argument(module, handle, 0);
    uint64_t resource_class, index;
    if (op == DXIL_CREATE_HANDLE && bc_constant_bits(module, first, &resource_class) &&
        bc_constant_bits(module, dxil_argument(module, handle, 1), &index))
        return resource_class < DXIL_CLASS_COUNT && index < program->resources[resource_class].count
                   ? &program->resources[resource_class].items[index]
                   : NULL;
    if (op == DXIL_CREATE_HANDLE_FROM_BINDING)
        return resource_bound_at(program, first);
    if (op != DXIL_CREATE_HANDLE_FOR_LIB || bc_info(module, first)->op != BC_LOAD)
        return NULL;
    return listed_under(program, &program->library_resources,
                        bc_root_pointer(module, bc_operand(module, first, 0)));
}

DxilHandle dxil_trace_handle(const DxilProgram *program, BcValue handle) {
    const BcModule *module = program->module;
    DxilHandle traced = {0};
    DxilOp op = dxil_op_of(module, handle);
    if (op == DXIL_ANNOTATE_HANDLE) {
        BcValue words = dxil_argument(module, handle, 1);
        traced.view = decode_view((uint32_t)bc_constant_part(module, words, 0),
                                  (uint32_t)bc_constant_part(module, words, 1));
        handle = dxil_argument(module, handle, 0);
        op = dxil_op_of(module, handle);
    }
    traced.is_from_heap = op == DXIL_CREATE_HANDLE_FROM_HEAP;
    traced.resource = created_resource(program, handle, op);
    if (traced.resource && op == DXIL_CREATE_HANDLE_FOR_LIB) {
        BcValue pointer = bc_operand(module, dxil_argument(module, handle, 0), 0);
        traced.is_library_element = bc_info(module, pointer)->op != BC_VARIABLE;
    }
    if (traced.resource && traced.view.kind == DXIL_KIND_NONE)
        traced.view = traced.resource->view;
    return traced;
}
