// The debug module's files, functions, scopes and chains of inlined calls.
#include "dxil/write/debug.h"

static SourcePosition position_of(Describer *d, SourceLoc loc) {
    return source_position(&d->w->job->sources, loc);
}

BcNode dxil_debug_file(Describer *d, SourcePosition position) {
    Job *job = d->w->job;
    Atom path = atom_intern(
        &job->atoms, str_of(position.file ? position.path : job->sources.files.items[0]->path));
    if (!map_get(&d->files, path)) {
        BcNode name = dxil_name_node(d->w, path), folder = dxil_name_node(d->w, 0);
        map_put(&job->arena, &d->files, path,
                BC_DEBUG_NODE(d->module, File, .name = name, .folder = folder));
    }
    return map_get(&d->files, path);
}

// `scope` is null for a function that the source does not have, and `body` for one that is inlined.
static BcNode new_subprogram(Describer *d, const IrFunction *function, const IrScope *scope,
                             const IrFunction *body) {
    enum { PROTOTYPED = 1 << 8 };
    Writer *w = d->w;
    uint32_t count = scope ? scope->signature_count : 1;
    BcNode *types = NEW_ARRAY(w->arena, BcNode, count);
    for (uint32_t i = 0; scope && i < count; i++)
        types[i] = scope->signature[i] ? dxil_debug_type(d, scope->signature[i]) : 0;
    BcNode list = bc_tuple(d->module, types, count),
           type = BC_DEBUG_NODE(d->module, FunctionType, .types = list);
    SourcePosition start = position_of(d, function->loc);
    BcNode file = dxil_debug_file(d, start), name = dxil_name_node(w, function->name);
    BcNode code = body ? bc_value_node(d->module, w->functions[body->id]) : 0;
    BcNode subprogram =
        BC_DEBUG_NODE(d->module, Subprogram, .is_distinct = true, .scope = file, .name = name,
                      .file = file, .line = start.line, .type = type, .is_defined = true,
                      .first_line = start.line, .flags = PROTOTYPED, .function = code);
    vec_push(w->arena, &d->subprograms, subprogram);
    return subprogram;
}

BcNode dxil_debug_scope(Describer *d, const IrScope *scope) {
    BcNode *node = &d->scopes[scope->id];
    if (*node)
        return *node;
    if (!scope->parent)
        return *node = new_subprogram(d, scope->function, scope,
                                      pointer_map_get(&d->bodies, scope->id));
    job_descend(d->w->job, scope->start);
    SourcePosition start = position_of(d, scope->start);
    BcNode parent = dxil_debug_scope(d, scope->parent), file = dxil_debug_file(d, start);
    job_ascend(d->w->job);
    return *node = BC_DEBUG_NODE(d->module, Block, .is_distinct = true, .scope = parent,
                                 .file = file, .line = start.line, .column = start.column);
}

// A location has no file of its own, so one in another file than its scope's needs a scope for it.
static BcDebugLocation locate(Describer *d, SourceLoc loc, const IrScope *scope) {
    SourcePosition position = position_of(d, loc);
    BcNode node = scope ? dxil_debug_scope(d, scope) : d->subprogram;
    const char *scope_path = position_of(d, scope ? scope->start : d->w->function->loc).path;
    if (position.file && position.path != scope_path && strcmp(position.path, scope_path) != 0) {
        BcNode file = dxil_debug_file(d, position);
        uint64_t key = (uint64_t)node << 32 | file;
        if (!map_get(&d->file_scopes, key))
            map_put(d->w->arena, &d->file_scopes, key,
                    BC_DEBUG_NODE(d->module, BlockFile, .scope = node, .file = file));
        node = map_get(&d->file_scopes, key);
    }
    return (BcDebugLocation){position.line, position.column, node, 0};
}

static BcNode new_call(Describer *d, SourceLoc loc, const IrScope *scope, BcNode outer) {
    BcDebugLocation at = locate(d, loc, scope);
    return BC_DEBUG_NODE(d->module, Call, .is_distinct = true, .line = at.line, .column = at.column,
                         .scope_id = at.scope - 1, .call = outer);
}

// 0 for the function's own code. What else the source never calls, such as an initialiser, is said
// to be called from the function's start.
static BcNode outermost_call(Describer *d, const IrScope *scope) {
    if (!scope || (d->own_scope && scope->function == d->own_scope->function))
        return 0;
    if (!d->first_call)
        d->first_call = new_call(d, d->w->function->loc, NULL, 0);
    return d->first_call;
}

BcDebugLocation dxil_debug_location(Describer *d, SourceLoc loc, IrDebugLocation location) {
    Writer *w = d->w;
    BcDebugLocation result = locate(d, loc, location.scope);
    if (!location.scope)
        return result;
    Words chain = ir_new_calls(w->ir, &location, &d->calls);
    result.call =
        location.call ? map_get(&d->calls, location.call) : outermost_call(d, location.scope);
    while (chain.count > 0) {
        SourceLoc call = vec_pop(&chain);
        const IrScope *scope = ir_debug_location(w->ir, call).scope;
        result.call = new_call(d, call, scope, scope ? result.call : 0);
        map_put(w->arena, &d->calls, call, result.call);
    }
    return result;
}

static BcNode module_flag(Writer *w, const char *name, uint32_t value) {
    enum { WARN_ON_CONFLICT = 2 };
    BcNode behaviour = dxil_number_node(w, WARN_ON_CONFLICT),
           key = bc_string_node(w->module, str_of(name));
    return bc_tuple(w->module, BC_LIST(behaviour, key, dxil_number_node(w, value)));
}

static void describe_functions(Describer *d) {
    Writer *w = d->w;
    Map first_notes = {0}; // from an instruction to the Ordinal of the first note before it
    for (Ordinal note = w->notes.count; note > 0; note--)
        map_put(w->arena, &first_notes, vec_nth(&w->notes, note).before, note);
    // Hull shaders may share a patch constant function, whose first copy was written.
    VEC(const IrFunction *) written = {0};
    Map seen = {0};
    for (uint32_t i = 0; i < w->ir->functions.count; i++) {
        const IrFunction *function = w->ir->functions.items[i];
        if (function->code.count == 0 || map_get(&seen, w->functions[i]))
            continue;
        map_put(w->arena, &seen, w->functions[i], true);
        vec_push(w->arena, &written, function);
        if (function->scope)
            pointer_map_put(w->arena, &d->bodies, function->scope->id, function);
    }
    for (uint32_t i = 0; i < written.count; i++) {
        const IrFunction *function = w->function = written.items[i];
        bool is_own =
            function->scope && pointer_map_get(&d->bodies, function->scope->id) == function;
        d->own_scope = is_own ? function->scope : NULL;
        d->subprogram = is_own ? dxil_debug_scope(d, function->scope)
                               : new_subprogram(d, function, NULL, function);
        d->first_call = 0;
        d->calls = (Map){0};
        dxil_debug_code(d, bc_symbol(d->module, w->functions[function->id]), &first_notes);
    }
}

void dxil_add_debug_info(Writer *w) {
    enum { C_PLUS_PLUS = 4, FULL_DEBUG = 1, DWARF_VERSION = 4, DEBUG_INFO_VERSION = 3 };
    BcModule *module = w->module;
    Describer describer = {.w = w, .module = module}, *d = &describer;
    d->scopes = NEW_ARRAY(w->arena, BcNode, w->ir->debug.scopes.count);
    d->variables = NEW_ARRAY(w->arena, BcNode, w->ir->debug.variables.count);
    describe_functions(d);
    BcNode file = dxil_debug_file(d, (SourcePosition){0}),
           producer = bc_string_node(module, STR("umber"));
    BcNode list = bc_tuple(module, d->subprograms.items, d->subprograms.count);
    BcNode unit =
        BC_DEBUG_NODE(module, Unit, .is_distinct = true, .language = C_PLUS_PLUS, .file = file,
                      .producer = producer, .emission_kind = FULL_DEBUG, .subprograms = list);
    bc_name_nodes(module, "llvm.dbg.cu", &unit, 1);
    BcNode dwarf = module_flag(w, "Dwarf Version", DWARF_VERSION);
    bc_name_nodes(module, "llvm.module.flags",
                  BC_LIST(dwarf, module_flag(w, "Debug Info Version", DEBUG_INFO_VERSION)));
}

void dxil_remove_debug_calls(Writer *w) {
    for (uint32_t i = 0; i < w->module->symbols.count; i++) {
        BcSymbol *function = w->module->symbols.items[i];
        uint32_t kept = 0;
        for (uint32_t j = 0; j < function->code.count; j++) {
            BcValue value = function->code.items[j];
            if (bc_info(w->module, bc_operand(w->module, value, 1))->op != BC_METADATA)
                function->code.items[kept++] = value;
        }
        function->code.count = kept;
        function->described.count = 0;
        function->locations = NULL;
    }
}
