// Vulkan's sets and bindings, in dxc's three rounds: vk::binding, then registers, then the lowest
// free bindings for the rest. Every declaration takes part, whether or not it is used.
#include "hlsl/lower/lowering.h"

// Only this many of one declaration's bindings are marked as taken, which bounds the work.
enum { MOST_RECORDED = 1 << 16 };

typedef struct Binder {
    Lowering *l;
    Map taken;            // by set and binding
    Map filled;           // by set and binding: how many from there on are known to be taken
    bool counts_elements; // an array takes a binding for each element, though it may use only one
} Binder;

static IrGlobal *global_at(const Lowering *l, const Descriptor *descriptor, uint32_t index) {
    return l->module->globals.items[descriptor->first_global + index];
}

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
    uint32_t buffer = map_get(&l->descriptor_of, global->value) - 1;
    Descriptor counter = {.variable = l->descriptors.items[buffer].variable,
                          .first_global = ir_value_index(global->value),
                          .global_count = 1,
                          .is_counter = true};
    vec_push(l->arena, &l->descriptors, counter);
}

static uint32_t slots_of(const Binder *binder, const IrGlobal *global) {
    return binder->counts_elements ? resource_count(global) : 1;
}

static uint32_t slot_count(const Binder *binder, const Descriptor *descriptor) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < descriptor->global_count; i++)
        count += slots_of(binder, global_at(binder->l, descriptor, i));
    return count;
}

static uint64_t slot_key(uint32_t set, uint32_t binding) {
    return (uint64_t)set << 32 | binding;
}

static void take_slots(Binder *binder, uint32_t set, uint32_t binding, uint32_t count) {
    for (uint32_t i = 0; i < min_u32(count, MOST_RECORDED); i++)
        map_put(binder->l->arena, &binder->taken, slot_key(set, binding + i), 1);
}

// The first of `count` free bindings in a row, from `binding` on.
static uint32_t find_free(Binder *binder, uint32_t set, uint32_t binding, uint32_t count) {
    uint32_t filled = map_get(&binder->filled, slot_key(set, binding));
    while (map_get(&binder->taken, slot_key(set, binding + filled)) != 0)
        filled++;
    map_put(binder->l->arena, &binder->filled, slot_key(set, binding), filled);
    binding += filled;
    for (uint32_t run = 0; run < min_u32(count, MOST_RECORDED);) {
        if (map_get(&binder->taken, slot_key(set, binding + run++)) != 0) {
            binding += run;
            run = 0;
        }
    }
    return binding;
}

static void bind(Binder *binder, Descriptor *descriptor, uint32_t set, uint32_t binding) {
    descriptor->is_bound = true;
    take_slots(binder, set, binding, slot_count(binder, descriptor));
    for (uint32_t i = 0; i < descriptor->global_count; i++) {
        IrGlobal *global = global_at(binder->l, descriptor, i);
        if (descriptor->is_counter) {
            global->binding.counter = (VulkanSlot){true, set, binding};
        } else {
            global->binding.set = set;
            global->binding.binding = binding;
        }
        binding += slots_of(binder, global);
    }
}

static uint32_t default_set(const Lowering *l) {
    return l->options->has_default_space ? l->options->default_space : 0;
}

static uint32_t set_of(const Lowering *l, const Variable *variable) {
    const Attribute *binding = find_attribute(variable->attributes, ATTRIBUTE_BINDING);
    if (binding != NULL)
        return binding->count > 1 ? binding->values[1] : default_set(l);
    const Attribute *given = find_attribute(variable->attributes, ATTRIBUTE_REGISTER);
    return given != NULL && given->values[2] != IR_UNASSIGNED ? given->values[2] : default_set(l);
}

static uint32_t shift_of(const Lowering *l, char register_class, uint32_t space) {
    int32_t shift = 0;
    for (uint32_t i = 0; i < l->options->vulkan.shifts.count; i++) {
        const VulkanShift *given = &l->options->vulkan.shifts.items[i];
        if (given->register_class == register_class && (given->all_spaces || given->space == space))
            shift = given->shift;
    }
    return (uint32_t)shift;
}

static void bind_explicitly(Binder *binder, Descriptor *descriptor) {
    const Variable *variable = descriptor->variable;
    const Attribute *given =
        find_attribute(variable->attributes,
                       descriptor->is_counter ? ATTRIBUTE_COUNTER_BINDING : ATTRIBUTE_BINDING);
    if (given != NULL)
        bind(binder, descriptor, set_of(binder->l, variable), given->values[0]);
}

// -fvk-bind-register names every binding but the counters', and overrules the source.
static void bind_by_flag(Binder *binder, Descriptor *descriptor) {
    if (descriptor->is_counter)
        return;
    Lowering *l = binder->l;
    const Variable *variable = descriptor->variable;
    const VulkanOptions *options = &l->options->vulkan;
    const Attribute *given = find_attribute(variable->attributes, ATTRIBUTE_REGISTER);
    VulkanSlot slot = variable->is_globals ? options->globals : (VulkanSlot){0};
    for (uint32_t i = 0; given != NULL && i < options->register_bindings.count; i++) {
        const VulkanRegisterBinding *row = &options->register_bindings.items[i];
        if ((uint32_t)row->register_class == given->values[0] && row->number == given->values[1] &&
            row->space == (given->values[2] != IR_UNASSIGNED ? given->values[2] : default_set(l)))
            slot = row->slot;
    }
    if (slot.given)
        bind(binder, descriptor, slot.set, slot.binding);
    else
        job_error(l->job, variable->loc, "with -fvk-bind-register, '%s' needs %s",
                  name_of(l, variable->name),
                  variable->is_globals ? "-fvk-bind-globals" : "a register that the flag names");
}

static void bind_by_register(Binder *binder, Descriptor *descriptor) {
    const Attribute *given = find_attribute(descriptor->variable->attributes, ATTRIBUTE_REGISTER);
    if (descriptor->is_counter || given == NULL || given->values[1] == IR_UNASSIGNED)
        return;
    uint32_t set = set_of(binder->l, descriptor->variable);
    bool is_combined = global_at(binder->l, descriptor, 0)->flags & IR_GLOBAL_COMBINED;
    char register_class = (char)(is_combined ? 't' : given->values[0]);
    bind(binder, descriptor, set, given->values[1] + shift_of(binder->l, register_class, set));
}

// dxc knows no class of register for a counter, a struct of resources or a TextureBuffer<T>.
static bool is_shifted_automatically(const Descriptor *descriptor) {
    const Type *type = type_innermost(descriptor->variable->type);
    return !descriptor->is_counter && type->kind != TYPE_STRUCT &&
           (!type_is_object(type, OBJECT_TEXTURE_BUFFER) || descriptor->variable->is_anonymous);
}

static void bind_implicitly(Binder *binder, Descriptor *descriptor) {
    const Lowering *l = binder->l;
    const VulkanOptions *options = &l->options->vulkan;
    if (descriptor->variable->is_globals && options->globals.given) {
        bind(binder, descriptor, options->globals.set, options->globals.binding);
        return;
    }
    uint32_t set = set_of(l, descriptor->variable), first = 0;
    if (options->auto_shift_bindings && is_shifted_automatically(descriptor))
        first = shift_of(l, global_at(l, descriptor, 0)->binding.register_class, set);
    bind(binder, descriptor, set, find_free(binder, set, first, slot_count(binder, descriptor)));
}

// A heap takes the first free binding of set 0, unless a flag places it.
static VulkanSlot heap_slot(Binder *binder, VulkanSlot given, bool is_used) {
    if (given.given || !is_used)
        return given;
    VulkanSlot slot = {true, 0, find_free(binder, 0, 0, 1)};
    take_slots(binder, 0, slot.binding, 1);
    return slot;
}

static void bind_heaps(Binder *binder) {
    const Lowering *l = binder->l;
    bool has_resources = false, has_samplers = false;
    for (uint32_t i = 0; i < l->heaps.count; i++) {
        if (l->heaps.items[i]->binding.register_class == 's')
            has_samplers = true;
        else
            has_resources = true;
    }
    VulkanSlot resources = heap_slot(binder, l->options->vulkan.resource_heap, has_resources);
    VulkanSlot samplers = heap_slot(binder, l->options->vulkan.sampler_heap, has_samplers);
    VulkanSlot counters = heap_slot(binder, l->options->vulkan.counter_heap, l->counts_in_heap);
    for (uint32_t i = 0; i < l->heaps.count; i++) {
        IrBinding *binding = &l->heaps.items[i]->binding;
        VulkanSlot slot = binding->register_class == 's' ? samplers : resources;
        binding->set = slot.set;
        binding->binding = slot.binding;
        binding->counter = counters;
    }
}

static void run_round(Binder *binder, void (*bind_one)(Binder *, Descriptor *)) {
    for (uint32_t i = 0; i < binder->l->descriptors.count; i++) {
        Descriptor *descriptor = &binder->l->descriptors.items[i];
        if (!descriptor->is_bound)
            bind_one(binder, descriptor);
    }
}

void assign_bindings(Lowering *l) {
    const VulkanOptions *options = &l->options->vulkan;
    Binder binder = {.l = l, .counts_elements = options->flatten_resource_arrays};
    for (uint32_t i = 0; i < l->descriptors.count; i++) {
        const Variable *variable = l->descriptors.items[i].variable;
        binder.counts_elements |= type_innermost(variable->type)->kind == TYPE_STRUCT;
    }
    const VulkanSlot heaps[] = {options->resource_heap, options->sampler_heap,
                                options->counter_heap};
    for (size_t i = 0; i < COUNT_OF(heaps); i++)
        take_slots(&binder, heaps[i].set, heaps[i].binding, heaps[i].given);
    if (options->register_bindings.count > 0)
        run_round(&binder, bind_by_flag);
    run_round(&binder, bind_explicitly);
    run_round(&binder, bind_by_register);
    run_round(&binder, bind_implicitly);
    bind_heaps(&binder);
}
