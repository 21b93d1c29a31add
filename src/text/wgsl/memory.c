// Pointers, and what goes through them. A load or store goes part by part wherever memory is not
// declared with the value's own type: through padding, transposes, atomics or bare words.
#include "text/wgsl/memory.h"

#include "base/number.h"

enum { WORD = 4, MAX_UNROLLED_ELEMENTS = 4 };

// An index into a reference: a number, unless it has a text.
typedef struct Step {
    const char *text;
    uint32_t number;
    bool is_signed;
} Step;

static bool is_words(const Printer *printer, const Reference *reference) {
    return reference->global && wgsl_global(printer, reference->global)->is_words;
}

static bool is_plain(const Printer *printer, const Reference *reference) {
    return !is_words(printer, reference) && !reference->column &&
           (!reference->layout || reference->layout->is_plain);
}

Reference wgsl_reference(Printer *printer, IrValue pointer) {
    if (ir_is_instruction(pointer) && printer->notes[pointer].reference)
        return *printer->notes[pointer].reference;
    if (!ir_is_global(pointer))
        print_refuse(printer, "buffer device addresses, or a choice between pointers");
    const IrGlobal *global = ir_global(printer->module, pointer);
    const Global *info = wgsl_global(printer, global);
    return (Reference){.type = wgsl_contents(global),
                       .global = global,
                       .text = info->is_words ? NULL : info->name,
                       .layout = info->layout};
}

void wgsl_define_reference(Printer *printer, IrValue pointer, Reference reference) {
    printer->notes[pointer].reference = arena_copy(printer->arena, &reference, sizeof reference);
}

static const char *step_text(Printer *printer, Step step) {
    return step.text ? step.text : print_format(printer, "%u", step.number);
}

static Reference step_among_words(Printer *printer, Reference reference, Step step) {
    const IrType *type = reference.type;
    uint32_t scalar = wgsl_scalar_size(type->scalar), stride = type->stride;
    if (type->kind == IR_TYPE_STRUCT) {
        reference.offset += type->members[step.number].offset;
    } else if (type->kind == IR_TYPE_MATRIX) {
        reference.lane_stride = type->row_major ? stride : scalar;
        stride = type->row_major ? scalar : stride;
    } else if (type->kind == IR_TYPE_VECTOR && !stride) {
        stride = reference.lane_stride ? reference.lane_stride : scalar;
    }
    if (step.text) {
        const char *term = print_format(printer, step.is_signed ? "u32(%s) * %uu" : "(%s) * %uu",
                                        step.text, stride);
        reference.text =
            reference.text ? print_format(printer, "%s + %s", reference.text, term) : term;
    } else {
        reference.offset += step.number * stride;
    }
    reference.type = ir_part_type(type, step.number);
    return reference;
}

static const Layout *part_layout(const Layout *layout, uint32_t index) {
    return layout && layout->parts ? layout->parts[index] : NULL;
}

static Reference step_into(Printer *printer, Reference reference, Step step) {
    const IrType *type = reference.type;
    const Layout *layout = reference.layout;
    if (is_words(printer, &reference))
        return step_among_words(printer, reference, step);
    reference.type = ir_part_type(type, step.number);
    if (type->kind == IR_TYPE_MATRIX && type->row_major && layout) {
        reference.column = step_text(printer, step);
        return reference;
    }
    if (step.text || reference.column || (type->kind == IR_TYPE_VECTOR && layout && layout->parts))
        reference.text = print_format(printer, "%s[%s]", reference.text, step_text(printer, step));
    else
        reference.text = print_part(printer, reference.text, type, step.number);
    if (layout && layout->is_padded)
        reference.text = print_format(printer, "%s.element", reference.text);
    reference.layout = part_layout(layout, type->kind == IR_TYPE_STRUCT ? step.number : 0);
    if (reference.column) {
        reference.text = print_format(printer, "%s[%s]", reference.text, reference.column);
        reference.layout = part_layout(reference.layout, 0);
        reference.column = NULL;
    }
    return reference;
}

static Reference part_of(Printer *printer, Reference reference, uint32_t index) {
    return step_into(printer, reference, (Step){.number = index});
}

static const char *byte_offset(Printer *printer, const Reference *reference) {
    return reference->offset ? print_format(printer, "%s + %uu", reference->text, reference->offset)
                             : reference->text;
}

// The word that holds a scalar.
static const char *word_at(Printer *printer, const Reference *reference) {
    const char *name = wgsl_global(printer, reference->global)->name;
    IrSpace space = wgsl_space(printer, reference->global);
    uint32_t word = reference->offset / WORD;
    if (reference->type->kind != IR_TYPE_SCALAR)
        print_refuse(printer, "this type in a buffer");
    wgsl_check_scalar(printer, reference->type->scalar);
    if (!reference->text && space == IR_SPACE_UNIFORM)
        return print_format(printer, "%s[%u][%u]", name, word / 4, word % 4);
    if (!reference->text)
        return print_format(printer, space == IR_SPACE_PUSH_CONSTANT ? "%s.word%u" : "%s[%u]", name,
                            word);
    const char *index = print_format(printer, "(%s) / 4", byte_offset(printer, reference));
    if (space == IR_SPACE_UNIFORM)
        return print_format(printer, "%s[%s / 4][(%s) & 3]", name, index, index);
    if (space != IR_SPACE_PUSH_CONSTANT)
        return print_format(printer, "%s[%s]", name, index);
    Text words = {.arena = printer->arena};
    for (uint32_t i = 0; i * WORD < wgsl_extent(printer, reference->global->type); i++)
        print_list(printer, &words, print_format(printer, "%s.word%u", name, i));
    return print_format(printer, "array(%s)[%s]", text_finish(&words).data, index);
}

// Which half of its word an f16 is.
static const char *half_at(Printer *printer, const Reference *reference) {
    return reference->text
               ? print_format(printer, "(((%s) / 2) & 1)", byte_offset(printer, reference))
               : print_format(printer, "%uu", reference->offset / 2 % 2);
}

Cell wgsl_cell_at(Printer *printer, const Reference *reference) {
    if (is_words(printer, reference))
        return (Cell){word_at(printer, reference), IR_U32,
                      wgsl_global(printer, reference->global)->uses & USE_ATOMIC};
    return (Cell){reference->text, ir_scalar_is_signed(reference->type->scalar) ? IR_I32 : IR_U32,
                  true};
}

const char *wgsl_reinterpret(Printer *printer, const char *text, IrScalar from, IrScalar to) {
    if (wgsl_scalar(from) == wgsl_scalar(to))
        return text;
    return print_format(printer, "bitcast<%s>(%s)", wgsl_lanes_type(printer, to, 1), text);
}

static const char *load_scalar(Printer *printer, const Reference *reference) {
    Cell cell = wgsl_cell_at(printer, reference);
    const char *word =
        cell.is_atomic ? print_format(printer, "atomicLoad(&%s)", cell.text) : cell.text;
    if (reference->type->scalar == IR_F16) // naga has no bitcast between a word and two halves
        return print_format(printer, "f16(unpack2x16float(%s)[%s])", word,
                            half_at(printer, reference));
    return wgsl_reinterpret(printer, word, cell.scalar, reference->type->scalar);
}

static void store_scalar(Printer *printer, const Reference *reference, const char *value) {
    Cell cell = wgsl_cell_at(printer, reference);
    if (reference->type->scalar == IR_F16) {
        const char *shift =
            wgsl_let(printer, print_format(printer, "%s * 16", half_at(printer, reference)));
        print_line(printer, "atomicAnd(&%s, ~(0xffffu << %s));", cell.text, shift);
        print_line(printer, "atomicOr(&%s, pack2x16float(vec2f(f32(%s), 0)) << %s);", cell.text,
                   value, shift);
        return;
    }
    print_line(printer, cell.is_atomic ? "atomicStore(&%s, %s);" : "%s = %s;", cell.text,
               wgsl_reinterpret(printer, value, reference->type->scalar, cell.scalar));
}

static bool is_transposed(const Reference *reference) {
    return reference->type->kind == IR_TYPE_MATRIX && reference->layout &&
           !reference->layout->parts;
}

static bool needs_loop(const IrType *type) {
    return type->kind == IR_TYPE_ARRAY && type->count > MAX_UNROLLED_ELEMENTS;
}

static Step open_loop(Printer *printer, const IrType *array) {
    const char *index = print_local_name(printer, 0);
    print_line(printer, "for (var %s = 0u; %s < %u; %s++) {", index, index, array->count, index);
    return (Step){.text = index};
}

static const char *load(Printer *printer, Reference reference) {
    const IrType *type = reference.type;
    if (is_plain(printer, &reference))
        return reference.text;
    if (type->kind == IR_TYPE_SCALAR)
        return load_scalar(printer, &reference);
    if (is_transposed(&reference))
        return print_format(printer, "transpose(%s)", reference.text);
    const char *result;
    job_descend(printer->job, printer->loc);
    if (needs_loop(type)) {
        result = print_local_name(printer, 0);
        wgsl_declare(printer, result, type, NULL, true);
        Step step = open_loop(printer, type);
        const char *element = load(printer, step_into(printer, reference, step));
        print_line(printer, "%s[%s] = %s;", result, step.text, element);
        print_line(printer, "}");
    } else {
        Text parts = {.arena = printer->arena};
        for (uint32_t i = 0; i < type->count; i++)
            print_list(printer, &parts, load(printer, part_of(printer, reference, i)));
        result = print_constructor(printer, type, &parts);
    }
    job_ascend(printer->job);
    return result;
}

static void store(Printer *printer, Reference reference, const char *value) {
    const IrType *type = reference.type;
    job_descend(printer->job, printer->loc);
    if (is_plain(printer, &reference)) {
        print_line(printer, "%s = %s;", reference.text, value);
    } else if (type->kind == IR_TYPE_SCALAR) {
        store_scalar(printer, &reference, value);
    } else if (is_transposed(&reference)) {
        print_line(printer, "%s = transpose(%s);", reference.text, value);
    } else if (needs_loop(type)) {
        Step step = open_loop(printer, type);
        store(printer, step_into(printer, reference, step),
              print_format(printer, "%s[%s]", value, step.text));
        print_line(printer, "}");
    } else {
        for (uint32_t i = 0; i < type->count; i++)
            store(printer, part_of(printer, reference, i), print_part(printer, value, type, i));
    }
    job_ascend(printer->job);
}

static void write_store(Printer *printer) {
    Reference reference = wgsl_reference(printer, printer->operands[0]);
    IrValue value = printer->operands[1];
    uint64_t bits = 0;
    if (reference.global && reference.global->io.system_value == IR_SV_POINT_SIZE &&
        !(ir_scalar_constant(printer->module, value, &bits) && bits == float_to_bits(1, 32)))
        print_refuse(printer, "a point size other than the constant 1.0");
    bool is_once = is_plain(printer, &reference) ||
                   (reference.type->kind == IR_TYPE_SCALAR && reference.type->scalar != IR_F16);
    store(printer, reference,
          is_once ? print_argument(printer, value) : print_settled(printer, value));
}

static void write_access(Printer *printer) {
    Reference reference = wgsl_reference(printer, printer->operands[0]);
    IrValue index = printer->operands[1];
    const Note *note = &printer->notes[printer->at];
    Step step = {.is_signed = ir_scalar_is_signed(print_type_of(printer, index)->scalar)};
    uint64_t number = 0;
    // A constant index that is out of bounds would be an error.
    uint32_t limit = reference.type->count ? reference.type->count
                                           : INT32_MAX / max_u32(reference.type->stride, 1);
    if (ir_scalar_constant(printer->module, index, &number) && number < limit) {
        step.number = (uint32_t)number;
    } else {
        Expression value = print_value(printer, index);
        bool is_once = value.is_cheap || (note->use_count == 1 && is_plain(printer, &reference));
        step.text = is_once && !value.is_volatile && !value.is_constant
                        ? value.text
                        : print_settled(printer, index);
    }
    wgsl_define_reference(printer, printer->at, step_into(printer, reference, step));
}

// A raw buffer's word, seen as another scalar.
static void write_raw_pointer(Printer *printer) {
    static const Layout atomic_word = {.name = "atomic<u32>"};
    Reference reference = wgsl_reference(printer, printer->operands[0]);
    reference.text = print_format(printer, "%s[u32(%s) / 4]", reference.text,
                                  print_settled(printer, printer->operands[1]));
    reference.type = reference.type->element;
    reference.layout = &atomic_word;
    wgsl_define_reference(printer, printer->at, reference);
}

static void write_buffer_length(Printer *printer) {
    Reference reference = wgsl_reference(printer, printer->operands[0]);
    const char *name = wgsl_global(printer, reference.global)->name;
    if (reference.type->kind == IR_TYPE_STRUCT)
        reference = part_of(printer, reference, reference.type->count - 1);
    bool is_raw = reference.global->type->resource.kind == IR_RESOURCE_RAW_BUFFER;
    const char *length =
        is_words(printer, &reference)
            ? print_format(printer, "(arrayLength(&%s) * 4 - %u) / %u", name, reference.offset,
                           max_u32(reference.type->stride, 1))
            : print_format(printer, "arrayLength(&%s)%s", reference.text, is_raw ? " * 4" : "");
    print_define(printer, length, print_is_compound(length));
}

static void write_counter_add(Printer *printer) {
    const char *counter =
        wgsl_global(printer, wgsl_reference(printer, printer->operands[0]).global)->counter;
    bool rises = ir_constant(printer->module, printer->operands[1])->bits == 1;
    const char *format = rises ? "atomicAdd(&%s, 1)" : "atomicSub(&%s, 1) - 1";
    print_define(printer, print_format(printer, format, counter), !rises);
}

void wgsl_write_memory(Printer *printer) {
    const IrInstruction *instruction = printer->instruction;
    Note *note = &printer->notes[printer->at];
    note->value.is_constant = false;
    if (instruction->op == IR_CONTENTS || instruction->type->kind == IR_TYPE_RESOURCE) {
        wgsl_define_reference(printer, printer->at, wgsl_reference(printer, printer->operands[0]));
        return;
    }
    switch (instruction->op) {
    case IR_ACCESS:
        write_access(printer);
        break;
    case IR_LOAD: {
        Reference reference = wgsl_reference(printer, printer->operands[0]);
        wgsl_type(printer, instruction->type);
        note->value.is_cheap = is_plain(printer, &reference);
        print_define(printer, load(printer, reference), false);
        break;
    }
    case IR_STORE:
        write_store(printer);
        break;
    case IR_RAW_POINTER:
        write_raw_pointer(printer);
        break;
    case IR_BUFFER_LENGTH:
        write_buffer_length(printer);
        break;
    case IR_COUNTER_ADD:
        write_counter_add(printer);
        break;
    case IR_ATOMIC:
    case IR_COMPARE_EXCHANGE:
        wgsl_write_atomic(printer);
        break;
    default:
        print_refuse(printer, "the operation '%s'", ir_op_name(instruction->op));
    }
}
