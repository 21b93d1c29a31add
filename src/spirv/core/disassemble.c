// The disassembler: one instruction as text, and a module as a listing.
#include "spirv/core/block_order.h"
#include "spirv/core/literal.h"
#include "spirv/core/text.h"

enum { OPCODE_COLUMN = 15, COMMENT_COLUMN = 52 };

// The terminal's codes.
typedef enum Colour {
    COLOUR_NONE = 0,
    COLOUR_NUMBER = 31,
    COLOUR_STRING = 32,
    COLOUR_ID = 33,
    COLOUR_RESULT = 34,
    COLOUR_COMMENT = 90
} Colour;

typedef struct Printer {
    Text *out;
    const SpirvNames *names;
    uint32_t flags;     // SpirvListingFlags
    size_t line_start;  // in `out`, moved on by whatever takes no room on the screen
    SpirvClass section; // of the last heading
} Printer;

static void set_colour(Printer *printer, Colour colour) {
    size_t before = printer->out->length;
    if (printer->flags & SPIRV_LIST_COLOUR)
        text_format(printer->out, "\033[%dm", (int)colour);
    printer->line_start += printer->out->length - before;
}

static void print_unsigned(Text *out, uint32_t number) {
    char digits[10];
    size_t start = sizeof digits;
    do
        digits[--start] = (char)('0' + number % 10);
    while ((number /= 10) != 0);
    text_append_bytes(out, digits + start, sizeof digits - start);
}

static Str name_of(const SpirvNames *names, SpirvId id) {
    const SpirvInstruction *definition = names->names ? spirv_definition(names->module, id) : NULL;
    if (!definition)
        return STR("");
    return atom_str(names->atoms, names->names[definition - names->module->instructions]);
}

void spirv_print_id(Text *out, const SpirvNames *names, SpirvId id) {
    Str name = name_of(names, id);
    text_putc(out, '%');
    if (name.length)
        text_append(out, name);
    else
        print_unsigned(out, id);
}

static void print_string(Text *out, Str string) {
    text_putc(out, '"');
    for (size_t i = 0; i < string.length; i++) {
        if (string.data[i] == '"' || string.data[i] == '\\')
            text_putc(out, '\\');
        text_putc(out, string.data[i]);
    }
    text_putc(out, '"');
}

static void print_mask(Text *out, SpirvKind kind, uint32_t mask) {
    if (mask == 0)
        text_puts(out, spirv_entry(kind, 0) ? spirv_value_name(kind, 0) : "None");
    for (uint32_t bits = mask; bits; bits &= bits - 1) {
        text_puts(out, bits == mask ? "" : "|");
        text_puts(out, spirv_value_name(kind, bits & (0 - bits)));
    }
}

static void print_operand(Printer *printer, const SpirvInstruction *instruction, uint32_t at) {
    const SpirvModule *module = printer->names->module;
    const uint32_t *word = &module->words[at];
    SpirvKind kind = module->kinds[at];
    Text *out = printer->out;
    if (spirv_is_id(kind)) {
        set_colour(printer, COLOUR_ID);
        spirv_print_id(out, printer->names, *word);
    } else if (kind == SpvKindLiteralString) {
        set_colour(printer, COLOUR_STRING);
        print_string(out, spirv_string(word));
    } else if (kind == SpvKindLiteralSpecConstantOpInteger) {
        text_puts(out, spirv_value_name(SpvKindOpcode, *word) + strlen("Op"));
    } else if (spirv_kinds[kind].category == SPIRV_MASK) {
        print_mask(out, kind, *word);
    } else if (spirv_kinds[kind].category != SPIRV_LITERAL) {
        text_puts(out, spirv_value_name(kind, *word));
    } else {
        SpirvNumberFormat format = {.width = 32,
                                    .exponent_bits = kind == SpvKindLiteralFloat ? 8 : 0};
        if (kind == SpvKindLiteralContextDependentNumber)
            format =
                spirv_number_format(spirv_words(module, spirv_literal_type(module, instruction)));
        set_colour(printer, COLOUR_NUMBER);
        spirv_print_number(out, format, word);
    }
    set_colour(printer, COLOUR_NONE);
}

static void print_spaces(Text *out, size_t count) {
    while (count--)
        text_putc(out, ' ');
}

static size_t result_width(const SpirvNames *names, SpirvId id) {
    size_t length = name_of(names, id).length;
    for (uint32_t rest = length ? 0 : id; rest; rest /= 10)
        length++;
    return strlen("% = ") + length;
}

static void print_instruction(Printer *printer, const SpirvInstruction *instruction,
                              uint32_t nest) {
    const SpirvModule *module = printer->names->module;
    Text *out = printer->out;
    bool is_unknown = module->kinds[instruction->offset] == SPIRV_WORD_UNKNOWN;
    SpirvId result = is_unknown ? 0 : instruction->result;
    size_t width = result ? result_width(printer->names, result) : 0;
    if (!(printer->flags & SPIRV_LIST_NO_INDENT) && width < OPCODE_COLUMN)
        print_spaces(out, OPCODE_COLUMN - width);
    if (result) {
        set_colour(printer, COLOUR_RESULT);
        spirv_print_id(out, printer->names, result);
        set_colour(printer, COLOUR_NONE);
        text_puts(out, " = ");
    }
    print_spaces(out, nest);
    if (is_unknown)
        text_format(out, "OpUnknown(%u, %u)", instruction->opcode, instruction->word_count);
    else
        text_puts(out, spirv_name(spirv_opcode(instruction->opcode)->name));
    for (uint32_t at = instruction->offset + 1; at < instruction->offset + instruction->word_count;
         at++) {
        if (module->kinds[at] == SpvKindIdResult || module->kinds[at] == SPIRV_WORD_CONTINUES)
            continue;
        text_putc(out, ' ');
        print_operand(printer, instruction, at);
    }
}

void spirv_print_instruction(Text *out, const SpirvNames *names,
                             const SpirvInstruction *instruction) {
    Printer printer = {.out = out, .names = names, .flags = SPIRV_LIST_NO_INDENT};
    print_instruction(&printer, instruction, 0);
}

static void print_header(Printer *printer) {
    const SpirvModule *module = printer->names->module;
    set_colour(printer, COLOUR_COMMENT);
    text_format(printer->out,
                "; SPIR-V\n; Version: %u.%u\n; Generator: %u; %u\n; Bound: %u\n; Schema: %u\n",
                module->version >> 16 & 0xFF, module->version >> 8 & 0xFF, module->generator >> 16,
                module->generator & 0xFFFF, module->bound, module->schema);
    set_colour(printer, COLOUR_NONE);
}

static void print_heading(Printer *printer, const SpirvInstruction *instruction) {
    const SpirvEntry *entry = spirv_opcode(instruction->opcode);
    SpirvClass kind = entry ? entry->instruction_class : SPIRV_CLASS_EXCLUDE;
    bool is_function = instruction->opcode == SpvOpFunction && instruction->result;
    const char *heading = kind == SPIRV_CLASS_DEBUG ? "Debug Information" : NULL;
    if (kind == SPIRV_CLASS_ANNOTATION)
        heading = "Annotations";
    if (kind == SPIRV_CLASS_TYPE_DECLARATION)
        heading = "Types, variables and constants";
    if (!is_function && (!heading || kind <= printer->section))
        return;
    printer->section = kind; // the classes are in the order of their sections
    text_putc(printer->out, '\n');
    print_spaces(printer->out, printer->flags & SPIRV_LIST_NO_INDENT ? 0 : OPCODE_COLUMN);
    text_format(printer->out, "; %s", is_function ? "Function " : heading);
    if (is_function)
        spirv_print_id(printer->out, printer->names, instruction->result);
    text_putc(printer->out, '\n');
}

static void print_comment(Printer *printer, const SpirvInstruction *instruction) {
    bool has_offset = (printer->flags & SPIRV_LIST_OFFSETS) != 0;
    bool has_id = (printer->flags & SPIRV_LIST_COMMENTS) && instruction->opcode == SpvOpName;
    if (!has_offset && !has_id)
        return;
    size_t column = printer->out->length - printer->line_start;
    print_spaces(printer->out, column + 2 < COMMENT_COLUMN ? COMMENT_COLUMN - column : 2);
    set_colour(printer, COLOUR_COMMENT);
    text_puts(printer->out, "; ");
    if (has_offset)
        text_format(printer->out, "0x%08x%s", instruction->offset * 4, has_id ? ", " : "");
    if (has_id)
        text_format(printer->out, "id %%%u",
                    spirv_words(printer->names->module, instruction)[SPIRV_TARGET]);
    set_colour(printer, COLOUR_NONE);
}

void spirv_disassemble(Job *job, const SpirvModule *module, uint32_t flags, Text *out) {
    SpirvNames names = {.module = module};
    if (!(flags & SPIRV_LIST_RAW_IDS))
        names = spirv_friendly_names(job, module);
    SpirvBlockOrder order = {0};
    if (flags & (SPIRV_LIST_NESTED | SPIRV_LIST_REORDERED))
        order = spirv_order_blocks(&job->arena, module);
    Printer printer = {.out = out, .names = &names, .flags = flags};
    if (!(flags & SPIRV_LIST_NO_HEADER))
        print_header(&printer);

    uint32_t nest = 0; // of the instructions of the current block, in columns
    for (uint32_t i = 0; i < module->instruction_count; i++) {
        uint32_t index = flags & SPIRV_LIST_REORDERED ? order.instructions.items[i] : i;
        const SpirvInstruction *instruction = &module->instructions[index];
        bool starts_nest = (flags & SPIRV_LIST_NESTED) && instruction->opcode == SpvOpLabel;
        if (flags & SPIRV_LIST_COMMENTS)
            print_heading(&printer, instruction);
        if (starts_nest) {
            text_putc(out, '\n');
            nest = order.depths[index] * 4U;
        }
        if (instruction->opcode == SpvOpFunctionEnd)
            nest = 0;
        printer.line_start = out->length;
        print_instruction(&printer, instruction, nest);
        print_comment(&printer, instruction);
        text_putc(out, '\n');
        nest += starts_nest ? 2 : 0;
    }
}
