// Runs the IR that generate.c makes, in any form. Every value is a few words, one for each scalar.
// A pointer is a word's position, and a handle is the position of its buffer, which has no padding.
// Whatever may fault on a GPU is an error: an index out of range, or an integer divided by zero.
#include "ir/fold.h"
#include "opt/rewrite.h"
#include "random.h"

enum { MAX_WORDS = 16, MAX_OPERANDS = 16, MEMORY_WORDS = 1 << 17, MAX_STEPS = 50000000 };
enum { JUNK = 0x5EED1E55, NOWHERE = 0, WORD_BYTES = 4, ROW_WORDS = 4 };

typedef uint64_t Word;

typedef struct Value {
    Word words[MAX_WORDS];
} Value;

typedef struct Machine {
    IrModule *module;
    Word *memory;
    uint32_t used;
    uint32_t *addresses; // of the globals
    uint32_t steps;
} Machine;

typedef struct Frame {
    Machine *machine;
    const IrFunction *function;
    const Outline *outline;
    Value *values;
} Frame;

static Value run(Machine *machine, const IrFunction *function, const Value *arguments);

// The words before part `index`; with the type's count, its size.
static uint32_t words_before(const IrType *type, uint32_t index) {
    if (ir_is_lanes(type) || type->kind == IR_TYPE_POINTER)
        return index;
    uint32_t count = 0;
    for (uint32_t i = 0; i < index; i++)
        count += words_before(ir_part_type(type, i), ir_part_type(type, i)->count);
    return count;
}

static uint32_t size_of(const IrType *type) {
    return type->kind == IR_TYPE_RESOURCE ? RANDOM_BUFFER_WORDS : words_before(type, type->count);
}

static void copy_words(Word *to, const Word *from, const IrType *type) {
    memcpy(to, from, size_of(type) * sizeof *to);
}

static void spell_constant(IrModule *module, IrValue value, Word *words) {
    IrConstant constant = *ir_constant(module, value);
    if (constant.type->kind == IR_TYPE_SCALAR)
        *words =
            (constant.kind == IR_CONSTANT_SCALAR ? constant.bits
                                                 : JUNK & ir_scalar_mask(constant.type->scalar));
    else
        for (uint32_t i = 0; i < constant.type->count; i++)
            spell_constant(module, ir_constant_part(module, value, i),
                           words + words_before(constant.type, i));
}

static Value operand(const Frame *frame, IrValue at, uint32_t index) {
    IrValue name = ir_operand(frame->function, at, index);
    Value value = {{0}};
    if (ir_is_constant(name))
        spell_constant(frame->machine->module, name, value.words);
    else if (ir_is_global(name))
        value.words[0] = frame->machine->addresses[ir_value_index(name)];
    else
        value = frame->values[name];
    return value;
}

static const IrType *operand_type(const Frame *frame, IrValue at, uint32_t index) {
    return ir_value_type(frame->machine->module, frame->function,
                         ir_operand(frame->function, at, index));
}

static uint32_t allocate(Machine *machine, const IrType *type) {
    if (machine->used + MAX_WORDS > MEMORY_WORDS)
        job_fatal(machine->module->job, 0, "the program ran out of memory");
    machine->used += size_of(type);
    return machine->used - size_of(type);
}

static Word fold(const Frame *frame, IrOp op, IrScalar scalar, const Word *operands) {
    Word result = 0;
    if (!ir_fold_scalar(op, scalar, operands, &result))
        job_fatal(frame->machine->module->job, 0, "cannot run '%s'", ir_op_name(op));
    return result;
}

// The words of `a` are `stride` apart.
static Word dot(const Frame *frame, IrScalar scalar, uint32_t count, const Word *a, size_t stride,
                const Word *b) {
    Word sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        Word product = fold(frame, IR_MULTIPLY, scalar, (Word[]){a[i * stride], b[i], 0});
        sum = fold(frame, IR_ADD, scalar, (Word[]){sum, product, 0});
    }
    return sum;
}

static Word multiply_matrices(const Frame *frame, IrValue at, const Value *in, uint32_t lane) {
    const IrType *a = operand_type(frame, at, 0), *b = operand_type(frame, at, 1);
    if (b->kind == IR_TYPE_SCALAR)
        return dot(frame, a->scalar, 1, in[0].words + lane, 1, in[1].words);
    uint32_t rows = a->kind == IR_TYPE_MATRIX ? a->element->count : 1;
    return dot(frame, a->scalar, a->count, in[0].words + lane % rows, rows,
               in[1].words + (size_t)(lane / rows) * a->count);
}

static Word compute_lane(const Frame *frame, IrValue at, const Value *in, uint32_t lane) {
    const IrInstruction *instruction = &frame->function->code.items[at];
    const IrType *first = operand_type(frame, at, 0);
    Word bits[] = {in[0].words[lane], in[1].words[lane], in[2].words[lane]};
    uint32_t picked = instruction->imm >> (8 * (lane % 4)) & UINT8_MAX;
    switch (instruction->op) {
    case IR_SHUFFLE:
        return picked < first->count ? in[0].words[picked] : in[1].words[picked - first->count];
    case IR_SELECT:
        return bits[in[0].words[first->count > 1 ? lane : 0] ? 1 : 2];
    case IR_CONVERT:
        return ir_convert_scalar(first->scalar, instruction->type->scalar, bits[0]);
    case IR_EXTRACT_LANE:
        return in[0].words[in[1].words[0] % first->count];
    case IR_INSERT_LANE:
        return in[2].words[0] == lane ? in[1].words[0] : in[0].words[lane];
    case IR_BITCAST:
        return bits[0];
    case IR_DOT:
        return dot(frame, first->scalar, first->count, in[0].words, 1, in[1].words);
    case IR_MATRIX_MULTIPLY:
        return multiply_matrices(frame, at, in, lane);
    case IR_TRANSPOSE:
        return in[0].words[lane % first->count * first->element->count + lane / first->count];
    default:
        return fold(frame, instruction->op, first->scalar, bits);
    }
}

static Word *memory_at(const Machine *machine, Word pointer) {
    if (pointer == NOWHERE)
        job_fatal(machine->module->job, 0, "the program uses an index that is out of range");
    return machine->memory + pointer;
}

static Word point_to_part(const IrType *whole, Word pointer, Word index) {
    bool is_inside = index < (whole->count > 0 ? whole->count : RANDOM_BUFFER_WORDS);
    return pointer != NOWHERE && is_inside ? pointer + words_before(whole, (uint32_t)index)
                                           : NOWHERE;
}

static Word point_into_buffer(Word handle, Word index) {
    return handle != NOWHERE && index < RANDOM_BUFFER_WORDS ? handle + index : NOWHERE;
}

// The ops that reach a buffer. A structured one holds words.
static Value use_buffer(const Frame *frame, IrValue at, const Value *in) {
    const IrInstruction *instruction = &frame->function->code.items[at];
    Word handle = in[0].words[0], index = in[1].words[0];
    Value out = {{0}};
    if (instruction->op == IR_CONTENTS || instruction->op == IR_ELEMENT) {
        out.words[0] = point_into_buffer(handle, index);
        return out;
    }
    index = instruction->op == IR_ROW_LOAD ? index * ROW_WORDS : index / WORD_BYTES;
    Word *words = memory_at(frame->machine, point_into_buffer(handle, index));
    if (instruction->op == IR_RAW_STORE)
        copy_words(words, in[2].words, operand_type(frame, at, 2));
    else
        copy_words(out.words, words, instruction->type);
    return out;
}

static Value compute(const Frame *frame, IrValue at) {
    Machine *machine = frame->machine;
    const IrInstruction *instruction = &frame->function->code.items[at];
    const IrType *type = instruction->type;
    Value in[MAX_OPERANDS], out = {{0}};
    for (uint32_t i = 0; i < max_u32(instruction->operand_count, 3); i++)
        in[i] = i < instruction->operand_count ? operand(frame, at, i) : out;
    if (ir_op_is(instruction->op, IR_CLASS_BUFFER))
        return use_buffer(frame, at, in);
    switch (instruction->op) {
    case IR_VARIABLE:
        out.words[0] = frame->values[at].words[0];
        if (!out.words[0])
            out.words[0] = allocate(machine, type->element);
        spell_constant(machine->module, ir_undefined(machine->module, type->element),
                       machine->memory + out.words[0]);
        break;
    case IR_ACCESS:
    case IR_COMPONENT:
        out.words[0] =
            point_to_part(operand_type(frame, at, 0)->element, in[0].words[0], in[1].words[0]);
        break;
    case IR_LOAD:
        if (type->has_handles)
            return in[0];
        copy_words(out.words, memory_at(machine, in[0].words[0]), type);
        break;
    case IR_STORE:
        copy_words(memory_at(machine, in[0].words[0]), in[1].words, operand_type(frame, at, 1));
        break;
    case IR_CONSTRUCT:
        for (uint32_t i = 0, filled = 0; i < instruction->operand_count; i++) {
            copy_words(out.words + filled, in[i].words, operand_type(frame, at, i));
            filled += size_of(operand_type(frame, at, i));
        }
        break;
    case IR_EXTRACT:
        copy_words(out.words,
                   in[0].words + words_before(operand_type(frame, at, 0), instruction->imm), type);
        break;
    case IR_INSERT:
        out = in[0];
        copy_words(out.words + words_before(type, instruction->imm), in[1].words,
                   operand_type(frame, at, 1));
        break;
    case IR_CALL:
        return run(machine, machine->module->functions.items[instruction->imm], in);
    default:
        for (uint32_t lane = 0; lane < size_of(type); lane++)
            out.words[lane] = compute_lane(frame, at, in, lane);
    }
    return out;
}

// Gives the merges after `bracket` the jump's operands from `first` on, all at once.
static IrValue arrive(Frame *frame, IrValue bracket, IrValue jump, uint32_t first) {
    Arena *scratch = &frame->machine->module->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    IrValue after = opt_skip_merges(frame->function, bracket);
    Value *passed = NEW_ARRAY(scratch, Value, after - bracket);
    for (IrValue at = bracket + 1; at < after; at++)
        passed[at - bracket] = jump ? operand(frame, jump, first++) : operand(frame, at, 0);
    memcpy(frame->values + bracket, passed, (after - bracket) * sizeof *passed);
    arena_rewind(scratch, mark);
    return after;
}

static IrValue choose_case(const Frame *frame, IrValue label) {
    const IrInstruction *code = frame->function->code.items;
    IrValue fallback = IR_NONE;
    for (IrValue at = label + 1; code[at].op == IR_CASE; at = frame->outline[at].next) {
        for (uint32_t i = 0; i < code[at].operand_count; i++)
            if (operand(frame, at, i).words[0] == operand(frame, label, 0).words[0])
                return at;
        fallback = code[at].imm ? at : fallback;
    }
    return fallback;
}

static IrValue step(Frame *frame, IrValue at) {
    const IrInstruction *instruction = &frame->function->code.items[at];
    IrValue label = instruction->operand_count > 0 ? ir_operand(frame->function, at, 0) : IR_NONE;
    switch (instruction->op) {
    case IR_BLOCK:
    case IR_LOOP:
        return arrive(frame, at, IR_NONE, 0);
    case IR_IF:
        return (operand(frame, at, 0).words[0] ? at : frame->outline[at].next) + 1;
    case IR_SWITCH:
        return arrive(frame, choose_case(frame, at), IR_NONE, 0);
    case IR_EXIT:
        return arrive(frame, frame->outline[label].end, at, 1);
    case IR_CONTINUE:
        return arrive(frame, frame->outline[label].next, at, 1);
    case IR_FALLTHROUGH:
        return arrive(frame, at + 1, at, 1);
    case IR_REPEAT:
        if (operand(frame, at, 1).words[0])
            return arrive(frame, label, at, 2);
        return arrive(frame, at + 1, at, 2 + instruction->imm);
    case IR_UNREACHABLE:
        job_fatal(frame->machine->module->job, 0, "the program reached 'unreachable'");
    default:
        frame->values[at] = compute(frame, at);
        return at + 1;
    }
}

static Value run(Machine *machine, const IrFunction *function, const Value *arguments) {
    Job *job = machine->module->job;
    ArenaMark mark = arena_mark(&job->scratch);
    uint32_t used = machine->used;
    Frame frame = {machine, function, opt_outline(job, function),
                   NEW_ARRAY(&job->scratch, Value, function->code.count)};
    IrValue at = 1;
    for (; at <= function->parameter_count; at++)
        frame.values[at] = arguments[at - 1];
    for (; function->code.items[at].op != IR_RETURN; at = step(&frame, at))
        if (++machine->steps > MAX_STEPS)
            job_fatal(job, 0, "the program does not end");
    Value result = operand(&frame, at, 0);
    machine->used = used;
    arena_rewind(&job->scratch, mark);
    return result;
}

uint32_t interpret_module(IrModule *module, uint32_t seed) {
    Arena *scratch = &module->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    Machine machine = {.module = module, .used = 1};
    machine.memory = arena_alloc_raw(scratch, MEMORY_WORDS * sizeof(Word));
    machine.addresses = NEW_ARRAY(scratch, uint32_t, module->globals.count);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const IrGlobal *global = module->globals.items[i];
        machine.addresses[i] = allocate(&machine, global->type);
        Word *words = machine.memory + machine.addresses[i];
        // A pass may replace a groupshared global, so what it starts with does not depend on `i`.
        uint32_t first = global->space == IR_SPACE_WORKGROUP ? 0 : i * MAX_WORDS;
        for (uint32_t word = 0; word < size_of(global->type); word++)
            words[word] = hash_mix(seed + 1, first + word + 1);
        if (global->initialiser)
            spell_constant(module, global->initialiser, words);
    }
    const Value no_arguments = {{0}};
    run(&machine, module->entry_points.items[0]->function, &no_arguments);
    uint32_t hash = 0;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const IrGlobal *global = module->globals.items[i];
        bool is_seen = global->space == IR_SPACE_OUTPUT || global->space == IR_SPACE_HANDLE;
        for (uint32_t word = 0; is_seen && word < size_of(global->type); word++)
            hash = hash_mix(hash + 1, machine.memory[machine.addresses[i] + word]);
    }
    arena_rewind(scratch, mark);
    return hash;
}
