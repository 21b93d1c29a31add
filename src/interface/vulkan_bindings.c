// Vulkan's sets and bindings, in dxc's three rounds: vk::binding, then registers, then the lowest
// free bindings for the rest.
#include "interface/vulkan.h"

// Only this many of one declaration's bindings are marked as taken, which bounds the work.
enum { MOST_RECORDED = 1 << 16 };

typedef struct Binder {
    IrModule *module;
    const VulkanOptions *options;
    Map taken;            // by set and binding
    Map filled;           // by set and binding: how many from there on are known to be taken
    bool counts_elements; // an array takes a binding for each element, though it may use only one
} Binder;

static IrGlobal *global_at(const Binder *binder, const BindingClaim *claim, uint32_t index) {
    return binder->module->globals.items[claim->first_global + index];
}

static uint32_t slots_of(const Binder *binder, const IrGlobal *global) {
    return binder->counts_elements ? ir_descriptor_count(global) : 1;
}

static uint32_t slot_count(const Binder *binder, const BindingClaim *claim) {
    // dxc always gives an array's counters one binding, even where they then overlap what follows.
    if (claim->is_counter && !binder->options->flatten_resource_arrays)
        return 1;
    uint32_t count = 0;
    for (uint32_t i = 0; i < claim->global_count; i++)
        count += slots_of(binder, global_at(binder, claim, i));
    return count;
}

static uint64_t slot_key(uint32_t set, uint32_t binding) {
    return (uint64_t)set << 32 | binding;
}

static void take_slots(Binder *binder, uint32_t set, uint32_t binding, uint32_t count) {
    for (uint32_t i = 0; i < min_u32(count, MOST_RECORDED); i++)
        map_put(&binder->module->job->arena, &binder->taken, slot_key(set, binding + i), 1);
}

// The first of `count` free bindings in a row, from `binding` on.
static uint32_t find_free(Binder *binder, uint32_t set, uint32_t binding, uint32_t count) {
    uint32_t filled = map_get(&binder->filled, slot_key(set, binding));
    while (map_get(&binder->taken, slot_key(set, binding + filled)) != 0)
        filled++;
    map_put(&binder->module->job->arena, &binder->filled, slot_key(set, binding), filled);
    binding += filled;
    for (uint32_t run = 0; run < min_u32(count, MOST_RECORDED);) {
        if (map_get(&binder->taken, slot_key(set, binding + run++)) != 0) {
            binding += run;
            run = 0;
        }
    }
    return binding;
}

static void bind(Binder *binder, BindingClaim *claim, uint32_t set, uint32_t binding) {
    claim->is_bound = true;
    take_slots(binder, set, binding, slot_count(binder, claim));
    for (uint32_t i = 0; i < claim->global_count; i++) {
        IrGlobal *global = global_at(binder, claim, i);
        if (claim->is_counter) {
            global->binding.counter = (VulkanSlot){true, set, binding};
        } else {
            global->binding.set = set;
            global->binding.binding = binding;
        }
        binding += slots_of(binder, global);
    }
}

static uint32_t shift_of(const Binder *binder, char register_class, uint32_t space) {
    int32_t shift = 0;
    for (uint32_t i = 0; i < binder->options->shifts.count; i++) {
        const VulkanShift *given = &binder->options->shifts.items[i];
        if (given->register_class == register_class && (given->all_spaces || given->space == space))
            shift = given->shift;
    }
    return (uint32_t)shift;
}

static void bind_explicitly(Binder *binder, BindingClaim *claim) {
    if (claim->has_binding)
        bind(binder, claim, claim->set, claim->binding);
}

// -fvk-bind-register names every binding but the counters', and overrules the source.
static void bind_by_flag(Binder *binder, BindingClaim *claim) {
    if (claim->is_counter)
        return;
    const VulkanOptions *options = binder->options;
    VulkanSlot slot = claim->is_globals ? options->globals : (VulkanSlot){0};
    for (uint32_t i = 0; i < options->register_bindings.count; i++) {
        const VulkanRegisterBinding *row = &options->register_bindings.items[i];
        if (row->register_class == claim->register_class && row->number == claim->register_number &&
            row->space == claim->register_space)
            slot = row->slot;
    }
    Job *job = binder->module->job;
    if (slot.given)
        bind(binder, claim, slot.set, slot.binding);
    else
        job_error(job, claim->loc, "with -fvk-bind-register, '%s' needs %s",
                  atom_text(&job->atoms, claim->name),
                  claim->is_globals ? "-fvk-bind-globals" : "a register that the flag names");
}

static void bind_by_register(Binder *binder, BindingClaim *claim) {
    if (claim->is_counter || claim->register_number == IR_UNASSIGNED)
        return;
    bool is_combined = global_at(binder, claim, 0)->flags & IR_GLOBAL_COMBINED;
    uint32_t shift =
        shift_of(binder, (char)(is_combined ? 't' : claim->register_class), claim->set);
    bind(binder, claim, claim->set, claim->register_number + shift);
}

static void bind_implicitly(Binder *binder, BindingClaim *claim) {
    const VulkanOptions *options = binder->options;
    bool is_placed = claim->is_globals && options->globals.given;
    uint32_t set = is_placed ? options->globals.set : claim->set, first = 0;
    if (options->auto_shift_bindings && claim->is_shifted)
        first = shift_of(binder, global_at(binder, claim, 0)->binding.register_class, set);
    bind(binder, claim, set,
         is_placed ? first + options->globals.binding
                   : find_free(binder, set, first, slot_count(binder, claim)));
}

// A heap takes the first free binding of set 0, unless a flag places it.
static VulkanSlot heap_slot(Binder *binder, VulkanSlot given, bool is_used) {
    if (given.given || !is_used)
        return given;
    VulkanSlot slot = {true, 0, find_free(binder, 0, 0, 1)};
    take_slots(binder, 0, slot.binding, 1);
    return slot;
}

static void bind_heaps(Binder *binder, bool counts_in_heap) {
    VEC(IrBinding *) heaps = {0};
    bool has_resources = false, has_samplers = false;
    for (uint32_t i = 0; i < binder->module->globals.count; i++) {
        IrGlobal *global = binder->module->globals.items[i];
        if (!(global->flags & IR_GLOBAL_HEAP))
            continue;
        vec_push(&binder->module->job->arena, &heaps, &global->binding);
        has_samplers |= global->binding.register_class == 's';
        has_resources |= global->binding.register_class != 's';
    }
    VulkanSlot resources = heap_slot(binder, binder->options->resource_heap, has_resources);
    VulkanSlot samplers = heap_slot(binder, binder->options->sampler_heap, has_samplers);
    VulkanSlot counters = heap_slot(binder, binder->options->counter_heap, counts_in_heap);
    for (uint32_t i = 0; i < heaps.count; i++) {
        VulkanSlot slot = heaps.items[i]->register_class == 's' ? samplers : resources;
        heaps.items[i]->set = slot.set;
        heaps.items[i]->binding = slot.binding;
        heaps.items[i]->counter = counters;
    }
}

void vulkan_assign_bindings(IrModule *module, BindingClaim *claims, uint32_t count,
                            bool counts_in_heap) {
    static void (*const rounds[])(Binder *, BindingClaim *) = {bind_by_flag, bind_explicitly,
                                                               bind_by_register, bind_implicitly};
    const VulkanOptions *options = &module->options->vulkan;
    Binder binder = {
        .module = module, .options = options, .counts_elements = options->flatten_resource_arrays};
    for (uint32_t i = 0; i < count; i++)
        binder.counts_elements |= claims[i].is_struct;
    const VulkanSlot heaps[] = {options->resource_heap, options->sampler_heap,
                                options->counter_heap};
    for (size_t i = 0; i < COUNT_OF(heaps); i++)
        take_slots(&binder, heaps[i].set, heaps[i].binding, heaps[i].given);
    for (size_t round = options->register_bindings.count > 0 ? 0 : 1; round < COUNT_OF(rounds);
         round++)
        for (uint32_t i = 0; i < count; i++)
            if (!claims[i].is_bound)
                rounds[round](&binder, &claims[i]);
    bind_heaps(&binder, counts_in_heap);
}
