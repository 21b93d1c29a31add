// Gives each element of a sized array of resources a global of its own, if code uses it.
#include "legalise/legalise.h"
#include "opt/rewrite.h"

typedef struct Splitter {
    Optimiser optimiser;
    uint32_t most;
    Map elements; // from an array's index and a position in it, to an element's IrValue
} Splitter;

static uint32_t count_elements(const IrType *type) {
    uint32_t count = 1;
    for (; type->kind == IR_TYPE_ARRAY; type = type->element)
        count *= type->count;
    return count;
}

// As in `shadows[1][2]`.
static Atom name_element(Job *job, const IrGlobal *array, uint32_t position) {
    Text name = {.arena = &job->arena};
    text_append(&name, atom_str(&job->atoms, array->name));
    for (const IrType *type = array->type; type->kind == IR_TYPE_ARRAY; type = type->element)
        text_format(&name, "[%u]", position / count_elements(type->element) % type->count);
    return atom_intern(&job->atoms, text_finish(&name));
}

static IrValue element_of(Splitter *splitter, const IrGlobal *array, uint32_t position) {
    IrModule *module = splitter->optimiser.module;
    uint64_t key = (uint64_t)ir_value_index(array->value) << 32 | position;
    IrValue known = map_get(&splitter->elements, key);
    if (known)
        return known;
    IrGlobal *element = ir_new_global(module, IR_SPACE_HANDLE, ir_innermost(array->type),
                                      name_element(module->job, array, position), array->loc);
    element->flags = array->flags;
    element->declared = array->declared;
    element->binding = array->binding;
    element->binding.element = (IrElement){array, position, count_elements(array->type)};
    map_put(&module->job->arena, &splitter->elements, key, element->value);
    return element->value;
}

// An index that is out of range takes the last element, as one that is not constant does.
static uint32_t position_of(const Rewriter *rewriter, IrValue access) {
    uint32_t position = 0;
    for (; ir_is_instruction(access); access = ir_operand(&rewriter->source, access, 0)) {
        IrValue whole = ir_operand(&rewriter->source, access, 0);
        const IrType *array = ir_value_type(rewriter->module, &rewriter->source, whole)->element;
        uint64_t index = 0;
        ir_scalar_constant(rewriter->module, ir_operand(&rewriter->source, access, 1), &index);
        index = index < array->count ? index : array->count - 1;
        position += (uint32_t)index * count_elements(array->element);
    }
    return position;
}

static void split_in(Splitter *splitter, IrFunction *function) {
    Rewriter rewriter;
    opt_begin_rewrite(&rewriter, &splitter->optimiser, function);
    for (IrValue at = 1; at < rewriter.source.code.count; at++) {
        const IrInstruction *instruction = &rewriter.code[at];
        bool picks_resource =
            instruction->op == IR_ACCESS && instruction->type->element->kind == IR_TYPE_RESOURCE;
        const IrGlobal *array =
            picks_resource ? ir_root_global(rewriter.module, &rewriter.source, at) : NULL;
        if (legalise_is_sized_array(array, splitter->most))
            rewriter.map[at] = element_of(splitter, array, position_of(&rewriter, at));
        else
            opt_copy(&rewriter, at);
    }
    opt_finish_rewrite(&rewriter, "splitting arrays of resources");
    opt_remove_dead_code(&splitter->optimiser, function);
}

void legalise_split_resource_arrays(IrModule *module, uint32_t most) {
    bool has_arrays = false;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        IrGlobal *global = module->globals.items[i];
        has_arrays |= legalise_is_sized_array(global, most);
        if (global->type->kind == IR_TYPE_ARRAY && global->space == IR_SPACE_HANDLE)
            global->flags &= ~(uint32_t)IR_GLOBAL_KEEP;
    }
    if (!has_arrays)
        return;
    legalise_pick_descriptors(module, most);
    Splitter splitter = {{.module = module, .job = module->job}, .most = most};
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i]->code.count > 0)
            split_in(&splitter, module->functions.items[i]);
}
