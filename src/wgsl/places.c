// Pointers, and what goes through them. A load or store goes part by part wherever memory is not
// declared with the value's own type: through padding, transposes, atomics or bare words.
#include "base/number.h"
#include "wgsl/writer.h"

enum { WORD = 4, MAX_UNROLLED_ELEMENTS = 4 };

// An index into a place: a number, unless it has a text.
typedef struct Step {
    const char *text;
    uint32_t number;
    bool is_signed;
} Step;

static bool is_words(const Writer *writer, const Place *place) {
    return place->global && wgsl_global(writer, place->global)->is_words;
}

static bool is_plain(const Writer *writer, const Place *place) {
    return !is_words(writer, place) && !place->column &&
           (!place->layout || place->layout->is_plain);
}

Place wgsl_place(Writer *writer, IrValue pointer) {
    if (ir_is_instruction(pointer) && writer->notes[pointer].place)
        return *writer->notes[pointer].place;
    if (!ir_is_global(pointer))
        wgsl_refuse(writer, "buffer device addresses, or a choice between pointers");
    const IrGlobal *global = ir_global(writer->module, pointer);
    const Global *info = wgsl_global(writer, global);
    return (Place){.type = wgsl_contents(global),
                   .global = global,
                   .text = info->is_words ? NULL : info->name,
                   .layout = info->layout};
}

void wgsl_define_place(Writer *writer, IrValue pointer, Place place) {
    writer->notes[pointer].place = arena_copy(writer->arena, &place, sizeof place);
}

static const char *step_text(Writer *writer, Step step) {
    return step.text ? step.text : wgsl_format(writer, "%u", step.number);
}

static Place step_among_words(Writer *writer, Place place, Step step) {
    const IrType *type = place.type;
    uint32_t scalar = wgsl_scalar_size(type->scalar), stride = type->stride;
    if (type->kind == IR_TYPE_STRUCT) {
        place.offset += type->members[step.number].offset;
    } else if (type->kind == IR_TYPE_MATRIX) {
        place.lane_stride = type->row_major ? stride : scalar;
        stride = type->row_major ? scalar : stride;
    } else if (type->kind == IR_TYPE_VECTOR && !stride) {
        stride = place.lane_stride ? place.lane_stride : scalar;
    }
    if (step.text) {
        const char *term =
            wgsl_format(writer, step.is_signed ? "u32(%s) * %uu" : "(%s) * %uu", step.text, stride);
        place.text = place.text ? wgsl_format(writer, "%s + %s", place.text, term) : term;
    } else {
        place.offset += step.number * stride;
    }
    place.type = ir_part_type(type, step.number);
    return place;
}

static Place step_into(Writer *writer, Place place, Step step) {
    const IrType *type = place.type;
    const Layout *layout = place.layout;
    if (is_words(writer, &place))
        return step_among_words(writer, place, step);
    place.type = ir_part_type(type, step.number);
    if (type->kind == IR_TYPE_MATRIX && type->row_major && layout) {
        place.column = step_text(writer, step);
        return place;
    }
    if (step.text || place.column || (type->kind == IR_TYPE_VECTOR && layout && layout->parts))
        place.text = wgsl_format(writer, "%s[%s]", place.text, step_text(writer, step));
    else
        place.text = wgsl_part(writer, place.text, type, step.number);
    if (layout && layout->is_padded)
        place.text = wgsl_format(writer, "%s.element", place.text);
    place.layout = layout && layout->parts
                       ? layout->parts[type->kind == IR_TYPE_STRUCT ? step.number : 0]
                       : NULL;
    if (place.column) {
        place.text = wgsl_format(writer, "%s[%s]", place.text, place.column);
        place.layout = place.layout && place.layout->parts ? place.layout->parts[0] : NULL;
        place.column = NULL;
    }
    return place;
}

static Place part_of(Writer *writer, Place place, uint32_t index) {
    return step_into(writer, place, (Step){.number = index});
}

static const char *byte_offset(Writer *writer, const Place *place) {
    return place->offset ? wgsl_format(writer, "%s + %uu", place->text, place->offset)
                         : place->text;
}

// The word that holds a scalar.
static const char *word_at(Writer *writer, const Place *place) {
    const char *name = wgsl_global(writer, place->global)->name;
    IrSpace space = wgsl_space(writer, place->global);
    uint32_t word = place->offset / WORD;
    if (place->type->kind != IR_TYPE_SCALAR || place->type->scalar == IR_U16)
        wgsl_refuse(writer, "this type in a buffer");
    if (!place->text && space == IR_SPACE_UNIFORM)
        return wgsl_format(writer, "%s[%u][%u]", name, word / 4, word % 4);
    if (!place->text)
        return wgsl_format(writer, space == IR_SPACE_PUSH_CONSTANT ? "%s.word%u" : "%s[%u]", name,
                           word);
    const char *index = wgsl_format(writer, "(%s) / 4", byte_offset(writer, place));
    if (space == IR_SPACE_UNIFORM)
        return wgsl_format(writer, "%s[%s / 4][(%s) & 3]", name, index, index);
    if (space != IR_SPACE_PUSH_CONSTANT)
        return wgsl_format(writer, "%s[%s]", name, index);
    Text words = {.arena = writer->arena};
    for (uint32_t i = 0; i * WORD < wgsl_extent(writer, place->global->type); i++)
        wgsl_list(writer, &words, wgsl_format(writer, "%s.word%u", name, i));
    return wgsl_format(writer, "array(%s)[%s]", text_finish(&words).data, index);
}

// Which half of its word an f16 is.
static const char *half_at(Writer *writer, const Place *place) {
    return place->text ? wgsl_format(writer, "(((%s) / 2) & 1)", byte_offset(writer, place))
                       : wgsl_format(writer, "%uu", place->offset / 2 % 2);
}

Cell wgsl_cell_at(Writer *writer, const Place *place) {
    if (is_words(writer, place))
        return (Cell){word_at(writer, place), IR_U32,
                      wgsl_global(writer, place->global)->uses & USE_ATOMIC};
    return (Cell){place->text, ir_scalar_is_signed(place->type->scalar) ? IR_I32 : IR_U32, true};
}

const char *wgsl_reinterpret(Writer *writer, const char *text, IrScalar from, IrScalar to) {
    if (wgsl_scalar(from) == wgsl_scalar(to))
        return text;
    return wgsl_format(writer, "bitcast<%s>(%s)", wgsl_lanes_type(writer, to, 1), text);
}

static const char *load_scalar(Writer *writer, const Place *place) {
    Cell cell = wgsl_cell_at(writer, place);
    const char *word =
        cell.is_atomic ? wgsl_format(writer, "atomicLoad(&%s)", cell.text) : cell.text;
    if (place->type->scalar == IR_F16) // naga has no bitcast between a word and two halves
        return wgsl_format(writer, "f16(unpack2x16float(%s)[%s])", word, half_at(writer, place));
    return wgsl_reinterpret(writer, word, cell.scalar, place->type->scalar);
}

static void store_scalar(Writer *writer, const Place *place, const char *value) {
    Cell cell = wgsl_cell_at(writer, place);
    if (place->type->scalar == IR_F16) {
        const char *shift =
            wgsl_let(writer, wgsl_format(writer, "%s * 16", half_at(writer, place)));
        wgsl_line(writer, "atomicAnd(&%s, ~(0xffffu << %s));", cell.text, shift);
        wgsl_line(writer, "atomicOr(&%s, pack2x16float(vec2f(f32(%s), 0)) << %s);", cell.text,
                  value, shift);
        return;
    }
    wgsl_line(writer, cell.is_atomic ? "atomicStore(&%s, %s);" : "%s = %s;", cell.text,
              wgsl_reinterpret(writer, value, place->type->scalar, cell.scalar));
}

static bool is_transposed(const Place *place) {
    return place->type->kind == IR_TYPE_MATRIX && place->layout && !place->layout->parts;
}

static bool needs_loop(const IrType *type) {
    return type->kind == IR_TYPE_ARRAY && type->count > MAX_UNROLLED_ELEMENTS;
}

static Step open_loop(Writer *writer, const IrType *array) {
    const char *index = wgsl_local_name(writer, 0);
    wgsl_line(writer, "for (var %s = 0u; %s < %u; %s++) {", index, index, array->count, index);
    return (Step){.text = index};
}

static const char *load(Writer *writer, Place place) {
    const IrType *type = place.type;
    if (is_plain(writer, &place))
        return place.text;
    if (type->kind == IR_TYPE_SCALAR)
        return load_scalar(writer, &place);
    if (is_transposed(&place))
        return wgsl_format(writer, "transpose(%s)", place.text);
    const char *result;
    job_descend(writer->job, writer->loc);
    if (needs_loop(type)) {
        result = wgsl_local_name(writer, 0);
        wgsl_line(writer, "var %s: %s;", result, wgsl_type(writer, type));
        Step step = open_loop(writer, type);
        const char *element = load(writer, step_into(writer, place, step));
        wgsl_line(writer, "%s[%s] = %s;", result, step.text, element);
        wgsl_line(writer, "}");
    } else {
        Text parts = {.arena = writer->arena};
        for (uint32_t i = 0; i < type->count; i++)
            wgsl_list(writer, &parts, load(writer, part_of(writer, place, i)));
        result = wgsl_format(writer, "%s(%s)", wgsl_type(writer, type), text_finish(&parts).data);
    }
    job_ascend(writer->job);
    return result;
}

static void store(Writer *writer, Place place, const char *value) {
    const IrType *type = place.type;
    job_descend(writer->job, writer->loc);
    if (is_plain(writer, &place)) {
        wgsl_line(writer, "%s = %s;", place.text, value);
    } else if (type->kind == IR_TYPE_SCALAR) {
        store_scalar(writer, &place, value);
    } else if (is_transposed(&place)) {
        wgsl_line(writer, "%s = transpose(%s);", place.text, value);
    } else if (needs_loop(type)) {
        Step step = open_loop(writer, type);
        store(writer, step_into(writer, place, step),
              wgsl_format(writer, "%s[%s]", value, step.text));
        wgsl_line(writer, "}");
    } else {
        for (uint32_t i = 0; i < type->count; i++)
            store(writer, part_of(writer, place, i), wgsl_part(writer, value, type, i));
    }
    job_ascend(writer->job);
}

static void write_store(Writer *writer) {
    Place place = wgsl_place(writer, writer->operands[0]);
    IrValue value = writer->operands[1];
    uint64_t bits = 0;
    if (place.global && place.global->io.system_value == IR_SV_POINT_SIZE &&
        !(ir_scalar_constant(writer->module, value, &bits) && bits == float_to_bits(1, 32)))
        wgsl_refuse(writer, "a point size other than the constant 1.0");
    bool is_once = is_plain(writer, &place) ||
                   (place.type->kind == IR_TYPE_SCALAR && place.type->scalar != IR_F16);
    store(writer, place, is_once ? wgsl_argument(writer, value) : wgsl_runtime(writer, value));
}

static void write_access(Writer *writer) {
    Place place = wgsl_place(writer, writer->operands[0]);
    IrValue index = writer->operands[1];
    const Note *note = &writer->notes[writer->at];
    Step step = {.is_signed = ir_scalar_is_signed(wgsl_type_of(writer, index)->scalar)};
    uint64_t number = 0;
    // A constant index that is out of bounds would be an error.
    uint32_t limit =
        place.type->count ? place.type->count : INT32_MAX / max_u32(place.type->stride, 1);
    if (ir_scalar_constant(writer->module, index, &number) && number < limit) {
        step.number = (uint32_t)number;
    } else {
        Value value = wgsl_value(writer, index);
        bool is_once = value.is_cheap || (note->use_count == 1 && is_plain(writer, &place));
        step.text = is_once && !value.is_volatile && !value.is_constant
                        ? value.text
                        : wgsl_runtime(writer, index);
    }
    wgsl_define_place(writer, writer->at, step_into(writer, place, step));
}

// A raw buffer's word, seen as another scalar.
static void write_raw_pointer(Writer *writer) {
    static const Layout atomic_word = {.is_atomic = true};
    Place place = wgsl_place(writer, writer->operands[0]);
    place.text = wgsl_format(writer, "%s[u32(%s) / 4]", place.text,
                             wgsl_runtime(writer, writer->operands[1]));
    place.type = place.type->element;
    place.layout = &atomic_word;
    wgsl_define_place(writer, writer->at, place);
}

static void write_buffer_length(Writer *writer) {
    Place place = wgsl_place(writer, writer->operands[0]);
    const char *name = wgsl_global(writer, place.global)->name;
    if (place.type->kind == IR_TYPE_STRUCT)
        place = part_of(writer, place, place.type->count - 1);
    if (is_words(writer, &place))
        wgsl_define(writer,
                    wgsl_format(writer, "(arrayLength(&%s) * 4 - %u) / %u", name, place.offset,
                                max_u32(place.type->stride, 1)),
                    true);
    else if (place.global->type->resource.kind == IR_RESOURCE_RAW_BUFFER)
        wgsl_define(writer, wgsl_format(writer, "arrayLength(&%s) * 4", place.text), true);
    else
        wgsl_define(writer, wgsl_format(writer, "arrayLength(&%s)", place.text), false);
}

static void write_counter_add(Writer *writer) {
    const char *counter =
        wgsl_global(writer, wgsl_place(writer, writer->operands[0]).global)->counter;
    bool rises = ir_constant(writer->module, writer->operands[1])->bits == 1;
    wgsl_define(writer,
                wgsl_format(writer, rises ? "atomicAdd(&%s, 1)" : "atomicSub(&%s, 1) - 1", counter),
                !rises);
}

void wgsl_write_memory(Writer *writer) {
    const IrInstruction *instruction = writer->instruction;
    Note *note = &writer->notes[writer->at];
    note->value.is_constant = false;
    if (instruction->op == IR_CONTENTS || instruction->type->kind == IR_TYPE_RESOURCE) {
        wgsl_define_place(writer, writer->at, wgsl_place(writer, writer->operands[0]));
        return;
    }
    switch (instruction->op) {
    case IR_ACCESS:
        write_access(writer);
        break;
    case IR_LOAD: {
        Place place = wgsl_place(writer, writer->operands[0]);
        wgsl_type(writer, instruction->type);
        note->value.is_cheap = is_plain(writer, &place);
        wgsl_define(writer, load(writer, place), false);
        break;
    }
    case IR_STORE:
        write_store(writer);
        break;
    case IR_RAW_POINTER:
        write_raw_pointer(writer);
        break;
    case IR_BUFFER_LENGTH:
        write_buffer_length(writer);
        break;
    case IR_COUNTER_ADD:
        write_counter_add(writer);
        break;
    default:
        wgsl_write_atomic(writer);
    }
}
