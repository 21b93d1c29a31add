// The metadata named dx.source.*, from which a debugger shows a shader's text.
#include "dxil/write/sources.h"

#include "dxil/container/sources.h"

static void push_string(BcModule *module, Words *nodes, Str string) {
    BcNode node = bc_string_node(module, string);
    vec_push(module->arena, nodes, node);
}

static void name_tuple(BcModule *module, const char *name, const BcNode *nodes, uint32_t count) {
    BcNode tuple = bc_tuple(module, nodes, count);
    bc_name_nodes(module, name, &tuple, 1);
}

static Str part_with(const DxilProgram *program, const DxilSources *sources) {
    BcModule *module = program->module;
    uint32_t node_count = module->nodes.count, named_count = module->named_nodes.count;
    Words files = {0}, defines = {0}, arguments = {0};
    for (uint32_t i = 0; i < sources->files.count; i++) {
        const UmberSource *file = &sources->files.items[i];
        BcNode path = bc_string_node(module, str_of(file->path));
        BcNode text = bc_string_node(module, (Str){file->text, file->size});
        BcNode pair = bc_tuple(module, BC_LIST(path, text));
        vec_push(module->arena, &files, pair);
    }
    for (uint32_t i = 0; i < sources->arguments.count; i++) {
        const char *name = sources->arguments.items[i].name,
                   *value = sources->arguments.items[i].value;
        if (*name)
            push_string(module, &arguments, str_of(str_format(module->arena, "-%s", name)));
        if (*value)
            push_string(module, &arguments, str_of(value));
        if (strcmp(name, "D") == 0)
            push_string(
                module, &defines,
                str_of(strchr(value, '=') ? value : str_format(module->arena, "%s=1", value)));
    }
    bc_name_nodes(module, "dx.source.contents", files.items, files.count);
    name_tuple(module, "dx.source.defines", defines.items, defines.count);
    name_tuple(module, "dx.source.mainFileName",
               BC_LIST(bc_string_node(module, str_of(sources->files.items[0].path))));
    name_tuple(module, "dx.source.args", arguments.items, arguments.count);
    Str part = dxil_program_part(program);
    module->nodes.count = node_count;
    module->named_nodes.count = named_count;
    module->node_index = (Index){0};
    return part;
}

DxilDebugParts dxil_debug_parts(const DxilProgram *program, const CompileOptions *options) {
    const DxilOptions *dxil = &options->dxil;
    DxilSources sources = dxil_gather_sources(program->job, options);
    bool pdb_has_sources = dxil->makes_pdb && dxil_keeps_sources_in_module(&sources, options);
    DxilDebugParts parts = {0};
    if (dxil->embed_debug || dxil->hashes_sources || pdb_has_sources)
        parts.with_sources = part_with(program, &sources);
    // Beside a SRCI part, readers expect one file that has no path and no text.
    DxilSources none = {.files = {&(UmberSource){"", "", 0}, 1, 1}};
    if (dxil->makes_pdb)
        parts.for_pdb = pdb_has_sources ? parts.with_sources : part_with(program, &none);
    return parts;
}
