// Describes types for a debugger.
#include "spirv/write/debug.h"

// Values have no layout, so they are described as tightly packed.
static uint32_t size_in_bits(Writer *writer, const IrType *type) {
    if (type->kind == IR_TYPE_SCALAR)
        return type->scalar == IR_BOOL ? 32 : ir_scalar_bits(type->scalar);
    if (type->kind == IR_TYPE_POINTER)
        return 64;
    if (type->kind == IR_TYPE_STRUCT)
        return type->has_layout ? type->size * 8 : map_get(&writer->debug->bits, type->id);
    if (!ir_has_elements(type))
        return 0;
    return type->count * (type->stride ? type->stride * 8 : size_in_bits(writer, type->element));
}

static SpirvId describe_scalar(Writer *writer, IrScalar scalar) {
    static const char names[IR_SCALAR_COUNT][12] = {
        [IR_BOOL] = "bool",          [IR_I16] = "int16_t",
        [IR_U16] = "uint16_t",       [IR_I32] = "int",
        [IR_U32] = "uint",           [IR_I64] = "int64_t",
        [IR_U64] = "uint64_t",       [IR_F16] = "float16_t",
        [IR_F32] = "float",          [IR_F64] = "double",
        [IR_MIN_I16] = "min16int",   [IR_MIN_U16] = "min16uint",
        [IR_MIN_F16] = "min16float",
    };
    uint32_t encoding = ir_scalar_is_signed(scalar) ? SpvDebugBaseTypeAttributeEncodingSigned
                                                    : SpvDebugBaseTypeAttributeEncodingUnsigned;
    if (!ir_scalar_is_integer(scalar))
        encoding = scalar == IR_BOOL ? SpvDebugBaseTypeAttributeEncodingBoolean
                                     : SpvDebugBaseTypeAttributeEncodingFloat;
    uint32_t operands[4] = {spirv_string_id(writer, str_of(names[scalar]))};
    operands[1] = spirv_u32(writer, size_in_bits(writer, ir_scalar_type(writer->module, scalar)));
    operands[2] = spirv_debug_number(writer, encoding);
    operands[3] = spirv_debug_number(writer, 0);
    return spirv_declare_debug(writer, SpvDebugTypeBasic, operands,
                               writer->debug->is_non_semantic ? 4 : 3);
}

// Types carry no location, so all are placed at the start of the main file.
static void push_no_position(Writer *writer) {
    uint32_t zero = spirv_debug_number(writer, 0);
    spirv_push_all(writer, WORDS(writer, writer->debug->main_source, zero, zero));
}

// The members have consecutive ids.
static void put_composite(Writer *writer, SpirvId id, SpirvId name, SpirvId size,
                          SpirvId first_member, uint32_t count) {
    uint32_t base = spirv_push_all(
        writer, WORDS(writer, name, spirv_debug_number(writer, SpvDebugCompositeTypeStructure)));
    push_no_position(writer);
    spirv_push_all(writer, WORDS(writer, writer->debug->unit, name, size,
                                 spirv_debug_number(writer, SpvDebugInfoFlagsFlagIsPublicMask)));
    for (uint32_t i = 0; i < count; i++)
        spirv_push(writer, first_member + i);
    spirv_put_debug(writer, SECTION_DECLARATIONS, id, SpvDebugTypeComposite, base);
}

static void put_members(Writer *writer, const IrType *type, SpirvId parent, SpirvId first_member) {
    uint32_t offset = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        const IrMember *member = &type->members[i];
        uint32_t size = size_in_bits(writer, member->type);
        if (type->has_layout)
            offset = member->offset * 8;
        uint32_t base = spirv_push_all(writer, WORDS(writer, spirv_debug_name(writer, member->name),
                                                     spirv_debug_type(writer, member->type)));
        push_no_position(writer);
        if (!writer->debug->is_non_semantic)
            spirv_push(writer, parent);
        spirv_push_all(writer,
                       WORDS(writer, spirv_u32(writer, offset), spirv_u32(writer, size),
                             spirv_debug_number(writer, SpvDebugInfoFlagsFlagIsPublicMask)));
        spirv_put_debug(writer, SECTION_DECLARATIONS, first_member + i, SpvDebugTypeMember, base);
        offset += size;
    }
}

static SpirvId describe_struct(Writer *writer, const IrType *type) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        spirv_debug_type(writer, type->members[i].type);
        bits += size_in_bits(writer, type->members[i].type);
    }
    map_put(writer->arena, &writer->debug->bits, type->id, bits);
    SpirvId name = spirv_debug_name(writer, type->name);
    SpirvId size = spirv_u32(writer, size_in_bits(writer, type));
    SpirvId id = spirv_new_id(writer);
    writer->next_id += type->count;
    // One set allows no forward reference, and in the other a member names its parent.
    if (writer->debug->is_non_semantic)
        put_members(writer, type, id, id + 1);
    put_composite(writer, id, name, size, id + 1, type->count);
    if (!writer->debug->is_non_semantic)
        put_members(writer, type, id, id + 1);
    return id;
}

// By convention, the name of a type that has no parts starts with @.
static SpirvId describe_handle(Writer *writer, const IrType *type) {
    const char *name = type->kind == IR_TYPE_RESOURCE ? "@resource" : "@opaque";
    SpirvId size = spirv_declare_debug(writer, SpvDebugInfoNone, NULL, 0);
    SpirvId id = spirv_new_id(writer);
    put_composite(writer, id, spirv_string_id(writer, str_of(name)), size, 0, 0);
    return id;
}

static SpirvId describe(Writer *writer, const IrType *type) {
    switch ((IrTypeKind)type->kind) {
    case IR_TYPE_VOID:
        return spirv_void_type(writer);
    case IR_TYPE_SCALAR:
        return describe_scalar(writer, type->scalar);
    case IR_TYPE_VECTOR:
        return spirv_declare_debug(writer, SpvDebugTypeVector,
                                   WORDS(writer, spirv_debug_type(writer, type->element),
                                         spirv_debug_number(writer, type->count)));
    case IR_TYPE_MATRIX:
    case IR_TYPE_ARRAY:
        if (type->count == 0 && !writer->debug->is_non_semantic)
            return describe_handle(writer, type); // that set has no unsized arrays
        if (type->kind == IR_TYPE_MATRIX && writer->debug->is_non_semantic)
            return spirv_declare_debug(writer, SpvDebugTypeMatrix,
                                       WORDS(writer, spirv_debug_type(writer, type->element),
                                             spirv_u32(writer, type->count),
                                             spirv_splat_constant(writer, IR_BOOL, 1, true)));
        return spirv_declare_debug(
            writer, SpvDebugTypeArray,
            WORDS(writer, spirv_debug_type(writer, type->element), spirv_u32(writer, type->count)));
    case IR_TYPE_STRUCT:
        return describe_struct(writer, type);
    case IR_TYPE_POINTER: // an address, or a parameter that is passed by reference
        return spirv_debug_type(writer, type->space == IR_SPACE_PHYSICAL
                                            ? ir_scalar_type(writer->module, IR_U64)
                                            : type->element);
    case IR_TYPE_RESOURCE:
        if (type->resource.kind == IR_RESOURCE_CONSTANT_BUFFER ||
            type->resource.kind == IR_RESOURCE_BLOCK_BUFFER)
            return spirv_debug_type(writer, type->element);
        return describe_handle(writer, type);
    default:
        return describe_handle(writer, type);
    }
}

SpirvId spirv_debug_type(Writer *writer, const IrType *type) {
    SpirvId id = map_get(&writer->debug->types, type->id);
    if (id)
        return id;
    job_descend(writer->job, writer->loc);
    id = describe(writer, type);
    job_ascend(writer->job);
    map_put(writer->arena, &writer->debug->types, type->id, id);
    return id;
}
