// Lowering from start to end, and its errors.
#include "hlsl/lower/lower.h"

#include "hlsl/lower/call.h"
#include "hlsl/lower/entry.h"
#include "hlsl/lower/globals.h"
#include "hlsl/lower/inline_spirv.h"
#include "hlsl/lower/resources.h"

IrValue lowering_error(Lowering *l, const Type *type, const char *format, ...) {
    va_list values;
    va_start(values, format);
    job_verror(l->job, l->b->loc, format, values);
    va_end(values);
    return type->kind == TYPE_VOID ? IR_NONE : ir_undefined(l->module, value_type(l, type));
}

PRINTF_LIKE(2, 0) static Atom format_atom(Lowering *l, const char *format, va_list values) {
    ArenaMark mark = arena_mark(&l->job->scratch);
    Text text = {.arena = &l->job->scratch};
    text_vformat(&text, format, values);
    Atom atom = atom_intern(&l->job->atoms, text_finish(&text));
    arena_rewind(&l->job->scratch, mark);
    return atom;
}

Atom make_name(Lowering *l, const char *format, ...) {
    va_list values;
    va_start(values, format);
    Atom atom = format_atom(l, format, values);
    va_end(values);
    return atom;
}

IrValue error_if_reached(Lowering *l, const Type *type, const char *format, ...) {
    va_list values;
    va_start(values, format);
    Atom message = format_atom(l, format, values);
    va_end(values);
    if (type->kind != TYPE_VOID && !type_holds_objects(type))
        return ir_emit(l->b, IR_ERROR, value_type(l, type), message, NULL, 0);
    ir_emit(l->b, IR_ERROR, NULL, message, NULL, 0);
    return type->kind == TYPE_VOID ? IR_NONE : ir_undefined(l->module, value_type(l, type));
}

// What an alias asks for is needed only if its type has been lowered.
static void note_alias_requirements(Lowering *l) {
    for (const Attribute *given = l->program->type_requirements; given; given = given->next) {
        uint32_t id = given->alias_target->canonical->id;
        Attribute alone = *given;
        alone.next = NULL;
        if (id < l->value_types.count && l->value_types.items[id] != NULL)
            note_requirements(l, &alone);
    }
}

IrModule *hlsl_lower(Job *job, const CompileOptions *options, Program *program, SourceLoc start) {
    Lowering lowering = {
        .job = job,
        .arena = &job->arena,
        .options = options,
        .target = options->target,
        .program = program,
        .types = &program->types,
        .module = ir_new_module(job, options),
        .variables = NEW_ARRAY(&job->arena, Place *, program->variable_count),
        .callees = NEW_ARRAY(&job->arena, Callee, program->functions.count),
    };
    Lowering *l = &lowering;
    l->layouts.module = l->module;
    IrBuilder idle = {.module = l->module}; // so that an error outside any function has a place
    l->b = &idle;

    declare_globals(l);
    lower_entry_points(l, start);
    lower_queued_functions(l);
    finish_statics(l);
    note_alias_requirements(l);
    if (l->target->interface.has_descriptor_sets)
        assign_bindings(l);
    return job->error_count == 0 ? l->module : NULL;
}
