// Debug information: sources, lines and scopes. None of it changes the code.
#include "spirv/write/debug.h"

// What is left of an instruction for a string, with room to spare for the other operands.
enum { MAX_STRING_BYTES = (SPIRV_MAX_INSTRUCTION_WORDS - 8) * 4 };
enum { DEBUG_INFO_VERSION = 1, DWARF_VERSION = 4 };

SpirvId spirv_put_debug(Writer *writer, Section section, SpirvId id,
                        SpvShaderDebugInfoInstruction instruction, uint32_t base) {
    SpirvId type = spirv_void_type(writer);
    uint32_t head[] = {type, id ? id : spirv_new_id(writer), writer->debug->set, instruction};
    vec_reserve(writer->arena, &writer->stack, COUNT_OF(head));
    uint32_t *operands = writer->stack.items + base;
    memmove(operands + COUNT_OF(head), operands, (writer->stack.count - base) * sizeof *operands);
    memcpy(operands, head, sizeof head);
    writer->stack.count += COUNT_OF(head);
    spirv_put_pushed(writer, section, SpvOpExtInst, base);
    return head[1];
}

SpirvId spirv_put_debug_words(Writer *writer, Section section,
                              SpvShaderDebugInfoInstruction instruction, const uint32_t *operands,
                              uint32_t count) {
    return spirv_put_debug(writer, section, 0, instruction,
                           spirv_push_all(writer, operands, count));
}

SpirvId spirv_declare_debug(Writer *writer, SpvShaderDebugInfoInstruction instruction,
                            const uint32_t *operands, uint32_t count) {
    return spirv_put_debug_words(writer, SECTION_DECLARATIONS, instruction, operands, count);
}

SpirvId spirv_debug_name(Writer *writer, Atom name) {
    return spirv_string_id(writer, atom_str(&writer->job->atoms, name));
}

// Takes as much as one instruction holds, and splits no character.
static Str take_piece(Str *text) {
    size_t length = text->length < MAX_STRING_BYTES ? text->length : MAX_STRING_BYTES;
    for (int i = 0; i < 3 && length < text->length && (text->data[length] & 0xC0) == 0x80; i++)
        length--;
    Str piece = {text->data, length};
    *text = (Str){text->data + length, text->length - length};
    return piece;
}

static SpirvId put_text_piece(Writer *writer, Str *text) {
    SpirvId id = spirv_new_id(writer);
    uint32_t base = spirv_push_all(writer, WORDS(writer, id));
    spirv_push_string(writer, take_piece(text));
    spirv_put_pushed(writer, SECTION_SOURCES, SpvOpString, base);
    return id;
}

static void put_source(Writer *writer, SpirvId path, Str text) {
    uint32_t base = spirv_push_all(
        writer, WORDS(writer, SpvSourceLanguageHLSL, writer->options->shader_model * 10));
    if (path)
        spirv_push(writer, path);
    for (SpvOpcode opcode = SpvOpSource; opcode == SpvOpSource || text.length;
         opcode = SpvOpSourceContinued) {
        if (text.length)
            spirv_push_string(writer, take_piece(&text));
        spirv_put_pushed(writer, SECTION_SOURCES, opcode, base);
    }
}

// Returns the file's DebugSource, or the OpString of its path where there is no such thing.
static SpirvId declare_source(Writer *writer, const SourceFile *file, const char *path) {
    DebugWriter *debug = writer->debug;
    SpirvId name = spirv_string_id(writer, str_of(path));
    SpirvId source = map_get(&debug->sources, name);
    if (source)
        return source;
    bool has_text = (debug->wanted & DEBUG_SOURCE) && file && strcmp(file->path, path) == 0;
    Str text = has_text ? file->text : STR("");
    // OpenCL.DebugInfo.100 cannot continue a text, so OpSource holds it there.
    if (!debug->is_non_semantic)
        put_source(writer, name, text);
    source = name;
    if (debug->is_non_semantic && text.length) {
        source = spirv_declare_debug(writer, SpvDebugSource,
                                     WORDS(writer, name, put_text_piece(writer, &text)));
        while (text.length)
            spirv_declare_debug(writer, SpvDebugSourceContinued,
                                WORDS(writer, put_text_piece(writer, &text)));
    } else if (debug->set) {
        source = spirv_declare_debug(writer, SpvDebugSource, WORDS(writer, name));
    }
    map_put(writer->arena, &debug->sources, name, source);
    return source;
}

SourcePosition spirv_push_position(Writer *writer, SourceLoc loc) {
    SourcePosition position = source_position(&writer->job->sources, loc);
    spirv_push(writer, position.file ? declare_source(writer, position.file, position.path)
                                     : writer->debug->main_source);
    spirv_push(writer, spirv_debug_number(writer, position.line));
    spirv_push(writer, spirv_debug_number(writer, position.column));
    return position;
}

static void start_scopes(Writer *writer) {
    DebugWriter *debug = writer->debug;
    const IrModule *module = writer->module;
    debug->scope_ids = NEW_ARRAY(writer->arena, SpirvId, module->debug.scopes.count);
    debug->variables = NEW_ARRAY(writer->arena, DebugVariable, module->debug.variables.count);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const IrFunction *function = module->functions.items[i];
        if (function->scope && function->code.count > 0)
            pointer_map_put(writer->arena, &debug->bodies, function->scope->id, function);
    }
    debug->unit =
        spirv_declare_debug(writer, SpvDebugCompilationUnit,
                            WORDS(writer, spirv_debug_number(writer, DEBUG_INFO_VERSION),
                                  spirv_debug_number(writer, DWARF_VERSION), debug->main_source,
                                  spirv_debug_number(writer, SpvSourceLanguageHLSL)));
}

static Str command_line(const Writer *writer) {
    Str line = str_of(writer->options->command_line ? writer->options->command_line : "");
    return take_piece(&line);
}

void spirv_start_debug(Writer *writer) {
    uint32_t wanted = writer->options->debug_info;
    const Sources *sources = &writer->job->sources;
    if ((wanted & DEBUG_TOOL) && writer->version >= SPIRV_1_1) {
        uint32_t base = writer->stack.count;
        spirv_push_string(writer, command_line(writer));
        spirv_put_pushed(writer, SECTION_PROCESSES, SpvOpModuleProcessed, base);
    }
    if (!(wanted & ~(uint32_t)DEBUG_TOOL) || sources->files.count == 0) {
        put_source(writer, 0, STR(""));
        return;
    }
    DebugWriter *debug = writer->debug = NEW(writer->arena, DebugWriter);
    debug->wanted = wanted;
    if (wanted & DEBUG_SCOPES) {
        debug->is_non_semantic = !(wanted & DEBUG_OPENCL);
        debug->set =
            spirv_import(writer, debug->is_non_semantic ? STR("NonSemantic.Shader.DebugInfo.100")
                                                        : STR("OpenCL.DebugInfo.100"));
    }
    if (debug->is_non_semantic) // RenderDoc would list a file that this named a second time
        put_source(writer, 0, STR(""));
    const SourceFile *main_file = sources->files.items[0];
    debug->main_source = declare_source(writer, main_file, main_file->path);
    if (debug->set)
        start_scopes(writer);
}

// `body` is the function that has its code, if any has.
static SpirvId declare_function(Writer *writer, const IrFunction *function,
                                const IrFunction *body) {
    const DebugWriter *debug = writer->debug;
    uint32_t flags = spirv_debug_number(writer, SpvDebugInfoFlagsFlagIsPublicMask);
    uint32_t base = spirv_push_all(writer, WORDS(writer, flags));
    spirv_push(writer, spirv_debug_type(writer, function->result));
    for (uint32_t i = 0; i < function->parameter_count; i++)
        spirv_push(writer, spirv_debug_type(writer, function->parameters[i].type));
    SpirvId type = spirv_put_debug(writer, SECTION_DECLARATIONS, 0, SpvDebugTypeFunction, base);

    spirv_push_all(writer, WORDS(writer, spirv_debug_name(writer, function->name), type));
    uint32_t line = spirv_push_position(writer, function->loc).line;
    spirv_push_all(writer, WORDS(writer, debug->unit, spirv_debug_name(writer, 0), flags,
                                 spirv_debug_number(writer, line)));
    SpirvId code = body ? writer->functions[body->id].id : 0;
    if (!debug->is_non_semantic)
        spirv_push(writer, code ? code : spirv_declare_debug(writer, SpvDebugInfoNone, NULL, 0));
    return spirv_put_debug(writer, SECTION_DECLARATIONS, 0, SpvDebugFunction, base);
}

SpirvId spirv_debug_scope(Writer *writer, const IrScope *scope) {
    SpirvId *id = &writer->debug->scope_ids[scope->id];
    if (*id)
        return *id;
    if (!scope->parent)
        return *id = declare_function(writer, scope->function,
                                      pointer_map_get(&writer->debug->bodies, scope->id));
    job_descend(writer->job, scope->start);
    uint32_t base = writer->stack.count;
    spirv_push_position(writer, scope->start);
    spirv_push(writer, spirv_debug_scope(writer, scope->parent));
    job_ascend(writer->job);
    return *id = spirv_put_debug(writer, SECTION_DECLARATIONS, 0, SpvDebugLexicalBlock, base);
}

static SpirvId declare_call(Writer *writer, SourceLoc loc, SpirvId scope, SpirvId outer) {
    uint32_t line = source_position(&writer->job->sources, loc).line;
    uint32_t operands[] = {spirv_debug_number(writer, line), scope, outer};
    return spirv_declare_debug(writer, SpvDebugInlinedAt, operands, outer ? 3 : 2);
}

// 0 for the function's own code. What else the source never calls, such as an initialiser or a
// patch constant function, is said to be called from the function's start.
static SpirvId outermost_call(Writer *writer, const IrScope *scope) {
    DebugWriter *debug = writer->debug;
    const IrScope *own = writer->function->scope;
    if (!scope || (own && scope->function == own->function))
        return 0;
    if (!debug->first_call)
        debug->first_call = declare_call(writer, writer->function->loc, debug->function, 0);
    return debug->first_call;
}

// The DebugInlinedAt of code at the location, or 0.
static SpirvId call_id(Writer *writer, IrDebugLocation location) {
    DebugWriter *debug = writer->debug;
    Words chain = ir_new_calls(writer->module, &location, &debug->calls);
    SpirvId id = location.call ? map_get(&debug->calls, location.call)
                               : outermost_call(writer, location.scope);
    while (chain.count > 0) {
        SourceLoc call = vec_pop(&chain);
        const IrScope *scope = ir_debug_location(writer->module, call).scope;
        id = declare_call(writer, call, scope ? spirv_debug_scope(writer, scope) : debug->function,
                          id);
        map_put(writer->arena, &debug->calls, call, id);
    }
    return id;
}

static void put_scope(Writer *writer, IrDebugLocation location) {
    DebugWriter *debug = writer->debug;
    SpirvId scope = location.scope ? spirv_debug_scope(writer, location.scope) : debug->function;
    SpirvId call = location.scope ? call_id(writer, location) : 0;
    if (scope != debug->scope || call != debug->call)
        spirv_put_debug_words(writer, SECTION_CODE, SpvDebugScope, (uint32_t[]){scope, call},
                              call ? 2 : 1);
    debug->scope = scope;
    debug->call = call;
}

static void put_line(Writer *writer, SourceLoc loc) {
    DebugWriter *debug = writer->debug;
    SourcePosition position = source_position(&writer->job->sources, loc);
    // Some debuggers carry a line over into the next block.
    if (!position.file && debug->is_non_semantic && debug->has_line)
        spirv_put_debug_words(writer, SECTION_CODE, SpvDebugNoLine, NULL, 0);
    debug->has_line = position.file != NULL;
    if (!position.file)
        debug->line = 0;
    if (!position.file || (position.path == debug->path && position.line == debug->line &&
                           position.column == debug->column))
        return;
    if (position.path != debug->path) {
        debug->source = declare_source(writer, position.file, position.path);
        if (!debug->is_non_semantic)
            debug->source = spirv_string_id(writer, str_of(position.path));
    }
    debug->path = position.path;
    debug->line = position.line;
    debug->column = position.column;
    if (!debug->is_non_semantic) {
        spirv_put(writer, SECTION_CODE, SpvOpLine,
                  WORDS(writer, debug->source, position.line, position.column));
        return;
    }
    SpirvId line = spirv_u32(writer, position.line);
    SpirvId column = spirv_u32(writer, position.column);
    spirv_put_debug_words(writer, SECTION_CODE, SpvDebugLine,
                          WORDS(writer, debug->source, line, line, column, column));
}

void spirv_debug_move(Writer *writer, SourceLoc loc, IrDebugLocation location) {
    DebugWriter *debug = writer->debug;
    if (debug->block != writer->block) { // a scope and a line end with their block
        debug->scope = 0;
        debug->line = 0;
    }
    debug->block = writer->block;
    debug->is_located = false;
    if (debug->set)
        put_scope(writer, location);
    if (debug->wanted & DEBUG_LINE)
        put_line(writer, loc);
}

void spirv_debug_locate(Writer *writer) {
    DebugWriter *debug = writer->debug;
    if (debug->set)
        spirv_debug_follow_regions(writer);
    if (debug->is_located && debug->block == writer->block && debug->loc == writer->loc)
        return;
    spirv_debug_move(writer, writer->loc, ir_debug_location(writer->module, writer->loc));
    debug->is_located = true;
    debug->loc = writer->loc;
}

void spirv_debug_function(Writer *writer) {
    DebugWriter *debug = writer->debug;
    const IrFunction *function = writer->function;
    if (!debug->set)
        return;
    debug->function = function->scope ? spirv_debug_scope(writer, function->scope)
                                      : declare_function(writer, function, function);
    debug->first_call = debug->followed = 0;
    debug->calls = (Map){0};
    debug->constructs.count = 0;
    debug->regions = NEW_ARRAY(writer->arena, IrValue, function->code.count);
    debug->has_ended = NEW_ARRAY(writer->arena, bool, function->code.count);
    debug->replaced.count = 0;
    for (uint32_t i = 0; i < writer->module->debug.variables.count; i++)
        debug->variables[i] = (DebugVariable){.id = debug->variables[i].id};
    if (!debug->is_non_semantic)
        return;
    spirv_put_debug_words(writer, SECTION_CODE, SpvDebugScope, WORDS(writer, debug->function));
    spirv_put_debug_words(writer, SECTION_CODE, SpvDebugFunctionDefinition,
                          WORDS(writer, debug->function, spirv_current_function(writer)->id));
    for (uint32_t i = 0; i < writer->module->entry_points.count; i++) {
        if (writer->module->entry_points.items[i]->function == function)
            spirv_declare_debug(writer, SpvDebugEntryPoint,
                                WORDS(writer, debug->function, debug->unit,
                                      spirv_string_id(writer, STR("umber")),
                                      spirv_string_id(writer, command_line(writer))));
    }
}
