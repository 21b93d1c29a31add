// Names a module's ids as Khronos's disassembler does.
#include "spirv/core/literal.h"
#include "spirv/core/runs.h"
#include "spirv/core/text.h"

// A name is repeated at each use, and within the names of types, so an unbounded one would make a
// listing quadratic.
enum { MAX_NAME_LENGTH = 512 };

typedef struct Namer {
    Job *job;
    SpirvNames names;
    Map uses; // how often each name has been asked for
    Text name;
} Namer;

// The built-ins that GLSL names, with its spelling where that is not SPIR-V's.
static const struct {
    uint16_t first, last;
    char spelling[22];
} glsl_built_ins[] = {
    {SpvBuiltInVertexId, SpvBuiltInVertexId, "VertexID"},
    {SpvBuiltInInstanceId, SpvBuiltInInstanceId, "InstanceID"},
    {SpvBuiltInPrimitiveId, SpvBuiltInPrimitiveId, "PrimitiveID"},
    {SpvBuiltInInvocationId, SpvBuiltInInvocationId, "InvocationID"},
    {SpvBuiltInSampleId, SpvBuiltInSampleId, "SampleID"},
    {SpvBuiltInNumWorkgroups, SpvBuiltInNumWorkgroups, "NumWorkGroups"},
    {SpvBuiltInWorkgroupSize, SpvBuiltInWorkgroupSize, "WorkGroupSize"},
    {SpvBuiltInWorkgroupId, SpvBuiltInWorkgroupId, "WorkGroupID"},
    {SpvBuiltInLocalInvocationId, SpvBuiltInLocalInvocationId, "LocalInvocationID"},
    {SpvBuiltInGlobalInvocationId, SpvBuiltInGlobalInvocationId, "GlobalInvocationID"},
    {SpvBuiltInPosition, SpvBuiltInLocalInvocationIndex, ""},
    {SpvBuiltInVertexIndex, SpvBuiltInInstanceIndex, ""},
    {SpvBuiltInBaseInstance, SpvBuiltInBaseInstance, ""},
};

// Leaves only letters, digits and underscores. Returns whether all are digits.
static bool make_legal(Text *name) {
    if (name->length == 0)
        text_putc(name, '_');
    if (name->length > MAX_NAME_LENGTH)
        name->length = MAX_NAME_LENGTH;
    bool is_number = true;
    for (size_t i = 0; i < name->length; i++) {
        char lower = (char)(name->data[i] | ' ');
        is_number &= char_is_digit(name->data[i]);
        if (!char_is_digit(name->data[i]) && (lower < 'a' || lower > 'z'))
            name->data[i] = '_';
    }
    return is_number;
}

// The name that has been written, with the first suffix that is free if it needs one.
static Atom claim_name(Namer *namer, bool is_reserved) {
    Text *name = &namer->name;
    size_t length = name->length;
    Atom stem = atom_intern(&namer->job->atoms, text_finish(name));
    Atom unique = stem;
    uint32_t uses = max_u32(map_get(&namer->uses, stem), is_reserved);
    for (bool is_taken = uses != 0; is_taken; uses++) {
        name->length = length;
        text_format(name, "_%u", uses - 1);
        unique = atom_intern(&namer->job->atoms, text_finish(name));
        is_taken = map_get(&namer->uses, unique) != 0;
    }
    map_put(&namer->job->arena, &namer->uses, stem, uses);
    map_put(&namer->job->arena, &namer->uses, unique, 1);
    return unique;
}

// Gives the id the name that has been written, made legal and unique, unless it has one.
static void give_name(Namer *namer, SpirvId id) {
    const SpirvModule *module = namer->names.module;
    const SpirvInstruction *definition = spirv_definition(module, id);
    Atom *slot = definition ? &namer->names.names[definition - module->instructions] : NULL;
    if (!slot || *slot)
        return;
    bool is_number = make_legal(&namer->name);
    *slot = claim_name(namer, is_number); // an id may have that number
}

static void append_name_of(Namer *namer, SpirvId id) {
    size_t start = namer->name.length;
    spirv_print_id(&namer->name, &namer->names, id);
    namer->name.length--; // without its %
    memmove(namer->name.data + start, namer->name.data + start + 1, namer->name.length - start);
}

static bool write_built_in(Text *name, uint32_t built_in) {
    const char *own = spirv_value_name(SpvKindBuiltIn, built_in);
    for (size_t i = 0; i < COUNT_OF(glsl_built_ins); i++) {
        if (built_in >= glsl_built_ins[i].first && built_in <= glsl_built_ins[i].last) {
            text_format(name, "gl_%s",
                        *glsl_built_ins[i].spelling ? glsl_built_ins[i].spelling : own);
            return true;
        }
    }
    bool is_mask = is_subgroup_mask(built_in);
    text_format(name, "%s%s", own, is_mask ? "KHR" : "");
    return is_mask || built_in <= SpvBuiltInSubgroupLocalInvocationId;
}

static void write_number_type(Text *name, const uint32_t *words) {
    static const char integers[][6] = {"char", "short", "int", "long"};
    static const char floats[][7] = {"", "half", "float", "double"};
    SpirvNumberFormat format = spirv_number_format(words);
    size_t size = 0;
    while (size < COUNT_OF(integers) && format.width != 8U << size)
        size++;
    if (spirv_opcode_in(words) == SpvOpTypeInt && size < COUNT_OF(integers))
        text_format(name, "%s%s", format.is_signed ? "" : "u", integers[size]);
    else if (spirv_opcode_in(words) == SpvOpTypeInt)
        text_format(name, "%c%u", format.is_signed ? 'i' : 'u', format.width);
    else if (format.irregular)
        text_puts(name, format.irregular == SpvFPEncodingMXInt8EXT ? "mxint8" : "fp8e8m0");
    else if (format.exponent_bits == 0)
        text_format(name, "fp%u", format.width);
    else if (format.width <= 8)
        text_format(name, "fp%ue%um%u", format.width, format.exponent_bits,
                    format.width - 1 - format.exponent_bits);
    else
        text_puts(name,
                  format.width == 16 && format.exponent_bits == 8 ? "bfloat16" : floats[size]);
}

static void write_constant(Namer *namer, const SpirvInstruction *constant) {
    const SpirvModule *module = namer->names.module;
    Text *name = &namer->name;
    append_name_of(namer, constant->type);
    text_putc(name, '_');
    size_t start = name->length;
    spirv_print_number(
        name, spirv_number_format(spirv_words(module, spirv_literal_type(module, constant))),
        &spirv_words(module, constant)[SPIRV_CONSTANT_VALUE]);
    for (size_t i = start; i < name->length; i++) {
        if (name->data[i] == '-')
            name->data[i] = 'n';
    }
}

// Writes the name that a declaration gets from what it is. Returns false if it gets none.
static bool write_description(Namer *namer, const SpirvInstruction *instruction) {
    const uint32_t *words = spirv_words(namer->names.module, instruction);
    Text *name = &namer->name;
    switch (instruction->opcode) {
    case SpvOpTypeVoid:
    case SpvOpTypeBool:
        text_puts(name, instruction->opcode == SpvOpTypeVoid ? "void" : "bool");
        return true;
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
        text_puts(name, instruction->opcode == SpvOpConstantTrue ? "true" : "false");
        return true;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        write_number_type(name, words);
        return true;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        text_format(name, "%s%u", instruction->opcode == SpvOpTypeVector ? "v" : "mat",
                    words[SPIRV_ELEMENT_COUNT]);
        append_name_of(namer, words[SPIRV_ELEMENT_TYPE]);
        return true;
    case SpvOpTypeArray:
        text_puts(name, "_arr_");
        append_name_of(namer, words[SPIRV_ELEMENT_TYPE]);
        text_putc(name, '_');
        append_name_of(namer, words[SPIRV_ELEMENT_COUNT]);
        return true;
    case SpvOpTypeRuntimeArray:
        text_puts(name, "_runtimearr_");
        append_name_of(namer, words[SPIRV_ELEMENT_TYPE]);
        return true;
    case SpvOpTypePointer:
        text_format(name, "_ptr_%s_",
                    spirv_value_name(SpvKindStorageClass, words[SPIRV_POINTER_STORAGE]));
        append_name_of(namer, words[SPIRV_POINTER_POINTEE]);
        return true;
    case SpvOpTypeUntypedPointerKHR:
        text_format(name, "_ptr_%s",
                    spirv_value_name(SpvKindStorageClass, words[SPIRV_POINTER_STORAGE]));
        return true;
    case SpvOpTypeStruct:
        text_format(name, "_struct_%u", instruction->result);
        return true;
    case SpvOpTypeEvent:
    case SpvOpTypeDeviceEvent:
    case SpvOpTypeReserveId:
    case SpvOpTypeQueue:
    case SpvOpTypePipe:
    case SpvOpTypePipeStorage:
    case SpvOpTypeNamedBarrier:
        text_puts(name, spirv_value_name(SpvKindOpcode, instruction->opcode) + strlen("OpType"));
        if (instruction->opcode == SpvOpTypePipe)
            text_puts(name,
                      spirv_value_name(SpvKindAccessQualifier, words[SPIRV_DECLARATION_OPERANDS]));
        return true;
    case SpvOpTypeOpaque:
        text_format(name, "Opaque_%s", spirv_string(&words[SPIRV_DECLARATION_OPERANDS]).data);
        return true;
    case SpvOpConstant:
        write_constant(namer, instruction);
        return true;
    default:
        return false;
    }
}

SpirvNames spirv_friendly_names(Job *job, const SpirvModule *module) {
    Namer namer = {.job = job, .name.arena = &job->arena};
    namer.names =
        (SpirvNames){module, &job->atoms, NEW_ARRAY(&job->arena, Atom, module->instruction_count)};
    for (uint32_t i = 0; i < module->instruction_count; i++) {
        const SpirvInstruction *instruction = &module->instructions[i];
        const uint32_t *words = spirv_words(module, instruction);
        namer.name.length = 0;
        if (module->kinds[instruction->offset] == SPIRV_WORD_UNKNOWN)
            continue;
        if (instruction->opcode == SpvOpName) {
            text_append(&namer.name, spirv_string(&words[SPIRV_NAME_TEXT]));
            give_name(&namer, words[SPIRV_TARGET]);
        } else if (instruction->opcode == SpvOpDecorate &&
                   words[SPIRV_DECORATION_KIND] == SpvDecorationBuiltIn) {
            if (write_built_in(&namer.name, words[SPIRV_DECORATION_OPERANDS]))
                give_name(&namer, words[SPIRV_TARGET]);
        } else if (write_description(&namer, instruction)) {
            give_name(&namer, instruction->result);
        }
    }
    return namer.names;
}
