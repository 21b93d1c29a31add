// What a DXIL library holds beside its entry points: exports, subobjects and payloads' qualifiers.
#include "hlsl/lower/call.h"
#include "hlsl/lower/entry.h"
#include "hlsl/lower/signature.h"

// One name of -exports, which is `name` or `name,...=function`.
typedef struct Export {
    Str function;
    Atom name;
    bool is_found;
} Export;

typedef VEC(Export) Exports;

// Takes what comes before the separator, or all that is left.
static Str take_until(Str *text, char separator) {
    const char *end = memchr(text->data, separator, text->length);
    Str part = {text->data, end != NULL ? (size_t)(end - text->data) : text->length};
    size_t skipped = part.length + (end != NULL);
    *text = (Str){text->data + skipped, text->length - skipped};
    return part;
}

static Exports read_exports(Lowering *l) {
    Exports exports = {0};
    for (uint32_t i = 0; i < l->options->dxil.exports.count; i++) {
        for (Str list = str_of(l->options->dxil.exports.items[i]); list.length > 0;) {
            Str function = take_until(&list, ';'), names = take_until(&function, '=');
            while (names.length > 0) {
                Str name = take_until(&names, ',');
                Export item = {function.length > 0 ? function : name,
                               atom_intern(&l->job->atoms, name), false};
                vec_push(l->arena, &exports, item);
            }
        }
    }
    return exports;
}

static bool is_patch_function(Lowering *l, const Function *function) {
    for (uint32_t i = 0; i < l->module->entry_points.count; i++) {
        const IrFunction *patch = l->module->entry_points.items[i]->patch_function;
        if (patch != NULL && patch->loc == function->loc)
            return true;
    }
    return false;
}

static bool is_exported(Lowering *l, const Function *function) {
    Linkage linkage = l->options->default_linkage;
    bool is_external = linkage == LINKAGE_EXTERNAL ||
                       (linkage == LINKAGE_DEFAULT && l->options->shader_model == SHADER_MODEL_6_X);
    if (l->options->dxil.export_shaders_only || function->template != NULL ||
        function->owner != NULL)
        return false;
    return ((function->modifiers & MODIFIER_EXPORT) ||
            (is_external && !(function->modifiers & (MODIFIER_STATIC | MODIFIER_INLINE)))) &&
           !is_patch_function(l, function);
}

// As in dxc, an export can share a static resource only if that is const.
static void check_static_resources(Lowering *l, const Function *function) {
    for (uint32_t i = 0; i < l->program->globals.count; i++) {
        const Variable *global = l->program->globals.items[i];
        if (global->storage == STORAGE_STATIC && type_holds_resources(global->type) &&
            !global->is_written && names_global(l, function, global))
            job_error(l->job, global->loc,
                      "the export '%s' uses this resource, so it must be const",
                      name_of(l, function->name));
    }
}

static void check_hit_objects(Lowering *l, const Function *function) {
    bool has_any = type_holds_hit_objects(function->result);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        has_any |= type_holds_hit_objects(function->parameters.items[i]->type);
    if (has_any)
        job_error(l->job, function->loc, "an export cannot take or return a hit object");
}

// The export is a function of its own, so that one body may have several names, and so that the
// statics are set before it runs.
static void export_function(Lowering *l, const Function *function, Atom name) {
    const IrFunction *body = declare_function(l, function);
    IrFunction *exported =
        ir_new_function(l->module, name, body->result, body->parameters, body->parameter_count);
    exported->loc = function->loc;
    exported->link_name = function_link_name(l, function, name);
    exported->flags |= IR_FUNCTION_EXPORTED | (body->flags & IR_FUNCTION_NO_INLINE);
    queue_function(l, function);
    check_static_resources(l, function);
    check_hit_objects(l, function);
    l->has_exports = true;

    IrBuilder builder;
    ir_begin(&builder, l->module, exported);
    builder.loc = function->loc;
    IrValue *arguments = NEW_ARRAY(l->arena, IrValue, body->parameter_count);
    for (uint32_t i = 0; i < body->parameter_count; i++)
        arguments[i] = ir_argument(&builder, i);
    ir_call(&builder, l->initialise_statics, NULL);
    IrValue result = ir_call(&builder, body, arguments);
    ir_return(&builder, function->result->kind == TYPE_VOID ? IR_NONE : result);
    ir_finish(&builder);
}

static void export_as(Lowering *l, const Function *function, Stage stage, Atom name) {
    if (stage == STAGE_COUNT) {
        export_function(l, function, name);
        return;
    }
    IrEntryPoint *entry = ir_new_entry_point(l->module, name, stage, function->loc);
    lower_entry(l, entry, function);
    entry->function->link_name = function_link_name(l, function, name);
}

static void export_functions(Lowering *l, SourceLoc start) {
    Exports exports = read_exports(l);
    // Entry points come first, since they decide which functions are patch constant functions.
    for (int plain = 0; plain <= 1; plain++) {
        for (uint32_t i = 0; i < l->program->functions.count; i++) {
            const Function *function = l->program->functions.items[i];
            Stage stage = declared_stage(l, function);
            if (function->body == NULL || (stage == STAGE_COUNT) != plain ||
                (plain && !is_exported(l, function)))
                continue;
            if (exports.count == 0)
                export_as(l, function, stage, function->name);
            for (uint32_t j = 0; j < exports.count; j++) {
                if (!has_qualified_name(l->job, function, exports.items[j].function))
                    continue;
                exports.items[j].is_found = true;
                export_as(l, function, stage, exports.items[j].name);
            }
        }
    }
    for (uint32_t i = 0; i < exports.count; i++)
        if (!exports.items[i].is_found)
            job_error(l->job, start, "-exports names '%.*s', which the library does not export",
                      STR_ARG(exports.items[i].function));
}

// Subobjects

// By Direct3D's number for the subobject, a letter for each field: a string, a list of names, or an
// integer.
static const char subobject_fields[][4] = {"i", "s", "s", [8] = "sl", "ii", "i", "sss", "ii"};

static void add_subobject_field(Lowering *l, IrSubobject *subobject, char kind, uint32_t index,
                                const Expr *field) {
    // Variables may name each other in a circle, as in `string s = s`.
    for (uint32_t steps = l->program->variable_count;
         steps > 0 && field->kind == EXPR_VARIABLE && field->variable->initialiser != NULL; steps--)
        field = field->variable->initialiser;
    if (field->kind != (kind == 'i' ? EXPR_CONSTANT : EXPR_STRING)) {
        job_error(l->job, field->loc, "this field of a subobject must be a constant %s",
                  kind == 'i' ? "integer" : "string");
    } else if (kind == 'i') {
        subobject->numbers[index] = (uint32_t)field->bits;
    } else if (kind == 's') {
        vec_push(l->arena, &subobject->names, field->string);
    } else {
        for (Str list = atom_str(&l->job->atoms, field->string); list.length > 0;) {
            Atom name = atom_intern(&l->job->atoms, take_until(&list, ';'));
            if (name != 0)
                vec_push(l->arena, &subobject->names, name);
        }
    }
}

static void add_subobject(Lowering *l, const Variable *variable) {
    const Object *object = variable->type->object;
    const Expr *list = variable->initialiser;
    const char *fields = subobject_fields[object->dimension];
    if (list == NULL || list->kind != EXPR_LIST || list->item_count > strlen(fields)) {
        job_error(l->job, variable->loc, "a %s takes a list of up to %zu values", object->name,
                  strlen(fields));
        return;
    }
    IrSubobject subobject = {.kind = object->dimension,
                             .name = variable->name,
                             .loc = variable->loc,
                             .numbers = {object->flags}};
    for (uint32_t i = 0; i < list->item_count; i++)
        add_subobject_field(l, &subobject, fields[i], i, list->items[i]);
    for (size_t i = list->item_count; fields[i] == 's'; i++)
        vec_push(l->arena, &subobject.names, 0);
    vec_push(l->arena, &l->module->subobjects, subobject);
}

// Payloads

static uint32_t field_accesses(const Variable *field) {
    enum { READ = 1, WRITE = 2, STAGES = 4, BITS_PER_STAGE = 4 };
    uint32_t accesses = 0;
    for (const Attribute *at = field->attributes; at != NULL; at = at->next) {
        if (at->kind != ATTRIBUTE_PAYLOAD_READ && at->kind != ATTRIBUTE_PAYLOAD_WRITE)
            continue;
        uint32_t access = at->kind == ATTRIBUTE_PAYLOAD_READ ? READ : WRITE;
        for (uint32_t stage = 0; stage < STAGES; stage++)
            if (at->values[0] >> stage & 1)
                accesses |= access << (BITS_PER_STAGE * stage);
    }
    return accesses;
}

static void add_payload(Lowering *l, const Type *type) {
    const Record *record = type->record;
    IrPayload payload = {.type = value_type(l, type)};
    for (uint32_t i = 0; i < record->member_count; i++)
        vec_push(l->arena, &payload.accesses, 0);
    for (uint32_t i = 0; i < record->fields.count; i++)
        payload.accesses.items[record->fields.items[i]->member] |=
            field_accesses(record->fields.items[i]);
    vec_push(l->arena, &l->module->payloads, payload);
}

void lower_linked_library(Lowering *l, SourceLoc start) {
    export_functions(l, start);
    for (uint32_t i = 0; i < l->program->globals.count; i++)
        if (type_is_object(l->program->globals.items[i]->type, OBJECT_SUBOBJECT))
            add_subobject(l, l->program->globals.items[i]);
    for (uint32_t i = 0; l->options->payload_qualifiers && i < l->types->all.count; i++) {
        const Type *type = l->types->all.items[i];
        if (is_ray_payload(type) && type == type->canonical && type->record->is_complete)
            add_payload(l, type);
    }
}
