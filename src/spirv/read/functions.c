// Functions and calls. A function stays one if the IR's legal form can pass its parameters;
// otherwise it is read again at each call.
#include "spirv/read/reader.h"

// The next instruction with the opcode, or else the function's end.
static const SpirvInstruction *next_of(const SpirvInstruction *at, SpvOpcode opcode) {
    do
        at++;
    while (at->opcode != opcode && at->opcode != SpvOpFunctionEnd);
    return at;
}

static void note_use(Reader *reader, SpirvId used, SpirvId block) {
    Id *id = spirv_read_id(reader, used);
    id->escapes |= id->block && id->block != block;
}

static void note_phi(Reader *reader, const SpirvInstruction *phi) {
    const uint32_t *words = spirv_words(reader->spirv, phi);
    if (spirv_read_is_opaque(reader, phi->type))
        spirv_read_refuse(reader, "OpPhi of a pointer or a resource");
    spirv_read_id(reader, phi->result)->incoming =
        ir_variable(reader->builder, spirv_read_type(reader, phi->type), 0);
    for (uint32_t i = SPIRV_PHI_PAIRS; i + 1 < phi->word_count; i += 2) {
        Id *parent = spirv_read_id(reader, words[i + 1]);
        PhiInput input = {phi->result, words[i], parent->phi_inputs};
        parent->phi_inputs = arena_copy(reader->arena, &input, sizeof input);
        note_use(reader, words[i], words[i + 1]);
    }
}

// Forgets any earlier reading of the blocks, and finds the block of each id.
static void find_blocks(Reader *reader, const SpirvInstruction *first,
                        const SpirvInstruction *end) {
    SpirvId block = 0;
    for (const SpirvInstruction *at = first; at < end; at++) {
        block = at->opcode == SpvOpLabel ? at->result : block;
        if (at->result)
            *spirv_read_id(reader, at->result) = (Id){.block = block};
        if (at->opcode != SpvOpLine && at->opcode != SpvOpNoLine && at->opcode != SpvOpExtInst)
            spirv_read_id(reader, block)->terminator = at;
    }
}

static void note_operands(Reader *reader, const SpirvInstruction *user, SpirvId block) {
    // A pointer is worked out again wherever it is needed, which takes its operands along.
    bool travels = user->type && spirv_read_is_opaque(reader, user->type);
    for (uint32_t word = user->offset + 1; word < user->offset + user->word_count; word++)
        if (reader->spirv->kinds[word] == SpvKindIdRef)
            note_use(reader, reader->spirv->words[word], travels ? 0 : block);
}

// Whether other blocks get the result from a variable, and do not work it out again. That includes
// a resource that is loaded from a function's own memory, which a later store may change.
static bool needs_keeping(const Reader *reader, const SpirvInstruction *instruction) {
    SpvOpcode type = spirv_read_opcode(reader, instruction->type);
    if (instruction->opcode == SpvOpLoad && (type == SpvOpTypeImage || type == SpvOpTypeSampler)) {
        SpirvId pointer = spirv_words(reader->spirv, instruction)[SPIRV_LOAD_POINTER];
        return spirv_read_type_words(reader, pointer)[SPIRV_POINTER_STORAGE] ==
               SpvStorageClassFunction;
    }
    return type != SpvOpTypeVoid && !spirv_read_is_opaque(reader, instruction->type);
}

// Declares a variable for each phi, and for each value that another block uses.
static void declare_variables(Reader *reader, const SpirvInstruction *first,
                              const SpirvInstruction *end) {
    SpirvId block = 0;
    for (const SpirvInstruction *at = first; at < end; at++) {
        block = at->opcode == SpvOpLabel ? at->result : block;
        if (at->opcode == SpvOpPhi)
            note_phi(reader, at);
        else
            note_operands(reader, at, block);
    }
    for (const SpirvInstruction *at = first; at < end; at++) {
        Id *id = at->type ? spirv_read_id(reader, at->result) : NULL;
        // The first block's values are visible everywhere.
        if (id && id->escapes && id->block != first->result && needs_keeping(reader, at))
            id->variable = ir_variable(reader->builder, spirv_read_type(reader, at->type), 0);
    }
}

static void bind_parameter(Reader *reader, const SpirvInstruction *parameter, Meaning meaning) {
    *spirv_read_id(reader, parameter->result) = (Id){.meaning = meaning, .region = reader->region};
}

static void read_body(Reader *reader, const SpirvInstruction *function) {
    const SpirvInstruction *first = next_of(function, SpvOpLabel);
    if (first->opcode != SpvOpLabel)
        spirv_read_refuse(reader, "a call to a function that has no body");
    const SpirvInstruction *end = next_of(first, SpvOpFunctionEnd);
    spirv_read_spend(reader, end->offset - function->offset);
    find_blocks(reader, first, end);
    declare_variables(reader, first, end);
    spirv_read_blocks(reader, first->result);
}

static void list_interface(Reader *reader, const SpirvInstruction *entry_point) {
    IrEntryPoint *entry = vec_last(&reader->module->entry_points);
    const uint32_t *words = spirv_words(reader->spirv, entry_point);
    size_t name_words = spirv_string(words + SPIRV_ENTRY_NAME).length / 4 + 1;
    for (size_t i = SPIRV_ENTRY_NAME + name_words; i < entry_point->word_count; i++) {
        SpvStorageClass storage = spirv_read_words(reader, words[i])[SPIRV_VARIABLE_STORAGE];
        if (storage != SpvStorageClassInput && storage != SpvStorageClassOutput)
            continue;
        Meaning meaning = spirv_read_global(reader, words[i]);
        const IrValue whole[] = {meaning.value, IR_NONE};
        for (const IrValue *part = meaning.members ? meaning.members : whole; *part; part++) {
            spirv_read_spend(reader, 1);
            vec_push(reader->arena, &entry->interface, ir_global(reader->module, *part));
        }
        SpirvId initialiser = spirv_read_initialiser(reader, words[i]);
        // Outputs start as zero anyway.
        if (initialiser && spirv_read_opcode(reader, initialiser) != SpvOpConstantNull)
            spirv_read_store(reader, meaning, spirv_read_value(reader, initialiser));
    }
}

static void compute_initialisers(Reader *reader) {
    spirv_read_spend(reader, reader->computed_privates.count);
    for (uint32_t i = 0; i < reader->computed_privates.count; i++) {
        SpirvId id = reader->computed_privates.items[i];
        Meaning variable = spirv_read_global(reader, id);
        spirv_read_store(reader, variable,
                         spirv_read_value(reader, spirv_read_initialiser(reader, id)));
    }
}

// Null for a pointer to anything but a function's own memory.
static const IrType *parameter_type(Reader *reader, SpirvId id) {
    const uint32_t *words = spirv_read_words(reader, id);
    if (spirv_read_opcode(reader, id) != SpvOpTypePointer)
        return spirv_read_type(reader, id);
    if (words[SPIRV_POINTER_STORAGE] != SpvStorageClassFunction)
        return NULL;
    return ir_pointer_type(reader->module, IR_SPACE_FUNCTION,
                           spirv_read_type(reader, words[SPIRV_POINTER_POINTEE]));
}

static IrFunction *read_signature(Reader *reader, SpirvId id) {
    Id *known = spirv_read_id(reader, id);
    if (known->function)
        return known->function;
    const SpirvInstruction *definition = spirv_definition(reader->spirv, id),
                           *parameter = definition;
    SpirvId signature = spirv_read_words(reader, id)[SPIRV_FUNCTION_SIGNATURE];
    uint32_t count = spirv_definition(reader->spirv, signature)->word_count -
                     (uint32_t)SPIRV_SIGNATURE_PARAMETERS;
    IrParameter *parameters = NEW_ARRAY(reader->arena, IrParameter, count);
    for (uint32_t i = 0; i < count; i++) {
        parameter = next_of(parameter, SpvOpFunctionParameter);
        parameters[i] = (IrParameter){parameter_type(reader, parameter->type),
                                      spirv_read_name(reader, parameter->result, SPIRV_NO_MEMBER)};
    }
    known->function = ir_new_function(reader->module, spirv_read_name(reader, id, SPIRV_NO_MEMBER),
                                      spirv_read_type(reader, definition->type), parameters, count);
    known->function->flags = IR_FUNCTION_NO_INLINE;
    vec_push(reader->arena, &reader->pending, id);
    return known->function;
}

void spirv_read_function(Reader *reader, SpirvId id, const SpirvInstruction *entry_point) {
    const SpirvInstruction *definition = spirv_definition(reader->spirv, id),
                           *parameter = definition;
    IrFunction *function = entry_point ? vec_last(&reader->module->entry_points)->function
                                       : read_signature(reader, id);
    ir_begin(reader->builder, reader->module, function);
    uint32_t region = reader->region = reader->is_open.count;
    vec_push(reader->arena, &reader->is_open, true);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        parameter = next_of(parameter, SpvOpFunctionParameter);
        bind_parameter(reader, parameter, (Meaning){.value = ir_argument(reader->builder, i)});
    }
    if (entry_point) {
        list_interface(reader, entry_point);
        compute_initialisers(reader);
    }
    read_body(reader, definition);
    reader->is_open.items[region] = false;
    ir_finish(reader->builder);
}

// Pointer parameters are to a function's own variables, and no two may be to the same one.
// Before HLSL's legalisation, a pointer's type need not be its parameter's.
static bool can_pass(Reader *reader, SpirvId callee, const Meaning *arguments, uint32_t count) {
    SpirvId signature = spirv_read_words(reader, callee)[SPIRV_FUNCTION_SIGNATURE];
    const uint32_t *wanted = spirv_read_words(reader, signature) + SPIRV_SIGNATURE_PARAMETERS;
    Map roots = {0};
    for (uint32_t i = 0; i < count; i++) {
        const IrType *type =
            arguments[i].value ? ir_type_of(reader->builder, arguments[i].value) : NULL;
        if (!type || type->has_handles)
            return false;
        if (type->kind != IR_TYPE_POINTER)
            continue;
        IrValue root = ir_root_pointer(reader->builder->function, arguments[i].value);
        if (type->space != IR_SPACE_FUNCTION || type->element->has_handles ||
            map_get(&roots, root) || (root != arguments[i].value && type->element->has_layout) ||
            type != parameter_type(reader, wanted[i]))
            return false;
        map_put(reader->arena, &roots, root, 1);
    }
    return true;
}

static IrValue inline_call(Reader *reader, const Operation *call, const Meaning *arguments) {
    const SpirvInstruction *function = spirv_definition(reader->spirv, call->operands[0]),
                           *parameter = function;
    IrValue outer_label = reader->return_label, outer_variable = reader->return_variable;
    IrValue result =
        call->type->kind == IR_TYPE_VOID ? IR_NONE : ir_variable(reader->builder, call->type, 0);
    for (uint32_t i = 0; i + 1 < call->count; i++) {
        parameter = next_of(parameter, SpvOpFunctionParameter);
        bind_parameter(reader, parameter, arguments[i]);
    }
    reader->return_variable = result;
    reader->return_label = ir_block(reader->builder);
    job_descend(reader->job, 0); // as well as for its region, since a call takes twice the stack
    read_body(reader, function);
    job_ascend(reader->job);
    ir_end(reader->builder);
    reader->return_label = outer_label;
    reader->return_variable = outer_variable;
    return result ? ir_load(reader->builder, result) : IR_NONE;
}

IrValue spirv_read_call(Reader *reader, const Operation *operation) {
    uint32_t count = operation->count - 1;
    Meaning *arguments = NEW_ARRAY(reader->arena, Meaning, count);
    IrValue *values = NEW_ARRAY(reader->arena, IrValue, count);
    for (uint32_t i = 0; i < count; i++) {
        arguments[i] = spirv_read_meaning(reader, operation->operands[1 + i]);
        values[i] = arguments[i].value;
    }
    bool keeps_calls = !reader->has_barriers ||
                       !reader->module->options->target->optimiser.inlines_around_barriers;
    if (!keeps_calls || !can_pass(reader, operation->operands[0], arguments, count))
        return inline_call(reader, operation, arguments);
    return ir_call(reader->builder, read_signature(reader, operation->operands[0]), values);
}
