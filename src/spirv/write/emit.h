// Puts instructions into the module's sections.
#ifndef UMBER_SPIRV_WRITE_EMIT_H
#define UMBER_SPIRV_WRITE_EMIT_H

#include "spirv/write/writer.h"

// A list of up to eight words and its length, as two arguments. A word may make an id, and C leaves
// open the order of arguments and of an initialiser's parts. So the comma operator orders them.
#define WORDS(writer, ...) \
    WORDS_COUNTED(writer, NINTH(__VA_ARGS__, 8, 7, 6, 5, 4, 3, 2, 1, 0), __VA_ARGS__)
#define NINTH(a, b, c, d, e, f, g, h, ninth, ...) ninth
#define WORDS_COUNTED(writer, count, ...) WORDS_LISTED(writer, count, __VA_ARGS__)
#define WORDS_LISTED(writer, count, ...)                                                         \
    (LIST_##count(writer, __VA_ARGS__), spirv_take_listed(writer, (uint32_t[count]){0}, count)), \
        count
#define LIST_1 spirv_list
#define LIST_2(writer, word, ...) spirv_list(writer, word), LIST_1(writer, __VA_ARGS__)
#define LIST_3(writer, word, ...) spirv_list(writer, word), LIST_2(writer, __VA_ARGS__)
#define LIST_4(writer, word, ...) spirv_list(writer, word), LIST_3(writer, __VA_ARGS__)
#define LIST_5(writer, word, ...) spirv_list(writer, word), LIST_4(writer, __VA_ARGS__)
#define LIST_6(writer, word, ...) spirv_list(writer, word), LIST_5(writer, __VA_ARGS__)
#define LIST_7(writer, word, ...) spirv_list(writer, word), LIST_6(writer, __VA_ARGS__)
#define LIST_8(writer, word, ...) spirv_list(writer, word), LIST_7(writer, __VA_ARGS__)

void spirv_list(Writer *writer, uint32_t word);
// Moves the last `count` that were listed into `words`, and returns that.
const uint32_t *spirv_take_listed(Writer *writer, uint32_t *words, uint32_t count);

static inline SpirvId spirv_new_id(Writer *writer) {
    return writer->next_id++;
}

static inline void spirv_push(Writer *writer, uint32_t word) {
    vec_push(writer->arena, &writer->stack, word);
}

// An entry of type_ids or constant_ids. The pointer is good only until the table grows again.
static inline SpirvId *spirv_id_slot(Writer *writer, Words *table, uint32_t index) {
    while (table->count <= index)
        vec_push(writer->arena, table, 0);
    return &table->items[index];
}

// Returns the height of the stack before them.
uint32_t spirv_push_all(Writer *writer, const uint32_t *words, uint32_t count);
void spirv_push_string(Writer *writer, Str string);
void spirv_put(Writer *writer, Section section, SpvOpcode opcode, const uint32_t *operands,
               uint32_t count);
// The operands are what was pushed since the stack held `base` words, and are popped.
void spirv_put_pushed(Writer *writer, Section section, SpvOpcode opcode, uint32_t base);

// These write code. `words` are the result's type and then the operands.
SpirvId spirv_emit(Writer *writer, SpvOpcode opcode, const uint32_t *words, uint32_t count);
SpirvId spirv_emit_pushed(Writer *writer, SpvOpcode opcode, uint32_t base);
SpirvId spirv_emit_glsl(Writer *writer, SpvGlslInstruction number, const uint32_t *words,
                        uint32_t count);
// For an instruction that has no result.
void spirv_emit_void(Writer *writer, SpvOpcode opcode, const uint32_t *operands, uint32_t count);
void spirv_emit_void_pushed(Writer *writer, SpvOpcode opcode, uint32_t base);

#define PUSH(writer, ...) spirv_push_all(writer, WORDS(writer, __VA_ARGS__))
#define EMIT(writer, opcode, ...) spirv_emit(writer, opcode, WORDS(writer, __VA_ARGS__))
#define EMIT_GLSL(writer, number, ...) spirv_emit_glsl(writer, number, WORDS(writer, __VA_ARGS__))
#define EMIT_VOID(writer, opcode, ...) spirv_emit_void(writer, opcode, WORDS(writer, __VA_ARGS__))
#define DECORATE(writer, ...) \
    spirv_put(writer, SECTION_DECORATIONS, SpvOpDecorate, WORDS(writer, __VA_ARGS__))

// Declares a type, or a constant whose type is `words[0]`, unless an equal one exists. Arrays are
// equal only if their strides are, and are decorated with one that is not 0.
SpirvId spirv_intern(Writer *writer, SpvOpcode opcode, uint32_t stride, const uint32_t *words,
                     uint32_t count);
SpirvId spirv_intern_pushed(Writer *writer, SpvOpcode opcode, uint32_t base);
SpirvId spirv_import(Writer *writer, Str set_name);
SpirvId spirv_string_id(Writer *writer, Str string);
void spirv_put_name(Writer *writer, SpirvId id, const char *prefix, Atom name);
void spirv_put_member_name(Writer *writer, SpirvId id, uint32_t member, Atom name);
void spirv_decorate_string(Writer *writer, SpirvId id, SpvDecoration decoration, Atom string);
// Reports an error at the current location, and returns an id to go on with.
SpirvId spirv_write_error(Writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
