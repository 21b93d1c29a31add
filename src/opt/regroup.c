// Regroups products of floats, so that they take fewer multiplications:
//
//     colour * a * fade * b     colour * (a * b * fade)
//     dot(v * s, w)             dot(v, w) * s
//     x * a + x * b             x * (a + b)
//     (A * B) * v               A * (B * v)
//
// A tree is the multiplications that feed one another and nothing else. Its factors are sorted into
// tiers, from constants up to vectors, and those of one tier are multiplied together first. So a
// vector is scaled once, and what is the same in each copy or round of a loop can be shared or
// hoisted. Factors are merged where the source multiplies them, so none has to live any longer.
//
// All of this changes rounding. It leaves alone what is `precise`, and halves, which would
// overflow. A position must come out the same in each shader that draws a mesh, whatever else uses
// its terms, so the stages that compute one get only the last rule, and it ignores other uses.
#include "base/number.h"
#include "opt/rewrite.h"
#include "opt/uses.h"

enum { MAX_CHAINED_USES = 3, MAX_CHAIN_DEPTH = 3, MANY_USES = 3 };

// A value is steady if it is the same for all invocations, or all round the loop that uses it, or
// if it has many uses, as in a loop that has been unrolled.
typedef enum Tier {
    TIER_CONSTANT,
    TIER_STEADY_SCALAR,
    TIER_SCALAR,
    TIER_STEADY_VECTOR,
    TIER_VECTOR,
    TIER_COUNT
} Tier;

// For each tier, the product of its factors so far, or IR_NONE.
typedef struct Product {
    IrValue tiers[TIER_COUNT];
} Product;

typedef struct Node {
    IrValue region, loop; // the innermost around it
    IrValue varies_from;  // the last instruction that it depends on and that is not uniform
    uint8_t tiers;        // a bit for each that the tree up to here has
    bool gains;           // two factors of that tree would meet sooner
    bool is_inner;        // it is regrouped as a part of its user
    bool is_regrouped;
    Product *product; // of an inner node, once it is reached
} Node;

typedef struct Regrouper {
    Rewriter rewriter;
    const IrModule *module;
    const IrFunction *source;
    const uint32_t *use_counts;
    Node *nodes;
    bool computes_position;
} Regrouper;

// Finding the trees

static bool is_loose(const IrFunction *function, IrValue value, IrOp op) {
    if (ir_op_of(function, value) != op)
        return false;
    const IrInstruction *instruction = &function->code.items[value];
    return instruction->type->scalar == IR_F32 && !(instruction->flags & IR_FLAG_PRECISE);
}

// The scalar that fills every lane of the value, or IR_NONE.
static IrValue scalar_of(const Regrouper *regrouper, IrValue value) {
    const IrFunction *source = regrouper->source;
    const IrType *type = ir_value_type(regrouper->module, source, value);
    if (type->kind == IR_TYPE_SCALAR)
        return value;
    const IrValue *parts = NULL;
    if (ir_is_constant(value) &&
        ir_constant(regrouper->module, value)->kind == IR_CONSTANT_COMPOSITE)
        parts = ir_constant(regrouper->module, value)->parts;
    else if (ir_op_of(source, value) == IR_CONSTRUCT &&
             source->code.items[value].operand_count == type->count)
        parts = ir_operands(source, &source->code.items[value]);
    for (uint32_t i = 1; parts && i < type->count; i++)
        if (parts[i] != parts[0])
            return IR_NONE;
    return parts ? parts[0] : IR_NONE;
}

static Tier tier_of(const Regrouper *regrouper, IrValue factor, IrValue user) {
    IrValue scalar = scalar_of(regrouper, factor);
    if (ir_is_constant(scalar))
        return TIER_CONSTANT;
    IrValue value = scalar ? scalar : factor;
    value = ir_is_instruction(value) ? value : IR_NONE;
    bool is_steady = regrouper->nodes[value].varies_from <= regrouper->nodes[user].loop ||
                     regrouper->use_counts[value] >= MANY_USES;
    if (scalar)
        return is_steady ? TIER_STEADY_SCALAR : TIER_SCALAR;
    return is_steady ? TIER_STEADY_VECTOR : TIER_VECTOR;
}

// A huge or tiny constant is there to overflow, or to keep something else from doing so.
static bool is_extreme(const Regrouper *regrouper, IrValue factor) {
    uint64_t bits = 0;
    if (!ir_is_constant(factor) ||
        !ir_scalar_constant(regrouper->module, scalar_of(regrouper, factor), &bits))
        return false;
    double size = float_from_bits(bits & INT32_MAX, 32);
    return !(size > 1e-6 && size < 1e6);
}

// Whether the operand is a product that only this instruction uses, in the same region.
static bool is_own_product(const Regrouper *regrouper, IrValue operand, IrValue user) {
    return ir_is_instruction(operand) && regrouper->nodes[operand].tiers &&
           regrouper->use_counts[operand] == 1 &&
           regrouper->nodes[operand].region == regrouper->nodes[user].region;
}

// In `x * a + x * b`: x, and then a and b.
typedef struct Factoring {
    IrValue common, rests[2];
} Factoring;

static Factoring factor_sum(const Regrouper *regrouper, IrValue sum) {
    const IrFunction *source = regrouper->source;
    const IrValue *terms[2];
    for (uint32_t i = 0; i < 2; i++) {
        IrValue term = ir_operand(source, sum, i);
        if (!is_own_product(regrouper, term, sum) || ir_op_of(source, term) != IR_MULTIPLY ||
            regrouper->nodes[term].gains)
            return (Factoring){0};
        terms[i] = ir_operands(source, &source->code.items[term]);
    }
    for (uint32_t i = 0; i < 2; i++)
        for (uint32_t j = 0; j < 2; j++)
            if (terms[0][i] == terms[1][j])
                return (Factoring){terms[0][i], {terms[0][1 - i], terms[1][1 - j]}};
    return (Factoring){0};
}

static void weigh_product(Regrouper *regrouper, IrValue at) {
    enum { SCALARS = (1 << TIER_STEADY_VECTOR) - 1 };
    Node *node = &regrouper->nodes[at];
    uint8_t tiers[2];
    bool gains = false;
    for (uint32_t i = 0; i < 2; i++) {
        IrValue factor = ir_operand(regrouper->source, at, i);
        if (is_extreme(regrouper, factor))
            return;
        bool is_own = is_own_product(regrouper, factor, at);
        tiers[i] = is_own ? regrouper->nodes[factor].tiers : 1 << tier_of(regrouper, factor, at);
        gains |= is_own && regrouper->nodes[factor].gains;
    }
    uint8_t all = tiers[0] | tiers[1];
    if (regrouper->source->code.items[at].op == IR_DOT) {
        node->gains = (all & SCALARS) && (tiers[0] & ~SCALARS) && (tiers[1] & ~SCALARS);
        node->tiers = node->gains ? (all & SCALARS) | 1 << TIER_SCALAR : 0;
        return;
    }
    // Something is gained if each side has a factor below the highest tier of both.
    uint8_t lower = 0;
    while (all > 2 * lower + 1)
        lower = (uint8_t)(2 * lower + 1);
    node->gains = gains || ((tiers[0] & lower) && (tiers[1] & lower));
    node->tiers = all;
}

static bool is_matrix(const Regrouper *regrouper, IrValue value) {
    return ir_value_type(regrouper->module, regrouper->source, value)->kind == IR_TYPE_MATRIX;
}

// Whether a vector had better be multiplied by the matrix's two factors in turn.
static bool is_chain(const Regrouper *regrouper, IrValue matrix, IrValue user) {
    const IrFunction *source = regrouper->source;
    return is_loose(source, matrix, IR_MATRIX_MULTIPLY) &&
           is_matrix(regrouper, ir_operand(source, matrix, 0)) &&
           is_matrix(regrouper, ir_operand(source, matrix, 1)) &&
           regrouper->nodes[matrix].loop == regrouper->nodes[user].loop &&
           (regrouper->computes_position || regrouper->use_counts[matrix] <= MAX_CHAINED_USES);
}

static void weigh(Regrouper *regrouper, IrValue at) {
    const IrFunction *source = regrouper->source;
    const IrInstruction *instruction = &source->code.items[at];
    Node *node = &regrouper->nodes[at];
    IrOp op = instruction->op;
    if (!is_loose(source, at, op))
        return;
    if (op == IR_MATRIX_MULTIPLY) {
        node->gains = instruction->type->kind == IR_TYPE_VECTOR &&
                      (is_chain(regrouper, ir_operand(source, at, 0), at) ||
                       is_chain(regrouper, ir_operand(source, at, 1), at));
    } else if (regrouper->computes_position) {
        return;
    } else if (op == IR_MULTIPLY || op == IR_DOT) {
        weigh_product(regrouper, at);
    } else if (op == IR_ADD || op == IR_SUBTRACT) {
        node->gains = factor_sum(regrouper, at).common != IR_NONE;
    }
}

static IrValue find_variation(const Regrouper *regrouper, IrValue at) {
    const IrFunction *source = regrouper->source;
    const IrInstruction *instruction = &source->code.items[at];
    if (!ir_op_is(instruction->op, IR_CLASSES_VALUE) &&
        (ir_effects(regrouper->module, source, instruction) ||
         (instruction->op == IR_LOAD &&
          ir_value_type(regrouper->module, source, ir_operand(source, at, 0))->space ==
              IR_SPACE_INPUT)))
        return at;
    const IrValue *operands = ir_operands(source, instruction);
    IrValue from = IR_NONE;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (ir_is_instruction(operands[i]))
            from = max_u32(from, regrouper->nodes[operands[i]].varies_from);
    return from;
}

// Returns whether there is anything to regroup.
static bool find_trees(Regrouper *regrouper, const Outline *outline) {
    const IrFunction *source = regrouper->source;
    Node *nodes = regrouper->nodes;
    IrValue region = IR_NONE, loop = IR_NONE;
    bool found = false;
    for (IrValue at = 1; at < source->code.count; at++) {
        IrOp op = source->code.items[at].op;
        nodes[at] =
            (Node){.region = region, .loop = loop, .varies_from = find_variation(regrouper, at)};
        if (op == IR_END) {
            region = nodes[outline[at].label].region;
            loop = nodes[outline[at].label].loop;
        } else if (opt_starts_region(op)) {
            region = at;
            loop = op == IR_LOOP ? at : loop;
        } else if (ir_op_is(op, IR_CLASS_ARITHMETIC | IR_CLASS_GEOMETRY | IR_CLASS_MATRIX)) {
            weigh(regrouper, at);
            found |= nodes[at].gains;
        }
    }
    // From each root down.
    for (IrValue at = source->code.count - 1; found && at > 0; at--) {
        nodes[at].is_regrouped = nodes[at].gains || nodes[at].is_inner;
        for (uint32_t i = 0; i < 2 && nodes[at].is_regrouped && nodes[at].tiers; i++)
            if (is_own_product(regrouper, ir_operand(source, at, i), at))
                nodes[ir_operand(source, at, i)].is_inner = true;
    }
    return found;
}

// Writing them

// Either may be IR_NONE, and either may be a scalar beside a vector.
static IrValue apply(IrBuilder *builder, IrOp op, IrValue a, IrValue b) {
    if (!a || !b)
        return a | b;
    uint32_t lanes = max_u32(ir_type_of(builder, a)->count, ir_type_of(builder, b)->count);
    IrValue operands[] = {a, b};
    for (uint32_t i = 0; i < 2; i++)
        if (ir_type_of(builder, operands[i])->count < lanes)
            operands[i] = ir_splat(builder, operands[i], lanes);
    return ir_binary(builder, op, operands[0], operands[1]);
}

// Multiplies out the tiers from `first` on, and takes them from the product.
static IrValue take_tiers(IrBuilder *builder, Product *product, Tier first) {
    IrValue value = IR_NONE;
    for (Tier tier = first; tier < TIER_COUNT; tier++) {
        value = apply(builder, IR_MULTIPLY, product->tiers[tier], value);
        product->tiers[tier] = IR_NONE;
    }
    return value;
}

// The factor in the new code, as a scalar if it is one.
static IrValue narrowest(const Regrouper *regrouper, IrValue factor) {
    IrValue scalar = scalar_of(regrouper, factor);
    return opt_mapped(&regrouper->rewriter, scalar ? scalar : factor);
}

static IrValue widened(IrBuilder *builder, IrValue value, const IrType *type) {
    return ir_type_of(builder, value) == type ? value : ir_splat(builder, value, type->count);
}

static void write_product(Regrouper *regrouper, IrValue at) {
    Rewriter *rewriter = &regrouper->rewriter;
    IrBuilder *builder = rewriter->builder;
    Product sides[2] = {0};
    for (uint32_t i = 0; i < 2; i++) {
        IrValue factor = ir_operand(regrouper->source, at, i);
        if (ir_is_instruction(factor) && regrouper->nodes[factor].is_inner)
            sides[i] = *regrouper->nodes[factor].product;
        else
            sides[i].tiers[tier_of(regrouper, factor, at)] = narrowest(regrouper, factor);
    }
    Product *product = NEW(rewriter->scratch, Product);
    if (rewriter->code[at].op == IR_DOT) {
        IrValue left = take_tiers(builder, &sides[0], TIER_STEADY_VECTOR);
        IrValue right = take_tiers(builder, &sides[1], TIER_STEADY_VECTOR);
        product->tiers[TIER_SCALAR] = ir_binary(builder, IR_DOT, left, right);
    }
    for (Tier tier = 0; tier < TIER_COUNT; tier++) {
        IrValue both = apply(builder, IR_MULTIPLY, sides[0].tiers[tier], sides[1].tiers[tier]);
        product->tiers[tier] = apply(builder, IR_MULTIPLY, product->tiers[tier], both);
    }
    regrouper->nodes[at].product = product;
    if (regrouper->nodes[at].is_inner) // only a note can still ask for it
        rewriter->map[at] = ir_unknown_value(rewriter->module);
    else
        rewriter->map[at] =
            widened(builder, take_tiers(builder, product, TIER_CONSTANT), rewriter->code[at].type);
}

// The two products have been written, and are left to the removal of dead code.
static IrValue write_sum(Regrouper *regrouper, IrValue at) {
    IrBuilder *builder = regrouper->rewriter.builder;
    const IrInstruction *sum = &regrouper->source->code.items[at];
    Factoring factors = factor_sum(regrouper, at);
    IrValue rest = apply(builder, sum->op, narrowest(regrouper, factors.rests[0]),
                         narrowest(regrouper, factors.rests[1]));
    IrValue value = apply(builder, IR_MULTIPLY, narrowest(regrouper, factors.common), rest);
    return widened(builder, value, sum->type);
}

// Multiplies a vector of the new code by a matrix of the source, which is operand `side`.
static IrValue write_chain(Regrouper *regrouper, IrValue user, uint32_t side, IrValue matrix,
                           IrValue vector, uint32_t depth) {
    const IrFunction *source = regrouper->source;
    if (depth < MAX_CHAIN_DEPTH && is_chain(regrouper, matrix, user)) {
        IrValue nearer = ir_operand(source, matrix, 1 - side);
        vector = write_chain(regrouper, user, side, nearer, vector, depth + 1);
        return write_chain(regrouper, user, side, ir_operand(source, matrix, side), vector,
                           depth + 1);
    }
    IrBuilder *builder = regrouper->rewriter.builder;
    const IrType *type = ir_value_type(regrouper->module, source, matrix);
    IrValue operands[2];
    operands[side] = opt_mapped(&regrouper->rewriter, matrix);
    operands[1 - side] = vector;
    uint32_t lanes = side == 0 ? type->element->count : type->count;
    return ir_emit(builder, IR_MATRIX_MULTIPLY, ir_vector_type(builder->module, IR_F32, lanes), 0,
                   operands, 2);
}

static void write_regrouped(Regrouper *regrouper, IrValue at) {
    Rewriter *rewriter = &regrouper->rewriter;
    IrOp op = rewriter->code[at].op;
    if (op == IR_MULTIPLY || op == IR_DOT) {
        write_product(regrouper, at);
    } else if (op == IR_MATRIX_MULTIPLY) {
        uint32_t side = is_matrix(regrouper, ir_operand(regrouper->source, at, 1));
        rewriter->map[at] =
            write_chain(regrouper, at, side, ir_operand(regrouper->source, at, side),
                        opt_operand(rewriter, at, 1 - side), 0);
    } else {
        rewriter->map[at] = write_sum(regrouper, at);
    }
}

static bool computes_position(const IrModule *module) {
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        Stage stage = module->entry_points.items[i]->stage;
        if (stage == STAGE_MESH || stage_has(stage, STAGE_FEEDS_RASTERISER))
            return true;
    }
    return false;
}

static void rewrite(Regrouper *regrouper, Optimiser *optimiser, IrFunction *function) {
    Rewriter *rewriter = &regrouper->rewriter;
    opt_begin_rewrite(rewriter, optimiser, function);
    regrouper->source = &rewriter->source;
    uint32_t count = rewriter->source.code.count;
    for (IrValue at = 1; at < count; at++)
        if (regrouper->nodes[at].is_regrouped)
            opt_touch(rewriter, at);
    for (IrValue at = 1; (at = opt_copy_untouched(rewriter, at, count)) < count; at++) {
        if (regrouper->nodes[at].is_regrouped && ir_is_reachable(rewriter->builder)) {
            opt_read(rewriter, at);
            write_regrouped(regrouper, at);
        } else {
            opt_copy_lightly(rewriter, at);
        }
    }
    opt_finish_rewrite(rewriter, "regrouping products");
}

void opt_regroup_products(Optimiser *optimiser, IrFunction *function) {
    Arena *scratch = &optimiser->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    Regrouper regrouper = {.module = optimiser->module,
                           .source = function,
                           .use_counts = opt_count_uses(optimiser->job, function),
                           .nodes = NEW_ARRAY(scratch, Node, function->code.count),
                           .computes_position = computes_position(optimiser->module)};
    if (find_trees(&regrouper, opt_outline(optimiser->job, function)))
        rewrite(&regrouper, optimiser, function);
    arena_rewind(scratch, mark);
}
