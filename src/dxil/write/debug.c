// Line-level debug information: a source file, line and column for each instruction.
#include "dxil/bitcode/debug_nodes.h"
#include "dxil/write/writer.h"

typedef struct Debugger {
    Writer *w;
    Map files, scopes; // by a path's Atom; by that and a function
} Debugger;

static BcNode file_node(Debugger *d, Atom path) {
    BcModule *module = d->w->module;
    if (!map_get(&d->files, path)) {
        BcNode name = dxil_name_node(d->w, path), folder = dxil_name_node(d->w, 0);
        map_put(d->w->arena, &d->files, path,
                BC_DEBUG_NODE(module, File, .name = name, .folder = folder));
    }
    return map_get(&d->files, path);
}

static Atom path_of(Writer *w, SourcePosition position) {
    return atom_intern(
        &w->job->atoms,
        str_of(position.file ? position.path : w->job->sources.files.items[0]->path));
}

// Code that was inlined from another file has a scope that names that file.
static BcNode scope_in(Debugger *d, BcNode subprogram, Atom path) {
    uint64_t key = (uint64_t)subprogram << 32 | path;
    if (!map_get(&d->scopes, key)) {
        BcNode file = file_node(d, path);
        map_put(d->w->arena, &d->scopes, key,
                BC_DEBUG_NODE(d->w->module, BlockFile, .scope = subprogram, .file = file));
    }
    return map_get(&d->scopes, key);
}

static BcNode describe_function(Debugger *d, BcSymbol *function, BcNode type) {
    enum { PROTOTYPED = 1 << 8 };
    Writer *w = d->w;
    SourcePosition start =
        source_position(&w->job->sources, bc_info(w->module, function->value)->loc);
    Atom own_path = path_of(w, start);
    BcNode file = file_node(d, own_path), name = dxil_name_node(w, function->name),
           value = bc_value_node(w->module, function->value);
    BcNode subprogram =
        BC_DEBUG_NODE(w->module, Subprogram, .is_distinct = true, .scope = file, .name = name,
                      .file = file, .line = start.line, .type = type, .is_defined = true,
                      .first_line = start.line, .flags = PROTOTYPED, .function = value);
    function->locations = NEW_ARRAY(w->arena, BcDebugLocation, function->code.count);
    SourceLoc last = 0;
    BcDebugLocation location = {start.line, start.column, subprogram};
    for (uint32_t i = 0; i < function->code.count; i++) {
        SourceLoc loc = bc_info(w->module, function->code.items[i])->loc;
        if (loc != 0 && loc != last) {
            SourcePosition position = source_position(&w->job->sources, loc);
            Atom path = path_of(w, position);
            location =
                (BcDebugLocation){position.line, position.column,
                                  path == own_path ? subprogram : scope_in(d, subprogram, path)};
            last = loc;
        }
        function->locations[i] = location;
    }
    return subprogram;
}

static BcNode module_flag(Writer *w, const char *name, uint32_t value) {
    enum { WARN_ON_CONFLICT = 2 };
    BcNode behaviour = dxil_number_node(w, WARN_ON_CONFLICT),
           key = bc_string_node(w->module, str_of(name));
    return bc_tuple(w->module, BC_LIST(behaviour, key, dxil_number_node(w, value)));
}

// Debuggers show the source from the container itself.
static void embed_sources(Writer *w) {
    Words files = {0};
    for (uint32_t i = 0; i < w->job->sources.files.count; i++) {
        const SourceFile *file = w->job->sources.files.items[i];
        if (file->path[0] == '<' && i > 0)
            continue;
        BcNode path = bc_string_node(w->module, str_of(file->path));
        BcNode pair = bc_tuple(w->module, BC_LIST(path, bc_string_node(w->module, file->text)));
        vec_push(w->arena, &files, pair);
    }
    BcNode main_path = bc_string_node(w->module, str_of(w->job->sources.files.items[0]->path));
    bc_name_nodes(w->module, "dx.source.contents", files.items, files.count);
    bc_name_nodes(w->module, "dx.source.mainFileName", BC_LIST(bc_tuple(w->module, &main_path, 1)));
}

void dxil_add_debug_info(Writer *w) {
    enum { C_PLUS_PLUS = 4, FULL_DEBUG = 1, DWARF_VERSION = 4, DEBUG_INFO_VERSION = 3 };
    BcModule *module = w->module;
    Debugger debugger = {.w = w};
    BcNode type = BC_DEBUG_NODE(module, FunctionType, .types = bc_tuple(module, BC_LIST(0)));
    Words subprograms = {0};
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        if (module->symbols.items[i]->code.count == 0)
            continue;
        BcNode subprogram = describe_function(&debugger, module->symbols.items[i], type);
        vec_push(w->arena, &subprograms, subprogram);
    }
    BcNode file = file_node(&debugger, path_of(w, (SourcePosition){0})),
           producer = bc_string_node(module, STR("umber"));
    BcNode list = bc_tuple(module, subprograms.items, subprograms.count);
    BcNode unit =
        BC_DEBUG_NODE(module, Unit, .is_distinct = true, .language = C_PLUS_PLUS, .file = file,
                      .producer = producer, .emission_kind = FULL_DEBUG, .subprograms = list);
    bc_name_nodes(module, "llvm.dbg.cu", &unit, 1);
    BcNode dwarf = module_flag(w, "Dwarf Version", DWARF_VERSION);
    bc_name_nodes(module, "llvm.module.flags",
                  BC_LIST(dwarf, module_flag(w, "Debug Info Version", DEBUG_INFO_VERSION)));
    embed_sources(w);
}
