// Makes a module, and the globals, functions and entry points in it.
#include "ir/tables.h"

IrModule *ir_new_module(Job *job, const CompileOptions *options) {
    IrModule *module = NEW(&job->arena, IrModule);
    module->job = job;
    module->options = options;
    module->debug.first_alias = job->sources.aliases.count;
    module->tables = NEW(&job->arena, IrTables);
    module->tables->void_type = ir_intern_type(module, (IrType){.kind = IR_TYPE_VOID});
    return module;
}

IrGlobal *ir_new_global(IrModule *module, IrSpace space, const IrType *type, Atom name,
                        SourceLoc loc) {
    IrGlobal *global = NEW(&module->job->arena, IrGlobal);
    global->value = module->globals.count | IR_GLOBAL_BIT;
    global->type = type;
    global->pointer_type = ir_pointer_type(module, space, type);
    global->space = space;
    global->name = name;
    global->loc = loc;
    global->binding.register_number = global->binding.register_space = IR_UNASSIGNED;
    global->binding.set = global->binding.binding = IR_UNASSIGNED;
    global->binding.attachment_index = IR_UNASSIGNED;
    global->io.location = global->io.component = global->io.blend_index = IR_UNASSIGNED;
    vec_push(&module->job->arena, &module->globals, global);
    return global;
}

IrFunction *ir_new_function(IrModule *module, Atom name, const IrType *result,
                            const IrParameter *parameters, uint32_t parameter_count) {
    IrFunction *function = NEW(&module->job->arena, IrFunction);
    function->id = module->functions.count;
    function->name = name;
    function->result = result ? result : ir_void_type(module);
    function->parameters = parameters;
    function->parameter_count = parameter_count;
    function->outline_cache = NEW(&module->job->arena, IrOutlineCache);
    vec_push(&module->job->arena, &module->functions, function);
    return function;
}

void ir_renumber(IrFunction *function, const IrValue *moved) {
    IrValue *operands = function->operands.items;
    for (uint32_t i = 0, count = function->operands.count; i < count; i++)
        operands[i] = ir_mapped(moved, operands[i]);
    function->outline_cache->count = 0;
}

IrEntryPoint *ir_new_entry_point(IrModule *module, Atom name, Stage stage, SourceLoc loc) {
    IrEntryPoint *entry = NEW(&module->job->arena, IrEntryPoint);
    entry->name = name;
    entry->stage = stage;
    entry->loc = loc;
    vec_push(&module->job->arena, &module->entry_points, entry);
    return entry;
}
