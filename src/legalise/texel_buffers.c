// Turns each texel buffer into a structured buffer of its texels, packed without gaps. Nothing then
// converts a format, so this is done only where the format, if it is known, needs no converting.
#include "ir/image_format.h"
#include "legalise/legalise.h"
#include "opt/rewrite.h"

enum { COORDINATES = 1, STORED_TEXEL = 3 };

// What one element is to be, or null if the global is to stay as it is.
static const IrType *element_for(IrModule *module, const IrGlobal *global) {
    const IrType *type = global->type;
    if (type->kind != IR_TYPE_RESOURCE || type->resource.kind != IR_RESOURCE_TEXTURE ||
        type->resource.dimension != IR_DIMENSION_BUFFER ||
        (global->flags & (IR_GLOBAL_UNORM | IR_GLOBAL_SNORM)))
        return NULL;
    IrScalar scalar = type->element->scalar;
    IrImageFormat format = ir_image_format(global->binding.image_format);
    // A minimum precision is 32 bits wide, whatever format was inferred for it.
    bool needs_converting = format.is_normalised || (format.bits != ir_scalar_bits(scalar) &&
                                                     !ir_scalar_is_minimum(scalar));
    if (format.channel_count > 0 ? needs_converting : !global->declared)
        return NULL;
    return ir_vector_type(module, scalar,
                          format.channel_count > 0 ? format.channel_count : type->element->count);
}

static void make_structured(IrModule *module, IrGlobal *global, const IrType *element) {
    uint32_t stride = element->count * ir_scalar_bits(element->scalar) / 8;
    const IrType *contents = ir_intern_type(
        module, (IrType){.kind = IR_TYPE_ARRAY, .element = element, .stride = stride});
    IrResource resource = {IR_RESOURCE_STRUCTURED_BUFFER, .flags = global->type->resource.flags};
    global->type = ir_resource_type(module, resource, contents);
    global->pointer_type = ir_pointer_type(module, IR_SPACE_HANDLE, global->type);
    global->binding.image_format = 0;
    global->binding.holds_texels = true;
}

// A channel that is missing reads as 0, or as 1 if it is alpha.
static IrValue resize(IrBuilder *builder, IrValue texel, const IrType *to) {
    IrValue lanes[IR_MAX_SHORT_LANES] = {IR_NONE};
    texel = ir_convert(builder, texel, to->scalar);
    for (uint32_t i = 0; i < to->count; i++)
        lanes[i] = i < ir_type_of(builder, texel)->count
                       ? ir_extract(builder, texel, i)
                       : ir_number_like(builder, lanes[0], i == IR_MAX_SHORT_LANES - 1);
    return ir_construct(builder, to, lanes, to->count);
}

static IrValue rewrite_use(Rewriter *rewriter, IrValue at, const IrGlobal *buffer) {
    IrBuilder *builder = rewriter->builder;
    const IrInstruction *instruction = &rewriter->code[at];
    const IrValue *operands = opt_read(rewriter, at);
    if (instruction->op == IR_LOAD)
        return ir_load(builder, operands[0]);
    if (instruction->op == IR_TEXTURE_SIZE)
        return ir_emit(builder, IR_BUFFER_LENGTH, instruction->type, 0, operands, 1);
    IrValue texel = ir_access(builder, ir_contents(builder, operands[0]), operands[COORDINATES]);
    if (instruction->op == IR_TEXEL_POINTER)
        return ir_type_of(builder, texel)->element->count == 1
                   ? texel
                   : ir_access(builder, texel, ir_constant_u32(rewriter->module, 0));
    if (instruction->op == IR_TEXEL_STORE) {
        ir_store(builder, texel,
                 resize(builder, operands[STORED_TEXEL], buffer->type->element->element));
        return IR_NONE;
    }
    if (!ir_is_lanes(instruction->type))
        job_fatal(rewriter->module->job, instruction->loc, "%s cannot express the status of a load",
                  rewriter->module->options->target->name);
    return resize(builder, ir_load(builder, texel), instruction->type);
}

static void rewrite_uses(Optimiser *optimiser, IrFunction *function) {
    Rewriter rewriter;
    opt_begin_rewrite(&rewriter, optimiser, function);
    for (IrValue at = 1; at < rewriter.source.code.count; at++) {
        IrOp op = rewriter.code[at].op;
        const IrGlobal *global = NULL;
        if (op == IR_LOAD || ir_op_is(op, IR_CLASS_TEXTURE))
            global = ir_root_global(rewriter.module, &rewriter.source,
                                    ir_operand(&rewriter.source, at, 0));
        if (global && global->binding.holds_texels)
            rewriter.map[at] = rewrite_use(&rewriter, at, global);
        else
            opt_copy(&rewriter, at);
    }
    opt_finish_rewrite(&rewriter, "turning texel buffers into structured ones");
}

void legalise_texel_buffers(IrModule *module) {
    bool has_changed = false;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const IrType *element = element_for(module, module->globals.items[i]);
        if (element)
            make_structured(module, module->globals.items[i], element);
        has_changed |= element != NULL;
    }
    Optimiser optimiser = {.module = module, .job = module->job};
    for (uint32_t i = 0; has_changed && i < module->functions.count; i++)
        if (module->functions.items[i]->code.count > 0)
            rewrite_uses(&optimiser, module->functions.items[i]);
}
