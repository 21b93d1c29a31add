// Resources: their views, their handles, and the list of those that are used.
//
// Like dxc, umber gives out registers only among the resources that the code still uses.
#include "dxil/write/declared_types.h"
#include "interface/direct3d.h"

DxilComponent dxil_component(IrScalar scalar) {
    static const uint8_t components[] = {
        [IR_BOOL] = DXIL_COMPONENT_U32,    [IR_I16] = DXIL_COMPONENT_I16,
        [IR_U16] = DXIL_COMPONENT_U16,     [IR_I32] = DXIL_COMPONENT_I32,
        [IR_U32] = DXIL_COMPONENT_U32,     [IR_I64] = DXIL_COMPONENT_I64,
        [IR_U64] = DXIL_COMPONENT_U64,     [IR_F16] = DXIL_COMPONENT_F16,
        [IR_F32] = DXIL_COMPONENT_F32,     [IR_F64] = DXIL_COMPONENT_F64,
        [IR_MIN_I16] = DXIL_COMPONENT_I16, [IR_MIN_U16] = DXIL_COMPONENT_U16,
        [IR_MIN_F16] = DXIL_COMPONENT_F16};
    return (DxilComponent)components[scalar];
}

DxilComponent dxil_declared_component(IrScalar scalar, uint32_t global_flags) {
    DxilComponent plain = dxil_component(scalar);
    if (!(global_flags & (IR_GLOBAL_UNORM | IR_GLOBAL_SNORM)) || !ir_scalar_is_float(scalar))
        return plain;
    return (DxilComponent)(DXIL_COMPONENT_SNORM_F16 + 2 * (plain - DXIL_COMPONENT_F16) +
                           !!(global_flags & IR_GLOBAL_UNORM));
}

static void describe_texture(Writer *w, const IrType *type, uint32_t global_flags, DxilView *view) {
    static const uint8_t kinds[][2] = {[IR_DIMENSION_1D] = {DXIL_KIND_1D, DXIL_KIND_1D_ARRAY},
                                       [IR_DIMENSION_2D] = {DXIL_KIND_2D, DXIL_KIND_2D_ARRAY},
                                       [IR_DIMENSION_3D] = {DXIL_KIND_3D},
                                       [IR_DIMENSION_CUBE] = {DXIL_KIND_CUBE, DXIL_KIND_CUBE_ARRAY},
                                       [IR_DIMENSION_BUFFER] = {DXIL_KIND_TYPED_BUFFER}};
    IrResource resource = type->resource;
    bool is_arrayed = resource.flags & IR_RESOURCE_ARRAYED;
    if (resource.dimension == IR_DIMENSION_SUBPASS)
        dxil_unsupported(w, "a subpass input");
    if (resource.flags & IR_RESOURCE_FEEDBACK) {
        view->resource_class = DXIL_UAV;
        view->kind = is_arrayed ? DXIL_KIND_FEEDBACK_2D_ARRAY : DXIL_KIND_FEEDBACK_2D;
        view->size = resource.samples;
        return;
    }
    view->kind = (uint8_t)(kinds[resource.dimension][is_arrayed] +
                           !!(resource.flags & IR_RESOURCE_MULTISAMPLED));
    view->samples = resource.samples;
    IrScalar scalar = type->element->scalar;
    bool is_wide = ir_scalar_bits(scalar) == 64;
    view->lanes = (uint8_t)type->element->count;
    view->component =
        is_wide ? DXIL_COMPONENT_U32 : (uint8_t)dxil_declared_component(scalar, global_flags);
}

static DxilView describe(Writer *w, const IrGlobal *global) {
    const IrType *type = ir_innermost(global->type);
    if (type->kind != IR_TYPE_RESOURCE)
        dxil_unsupported(w, "this kind of resource");
    uint32_t flags = type->resource.flags;
    DxilView view = {.resource_class = flags & IR_RESOURCE_WRITABLE ? DXIL_UAV : DXIL_SRV};
    view.flags |= flags & IR_RESOURCE_ORDERED ? DXIL_RESOURCE_ORDERED : 0;
    view.flags |= flags & IR_RESOURCE_COMPARISON ? DXIL_RESOURCE_COMPARISON : 0;
    if (flags & IR_RESOURCE_WRITABLE)
        view.flags |= global->flags & IR_GLOBAL_COHERENT           ? DXIL_RESOURCE_COHERENT
                      : global->flags & IR_GLOBAL_REORDER_COHERENT ? DXIL_RESOURCE_REORDER_COHERENT
                                                                   : 0;
    switch ((IrResourceKind)type->resource.kind) {
    case IR_RESOURCE_TEXTURE:
        describe_texture(w, type, global->flags, &view);
        break;
    case IR_RESOURCE_SAMPLER:
        view.resource_class = DXIL_SAMPLER;
        view.kind = DXIL_KIND_SAMPLER;
        break;
    case IR_RESOURCE_CONSTANT_BUFFER:
        view.resource_class = DXIL_CBV;
        view.kind = DXIL_KIND_CBUFFER;
        view.size = type->element->size;
        break;
    case IR_RESOURCE_BLOCK_BUFFER:
        view.kind = DXIL_KIND_TBUFFER;
        view.component = DXIL_COMPONENT_U32;
        view.size = type->element->size;
        break;
    case IR_RESOURCE_STRUCTURED_BUFFER:
        view.kind = DXIL_KIND_STRUCTURED_BUFFER;
        view.size = type->element->stride > 1 ? type->element->stride : 0; // 1 if it is empty
        break;
    case IR_RESOURCE_RAW_BUFFER:
        view.kind = DXIL_KIND_RAW_BUFFER;
        break;
    case IR_RESOURCE_ACCELERATION_STRUCTURE:
        view.kind = DXIL_KIND_ACCELERATION_STRUCTURE;
        view.component = DXIL_COMPONENT_I32;
        break;
    }
    return view;
}

// DXIL_UNBOUND for an array with no size.
static uint32_t register_count(const IrGlobal *global) {
    uint32_t count = global->type->kind == IR_TYPE_ARRAY ? global->type->count : 1;
    return count == 0 ? DXIL_UNBOUND : count;
}

// dxc gives an array with no size the greatest length if it holds constant buffers, and else 0.
static const BcType *array_of(Writer *w, const IrGlobal *global, const BcType *element) {
    if (global->type->kind != IR_TYPE_ARRAY)
        return element;
    bool holds_constants = dxil_global_facts(w, global)->view.kind == DXIL_KIND_CBUFFER;
    return bc_array_type(w->module, element,
                         holds_constants ? register_count(global) : global->type->count);
}

// Reflection shows the dimensions of an array of structured buffers. Any other array is flat: a
// library's code indexes it so, and a validator takes only one dimension of constant buffers.
static const BcType *dimensions_of(Writer *w, const IrSourceType *declared, const BcType *element) {
    if (declared->kind != IR_SOURCE_ARRAY)
        return element;
    return bc_array_type(w->module, dimensions_of(w, declared->element, element), declared->count);
}

static bool has_annotated_handles(const Writer *w) {
    return w->program->model >= 66;
}

// The resources that are used

// dxc's linker joins two libraries' resources by these names.
static BcValue declare_for_library(Writer *w, const IrGlobal *global) {
    const BcType *type = array_of(w, global,
                                  has_annotated_handles(w) ? dxil_letter_type(w->module, 'H', NULL)
                                                           : dxil_resource_struct(w, global));
    Atom name = global->binding.link_name ? global->binding.link_name : global->name;
    if (dxil_is_respelt(w, dxil_resource_struct(w, global)))
        name =
            atom_intern(&w->job->atoms,
                        str_of(str_format(w->arena, "%s_legacy", atom_text(&w->job->atoms, name))));
    name = dxil_unique_name(w, "", name);
    BcSymbol *symbol = bc_new_symbol(w->module, name, type, BC_SPACE_DEFAULT);
    symbol->is_constant = true;
    symbol->alignment = 4;
    return symbol->value;
}

void dxil_note_resource_use(Writer *w, const IrInstruction *instruction) {
    const IrGlobal *global =
        ir_root_global(w->ir, w->function, ir_operands(w->function, instruction)[0]);
    if (!global || global->space != IR_SPACE_HANDLE)
        return;
    GlobalFacts *facts = dxil_global_facts(w, global);
    if (!facts->is_used) {
        facts->is_used = true;
        facts->view = describe(w, global);
        if (global->flags & IR_GLOBAL_HEAP && !has_annotated_handles(w))
            job_fatal(w->job, w->loc, "a descriptor heap needs shader model 6.6");
        if (!(global->flags & IR_GLOBAL_HEAP) && w->program->stage == STAGE_LIBRARY)
            facts->pointer = declare_for_library(w, global);
    }
    if (instruction->op == IR_COUNTER_ADD)
        facts->view.flags |= DXIL_RESOURCE_COUNTER;
    if (ir_op_is(instruction->op, IR_CLASS_ATOMIC) &&
        ir_scalar_bits(instruction->type->scalar) == 64)
        facts->view.flags |= DXIL_RESOURCE_ATOMIC_64;
}

static void list_resource(Writer *w, const IrGlobal *global) {
    GlobalFacts *facts = dxil_global_facts(w, global);
    DxilResource resource = {.view = facts->view,
                             .name = global->name,
                             .loc = global->loc,
                             .space = global->binding.register_space,
                             .first = global->binding.register_number,
                             .count = register_count(global),
                             .symbol = facts->pointer};
    if (resource.first != DXIL_UNBOUND && resource.space == DXIL_UNBOUND)
        resource.space = 0;
    if (!facts->pointer || has_annotated_handles(w)) {
        const BcType *type = dxil_resource_struct(w, global);
        bool has_dimensions = facts->view.kind == DXIL_KIND_STRUCTURED_BUFFER && !facts->pointer;
        type =
            has_dimensions ? dimensions_of(w, global->declared, type) : array_of(w, global, type);
        type = bc_pointer_type(w->module, type, BC_SPACE_DEFAULT);
        resource.symbol = facts->pointer ? bc_constant_of(w->module, BC_CONSTANT_CAST, type,
                                                          BC_BITCAST, &facts->pointer, 1)
                                         : bc_undef(w->module, type);
    }
    facts->number = w->program->resources[facts->view.resource_class].count;
    vec_push(w->arena, &w->program->resources[facts->view.resource_class], resource);
}

void dxil_bind_resources(Writer *w) {
    for (uint32_t i = 0; i < w->ir->globals.count; i++)
        if (w->globals[i].is_used && !(w->ir->globals.items[i]->flags & IR_GLOBAL_HEAP))
            vec_push(w->arena, &w->bound, w->ir->globals.items[i]);
    direct3d_sort_resources(w->bound.items, w->bound.count);
    if (w->program->stage != STAGE_LIBRARY || w->options->has_default_space)
        direct3d_assign_registers(w->ir, w->bound.items, w->bound.count);
    for (uint32_t i = 0; i < w->bound.count; i++)
        list_resource(w, w->bound.items[i]);
}

// Handles

static BcValue constant_struct(Writer *w, char letter, const uint32_t *numbers, uint32_t count) {
    const BcType *type = dxil_letter_type(w->module, letter, NULL);
    BcValue parts[4];
    for (uint32_t i = 0; i < count; i++)
        parts[i] = bc_constant(w->module, type->members[i], numbers[i]);
    return bc_constant_of(w->module, BC_AGGREGATE, type, 0, parts, count);
}

static BcValue create_for_library(Writer *w, BcValue pointer, IrValue index, bool varies) {
    if (index)
        pointer = dxil_gep(w, pointer, BC_LIST(dxil_operand(w, index)));
    if (varies && bc_info(w->module, pointer)->op == BC_GEP)
        dxil_attach(w, pointer, "dx.nonuniform",
                    bc_tuple(w->module, BC_LIST(dxil_number_node(w, 1))));
    BcValue resource = dxil_load_from(w, pointer);
    return dxil_call(w, DXIL_CREATE_HANDLE_FOR_LIB, dxil_type_of(w, resource), &resource, 1);
}

static BcValue create(Writer *w, const IrGlobal *global, IrValue index, bool varies) {
    const GlobalFacts *facts = dxil_global_facts(w, global);
    DxilResourceClass resource_class = facts->view.resource_class;
    if (facts->pointer)
        return create_for_library(w, facts->pointer, index, varies);
    BcValue arguments[3] = {0, 0, dxil_bool(w, varies)};
    if (global->flags & IR_GLOBAL_HEAP) {
        arguments[0] = dxil_operand(w, index);
        arguments[1] = dxil_bool(w, resource_class == DXIL_SAMPLER);
        return dxil_call(w, DXIL_CREATE_HANDLE_FROM_HEAP, NULL, arguments, 3);
    }
    const DxilResource *resource = &w->program->resources[resource_class].items[facts->number];
    arguments[1] = dxil_index_from(w, resource->first, index);
    if (has_annotated_handles(w)) {
        arguments[0] = constant_struct(w, 'B',
                                       BC_LIST(resource->first, dxil_last_register(resource),
                                               resource->space, resource_class));
        return dxil_call(w, DXIL_CREATE_HANDLE_FROM_BINDING, NULL, arguments, 3);
    }
    arguments[0] = dxil_u32(w, facts->number);
    return dxil_call(
        w, DXIL_CREATE_HANDLE, NULL,
        BC_LIST(dxil_byte(w, resource_class), arguments[0], arguments[1], arguments[2]));
}

BcValue dxil_create_handle(Writer *w, IrValue pointer, bool varies) {
    const IrGlobal *global = ir_root_global(w->ir, w->function, pointer);
    IrValue index = ir_is_global(pointer) ? IR_NONE : ir_operand(w->function, pointer, 1);
    BcValue handle = create(w, global, index, varies);
    if (!has_annotated_handles(w))
        return handle;
    uint32_t properties[2];
    dxil_encode_view(&dxil_global_facts(w, global)->view, properties);
    return dxil_call(w, DXIL_ANNOTATE_HANDLE, NULL,
                     BC_LIST(handle, constant_struct(w, 'P', properties, 2)));
}
