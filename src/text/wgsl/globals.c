// Declares the module's variables, and gives resources their bindings.
#include "text/wgsl/globals.h"

#include <stdlib.h>

typedef enum Role { ROLE_ITSELF, ROLE_SAMPLER, ROLE_COMPARISON, ROLE_COUNTER } Role;

// One `var` that has a binding.
typedef struct Slot {
    const IrGlobal *global;
    Role role;
    uint32_t group, binding;
    bool follows; // it is the sampler of a combined image sampler
} Slot;

typedef VEC(Slot) Slots;

const IrType *wgsl_contents(const IrGlobal *global) {
    return global->space == IR_SPACE_HANDLE ? global->type->element : global->type;
}

IrSpace wgsl_space(const Printer *printer, const IrGlobal *global) {
    const IrResource *resource = &global->type->resource;
    if (global->space == IR_SPACE_PUSH_CONSTANT &&
        printer->module->options->vulkan.push_constants.given)
        return IR_SPACE_UNIFORM;
    if (global->space != IR_SPACE_HANDLE || resource->kind == IR_RESOURCE_TEXTURE ||
        resource->kind == IR_RESOURCE_SAMPLER)
        return global->space;
    if (resource->kind == IR_RESOURCE_CONSTANT_BUFFER)
        return IR_SPACE_UNIFORM;
    // A vertex shader may not have a writable buffer, even one that it only reads.
    bool is_written = wgsl_global(printer, global)->uses & USE_WRITTEN;
    return (resource->flags & IR_RESOURCE_WRITABLE) &&
                   (is_written || wgsl_of(printer)->has_other_stages)
               ? IR_SPACE_STORAGE
               : IR_SPACE_STORAGE_READ;
}

static const char *words_type(Printer *printer, const IrGlobal *global, bool has_halves) {
    Global *info = wgsl_global(printer, global);
    IrSpace space = wgsl_space(printer, global);
    uint32_t size = max_u32(wgsl_extent(printer, wgsl_contents(global)), 1);
    if (space == IR_SPACE_UNIFORM)
        return print_format(printer, "array<vec4u, %u>", align_up(size, 16) / 16);
    if (space == IR_SPACE_PUSH_CONSTANT) { // where arrays are not allowed
        Text members = {.arena = printer->arena};
        for (uint32_t i = 0; i < align_up(size, 4) / 4; i++)
            print_append(printer, &members, "  word%u: u32,\n", i);
        return wgsl_declare_struct(printer, print_name(printer, 0, "Words"), &members);
    }
    // Another invocation may be writing the other half of a word.
    if ((info->uses & USE_WRITTEN) && has_halves)
        info->uses |= USE_ATOMIC;
    return info->uses & USE_ATOMIC ? "array<atomic<u32>>" : "array<u32>";
}

static const char *memory_type(Printer *printer, const IrGlobal *global) {
    Global *info = wgsl_global(printer, global);
    const IrType *type = wgsl_contents(global);
    Measure measure = wgsl_check_limits(printer, type, wgsl_space(printer, global));
    const Layout *layout = info->layout = wgsl_lay_out(printer, global);
    info->is_words = !layout;
    if (!layout)
        return words_type(printer, global, measure.has_halves);
    if (global->space == IR_SPACE_WORKGROUP && type->count_constant) {
        const char *count = wgsl_constant(printer, type->count_constant).text;
        return print_format(printer, "array<%s, %s>",
                            layout->name ? layout->name : wgsl_type(printer, type->element), count);
    }
    return layout->name ? layout->name : wgsl_type(printer, type);
}

static void declare_variable(Printer *printer, const IrGlobal *global) {
    const Global *info = wgsl_global(printer, global);
    if (global->space == IR_SPACE_WORKGROUP || global->space == IR_SPACE_PUSH_CONSTANT) {
        const char *type = memory_type(printer, global);
        if (global->space == IR_SPACE_PUSH_CONSTANT)
            wgsl_require(printer, FEATURE_IMMEDIATES);
        print_append(printer, &wgsl_of(printer)->variables, "var<%s> %s: %s;\n",
                     global->space == IR_SPACE_WORKGROUP ? "workgroup" : "immediate", info->name,
                     type);
        return;
    }
    if (!ir_space_has(global->space, IR_SPACE_IS_OWN | IR_SPACE_IS_STAGE_IO))
        print_refuse(printer, "the memory of ray tracing, mesh shaders or inline SPIR-V");
    wgsl_check_limits(printer, global->type, global->space);
    if (global->space == IR_SPACE_INPUT && !(info->uses & USE_IN_CALLEE))
        return;
    // An initialiser that is no constant expression waits for the entry point.
    Expression initial =
        global->initialiser ? wgsl_constant(printer, global->initialiser) : (Expression){0};
    print_append(printer, &wgsl_of(printer)->variables, "var<private> %s: %s%s%s;\n", info->name,
                 wgsl_type(printer, global->type), initial.is_constant ? " = " : "",
                 initial.is_constant ? initial.text : "");
}

static void add_slots(Printer *printer, const IrGlobal *global, Slots *slots) {
    const IrResource *resource = &global->type->resource;
    uint32_t uses = wgsl_global(printer, global)->uses;
    Slot slot = {global, ROLE_ITSELF, global->binding.set, global->binding.binding, false};
    if (global->space == IR_SPACE_PUSH_CONSTANT) {
        const VulkanSlot *given = &printer->module->options->vulkan.push_constants;
        vec_push(printer->arena, slots,
                 (Slot){global, ROLE_ITSELF, given->set, given->binding, false});
        return;
    }
    if (resource->kind == IR_RESOURCE_ACCELERATION_STRUCTURE)
        print_refuse(printer, "acceleration structures");
    if (resource->flags & IR_RESOURCE_ORDERED)
        print_refuse(printer, "rasteriser-ordered views");
    bool is_sampler = resource->kind == IR_RESOURCE_SAMPLER;
    bool is_combined = resource->flags & IR_RESOURCE_COMBINED;
    if (!is_sampler)
        vec_push(printer->arena, slots, slot);
    slot.follows = is_combined || (global->flags & IR_GLOBAL_COMBINED);
    slot.role = ROLE_SAMPLER;
    if ((is_sampler || is_combined) && ((uses & USE_SAMPLED) || !(uses & USE_COMPARED)))
        vec_push(printer->arena, slots, slot);
    slot.role = ROLE_COMPARISON;
    if ((is_sampler || is_combined) && (uses & USE_COMPARED))
        vec_push(printer->arena, slots, slot);
    const VulkanSlot *counter = &global->binding.counter;
    if (uses & USE_COUNTER)
        vec_push(printer->arena, slots,
                 (Slot){global, ROLE_COUNTER, counter->set, counter->binding, false});
}

static int compare_numbers(uint32_t a, uint32_t b) {
    return (a > b) - (a < b);
}

// The variable that the source declares.
static const IrGlobal *whole_of(const Slot *slot) {
    const IrGlobal *array = slot->global->binding.element.array;
    return array ? array : slot->global;
}

static int compare_slots(const void *first, const void *second) {
    const Slot *a = first, *b = second;
    int order = compare_numbers(a->group, b->group);
    order = order ? order : compare_numbers(a->binding, b->binding);
    order = order ? order : compare_numbers(a->follows, b->follows);
    order = order ? order : compare_numbers(whole_of(a)->value, whole_of(b)->value);
    order = order ? order : compare_numbers(a->role, b->role);
    return order ? order
                 : compare_numbers(a->global->binding.element.position,
                                   b->global->binding.element.position);
}

static Slots sorted_slots(Printer *printer, const Words *globals) {
    Slots slots = {0};
    for (uint32_t i = 0; i < globals->count; i++) {
        const IrGlobal *global = printer->module->globals.items[globals->items[i]];
        printer->loc = global->loc;
        if (global->space == IR_SPACE_HANDLE || wgsl_space(printer, global) == IR_SPACE_UNIFORM)
            add_slots(printer, global, &slots);
    }
    if (slots.count > 1)
        qsort(slots.items, slots.count, sizeof *slots.items, compare_slots);
    return slots;
}

static void check_graphics_shader(Printer *printer, Stage stage, const Words *globals) {
    for (uint32_t i = 0; i < globals->count; i++) {
        const IrGlobal *global = printer->module->globals.items[globals->items[i]];
        const Global *info = wgsl_global(printer, global);
        bool is_written =
            global->space == IR_SPACE_HANDLE && (info->uses & (USE_WRITTEN | USE_COUNTER));
        IrSpace space = wgsl_space(printer, global);
        printer->loc = global->loc;
        if (space == IR_SPACE_WORKGROUP)
            print_refuse(printer, "a groupshared variable, '%s', outside a compute shader",
                         info->name);
        if (stage == STAGE_VERTEX && (is_written || space == IR_SPACE_STORAGE))
            print_refuse(printer, "a writable resource, '%s', in a vertex shader", info->name);
    }
}

static void declare_slot(Printer *printer, const Slot *slot, uint32_t binding) {
    static const char spaces[][24] = {[IR_SPACE_UNIFORM] = "<uniform>",
                                      [IR_SPACE_STORAGE_READ] = "<storage, read>",
                                      [IR_SPACE_STORAGE] = "<storage, read_write>"};
    const IrGlobal *global = slot->global;
    Global *info = wgsl_global(printer, global);
    IrSpace space = wgsl_space(printer, global);
    const char *name = info->name, *type;
    printer->loc = global->loc;
    if (slot->role == ROLE_COUNTER) {
        name = info->counter = print_name(printer, 0, print_format(printer, "%s_counter", name));
        space = IR_SPACE_STORAGE;
        type = "atomic<u32>";
    } else if (slot->role != ROLE_ITSELF) {
        if (global->type->resource.kind != IR_RESOURCE_SAMPLER || info->samplers[0])
            name = print_name(printer, 0, print_format(printer, "%s_sampler", name));
        info->samplers[slot->role == ROLE_COMPARISON] = name;
        type = slot->role == ROLE_COMPARISON ? "sampler_comparison" : "sampler";
    } else {
        type = space == IR_SPACE_HANDLE ? wgsl_texture_type(printer, global)
                                        : memory_type(printer, global);
    }
    if (slot->role == ROLE_ITSELF && (global->flags & IR_GLOBAL_COHERENT) &&
        (info->uses & USE_WRITTEN))
        job_warning(printer->job, WARNING_WGSL_DIFFERENCE, global->loc,
                    "'%s' is globallycoherent, but in WGSL other workgroups are sure to see only "
                    "its atomic operations",
                    name);
    if (slot->group > INT32_MAX || binding > INT32_MAX)
        print_refuse(printer, "a group or binding above 2147483647");
    if (binding >= WGSL_MAX_BINDINGS)
        job_warning(printer->job, WARNING_WGSL_FEATURE, global->loc,
                    "'%s' is at binding %u, which passes WebGPU's default limit of %d", name,
                    binding, WGSL_MAX_BINDINGS - 1);
    print_append(printer, &wgsl_of(printer)->variables, "@group(%u) @binding(%u) var%s %s: %s;\n",
                 slot->group, binding, spaces[space], name, type);
}

static void record_slot(Printer *printer, const Slot *slot, uint32_t binding) {
    WgslRole role = slot->role == ROLE_COUNTER ? WGSL_COUNTER : WGSL_SAMPLER;
    if (slot->role == ROLE_ITSELF)
        role = slot->global->space == IR_SPACE_PUSH_CONSTANT ? WGSL_PUSH_CONSTANTS : WGSL_RESOURCE;
    const char *name = atom_text(&printer->job->atoms, slot->global->name);
    vec_push(&printer->job->arena, &wgsl_of(printer)->interface->bindings,
             (WgslBinding){role, name, slot->group, slot->binding, binding,
                           wgsl_global(printer, slot->global)->format});
}

static void warn_of_changes(Printer *printer, const Slot *slot, uint32_t binding) {
    const IrGlobal *global = slot->global;
    const IrElement *element = &global->binding.element;
    const char *name = element->array ? atom_text(&printer->job->atoms, element->array->name)
                                      : wgsl_global(printer, global)->name;
    if (binding != slot->binding && !slot->follows)
        job_warning(
            printer->job, WARNING_WGSL_BINDING, global->loc,
            "'%s' moves from binding %u to %u of group %u, because WGSL allows one resource at a binding",
            name, slot->binding, binding, slot->group);
    if (element->array)
        job_warning(printer->job, WARNING_WGSL_LAYOUT, global->loc,
                    "each element of '%s' has a binding of its own, from %u to %u of group %u",
                    name, binding, binding + element->count - 1, slot->group);
    if (global->binding.holds_texels)
        job_warning(printer->job, WARNING_WGSL_LAYOUT, global->loc,
                    "'%s' is bound as a storage buffer, with a %s in each %u bytes", name,
                    wgsl_type(printer, global->type->element->element),
                    global->type->element->stride);
}

// The first binding from the slot's own on that is free for all of its entry points. It takes one
// for each element of an array, used or not, so that shaders which use different ones agree.
static uint32_t take_bindings(Printer *printer, const Slot *slot, uint32_t next[ENTRY_MASK_BITS]) {
    uint32_t entry_count = min_u32(printer->module->entry_points.count, ENTRY_MASK_BITS);
    const Global *info = wgsl_global(printer, slot->global);
    const IrElement *element = &slot->global->binding.element;
    uint64_t users = info->uses && !element->array ? info->entry_mask : UINT64_MAX;
    uint32_t binding = slot->binding;
    for (uint32_t entry = 0; entry < entry_count; entry++)
        if (users >> entry & 1)
            binding = max_u32(binding, next[entry]);
    binding = min_u32(binding, UINT32_C(1) << 31); // which is refused, and does not wrap round
    for (uint32_t entry = 0; entry < entry_count; entry++)
        if (users >> entry & 1)
            next[entry] = binding + max_u32(element->count, 1);
    return binding;
}

// No entry point may use two resources at one binding, so the later one moves up to the next that
// is free, and pushes those after it. That is how a combined image sampler's sampler gets its
// binding.
static void declare_slots(Printer *printer, const Slots *slots) {
    uint32_t next[ENTRY_MASK_BITS] = {0};
    for (uint32_t i = 0, first = 0; i < slots->count; i++) {
        const Slot *slot = &slots->items[i];
        bool is_used = wgsl_global(printer, slot->global)->uses != 0;
        if (i > 0 && slot[-1].group != slot->group)
            memset(next, 0, sizeof next);
        if (i == 0 || whole_of(slot - 1) != whole_of(slot) || slot[-1].role != slot->role) {
            first = take_bindings(printer, slot, next);
            if (is_used)
                warn_of_changes(printer, slot, first);
        }
        if (!is_used)
            continue;
        uint32_t binding = first + slot->global->binding.element.position;
        declare_slot(printer, slot, binding);
        record_slot(printer, slot, binding);
    }
}

void wgsl_declare_globals(Printer *printer) {
    const IrModule *module = printer->module;
    Words used = {0};
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const IrGlobal *global = module->globals.items[i];
        // A combined image sampler holds both of its bindings, whichever the optimiser leaves in
        // use.
        bool is_combined = global->type->kind != IR_TYPE_ARRAY &&
                           ((global->flags & IR_GLOBAL_COMBINED) ||
                            (global->type->resource.flags & IR_RESOURCE_COMBINED));
        bool is_kept = global->space == IR_SPACE_HANDLE && (global->flags & IR_GLOBAL_KEEP) &&
                       module->entry_points.count == 1;
        if (!wgsl_of(printer)->globals[i].uses && !is_combined && !is_kept)
            continue;
        wgsl_of(printer)->globals[i].name = print_name(printer, global->name, "variable");
        vec_push(printer->arena, &used, i);
    }
    for (uint32_t i = 0; i < module->entry_points.count; i++)
        if (module->entry_points.items[i]->stage != STAGE_COMPUTE)
            check_graphics_shader(printer, module->entry_points.items[i]->stage,
                                  &wgsl_of(printer)->entry_globals[i]);
    Slots slots = sorted_slots(printer, &used);
    declare_slots(printer, &slots);
    for (uint32_t i = 0; i < used.count; i++) {
        const IrGlobal *global = module->globals.items[used.items[i]];
        printer->loc = global->loc;
        if (global->space != IR_SPACE_HANDLE && wgsl_space(printer, global) != IR_SPACE_UNIFORM)
            declare_variable(printer, global);
    }
}
