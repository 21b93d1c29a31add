// Debug information: sources, lines, scopes and variables. None of it changes the code.
#include "spirv/write/debug.h"

#include <stdlib.h>

typedef struct ScopeStart {
    SourceLoc loc;
    const IrScope *scope;
} ScopeStart;

// What is left of an instruction for a string, with room to spare for the other operands.
enum { MAX_STRING_BYTES = (SPIRV_MAX_INSTRUCTION_WORDS - 8) * 4 };
enum { DEBUG_INFO_VERSION = 1, DWARF_VERSION = 4 };

SpirvId spirv_put_debug(Writer *writer, Section section, SpirvId id,
                        SpvShaderDebugInfoInstruction instruction, uint32_t base) {
    uint32_t head[] = {spirv_void_type(writer), id ? id : spirv_new_id(writer), writer->debug->set,
                       instruction};
    vec_reserve(writer->arena, &writer->stack, COUNT_OF(head));
    uint32_t *operands = writer->stack.items + base;
    memmove(operands + COUNT_OF(head), operands, (writer->stack.count - base) * sizeof *operands);
    memcpy(operands, head, sizeof head);
    writer->stack.count += COUNT_OF(head);
    spirv_put_pushed(writer, section, SpvOpExtInst, base);
    return head[1];
}

static SpirvId put_words(Writer *writer, Section section, SpvShaderDebugInfoInstruction instruction,
                         const uint32_t *operands, uint32_t count) {
    return spirv_put_debug(writer, section, 0, instruction,
                           spirv_push_all(writer, operands, count));
}

SpirvId spirv_declare_debug(Writer *writer, SpvShaderDebugInfoInstruction instruction,
                            const uint32_t *operands, uint32_t count) {
    return put_words(writer, SECTION_DECLARATIONS, instruction, operands, count);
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
    uint32_t base = spirv_push_all(writer, WORDS(id));
    spirv_push_string(writer, take_piece(text));
    spirv_put_pushed(writer, SECTION_SOURCES, SpvOpString, base);
    return id;
}

static void put_source(Writer *writer, SpirvId path, Str text) {
    uint32_t base =
        spirv_push_all(writer, WORDS(SpvSourceLanguageHLSL, writer->options->shader_model * 10));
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
    put_source(writer, name, debug->is_non_semantic ? STR("") : text);
    source = name;
    if (debug->is_non_semantic && text.length) {
        source =
            spirv_declare_debug(writer, SpvDebugSource, WORDS(name, put_text_piece(writer, &text)));
        while (text.length)
            spirv_declare_debug(writer, SpvDebugSourceContinued,
                                WORDS(put_text_piece(writer, &text)));
    } else if (debug->set) {
        source = spirv_declare_debug(writer, SpvDebugSource, WORDS(name));
    }
    map_put(writer->arena, &debug->sources, name, source);
    return source;
}

// Pushes the source, line and column.
static SourcePosition push_position(Writer *writer, SourceLoc loc) {
    SourcePosition position = source_position(&writer->job->sources, loc);
    spirv_push(writer, position.file ? declare_source(writer, position.file, position.path)
                                     : writer->debug->main_source);
    spirv_push(writer, spirv_debug_number(writer, position.line));
    spirv_push(writer, spirv_debug_number(writer, position.column));
    return position;
}

static int compare_starts(const void *left, const void *right) {
    const ScopeStart *a = left;
    const ScopeStart *b = right;
    if (a->loc != b->loc)
        return a->loc < b->loc ? -1 : 1;
    return a->scope->id < b->scope->id ? -1 : a->scope->id > b->scope->id;
}

static void start_scopes(Writer *writer) {
    DebugWriter *debug = writer->debug;
    const IrModule *module = writer->module;
    uint32_t count = module->debug.scopes.count;
    debug->scope_ids = NEW_ARRAY(writer->arena, SpirvId, count);
    debug->variable_ids = NEW_ARRAY(writer->arena, SpirvId, module->debug.variables.count);
    debug->scope_starts = NEW_ARRAY(writer->arena, ScopeStart, count);
    for (uint32_t i = 0; i < count; i++) {
        const IrScope *scope = module->debug.scopes.items[i];
        debug->scope_starts[i] =
            (ScopeStart){source_outside_macros(&writer->job->sources, scope->start), scope};
        if (scope->function)
            pointer_map_put(writer->arena, &debug->function_scopes, scope->function->id, scope);
    }
    qsort(debug->scope_starts, count, sizeof(ScopeStart), compare_starts);
    debug->unit =
        spirv_declare_debug(writer, SpvDebugCompilationUnit,
                            WORDS(spirv_debug_number(writer, DEBUG_INFO_VERSION),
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
    const SourceFile *main_file = sources->files.items[0];
    debug->main_source = declare_source(writer, main_file, main_file->path);
    if (debug->set)
        start_scopes(writer);
}

static SpirvId declare_function(Writer *writer, const IrFunction *function) {
    const DebugWriter *debug = writer->debug;
    uint32_t flags = spirv_debug_number(writer, SpvDebugInfoFlagsFlagIsPublicMask);
    uint32_t base = spirv_push_all(writer, WORDS(flags));
    spirv_push(writer, spirv_debug_type(writer, function->result));
    for (uint32_t i = 0; i < function->parameter_count; i++)
        spirv_push(writer, spirv_debug_type(writer, function->parameters[i].type));
    SpirvId type = spirv_put_debug(writer, SECTION_DECLARATIONS, 0, SpvDebugTypeFunction, base);

    spirv_push_all(writer, WORDS(spirv_debug_name(writer, function->name), type));
    uint32_t line = push_position(writer, function->loc).line;
    spirv_push_all(writer, WORDS(debug->unit, spirv_debug_name(writer, 0), flags,
                                 spirv_debug_number(writer, line)));
    SpirvId code = writer->functions[function->id].id;
    if (!debug->is_non_semantic)
        spirv_push(writer, code ? code : spirv_declare_debug(writer, SpvDebugInfoNone, NULL, 0));
    return spirv_put_debug(writer, SECTION_DECLARATIONS, 0, SpvDebugFunction, base);
}

static SpirvId scope_id(Writer *writer, const IrScope *scope) {
    SpirvId *id = &writer->debug->scope_ids[scope->id];
    if (*id)
        return *id;
    if (!scope->parent)
        return *id = declare_function(writer, scope->function);
    job_descend(writer->job, scope->start);
    uint32_t base = writer->stack.count;
    push_position(writer, scope->start);
    spirv_push(writer, scope_id(writer, scope->parent));
    job_ascend(writer->job);
    return *id = spirv_put_debug(writer, SECTION_DECLARATIONS, 0, SpvDebugLexicalBlock, base);
}

// The innermost scope that holds the location, or null.
static const IrScope *find_scope(Writer *writer, SourceLoc loc) {
    const Sources *sources = &writer->job->sources;
    const ScopeStart *starts = writer->debug->scope_starts;
    loc = source_outside_macros(sources, loc);
    uint32_t low = 0;
    for (uint32_t high = writer->module->debug.scopes.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (starts[middle].loc <= loc)
            low = middle + 1;
        else
            high = middle;
    }
    const IrScope *scope = low ? starts[low - 1].scope : NULL;
    while (scope && source_outside_macros(sources, scope->end) < loc)
        scope = scope->parent;
    return scope;
}

static void put_scope(Writer *writer) {
    DebugWriter *debug = writer->debug;
    const IrScope *scope = find_scope(writer, writer->loc);
    SpirvId id = scope ? scope_id(writer, scope) : debug->function;
    if (id == debug->scope)
        return;
    debug->scope = id;
    while (scope && scope->parent)
        scope = scope->parent;
    if (!scope || scope_id(writer, scope) == debug->function) {
        put_words(writer, SECTION_CODE, SpvDebugScope, WORDS(id));
        return;
    }
    // Inlined code is said to be called from the function's start.
    if (!debug->inlined_at) {
        uint32_t line = source_position(&writer->job->sources, writer->function->loc).line;
        debug->inlined_at = spirv_declare_debug(
            writer, SpvDebugInlinedAt, WORDS(spirv_debug_number(writer, line), debug->function));
    }
    put_words(writer, SECTION_CODE, SpvDebugScope, WORDS(id, debug->inlined_at));
}

static void put_line(Writer *writer) {
    DebugWriter *debug = writer->debug;
    SourcePosition position = source_position(&writer->job->sources, writer->loc);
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
                  WORDS(debug->source, position.line, position.column));
        return;
    }
    SpirvId line = spirv_u32(writer, position.line);
    SpirvId column = spirv_u32(writer, position.column);
    put_words(writer, SECTION_CODE, SpvDebugLine, WORDS(debug->source, line, line, column, column));
}

void spirv_debug_locate(Writer *writer) {
    DebugWriter *debug = writer->debug;
    if (debug->block == writer->block && debug->loc == writer->loc)
        return;
    if (debug->block != writer->block) { // a scope and a line end with their block
        debug->scope = 0;
        debug->line = 0;
    }
    debug->block = writer->block;
    debug->loc = writer->loc;
    if (debug->set)
        put_scope(writer);
    if (debug->wanted & DEBUG_LINE)
        put_line(writer);
}

void spirv_debug_function(Writer *writer) {
    DebugWriter *debug = writer->debug;
    const IrFunction *function = writer->function;
    if (!debug->set)
        return;
    const IrScope *scope = pointer_map_get(&debug->function_scopes, function->id);
    debug->function = scope ? scope_id(writer, scope) : declare_function(writer, function);
    debug->inlined_at = 0;
    if (!debug->is_non_semantic)
        return;
    put_words(writer, SECTION_CODE, SpvDebugScope, WORDS(debug->function));
    put_words(writer, SECTION_CODE, SpvDebugFunctionDefinition,
              WORDS(debug->function, spirv_current_function(writer)->id));
    for (uint32_t i = 0; i < writer->module->entry_points.count; i++) {
        if (writer->module->entry_points.items[i]->function == function)
            spirv_declare_debug(writer, SpvDebugEntryPoint,
                                WORDS(debug->function, debug->unit,
                                      spirv_string_id(writer, STR("umber")),
                                      spirv_string_id(writer, command_line(writer))));
    }
}

static SpirvId variable_id(Writer *writer, uint32_t index) {
    const IrDebugVariable *variable = &writer->module->debug.variables.items[index];
    SpirvId *id = &writer->debug->variable_ids[index];
    if (*id)
        return *id;
    uint32_t base = spirv_push_all(writer, WORDS(spirv_debug_name(writer, variable->name),
                                                 spirv_debug_type(writer, variable->type)));
    push_position(writer, variable->loc);
    spirv_push(writer,
               variable->scope ? scope_id(writer, variable->scope) : writer->debug->function);
    spirv_push(writer, spirv_debug_number(writer, SpvDebugInfoFlagsFlagIsLocalMask));
    if (variable->argument)
        spirv_push(writer, spirv_debug_number(writer, variable->argument));
    return *id = spirv_put_debug(writer, SECTION_DECLARATIONS, 0, SpvDebugLocalVariable, base);
}

// The value's id, if it has one or can get one without new code, capabilities or interface.
static SpirvId free_id(Writer *writer, IrValue value) {
    if (ir_is_instruction(value))
        return writer->position < writer->values[value].valid_until ? writer->values[value].id : 0;
    if (!ir_is_constant(value))
        return 0;
    const IrConstant *constant = ir_constant(writer->module, value);
    bool is_plain =
        (constant->kind == IR_CONSTANT_SCALAR || constant->kind == IR_CONSTANT_COMPOSITE) &&
        ir_is_numeric(constant->type) &&
        (constant->type->scalar == IR_BOOL || ir_scalar_bits(constant->type->scalar) == 32);
    return is_plain ? spirv_constant_id(writer, value) : 0;
}

void spirv_debug_value(Writer *writer) {
    DebugWriter *debug = writer->debug;
    bool is_variable = ir_op_of(writer->function, writer->operands[0]) == IR_VARIABLE;
    SpirvId value = debug->set ? free_id(writer, writer->operands[0]) : 0;
    const IrType *type = spirv_operand_type(writer, 0);
    if (!value || !(is_variable || ir_is_numeric(type) || ir_is_aggregate(type)))
        return;
    if (!debug->expression)
        debug->expression = spirv_declare_debug(writer, SpvDebugExpression, NULL, 0);
    spirv_debug_locate(writer);
    put_words(writer, SECTION_CODE, is_variable ? SpvDebugDeclare : SpvDebugValue,
              WORDS(variable_id(writer, writer->instruction->imm), value, debug->expression));
}

void spirv_debug_global(Writer *writer, const IrGlobal *global, SpirvId id) {
    if (!writer->debug->set || !global->name || global->space == IR_SPACE_INPUT ||
        global->space == IR_SPACE_OUTPUT)
        return;
    SpirvId name = spirv_debug_name(writer, global->name);
    uint32_t base = spirv_push_all(writer, WORDS(name, spirv_debug_type(writer, global->type)));
    push_position(writer, global->loc);
    spirv_push_all(writer,
                   WORDS(writer->debug->unit, name, id,
                         spirv_debug_number(writer, SpvDebugInfoFlagsFlagIsDefinitionMask)));
    spirv_put_debug(writer, SECTION_DECLARATIONS, 0, SpvDebugGlobalVariable, base);
}
