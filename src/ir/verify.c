// The verifier's rules of structure: regions, visibility, merges and the legal form.
#include "ir/verify.h"

#include "ir/text.h"

typedef struct Construct {
    IrValue label;
    IrValue region; // the instruction that began the current region
    bool has_default;
} Construct;

typedef struct Facts {
    IrValue region; // that the instruction is in
    IrValue end;    // of a label
    IrValue next;   // of a region's start: the instruction that ends the region
    bool is_open;   // of a region's start
    bool is_exited; // of a label
} Facts;

typedef struct Verifier {
    IrModule *module;
    const IrFunction *function;
    const IrInstruction *code;
    const char *after;
    IrValue at;
    Facts *facts;
    VEC(Construct) open; // the first stands for the function's body
} Verifier;

static void require(const Verifier *verifier, bool holds, const char *rule) {
    if (holds)
        return;
    Job *job = verifier->module->job;
    Text text = {.arena = &job->arena};
    ir_print_instruction(&text, verifier->module, verifier->function, verifier->at);
    const IrInstruction *instruction = &verifier->code[verifier->at];
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        IrValue operand = ir_operand(verifier->function, verifier->at, i);
        if (ir_is_instruction(operand) && operand < verifier->function->code.count) {
            text_puts(&text, "\n    where ");
            ir_print_instruction(&text, verifier->module, verifier->function, operand);
        }
    }
    job_fatal(job, instruction->loc, "internal error: after %s, in '%s', %s\n    %s",
              verifier->after, atom_text(&job->atoms, verifier->function->name), rule,
              text_finish(&text).data);
}

static IrOp op_at(const Verifier *verifier, IrValue at) {
    return at < verifier->function->code.count ? verifier->code[at].op : IR_NOTHING;
}

static const IrType *type_of(const Verifier *verifier, IrValue value) {
    require(verifier, value != IR_NONE, "an operand is missing");
    return ir_value_type(verifier->module, verifier->function, value);
}

static void match_brackets(Verifier *verifier) {
    Arena *scratch = &verifier->module->job->scratch;
    vec_push(scratch, &verifier->open, (Construct){0});
    for (IrValue at = 1; at < verifier->function->code.count; at++) {
        verifier->at = at;
        IrEffects effects = ir_op_effects(op_at(verifier, at));
        if (effects & IR_EFFECT_OPENS)
            vec_push(scratch, &verifier->open, (Construct){.label = at, .region = at});
        if (!(effects & (IR_EFFECT_DIVIDES | IR_EFFECT_CLOSES)))
            continue;
        require(verifier, verifier->open.count > 1, "no construct is open");
        Construct *construct = &vec_last(&verifier->open);
        verifier->facts[construct->region].next = at;
        construct->region = at;
        if (effects & IR_EFFECT_CLOSES)
            verifier->facts[vec_pop(&verifier->open).label].end = at;
    }
    require(verifier, verifier->open.count == 1, "a construct has no end");
    require(verifier, ir_op_effects(op_at(verifier, verifier->at)) & IR_EFFECT_TERMINATES,
            "the body has no terminator");
}

static bool is_inside(const Verifier *verifier, IrValue label) {
    return ir_is_instruction(label) && label < verifier->at &&
           verifier->facts[label].end > verifier->at;
}

static void check_operands(const Verifier *verifier, const IrInstruction *instruction) {
    uint32_t count = ir_op_rows[instruction->op].operand_count;
    require(verifier, count == IR_VARIADIC || count == instruction->operand_count,
            "the count of operands is wrong");
    bool has_label = ir_op_is(instruction->op, IR_CLASS_JUMP);
    require(verifier, !has_label || instruction->operand_count > 0, "the label is missing");
    const IrValue *operands = ir_operands(verifier->function, instruction);
    require(verifier, !has_label || is_inside(verifier, operands[0]), "the label is not around it");
    for (uint32_t i = has_label; i < instruction->operand_count; i++) {
        IrValue value = operands[i];
        if (!ir_is_instruction(value))
            continue;
        require(verifier, value < verifier->at, "an operand comes later");
        IrValue region = verifier->facts[value].region;
        bool is_loop_parameter = op_at(verifier, value) == IR_PARAMETER &&
                                 op_at(verifier, region) == IR_LOOP && is_inside(verifier, region);
        require(verifier, verifier->facts[region].is_open || is_loop_parameter,
                "an operand is not visible");
        require(verifier, verifier->code[value].type->kind != IR_TYPE_VOID,
                "an operand has no value");
    }
}

// The values must match the run of `op` instructions after `start`.
static void check_merge(const Verifier *verifier, IrValue start, IrOp op, const IrValue *values,
                        uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        require(verifier, op_at(verifier, start + 1 + i) == op, "it passes too many values");
        require(verifier,
                ir_type_fits(verifier->module, type_of(verifier, values[i]),
                             verifier->code[start + 1 + i].type),
                "a value's type is not that of its merge");
    }
    require(verifier, op_at(verifier, start + 1 + count) != op, "it passes too few values");
}

static bool is_bool(const IrType *type) {
    return type->kind == IR_TYPE_SCALAR && type->scalar == IR_BOOL;
}

static void check_terminator(Verifier *verifier, const IrInstruction *instruction) {
    const IrValue *operands = ir_operands(verifier->function, instruction);
    uint32_t count = instruction->operand_count;
    IrValue label = count > 0 ? operands[0] : IR_NONE;
    const Construct *innermost = &vec_last(&verifier->open);
    IrValue region_end = verifier->facts[innermost->region].next;
    require(verifier,
            verifier->at + 1 == (region_end ? region_end : verifier->function->code.count),
            "something follows a terminator");
    uint64_t again = 0;
    switch (instruction->op) {
    case IR_EXIT:
        verifier->facts[label].is_exited = true;
        check_merge(verifier, verifier->facts[label].end, IR_RESULT, operands + 1, count - 1);
        break;
    case IR_CONTINUE:
        require(verifier, op_at(verifier, label) == IR_LOOP, "the label is not a loop's");
        check_merge(verifier, verifier->facts[label].next, IR_PARAMETER, operands + 1, count - 1);
        break;
    case IR_FALLTHROUGH:
        require(verifier, innermost->label == label && op_at(verifier, region_end) == IR_CASE,
                "no case follows");
        check_merge(verifier, region_end, IR_PARAMETER, operands + 1, count - 1);
        return;
    case IR_REPEAT:
        require(verifier, innermost->label == label && verifier->facts[label].next < verifier->at,
                "it does not end its loop's continuing region");
        require(verifier, count >= 2 + instruction->imm && is_bool(type_of(verifier, operands[1])),
                "it needs a bool and the parameters");
        if (!ir_scalar_constant(verifier->module, operands[1], &again) || !again)
            verifier->facts[label].is_exited = true;
        check_merge(verifier, label, IR_PARAMETER, operands + 2, instruction->imm);
        check_merge(verifier, verifier->facts[label].end, IR_RESULT,
                    operands + 2 + instruction->imm, count - 2 - instruction->imm);
        return;
    case IR_RETURN:
        require(verifier,
                ir_type_fits(verifier->module,
                             label ? type_of(verifier, label) : ir_void_type(verifier->module),
                             verifier->function->result),
                "the value is not of the function's result type");
        label = IR_NONE;
        break;
    default:
        return;
    }
    for (uint32_t depth = verifier->open.count - 1; depth > 0; depth--) {
        const Construct *crossed = &verifier->open.items[depth];
        require(verifier, op_at(verifier, crossed->region) != IR_CONTINUING,
                "it leaves a continuing region");
        if (crossed->label == label)
            break;
    }
}

static void check_case(Verifier *verifier, const IrInstruction *instruction) {
    Construct *construct = &vec_last(&verifier->open);
    require(verifier, !(instruction->imm && construct->has_default), "it is a second default");
    require(verifier, instruction->imm || instruction->operand_count > 0, "it has no constant");
    construct->has_default |= instruction->imm != 0;
    const IrType *selector = type_of(verifier, ir_operand(verifier->function, construct->label, 0));
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        IrValue constant = ir_operand(verifier->function, verifier->at, i);
        require(verifier, ir_is_constant(constant) && type_of(verifier, constant) == selector,
                "a case is not a constant of the selector's type");
    }
}

static void close_region(Verifier *verifier, const IrInstruction *instruction) {
    Construct *construct = &vec_last(&verifier->open);
    IrOp op = instruction->op, region = op_at(verifier, construct->region);
    IrOp before = op_at(verifier, verifier->at - 1);
    require(verifier, before == IR_SWITCH || (ir_op_effects(before) & IR_EFFECT_TERMINATES),
            "the region before has no terminator");
    bool fits = op == IR_END;
    if (region == IR_IF || region == IR_LOOP)
        fits = op == (region == IR_IF ? IR_ELSE : IR_CONTINUING);
    else if (region == IR_SWITCH || region == IR_CASE)
        fits = op == IR_CASE || (op == IR_END && construct->has_default);
    require(verifier, fits, "the construct's regions are wrong");
    if (op == IR_CASE)
        check_case(verifier, instruction);

    verifier->facts[construct->region].is_open = false;
    verifier->facts[verifier->at].is_open = true;
    construct->region = verifier->at;
    if (op != IR_END)
        return;
    require(verifier,
            verifier->facts[construct->label].is_exited ||
                op_at(verifier, verifier->at + 1) == IR_UNREACHABLE,
            "nothing exits the construct, but code follows it");
    verifier->open.count--;
}

static void open_construct(Verifier *verifier, IrOp op) {
    if (op == IR_IF || op == IR_SWITCH) {
        const IrType *type = type_of(verifier, ir_operand(verifier->function, verifier->at, 0));
        require(verifier, type->kind == IR_TYPE_SCALAR, "the operand is not a scalar");
        require(verifier, op == IR_IF ? is_bool(type) : ir_scalar_is_integer(type->scalar),
                "the operand's type is wrong");
    }
    require(verifier, op != IR_SWITCH || op_at(verifier, verifier->at + 1) == IR_CASE,
            "no case follows");
    verifier->facts[verifier->at].is_open = true;
    vec_push(&verifier->module->job->scratch, &verifier->open,
             (Construct){.label = verifier->at, .region = verifier->at});
}

static void check_merging(const Verifier *verifier, const IrInstruction *instruction) {
    IrOp before = op_at(verifier, verifier->at - 1);
    IrOp region = op_at(verifier, vec_last(&verifier->open).region);
    const IrType *type = instruction->type;
    if (instruction->op == IR_ARGUMENT) {
        require(verifier,
                verifier->at <= verifier->function->parameter_count &&
                    instruction->imm == verifier->at - 1 &&
                    type == verifier->function->parameters[instruction->imm].type,
                "it does not match the function's parameter");
        return;
    }
    require(verifier, type->kind != IR_TYPE_VOID, "a merge has no type");
    require(verifier, type->kind != IR_TYPE_POINTER || type->space == IR_SPACE_PHYSICAL,
            "a pointer is merged");
    if (instruction->op == IR_RESULT) {
        require(verifier, before == IR_END || before == IR_RESULT, "it does not follow an end");
        return;
    }
    require(verifier,
            (region == IR_LOOP || region == IR_CONTINUING || region == IR_CASE) &&
                (before == region || before == IR_PARAMETER),
            "it does not start a region that has parameters");
    IrValue initial = ir_operand(verifier->function, verifier->at, 0);
    require(verifier,
            region == IR_CONTINUING
                ? initial == IR_NONE
                : ir_type_fits(verifier->module, type_of(verifier, initial), type),
            "the initial value is wrong");
}

static void check_legal(const Verifier *verifier, const IrInstruction *instruction) {
    IrOp op = instruction->op;
    require(verifier, op != IR_PRECISE && op != IR_NON_UNIFORM, "a marker remains");
    if (instruction->type->has_handles)
        require(verifier,
                (op == IR_LOAD || op == IR_ELEMENT) &&
                    instruction->type->kind == IR_TYPE_RESOURCE &&
                    ir_root_global(verifier->module, verifier->function, verifier->at),
                "a handle is not loaded from a global");
    require(verifier, op != IR_VARIABLE || !instruction->type->element->has_handles,
            "a variable holds handles");
    for (uint32_t i = 0; op == IR_CALL && i < instruction->operand_count; i++) {
        IrValue argument = ir_operand(verifier->function, verifier->at, i);
        const IrType *type = type_of(verifier, argument);
        require(verifier,
                type->space == IR_SPACE_PHYSICAL || op_at(verifier, argument) != IR_ACCESS,
                "it passes a part of a variable");
    }
}

static void check_scalar(const Verifier *verifier, const IrInstruction *instruction) {
    IrOp op = instruction->op;
    if (verifier->module->options->shader_model >= 69) // which has vectors of its own
        return;
    bool may_be_wide = op == IR_CONSTRUCT || op == IR_EXTRACT || op == IR_BITCAST ||
                       !ir_op_is(op, IR_CLASSES_VALUE | IR_CLASS_MERGE | IR_CLASS_DERIVATIVE);
    require(verifier, may_be_wide || !ir_is_composite(instruction->type), "it is not scalar");
    for (uint32_t i = 0; op != IR_EXTRACT && i < instruction->operand_count; i++) {
        IrValue operand = ir_operand(verifier->function, verifier->at, i);
        if (ir_is_instruction(operand) && verifier->code[operand].type->kind == IR_TYPE_VECTOR)
            require(verifier, op != IR_CONSTRUCT && op_at(verifier, operand) == IR_CONSTRUCT,
                    "a vector is not constructed from scalars");
    }
}

static void check_instruction(Verifier *verifier) {
    const IrInstruction *instruction = &verifier->code[verifier->at];
    IrEffects effects = ir_op_effects(instruction->op);
    verifier->facts[verifier->at].region = vec_last(&verifier->open).region;
    require(verifier, instruction->op != IR_NOTHING, "a placeholder remains");
    require(verifier,
            verifier->at > verifier->function->parameter_count || instruction->op == IR_ARGUMENT,
            "an argument is missing");
    check_operands(verifier, instruction);
    if (effects & IR_EFFECT_OPENS) {
        open_construct(verifier, instruction->op);
    } else if (effects & (IR_EFFECT_DIVIDES | IR_EFFECT_CLOSES)) {
        close_region(verifier, instruction);
    } else if (effects & IR_EFFECT_TERMINATES) {
        check_terminator(verifier, instruction);
    } else if (effects & IR_EFFECT_MERGES) {
        check_merging(verifier, instruction);
    } else {
        const char *error = ir_type_error(verifier->module, verifier->function, instruction);
        require(verifier, !error, error);
    }
    if (verifier->module->form != IR_FORM_SOURCE)
        check_legal(verifier, instruction);
    if (verifier->module->form == IR_FORM_SCALAR)
        check_scalar(verifier, instruction);
}

void ir_verify_function(IrModule *module, const IrFunction *function, const char *after) {
    if (function->code.count == 0)
        return;
    Arena *scratch = &module->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    Verifier verifier = {.module = module,
                         .function = function,
                         .code = function->code.items,
                         .after = after,
                         .facts = NEW_ARRAY(scratch, Facts, function->code.count)};
    match_brackets(&verifier);
    verifier.facts[0].is_open = true;
    for (verifier.at = 1; verifier.at < function->code.count; verifier.at++)
        check_instruction(&verifier);
    arena_rewind(scratch, mark);
}

// A constant expression is typed as the same instruction would be.
static void verify_expression(IrModule *module, const IrConstant *constant, const char *after) {
    IrInstruction code[] = {{.type = ir_void_type(module)},
                            {.type = constant->type,
                             .op = (uint8_t)constant->op,
                             .operand_count = ir_op_rows[constant->op].operand_count}};
    IrFunction function = {.code.items = code};
    function.operands.items =
        COPY_ARRAY(&module->job->arena, constant->parts, code[1].operand_count);
    const char *error = ir_type_error(module, &function, &code[1]);
    if (error)
        job_fatal(module->job, 0, "internal error: after %s, in the constant '%s', %s", after,
                  atom_text(&module->job->atoms, constant->name), error);
}

void ir_verify_module(IrModule *module, const char *after) {
    for (uint32_t i = 0; i < module->constants.count; i++)
        if (module->constants.items[i].op)
            verify_expression(module, &module->constants.items[i], after);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const IrGlobal *global = module->globals.items[i];
        IrValue initialiser = global->initialiser;
        if (initialiser && (global->space != IR_SPACE_PRIVATE || !ir_is_constant(initialiser) ||
                            ir_constant(module, initialiser)->type != global->type))
            job_fatal(module->job, global->loc, "internal error: after %s, '%s' starts wrongly",
                      after, atom_text(&module->job->atoms, global->name));
    }
    for (uint32_t i = 0; i < module->functions.count; i++)
        ir_verify_function(module, module->functions.items[i], after);
}
