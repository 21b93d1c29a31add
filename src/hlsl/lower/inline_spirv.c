// Inline SPIR-V: instructions, types, decorations and modes that the source spells by number.
#include "hlsl/lower/inline_spirv.h"
#include "hlsl/lower/code.h"
#include "hlsl/lower/globals.h"
#include "hlsl/lower/intrinsic.h"

static void add_once(Lowering *l, Words *list, uint32_t word) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i] == word)
            return;
    vec_push(l->arena, list, word);
}

void note_requirements(Lowering *l, const Attribute *attribute) {
    for (; attribute != NULL; attribute = attribute->next) {
        if (attribute->kind == ATTRIBUTE_EXT_CAPABILITY)
            add_once(l, &l->module->opaque_capabilities, attribute->values[0]);
        else if (attribute->kind == ATTRIBUTE_EXT_EXTENSION)
            add_once(l, &l->module->opaque_extensions, attribute->values[0]);
    }
}

// Returns the new decoration's operands, which are literals.
IrOpaqueOperand *add_decoration(Lowering *l, IrOpaqueList *list, uint32_t number,
                                const uint32_t *words, uint32_t count) {
    IrOpaque *items = NEW_ARRAY(l->arena, IrOpaque, list->count + 1);
    IrOpaqueOperand *operands = NEW_ARRAY(l->arena, IrOpaqueOperand, count);
    for (uint32_t i = 0; i < list->count; i++)
        items[i] = list->items[i];
    for (uint32_t i = 0; i < count; i++)
        operands[i] = (IrOpaqueOperand){IR_OPAQUE_LITERAL, words[i], NULL};
    items[list->count] = (IrOpaque){number, operands, count};
    *list = (IrOpaqueList){items, list->count + 1};
    return operands;
}

IrValue attribute_constant(Lowering *l, const Attribute *attribute, uint32_t index) {
    const Expr *expr = attribute->expressions[index];
    if (expr->kind == EXPR_VARIABLE &&
        find_attribute(expr->variable->attributes, ATTRIBUTE_CONSTANT_ID))
        return variable_place(l, expr->variable).value;
    return u32_constant(l, attribute->values[index]);
}

IrOpaqueList lower_decorations(Lowering *l, const Attribute *attribute) {
    IrOpaqueList list = {0};
    for (; attribute != NULL; attribute = attribute->next) {
        if (attribute->kind != ATTRIBUTE_EXT_DECORATE &&
            attribute->kind != ATTRIBUTE_EXT_DECORATE_ID &&
            attribute->kind != ATTRIBUTE_EXT_DECORATE_STRING)
            continue;
        uint32_t count = attribute->count - 1;
        IrOpaqueOperand *operands =
            add_decoration(l, &list, attribute->values[0], attribute->values + 1, count);
        for (uint32_t i = 0; i < count; i++) {
            if (attribute->kind == ATTRIBUTE_EXT_DECORATE_STRING)
                operands[i].kind = IR_OPAQUE_STRING;
            else if (attribute->kind == ATTRIBUTE_EXT_DECORATE_ID)
                operands[i] = (IrOpaqueOperand){IR_OPAQUE_VALUE,
                                                attribute_constant(l, attribute, i + 1), NULL};
        }
    }
    return list;
}

static IrOpaqueOperand type_operand(Lowering *l, const Type *type) {
    bool is_literal = type_is_object(type, OBJECT_SPIRV_LITERAL);
    const Type *constant = is_literal ? type->element : type;
    if (!type_is_object(constant, OBJECT_SPIRV_CONSTANT)) {
        if (is_literal)
            lowering_error(l, l->types->void_type, "vk::Literal takes a vk::integral_constant");
        return (IrOpaqueOperand){IR_OPAQUE_TYPE, 0, value_type(l, constant)};
    }
    const TemplateArgument *arguments = constant->arguments.items;
    if (is_literal || !type_is_numeric(arguments[0].type))
        return (IrOpaqueOperand){IR_OPAQUE_LITERAL, (uint32_t)arguments[1].value, NULL};
    IrValue value = ir_constant_integer(l->module, value_type(l, arguments[0].type),
                                        (int64_t)arguments[1].value);
    return (IrOpaqueOperand){IR_OPAQUE_VALUE, value, NULL};
}

static const IrType *opaque_type(Lowering *l, IrOpaque form) {
    return ir_intern_type(l->module, (IrType){.kind = IR_TYPE_OPAQUE,
                                              .opaque = arena_copy(l->arena, &form, sizeof form)});
}

const IrType *lower_spirv_type(Lowering *l, const Type *type) {
    if (type_is_object(type, OBJECT_SPIRV_DEFINED_TYPE)) {
        const IrType *defined = pointer_map_get(&l->defined_types, type->count);
        if (defined != NULL)
            return defined;
        lowering_error(l, l->types->void_type,
                       "vk::ext_type<%u> is used before a call has defined it; "
                       "vk::SpirvOpaqueType needs no such call",
                       type->count);
        return u32_type(l);
    }
    TemplateArguments arguments = type->arguments;
    uint32_t first = type_is_object(type, OBJECT_SPIRV_TYPE) ? 3 : 1,
             count = arguments.count - first;
    IrOpaqueOperand *operands = NEW_ARRAY(l->arena, IrOpaqueOperand, count);
    job_descend(l->job, l->b->loc);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = type_operand(l, arguments.items[first + i].type);
    job_ascend(l->job);
    return opaque_type(l, (IrOpaque){(uint32_t)arguments.items[0].value, operands, count});
}

bool is_inline_spirv(const Function *function) {
    return find_attribute(function->attributes, ATTRIBUTE_EXT_INSTRUCTION) != NULL ||
           find_attribute(function->attributes, ATTRIBUTE_EXT_TYPE_DEF) != NULL;
}

typedef VEC(IrOpaqueOperand) OpaqueOperands;

static void add_literal(Lowering *l, OpaqueOperands *operands, const Expr *argument,
                        IrValue value) {
    uint64_t bits = 0;
    if (argument->kind == EXPR_STRING) {
        vec_push(l->arena, operands, (IrOpaqueOperand){IR_OPAQUE_STRING, argument->string, NULL});
        return;
    }
    if (!ir_scalar_constant(l->module, value, &bits) && ir_is_reachable(l->b))
        job_error(l->job, argument->loc,
                  "this argument becomes a literal, so it must be a constant");
    vec_push(l->arena, operands, (IrOpaqueOperand){IR_OPAQUE_LITERAL, (uint32_t)bits, NULL});
    if (type_size(argument->type) == sizeof bits)
        vec_push(l->arena, operands,
                 (IrOpaqueOperand){IR_OPAQUE_LITERAL, (uint32_t)(bits >> 32), NULL});
}

static void define_type(Lowering *l, const Call *call, const Attribute *definition) {
    OpaqueOperands operands = {0};
    for (uint32_t i = 0; i < call->count; i++) {
        const Expr *argument = call->arguments[i];
        const Attribute *attributes = call->function->parameters.items[i]->attributes;
        IrOpaqueOperand operand = {IR_OPAQUE_TYPE, 0, value_type(l, argument->type)};
        if (find_attribute(attributes, ATTRIBUTE_EXT_LITERAL) != NULL) {
            add_literal(l, &operands, argument, lower_expr(l, argument));
            continue;
        }
        if (find_attribute(attributes, ATTRIBUTE_EXT_REFERENCE) == NULL)
            operand = (IrOpaqueOperand){IR_OPAQUE_VALUE, lower_expr(l, argument), NULL};
        if (operand.kind == IR_OPAQUE_VALUE && !ir_is_constant(operand.word))
            job_fatal(l->job, argument->loc, "a type's operand must be a constant");
        vec_push(l->arena, &operands, operand);
    }
    const IrType *type =
        opaque_type(l, (IrOpaque){definition->values[1], operands.items, operands.count});
    pointer_map_put(l->arena, &l->defined_types, definition->values[0], type);
}

static IrValue reference_to(Lowering *l, const Expr *argument) {
    Place place = lower_place(l, argument);
    IrValue pointer = place_pointer(l, &place);
    if (pointer != IR_NONE)
        return pointer;
    if (place.kind != PLACE_VALUE)
        job_error(l->job, argument->loc, "this has no address to pass as a vk::ext_reference");
    Place copy = temporary_place(l, place.type, 0);
    store_place(l, &copy, load_place(l, &place));
    return copy.value;
}

static bool only_computes(Lowering *l, const IrOpaqueInstruction *instruction) {
    enum { OP_LOAD = 61, GLSL_MODF = 35, GLSL_FREXP = 51 };
    static const uint8_t opcodes[][2] = {
        {65, 66},   // access chains
        {77, 98},   // composites, sampling and reading images
        {100, 124}, // queries of images, and conversions
        {126, 215}, // arithmetic, comparisons, bits and derivatives
    };
    uint32_t number = instruction->form.number;
    if (instruction->set != 0)
        return strcmp(name_of(l, instruction->set), "GLSL.std.450") == 0 && number != GLSL_MODF &&
               number != GLSL_FREXP;
    for (size_t i = 0; i < COUNT_OF(opcodes); i++)
        if (number >= opcodes[i][0] && number <= opcodes[i][1])
            return true;
    return number == OP_LOAD && instruction->form.operand_count == 1; // else it may be volatile
}

IrValue lower_inline_spirv(Lowering *l, const Expr *expr) {
    const Call *call = expr->call;
    const Function *function = call->function;
    const Attribute *form = find_attribute(function->attributes, ATTRIBUTE_EXT_INSTRUCTION);
    note_requirements(l, function->attributes);
    if (form == NULL) {
        define_type(l, call, find_attribute(function->attributes, ATTRIBUTE_EXT_TYPE_DEF));
        return IR_NONE;
    }
    OpaqueOperands operands = {0};
    IrValue *values = NEW_ARRAY(l->arena, IrValue, call->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < call->count; i++) {
        const Variable *parameter = function->parameters.items[i];
        const Expr *argument = call->arguments[i];
        bool is_reference = find_attribute(parameter->attributes, ATTRIBUTE_EXT_REFERENCE) ||
                            (parameter->modifiers & MODIFIER_OUT);
        IrValue value = is_reference ? reference_to(l, argument) : lower_expr(l, argument);
        if (find_attribute(parameter->attributes, ATTRIBUTE_EXT_LITERAL) != NULL) {
            add_literal(l, &operands, argument, value);
            continue;
        }
        values[count++] = value;
        vec_push(l->arena, &operands, (IrOpaqueOperand){IR_OPAQUE_VALUE, 0, NULL});
    }
    // Its operand is a type, which is given as the template's argument.
    enum { OP_COOPERATIVE_MATRIX_LENGTH = 4460 };
    if (form->count == 1 && form->values[0] == OP_COOPERATIVE_MATRIX_LENGTH && call->count == 0 &&
        function->arguments.count == 1)
        vec_push(l->arena, &operands, type_operand(l, function->arguments.items[0].type));
    IrOpaqueInstruction instruction = {{form->values[0], operands.items, operands.count},
                                       form->count > 1 ? form->values[1] : 0,
                                       lower_decorations(l, function->attributes),
                                       false};
    instruction.only_computes = only_computes(l, &instruction);
    vec_push(l->arena, &l->module->opaque_instructions, instruction);
    l->b->loc = expr->loc;
    IrValue result = ir_emit(l->b, IR_OPAQUE, value_type(l, expr->type),
                             l->module->opaque_instructions.count - 1, values, count);
    return expr->type->kind == TYPE_VOID ? IR_NONE : result;
}

IrValue lower_execution_mode(Lowering *l, const Invocation *call) {
    OpaqueOperands operands = {0};
    for (uint32_t i = 0; i < call->count; i++) {
        if (i == 0 || !call->row->imm)
            add_literal(l, &operands, call->call->arguments[i], call->values[i]);
        else if (ir_is_constant(call->values[i]))
            vec_push(l->arena, &operands,
                     (IrOpaqueOperand){IR_OPAQUE_VALUE, call->values[i], NULL});
        else
            lowering_error(l, call->type, "an execution mode's operands must be constants");
    }
    IrOpaque mode = {operands.items[0].word, operands.items + 1, operands.count - 1};
    for (uint32_t i = 0; i < l->module->entry_points.count; i++)
        vec_push(l->arena, &l->module->entry_points.items[i]->execution_modes, mode);
    return IR_NONE;
}
