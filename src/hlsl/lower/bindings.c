// What each declaration of resources, and each counter, asks of Vulkan's bindings.
#include "hlsl/lower/resources.h"
#include "interface/vulkan.h"

void note_counter(Lowering *l, IrValue pointer_or_handle) {
    IrGlobal *global = ir_is_global(pointer_or_handle)
                           ? ir_global(l->module, pointer_or_handle)
                           : ir_root_global(l->module, l->b->function, pointer_or_handle);
    if (!l->target->interface.has_descriptor_sets || global == NULL ||
        global->space != IR_SPACE_HANDLE || global->binding.register_class != 'u' ||
        global->binding.counter.given)
        return;
    if (global->flags & IR_GLOBAL_HEAP) {
        l->counts_in_heap = true;
        return;
    }
    global->binding.counter.given = true;
    const Descriptor *buffer = pointer_map_get(&l->descriptor_of, global->value);
    Descriptor *counter = NEW(l->arena, Descriptor);
    *counter = (Descriptor){buffer->variable, ir_value_index(global->value), 1, true, false};
    vec_push(l->arena, &l->descriptors, counter);
}

static BindingClaim claim_of(const Lowering *l, const Descriptor *descriptor) {
    const Variable *variable = descriptor->variable;
    const Type *type = type_innermost(variable->type);
    const Attribute *binding = find_attribute(variable->attributes, ATTRIBUTE_BINDING);
    const Attribute *own = descriptor->is_counter
                               ? find_attribute(variable->attributes, ATTRIBUTE_COUNTER_BINDING)
                               : binding;
    const Attribute *given = find_attribute(variable->attributes, ATTRIBUTE_REGISTER);
    Register place =
        given != NULL ? register_of(given) : (Register){0, IR_UNASSIGNED, IR_UNASSIGNED};
    uint32_t usual_set = l->options->has_default_space ? l->options->default_space : 0;
    uint32_t space = place.space != IR_UNASSIGNED ? place.space : usual_set;
    return (BindingClaim){
        .name = variable->name,
        .loc = variable->loc,
        .first_global = descriptor->first_global,
        .global_count = descriptor->global_count,
        .set = binding == NULL      ? space
               : binding->count > 1 ? binding->values[1]
                                    : usual_set,
        .has_binding = own != NULL,
        .binding = own != NULL ? own->values[0] : 0,
        .register_class = place.letter,
        .register_number = place.number,
        .register_space = space,
        .is_counter = descriptor->is_counter,
        .is_struct = type->kind == TYPE_STRUCT,
        .is_globals = variable->is_globals,
        // dxc knows no class of register for a counter, a struct of resources or a
        // TextureBuffer<T>.
        .is_shifted = !descriptor->is_counter && type->kind != TYPE_STRUCT &&
                      (!type_is_object(type, OBJECT_TEXTURE_BUFFER) || variable->is_anonymous),
    };
}

void assign_bindings(Lowering *l) {
    for (uint32_t i = 0; vulkan_may_keep_unused(l->module) && i < l->descriptors.count; i++)
        if (l->descriptors.items[i]->is_waiting)
            complete_resource(l, l->descriptors.items[i]);
    BindingClaim *claims = NEW_ARRAY(l->arena, BindingClaim, l->descriptors.count);
    for (uint32_t i = 0; i < l->descriptors.count; i++)
        claims[i] = claim_of(l, l->descriptors.items[i]);
    vulkan_assign_bindings(l->module, claims, l->descriptors.count, l->counts_in_heap);
}
