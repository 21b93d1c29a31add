// Resources: their views, their handles, and the list of those that are used.
//
// Like dxc, umber gives out registers only among the resources that the code still uses. So a
// handle is made with blank constants, which are filled in after the sweep.
#include "dxil/write/writer.h"

#include <stdlib.h>

DxilComponent dxil_component(IrScalar scalar) {
    static const uint8_t components[] = {
        [IR_BOOL] = DXIL_COMPONENT_U32, [IR_I16] = DXIL_COMPONENT_I16,
        [IR_U16] = DXIL_COMPONENT_U16,  [IR_I32] = DXIL_COMPONENT_I32,
        [IR_U32] = DXIL_COMPONENT_U32,  [IR_I64] = DXIL_COMPONENT_I64,
        [IR_U64] = DXIL_COMPONENT_U64,  [IR_F16] = DXIL_COMPONENT_F16,
        [IR_F32] = DXIL_COMPONENT_F32,  [IR_F64] = DXIL_COMPONENT_F64};
    return (DxilComponent)components[dxil_device_scalar(scalar)];
}

DxilComponent dxil_declared_component(IrScalar scalar, uint32_t global_flags) {
    DxilComponent plain = dxil_component(scalar);
    if (!(global_flags & (IR_GLOBAL_UNORM | IR_GLOBAL_SNORM)) || !ir_scalar_is_float(scalar))
        return plain;
    return (DxilComponent)(DXIL_COMPONENT_SNORM_F16 + 2 * (plain - DXIL_COMPONENT_F16) +
                           !!(global_flags & IR_GLOBAL_UNORM));
}

const IrType *dxil_resource_type(const IrGlobal *global) {
    const IrType *type = global->type;
    while (type->kind == IR_TYPE_ARRAY)
        type = type->element;
    return type;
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
    IrScalar scalar = dxil_lane_scalars(w, type->element)[0];
    bool is_wide = ir_scalar_bits(scalar) == 64;
    view->lanes = (uint8_t)dxil_lane_count(w, type->element);
    view->component =
        is_wide ? DXIL_COMPONENT_U32 : (uint8_t)dxil_declared_component(scalar, global_flags);
}

static DxilView describe(Writer *w, const IrGlobal *global) {
    const IrType *type = dxil_resource_type(global);
    if (type->kind != IR_TYPE_RESOURCE)
        dxil_unsupported(w, "this kind of resource");
    uint32_t flags = type->resource.flags;
    DxilView view = {.resource_class = flags & IR_RESOURCE_WRITABLE ? DXIL_UAV : DXIL_SRV};
    view.flags |= flags & IR_RESOURCE_ORDERED ? DXIL_RESOURCE_ORDERED : 0;
    view.flags |= flags & IR_RESOURCE_COMPARISON ? DXIL_RESOURCE_COMPARISON : 0;
    view.flags |= global->flags & IR_GLOBAL_COHERENT && flags & IR_RESOURCE_WRITABLE
                      ? DXIL_RESOURCE_COHERENT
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
        view.size = dxil_lane_count(w, type->element->element) > 0 ? type->element->stride : 0;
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

uint32_t dxil_register_count(Writer *w, const IrGlobal *global) {
    uint32_t count = dxil_lane_count(w, global->type);
    return count == 0 ? DXIL_UNBOUND : count;
}

// A validator takes a texel's width from this type, and reflection a buffer's members.
static const BcType *struct_of(Writer *w, const IrGlobal *global) {
    const IrType *type = dxil_resource_type(global);
    const DxilView *view = &dxil_global_facts(w, global)->view;
    if (view->kind == DXIL_KIND_CBUFFER || view->kind == DXIL_KIND_TBUFFER)
        return dxil_native_type(w, type->element, true);
    const BcType *member = w->scalar_types[IR_U32];
    if (dxil_is_typed(view->kind) || view->kind == DXIL_KIND_STRUCTURED_BUFFER)
        member = dxil_native_type(
            w, dxil_is_typed(view->kind) ? type->element : type->element->element, true);
    return bc_struct_type(w->module, dxil_unique_name(w, "resource.", global->name), &member, 1);
}

// dxc gives an array with no size the greatest length if it holds constant buffers, and else 0.
static const BcType *array_of(Writer *w, const IrGlobal *global, const BcType *element) {
    if (global->type->kind != IR_TYPE_ARRAY)
        return element;
    bool holds_constants = dxil_global_facts(w, global)->view.kind == DXIL_KIND_CBUFFER;
    return bc_array_type(w->module, element,
                         holds_constants ? dxil_register_count(w, global)
                                         : dxil_lane_count(w, global->type));
}

static BcValue blank(Writer *w, const BcType *type, uint32_t part_count) {
    return bc_new_value(w->module, BC_NULL, type, NULL, part_count);
}

static void fill_number(Writer *w, BcValue value, uint32_t number) {
    bc_info(w->module, value)->op = BC_INTEGER;
    bc_info(w->module, value)->bits = number;
}

static void fill_struct(Writer *w, BcValue value, const uint32_t *numbers, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        BcValue part = bc_constant(w->module, dxil_type_of(w, value)->members[i], numbers[i]);
        bc_operands(w->module, bc_info(w->module, value))[i] = part;
    }
    bc_info(w->module, value)->op = BC_AGGREGATE;
}

Place dxil_resource_place(Writer *w, const IrGlobal *global) {
    GlobalFacts *facts = dxil_global_facts(w, global);
    bool is_annotated = w->program->model >= 66;
    facts->view = describe(w, global);
    if (facts->view.kind == DXIL_KIND_CBUFFER || facts->view.kind == DXIL_KIND_TBUFFER)
        facts->used_members = NEW_ARRAY(w->arena, bool, dxil_resource_type(global)->element->count);
    if (is_annotated)
        facts->properties = blank(w, dxil_letter_type(w->module, 'P', NULL), 2);
    if (global->flags & IR_GLOBAL_HEAP) {
        if (!is_annotated)
            job_fatal(w->job, w->loc, "a descriptor heap needs shader model 6.6");
    } else if (w->program->stage == STAGE_LIBRARY) {
        const BcType *type =
            array_of(w, global,
                     is_annotated ? dxil_letter_type(w->module, 'H', NULL) : struct_of(w, global));
        Atom name = atom_intern(
            &w->job->atoms,
            dxil_unique_name(w, "",
                             global->binding.link_name ? global->binding.link_name : global->name));
        BcSymbol *symbol = bc_new_symbol(w->module, name, type, BC_SPACE_DEFAULT);
        symbol->is_constant = true;
        symbol->alignment = 4;
        facts->variable = symbol->value;
    } else if (is_annotated) {
        facts->binding = blank(w, dxil_letter_type(w->module, 'B', NULL), 4);
    } else {
        facts->id = blank(w, w->scalar_types[IR_U32], 0);
    }
    return (Place){.kind = PLACE_RESOURCE, .type = global->type, .global = global};
}

static BcValue create_for_library(Writer *w, const Place *place, bool is_non_uniform) {
    BcValue pointer = dxil_global_facts(w, place->global)->variable;
    if (place->global->type->kind == IR_TYPE_ARRAY)
        pointer = dxil_gep(w, pointer, BC_LIST(dxil_offset_value(w, place->offset)));
    if (is_non_uniform && pointer == vec_last(&w->body)) {
        BcAttachment mark = {pointer, atom_intern(&w->job->atoms, STR("dx.nonuniform")),
                             bc_tuple(w->module, BC_LIST(dxil_number_node(w, 1)))};
        vec_push(w->arena, &w->symbol->attachments, mark);
    }
    BcValue resource = dxil_load_from(w, pointer);
    return dxil_call(w, DXIL_CREATE_HANDLE_FOR_LIB, dxil_type_of(w, resource), &resource, 1);
}

static BcValue create(Writer *w, const Place *place, bool is_non_uniform) {
    const GlobalFacts *facts = dxil_global_facts(w, place->global);
    HandleUse use = {.global = place->global, .offset = place->offset.constant};
    BcValue varies = dxil_number(w, IR_BOOL, is_non_uniform);
    if (place->global->flags & IR_GLOBAL_HEAP) {
        BcValue is_sampler = dxil_number(w, IR_BOOL, facts->view.resource_class == DXIL_SAMPLER);
        use.call = dxil_call(w, DXIL_CREATE_HANDLE_FROM_HEAP, NULL,
                             BC_LIST(dxil_offset_value(w, place->offset), is_sampler, varies));
    } else if (facts->variable) {
        use.call = create_for_library(w, place, is_non_uniform);
    } else {
        BcValue index = use.register_number = blank(w, w->scalar_types[IR_U32], 0);
        if (place->offset.dynamic)
            index = dxil_binary(
                w, IR_ADD, IR_U32,
                dxil_offset_value(w, (Offset){place->offset.dynamic, place->offset.scale, 0}),
                index);
        use.call = facts->binding ? dxil_call(w, DXIL_CREATE_HANDLE_FROM_BINDING, NULL,
                                              BC_LIST(facts->binding, index, varies))
                                  : dxil_call(w, DXIL_CREATE_HANDLE, NULL,
                                              BC_LIST(dxil_byte(w, facts->view.resource_class),
                                                      facts->id, index, varies));
    }
    vec_push(w->arena, &w->handles, use);
    return facts->properties
               ? dxil_call(w, DXIL_ANNOTATE_HANDLE, NULL, BC_LIST(use.call, facts->properties))
               : use.call;
}

// A handle with a constant index is made once, at the start of the function.
Place dxil_create_handle(Writer *w, const Place *place, bool is_non_uniform) {
    if (place->type->kind != IR_TYPE_RESOURCE)
        dxil_unsupported(w, "copying an array of resources");
    Place handle = {.kind = PLACE_RESOURCE, .type = place->type, .global = place->global};
    if (place->offset.dynamic) {
        handle.base = create(w, place, is_non_uniform);
        return handle;
    }
    if (place->offset.constant >= dxil_register_count(w, place->global))
        job_error(w->job, w->loc, "the index %d is outside this array of resources",
                  (int)place->offset.constant);
    uint64_t key = (uint64_t)place->global->value << 32 | place->offset.constant;
    handle.base = map_get(&w->constant_handles, key);
    if (!handle.base) {
        w->in_prologue = !(place->global->flags & IR_GLOBAL_HEAP);
        handle.base = create(w, place, false);
        if (w->in_prologue)
            map_put(w->arena, &w->constant_handles, key, handle.base);
        w->in_prologue = false;
    }
    return handle;
}

// After the sweep

static void list_resource(Writer *w, const IrGlobal *global) {
    GlobalFacts *facts = dxil_global_facts(w, global);
    DxilResource resource = {.view = facts->view,
                             .name = global->name,
                             .loc = global->loc,
                             .space = global->binding.register_space,
                             .first = global->binding.register_number,
                             .count = dxil_register_count(w, global),
                             .symbol = facts->variable};
    if (resource.first != DXIL_UNBOUND && resource.space == DXIL_UNBOUND)
        resource.space = 0;
    if (!facts->variable || facts->properties) {
        const BcType *type =
            bc_pointer_type(w->module, array_of(w, global, struct_of(w, global)), BC_SPACE_DEFAULT);
        resource.symbol = facts->variable ? bc_constant_of(w->module, BC_CONSTANT_CAST, type,
                                                           BC_BITCAST, &facts->variable, 1)
                                          : bc_undef(w->module, type);
    }
    facts->number = w->program->resources[facts->view.resource_class].count;
    vec_push(w->arena, &w->program->resources[facts->view.resource_class], resource);
}

static void fill_blanks(Writer *w, const HandleUse *use) {
    const GlobalFacts *facts = dxil_global_facts(w, use->global);
    uint32_t words[2];
    dxil_encode_view(&facts->view, words);
    if (facts->properties)
        fill_struct(w, facts->properties, words, 2);
    if (!use->register_number)
        return;
    const DxilResource *resource =
        &w->program->resources[facts->view.resource_class].items[facts->number];
    fill_number(w, use->register_number, resource->first + use->offset);
    if (facts->id)
        fill_number(w, facts->id, facts->number);
    else
        fill_struct(w, facts->binding,
                    BC_LIST(resource->first, dxil_last_register(resource), resource->space,
                            facts->view.resource_class));
}

static int compare_turns(const void *left, const void *right) {
    const IrGlobal *a = *(const IrGlobal *const *)left, *b = *(const IrGlobal *const *)right;
    if (a->binding.turn != b->binding.turn)
        return a->binding.turn < b->binding.turn ? -1 : 1;
    if (a->binding.rank != b->binding.rank)
        return a->binding.rank < b->binding.rank ? -1 : 1;
    return ir_value_index(a->value) < ir_value_index(b->value) ? -1 : 1;
}

static void list_resources(Writer *w) {
    VEC(const IrGlobal *) used = {0};
    for (uint32_t i = 0; i < w->ir->globals.count; i++)
        if (w->globals[i].is_used && !(w->ir->globals.items[i]->flags & IR_GLOBAL_HEAP))
            vec_push(w->arena, &used, w->ir->globals.items[i]);
    if (used.count > 1)
        qsort(used.items, used.count, sizeof(const IrGlobal *), compare_turns);
    for (uint32_t i = 0; i < used.count; i++)
        list_resource(w, used.items[i]);
}

void dxil_bind_resources(Writer *w) {
    for (uint32_t i = 0; i < w->handles.count; i++)
        dxil_global_facts(w, w->handles.items[i].global)->is_used |=
            bc_info(w->module, w->handles.items[i].call)->mark != 0;
    list_resources(w);
    for (uint32_t i = 0; i < DXIL_CLASS_COUNT &&
                         (w->program->stage != STAGE_LIBRARY || w->options->has_default_space);
         i++)
        dxil_assign_registers(w, (DxilResourceClass)i);
    for (uint32_t i = 0; i < w->handles.count; i++)
        if (dxil_global_facts(w, w->handles.items[i].global)->is_used)
            fill_blanks(w, &w->handles.items[i]);
}
