// Resources: their IR types, and a global for each that the source declares.
//
// An engine's headers declare many more resources than a shader uses. All have their bindings at
// once, but most have their types and layouts only when code first mentions them.
#include "hlsl/lower/resources.h"
#include "hlsl/lower/code.h"
#include "hlsl/lower/entry.h"
#include "hlsl/lower/globals.h"
#include "hlsl/lower/inline_spirv.h"
#include "ir/image_format.h"

// The most components in a variable that is split into a global for each resource.
enum { MAX_SPLIT_RESOURCES = 1 << 14 };

static const IrType *unsized_array(Lowering *l, const IrType *element, uint32_t stride) {
    return ir_intern_type(l->module,
                          (IrType){.kind = IR_TYPE_ARRAY, .element = element, .stride = stride});
}

const IrType *resource_type(Lowering *l, const Type *type) {
    const Object *object = type->object;
    IrResource resource = {.flags = object->flags};
    const IrType *element = NULL;
    Packing storage = packing_of_storage(l->options);
    switch ((ObjectKind)object->kind) {
    case OBJECT_TEXTURE:
        resource = (IrResource){IR_RESOURCE_TEXTURE, object->dimension, object->flags, type->count};
        element = value_type(l, stored_type(l, type->element));
        break;
    case OBJECT_SAMPLER:
        resource.kind = IR_RESOURCE_SAMPLER;
        break;
    case OBJECT_CONSTANT_BUFFER:
        resource.kind = IR_RESOURCE_CONSTANT_BUFFER;
        element = layout_in(l, type->element, packing_of_constants(l->options)).type;
        break;
    case OBJECT_TEXTURE_BUFFER: {
        bool is_direct3d = packing_of_constants(l->options) == PACKING_CBUFFER;
        resource.kind = IR_RESOURCE_BLOCK_BUFFER;
        element = layout_in(l, type->element, is_direct3d ? PACKING_CBUFFER : storage).type;
        break;
    }
    case OBJECT_RAW_BUFFER:
        resource.kind = IR_RESOURCE_RAW_BUFFER;
        element = unsized_array(l, u32_type(l), 4);
        break;
    case OBJECT_ACCELERATION_STRUCTURE:
        resource.kind = IR_RESOURCE_ACCELERATION_STRUCTURE;
        break;
    default: {
        Layout layout = storage_layout(l, type->element);
        resource.kind = IR_RESOURCE_STRUCTURED_BUFFER;
        element = unsized_array(l, layout.type, max_u32(packing_stride(storage, layout.extent), 1));
        break;
    }
    }
    return ir_resource_type(l->module, resource, element);
}

static char register_class_of(const Type *resource) {
    const Object *object = resource->object;
    if (object->kind == OBJECT_SAMPLER)
        return 's';
    if (object->kind == OBJECT_CONSTANT_BUFFER)
        return 'b';
    return object->flags & IR_RESOURCE_WRITABLE ? 'u' : 't';
}

// The format that holds the declared texel exactly, if there is one.
static uint32_t inferred_image_format(Lowering *l, const Type *texel) {
    static const char *const channels[] = {"", "r", "rg", "rgb", "rgba"};
    Scalar scalar = texel->scalar == SCALAR_BOOL ? SCALAR_UINT : texel->scalar;
    const char *kind = scalar_is_float(scalar) ? "f" : scalar_is_unsigned(scalar) ? "ui" : "i";
    unsigned bits = scalar_rank(scalar) < scalar_rank(SCALAR_INT) ? 16 : scalar_bytes(scalar) * 8;
    uint32_t format;
    ir_find_image_format(
        str_of(str_format(l->arena, "%s%u%s", channels[texel->columns], bits, kind)), &format);
    return format;
}

static uint32_t image_format(Lowering *l, const Type *type, const Attribute *attributes,
                             SourceLoc loc) {
    const Type *texture = type_innermost(type);
    const Attribute *given = find_attribute(attributes, ATTRIBUTE_IMAGE_FORMAT);
    if (given == NULL) {
        bool has_format = (texture->object->flags & IR_RESOURCE_WRITABLE) ||
                          texture->object->dimension == IR_DIMENSION_BUFFER;
        return has_format && !l->options->vulkan.unknown_image_format
                   ? inferred_image_format(l, texture->element)
                   : 0;
    }
    Str name = atom_str(&l->job->atoms, given->values[0]);
    uint32_t format;
    if (!ir_find_image_format(name, &format)) {
        job_error(l->job, given->loc, "there is no image format '%s'", name.data);
        return 0;
    }
    Scalar scalar = texture->element->scalar;
    IrImageFormat facts = ir_image_format(format);
    bool is_integer = facts.scalar != IR_F32, is_unsigned = facts.scalar == IR_U32;
    bool has_wrong_sign =
        is_unsigned != scalar_is_unsigned(scalar) && type == texture; // dxc lets an array pass
    if (format != 0 && (is_integer == scalar_is_float(scalar) || has_wrong_sign ||
                        (facts.bits == 64) != (scalar_bytes(scalar) == 8)))
        job_error(l->job, loc, "the format '%s' cannot hold texels of type '%s'", name.data,
                  type_name(l->types, texture->element));
    return format;
}

// As in "texture2dms:<float4,8>". dxc gives none to a sampler, a struct's member or $Globals.
static Atom reflected_type(Lowering *l, const Type *type, const Variable *variable) {
    if (variable != NULL && variable->is_globals)
        return 0;
    if (variable != NULL && variable->is_anonymous)
        return make_name(l, type_is_object(type, OBJECT_CONSTANT_BUFFER) ? "cbuffer" : "tbuffer");
    if (type_is_object(type, OBJECT_SAMPLER) || (variable != NULL && variable->type_spelling == 0))
        return 0;
    const char *rest =
        variable != NULL ? name_of(l, variable->type_spelling) : type_name(l->types, type);
    Text text = {.arena = l->arena};
    if (type->qualifiers & QUALIFIER_COHERENT)
        text_puts(&text, "globallycoherent ");
    for (; *rest != '\0' && *rest != '<'; rest++)
        text_putc(&text, (char)(*rest >= 'A' && *rest <= 'Z' ? *rest - 'A' + 'a' : *rest));
    text_format(&text, "%s%s", *rest == '<' ? ":" : "", rest);
    return atom_intern(&l->job->atoms, text_finish(&text));
}

enum {
    QUALIFIER_FLAGS =
        IR_GLOBAL_COHERENT | IR_GLOBAL_REORDER_COHERENT | IR_GLOBAL_UNORM | IR_GLOBAL_SNORM
};

// What a resource's type says, and the IR's type for it does not.
static unsigned qualifier_flags(const Type *resource) {
    unsigned of_texel =
        type_is_object(resource, OBJECT_TEXTURE) ? resource->element->qualifiers : 0;
    return (resource->qualifiers & QUALIFIER_COHERENT ? IR_GLOBAL_COHERENT : 0) |
           (resource->qualifiers & QUALIFIER_REORDER_COHERENT ? IR_GLOBAL_REORDER_COHERENT : 0) |
           (of_texel & QUALIFIER_UNORM ? IR_GLOBAL_UNORM : 0) |
           (of_texel & QUALIFIER_SNORM ? IR_GLOBAL_SNORM : 0);
}

static IrTurn turn_of(const Variable *variable, const Type *resource) {
    if (variable->is_globals)
        return IR_TURN_GLOBALS;
    if (type_is_object(resource, OBJECT_TEXTURE_BUFFER))
        return IR_TURN_TBUFFER;
    if (variable->is_in_cbuffer)
        return IR_TURN_IN_CBUFFER;
    return type_innermost(variable->type)->kind == TYPE_STRUCT ? IR_TURN_IN_STRUCT : IR_TURN_PLAIN;
}

// `variable` is null for a heap; `attributes` are its own, or those of its field.
static void describe_resource(Lowering *l, IrGlobal *global, const Type *type,
                              const Variable *variable, const Attribute *attributes) {
    const Type *resource = type_innermost(type);
    global->declared = source_type(l, type);
    if (l->options->vulkan.reflect)
        global->binding.source_type = reflected_type(l, resource, variable);
    if (l->target->interface.has_descriptor_sets && type_is_object(resource, OBJECT_TEXTURE))
        global->binding.image_format = image_format(l, type, attributes, global->loc);
}

// Gives it all that bindings depend on.
static IrGlobal *new_binding(Lowering *l, const Type *type, const IrType *held, Atom name,
                             const Variable *variable) {
    const Type *resource = type_innermost(type);
    IrGlobal *global = ir_new_global(l->module, IR_SPACE_HANDLE, held, name,
                                     variable != NULL ? variable->loc : l->b->loc);
    global->binding.register_class = register_class_of(resource);
    bool is_member = variable != NULL && type != variable->type;
    if (l->target->interface.links_libraries && l->options->stage == STAGE_LIBRARY &&
        !type_is_block(resource) && !is_member)
        global->binding.link_name = resource_link_name(l, name, type);
    IrTurn turn = variable != NULL ? turn_of(variable, resource) : IR_TURN_PLAIN;
    global->binding.turn = (uint8_t)turn;
    global->binding.rank = is_member ? IR_UNASSIGNED : 0;
    l->has_member_resources |= is_member;
    // dxc applies -auto-binding-space only to a resource that is declared by itself.
    if (l->target->language.binds_by_register && turn != IR_TURN_PLAIN && turn != IR_TURN_TBUFFER)
        global->binding.register_space = 0;
    if (l->target->code.dxc_misreads_matrices && resource->element != NULL &&
        is_true_matrix(resource->element) &&
        is_row_major(l, resource->element) != l->options->row_major)
        job_warning(l->job, WARNING_DXC_DIFFERENCE, global->loc,
                    "dxc differs here: its DXIL ignores the majorness of a buffer's element");
    global->flags |= qualifier_flags(resource);
    return global;
}

static IrGlobal *new_resource(Lowering *l, const Type *type, Atom name, const Variable *variable,
                              const Attribute *attributes) {
    IrGlobal *global = new_binding(l, type, value_type(l, type), name, variable);
    global->decorations = lower_decorations(l, attributes);
    describe_resource(l, global, type, variable, attributes);
    if (find_attribute(attributes, ATTRIBUTE_COMBINED_IMAGE_SAMPLER) != NULL)
        global->flags |= IR_GLOBAL_COMBINED;
    if (l->options->vulkan.preserve_bindings)
        global->flags |= IR_GLOBAL_KEEP;
    const Attribute *attachment = find_attribute(attributes, ATTRIBUTE_INPUT_ATTACHMENT_INDEX);
    if (attachment != NULL && type_is_object(type_innermost(type), OBJECT_TEXTURE))
        global->binding.attachment_index = attachment->values[0];
    return global;
}

static bool is_one_global(const Type *type) {
    return type_is_resource(type_innermost(type));
}

// As in dxc, each element of an array in a struct is a DXIL resource of its own.
static bool stays_whole(const Lowering *l, const Type *type, bool is_nested) {
    return is_one_global(type) && (!l->target->interface.splits_nested_arrays || !is_nested ||
                                   type->kind != TYPE_ARRAY || type->count == 0);
}

static void split_resources(Lowering *l, const Variable *variable, const Type *type,
                            const char *name, const Attribute *attributes) {
    if (!type_holds_resources(type))
        return;
    if (stays_whole(l, type, type != variable->type)) {
        new_resource(l, type, atom_intern(&l->job->atoms, str_of(name)), variable, attributes);
    } else if (type->kind == TYPE_ARRAY) {
        for (uint32_t i = 0; i < type->count; i++)
            split_resources(
                l, variable, type->element,
                str_format(l->arena, l->target->interface.splits_nested_arrays ? "%s.%u" : "%s[%u]",
                           name, i),
                attributes);
    } else {
        const Record *record = type->record;
        if (record->base != NULL)
            split_resources(l, variable, record->base, name, attributes);
        for (uint32_t i = 0; i < record->fields.count; i++) {
            const Variable *field = record->fields.items[i];
            split_resources(l, variable, field->type,
                            str_format(l->arena, "%s.%s", name, name_of(l, field->name)),
                            field->attributes);
        }
    }
}

// Direct3D 9 had one register for a texture and its sampler, and either may still take the other's.
static bool suits_class(char letter, char register_class) {
    bool is_paired =
        (letter == 's' || letter == 't') && (register_class == 's' || register_class == 't');
    return letter == 0 || letter == register_class || is_paired;
}

// The last clause gives a resource its space, and the last that has a number gives that.
static void assign_register(Lowering *l, const Variable *variable, IrBinding *binding) {
    const Attribute *given = find_attribute(variable->attributes, ATTRIBUTE_REGISTER);
    if (given != NULL)
        binding->register_space = register_of(given).space;
    for (; given != NULL; given = find_attribute(given->next, ATTRIBUTE_REGISTER)) {
        Register place = register_of(given);
        if (binding->register_number == IR_UNASSIGNED)
            binding->register_number = place.number;
        if (l->target->language.binds_by_register
                ? !suits_class(place.letter, binding->register_class)
                : place.letter == 'c')
            job_error(l->job, given->loc, "'%s' needs a register of class '%c'",
                      name_of(l, variable->name), binding->register_class);
    }
}

// In a struct, each class of register counts on from the one that the declaration gives for it.
static void assign_member_registers(Lowering *l, const Descriptor *descriptor) {
    const Attribute *given = find_attribute(descriptor->variable->attributes, ATTRIBUTE_REGISTER);
    for (; given != NULL; given = find_attribute(given->next, ATTRIBUTE_REGISTER)) {
        Register place = register_of(given);
        uint32_t next = place.number;
        for (uint32_t i = 0; i < descriptor->global_count; i++) {
            IrGlobal *global = l->module->globals.items[descriptor->first_global + i];
            if (place.letter != 0 && place.letter != global->binding.register_class)
                continue;
            global->binding.register_number = next;
            global->binding.register_space = place.space;
            if (next != IR_UNASSIGNED)
                next += ir_descriptor_count(global);
        }
    }
}

static bool is_counted_at_once(const Type *resource) {
    return type_is_object(resource, OBJECT_APPEND_BUFFER) ||
           type_is_object(resource, OBJECT_CONSUME_BUFFER);
}

// Whether the variable's types can wait for a mention: nothing shows them if there is none, and
// making them can give neither a message nor a requirement.
static bool types_can_wait(const Lowering *l, const Variable *variable) {
    if (l->options->vulkan.preserve_bindings || l->target->interface.reflects_unused_resources ||
        l->options->shows_ir || l->job->sightings != NULL || l->program->type_requirements != NULL)
        return false;
    for (const Attribute *given = variable->attributes; given != NULL; given = given->next)
        if (given->kind != ATTRIBUTE_REGISTER && given->kind != ATTRIBUTE_BINDING)
            return false;
    const Type *resource = type_innermost(variable->type), *element = resource->element;
    if (!type_is_resource(resource) || is_counted_at_once(resource))
        return false;
    return element == NULL || type_is_numeric(element) ||
           (element->kind == TYPE_STRUCT && element->record->is_complete &&
            !element->record->holds_objects && !element->record->has_irregular_fields);
}

// Until then it is a sampler, in the arrays that it will have: their sizes decide bindings.
static const IrType *stand_in_type(Lowering *l, const Type *type) {
    if (type->kind == TYPE_ARRAY && !type->is_empty)
        return ir_array_type(l->module, stand_in_type(l, type->element), type->count);
    return ir_resource_type(l->module, (IrResource){.kind = IR_RESOURCE_SAMPLER}, NULL);
}

static void make_available(Lowering *l, const Descriptor *descriptor) {
    const Type *type = descriptor->variable->type;
    IrGlobal *const *globals = l->module->globals.items + descriptor->first_global;
    for (uint32_t i = 0; i < descriptor->global_count; i++) {
        pointer_map_put(l->arena, &l->descriptor_of, globals[i]->value, descriptor);
        if (is_counted_at_once(type_innermost(type)))
            note_counter(l, globals[i]->value);
    }
    if (is_one_global(type))
        bind_place(l, descriptor->variable, pointer_place(type, globals[0]->value));
}

void complete_resource(Lowering *l, Descriptor *descriptor) {
    const Variable *variable = descriptor->variable;
    IrGlobal *global = l->module->globals.items[descriptor->first_global];
    descriptor->is_waiting = false;
    global->type = value_type(l, variable->type);
    global->pointer_type = ir_pointer_type(l->module, IR_SPACE_HANDLE, global->type);
    describe_resource(l, global, variable->type, variable, NULL);
    make_available(l, descriptor);
}

void declare_resources(Lowering *l, const Variable *variable) {
    const Type *type = variable->type;
    if (variable->is_anonymous && type_innermost(type)->element->record->fields.count == 0)
        return;
    if (!is_one_global(type) &&
        (type_component_count(type) > MAX_SPLIT_RESOURCES || type_component_count(type) == 0))
        job_fatal(l->job, variable->loc, "'%s' must have a size, and hold at most %d resources",
                  name_of(l, variable->name), MAX_SPLIT_RESOURCES);
    Descriptor *descriptor = NEW(l->arena, Descriptor);
    *descriptor = (Descriptor){.variable = variable,
                               .first_global = l->module->globals.count,
                               .is_waiting = types_can_wait(l, variable)};
    if (descriptor->is_waiting) {
        new_binding(l, type, stand_in_type(l, type), variable->name, variable);
    } else {
        note_requirements(l, variable->attributes);
        split_resources(l, variable, type, name_of(l, variable->name), variable->attributes);
    }
    descriptor->global_count = l->module->globals.count - descriptor->first_global;
    if (is_one_global(type))
        assign_register(l, variable, &vec_last(&l->module->globals)->binding);
    else if (!l->target->language.binds_by_register || !variable->is_in_cbuffer)
        assign_member_registers(l, descriptor);
    else if (find_attribute(variable->attributes, ATTRIBUTE_REGISTER) != NULL)
        job_warning(l->job, WARNING_GENERAL, variable->loc,
                    "as in dxc, the register of a struct in a cbuffer is ignored");
    vec_push(l->arena, &l->descriptors, descriptor);
    pointer_map_put(l->arena, &l->descriptor_of, variable->id, descriptor);
    if (!descriptor->is_waiting)
        make_available(l, descriptor);
}

// Takes globals in the order that split_resources made them. `data` holds what is no resource.
static IrValue gather(Lowering *l, const Type *type, const Place *data, uint32_t *next_global) {
    if (!type_holds_resources(type))
        return data != NULL ? load_place(l, data) : zero_of(l, type);
    if (stays_whole(l, type, true))
        return ir_load(l->b, l->module->globals.items[(*next_global)++]->value);
    const IrType *whole = value_type(l, type);
    IrValue *parts = NEW_ARRAY(l->arena, IrValue, whole->count);
    Place part = {0};
    for (uint32_t i = 0; type->kind == TYPE_ARRAY && i < type->count; i++) {
        if (data != NULL)
            part = index_place(l, *data, u32_constant(l, i), type->element);
        parts[i] = gather(l, type->element, data ? &part : NULL, next_global);
    }
    const Record *record = type->record;
    if (record != NULL && record->base != NULL) {
        if (data != NULL)
            part = base_place(l, *data);
        parts[0] = gather(l, record->base, data ? &part : NULL, next_global);
    }
    for (uint32_t i = 0; record != NULL && i < record->fields.count; i++) {
        const Variable *field = record->fields.items[i];
        if (data != NULL)
            part = field_place(l, *data, field);
        set_field(l, parts, field, gather(l, field->type, data ? &part : NULL, next_global));
    }
    return ir_construct(l->b, whole, parts, whole->count);
}

Descriptor *descriptor_of(const Lowering *l, const Variable *variable) {
    return pointer_map_get(&l->descriptor_of, variable->id);
}

Place resource_place(Lowering *l, const Variable *variable) {
    Descriptor *descriptor = descriptor_of(l, variable);
    if (descriptor->is_waiting) {
        complete_resource(l, descriptor);
        return *l->variables[variable->id];
    }
    uint32_t next_global = descriptor->first_global;
    if (variable->owner == NULL)
        return value_place(variable->type, gather(l, variable->type, NULL, &next_global));
    Place data = uniform_place(l, variable);
    return value_place(variable->type, gather(l, variable->type, &data, &next_global));
}

IrValue heap_handle(Lowering *l, const Type *heap_element, const Type *resource, IrValue index) {
    bool is_sampler = type_is_object(resource, OBJECT_SAMPLER);
    if (is_sampler != (heap_element->count == 1))
        return lowering_error(l, resource, "'%s' is not in the %s heap",
                              type_name(l->types, resource), is_sampler ? "resource" : "sampler");
    const Type *array = type_array(l->types, resource, 0);
    IrGlobal *heap = NULL;
    for (uint32_t i = 0; i < l->heaps.count && heap == NULL; i++)
        if (l->heaps.items[i]->type == value_type(l, array) &&
            (l->heaps.items[i]->flags & QUALIFIER_FLAGS) == qualifier_flags(resource))
            heap = l->heaps.items[i];
    if (heap == NULL) {
        Atom name = make_name(l, is_sampler ? "SamplerDescriptorHeap" : "ResourceDescriptorHeap");
        heap = new_resource(l, array, name, NULL, NULL);
        heap->flags |= IR_GLOBAL_HEAP;
        vec_push(l->arena, &l->heaps, heap);
    }
    return ir_load(l->b, ir_access(l->b, heap->value, index));
}
