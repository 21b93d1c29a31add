// Runs the IR that generate.c makes. Every value is a few words, and a pointer is a word's
// position.
#include "ir/fold.h"
#include "opt/rewrite.h"
#include "random.h"

enum { MAX_WORDS = 12, MEMORY_WORDS = 1 << 18, MAX_STEPS = 50000000, JUNK = 0x5EED1E55 };

typedef struct Value {
    uint32_t words[MAX_WORDS];
} Value;

typedef struct Machine {
    IrModule *module;
    uint32_t *memory, used;
    uint32_t *addresses; // of the globals
    uint32_t hash, steps;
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
    return words_before(type, type->count);
}

static void copy_words(uint32_t *to, const uint32_t *from, const IrType *type) {
    memcpy(to, from, size_of(type) * sizeof *to);
}

static void spell_constant(IrModule *module, IrValue value, uint32_t *words) {
    IrConstant constant = *ir_constant(module, value);
    if (constant.type->kind == IR_TYPE_SCALAR)
        *words = (uint32_t)(constant.kind == IR_CONSTANT_SCALAR
                                ? constant.bits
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

static uint32_t compute_lane(const Frame *frame, IrValue at, const Value *in, uint32_t lane) {
    const IrInstruction *instruction = &frame->function->code.items[at];
    const IrType *first = operand_type(frame, at, 0);
    uint64_t bits[] = {in[0].words[lane], in[1].words[lane], in[2].words[lane]}, result = 0;
    uint32_t picked = instruction->imm >> (8 * lane) & UINT8_MAX;
    switch (instruction->op) {
    case IR_SHUFFLE:
        return picked < first->count ? in[0].words[picked] : in[1].words[picked - first->count];
    case IR_SELECT:
        return (uint32_t)bits[in[0].words[first->count > 1 ? lane : 0] ? 1 : 2];
    case IR_CONVERT:
        return (uint32_t)ir_convert_scalar(first->scalar, instruction->type->scalar, bits[0]);
    case IR_EXTRACT_LANE:
        return in[0].words[in[1].words[0] % first->count];
    case IR_INSERT_LANE:
        return in[2].words[0] == lane ? in[1].words[0] : in[0].words[lane];
    default:
        if (!ir_fold_scalar(instruction->op, first->scalar, bits, &result))
            job_fatal(frame->machine->module->job, 0, "cannot run '%s'",
                      ir_op_name(instruction->op));
        return (uint32_t)result;
    }
}

static Value compute(const Frame *frame, IrValue at) {
    Machine *machine = frame->machine;
    const IrInstruction *instruction = &frame->function->code.items[at];
    const IrType *type = instruction->type;
    Value in[4] = {{{0}}}, out = {{0}};
    for (uint32_t i = 0; i < instruction->operand_count && i < COUNT_OF(in); i++)
        in[i] = operand(frame, at, i);
    switch (instruction->op) {
    case IR_VARIABLE:
        out.words[0] = frame->values[at].words[0];
        if (!out.words[0])
            out.words[0] = allocate(machine, type->element);
        spell_constant(machine->module, ir_undefined(machine->module, type->element),
                       machine->memory + out.words[0]);
        break;
    case IR_ACCESS:
        out.words[0] =
            in[0].words[0] + words_before(operand_type(frame, at, 0)->element, in[1].words[0] % 4);
        break;
    case IR_LOAD:
        copy_words(out.words, machine->memory + in[0].words[0], type);
        break;
    case IR_STORE:
        copy_words(machine->memory + in[0].words[0], in[1].words, operand_type(frame, at, 1));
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
    case IR_PRINTF:
        machine->hash = hash_mix(machine->hash + 1, in[0].words[0]);
        break;
    default:
        for (uint32_t lane = 0; lane < type->count; lane++)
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
    machine.memory = arena_alloc_raw(scratch, MEMORY_WORDS * sizeof(uint32_t));
    machine.addresses = NEW_ARRAY(scratch, uint32_t, module->globals.count);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const IrGlobal *global = module->globals.items[i];
        machine.addresses[i] = allocate(&machine, global->type);
        uint32_t *words = machine.memory + machine.addresses[i];
        for (uint32_t word = 0; word < size_of(global->type); word++)
            words[word] = hash_mix(seed + 1, i * MAX_WORDS + word + 1);
        if (global->initialiser)
            spell_constant(module, global->initialiser, words);
    }
    const Value no_arguments = {{0}};
    run(&machine, module->entry_points.items[0]->function, &no_arguments);
    for (uint32_t i = 0; i < module->globals.count; i++)
        if (module->globals.items[i]->space == IR_SPACE_OUTPUT)
            machine.hash = hash_mix(machine.hash, machine.memory[machine.addresses[i]]);
    arena_rewind(scratch, mark);
    return machine.hash;
}
