// What a program's code reads and writes. Before validator 1.5, its metadata does not say.
#include "dxil/read/read.h"

#include <stdlib.h>

enum { ROW_BYTES = 16, MAX_TERMS = 8 };

// The part of an index that is known, which for an array's element is the array's start.
static uint32_t constant_part(const BcModule *module, BcValue index) {
    uint64_t sum = 0, bits;
    for (uint32_t i = 0; i < MAX_TERMS; i++) {
        const BcValueInfo *info = bc_info(module, index);
        if (bc_constant_bits(module, index, &bits))
            return (uint32_t)(sum + bits);
        if (info->op != BC_BINARY || (info->detail != BC_ADD && info->detail != BC_OR))
            break;
        sum += bc_constant_bits(module, bc_operand(module, index, 1), &bits) ? bits : 0;
        index = bc_operand(module, index, 0);
    }
    return (uint32_t)sum;
}

static uint64_t key_of(const DxilProgram *program, const DxilResource *buffer, uint32_t offset) {
    return (uint64_t)(buffer - program->resources[DXIL_CBV].items) << 32 | offset;
}

static void note_read(DxilProgram *program, BcValue load, uint32_t offset) {
    DxilHandle handle = dxil_trace_handle(program, dxil_argument(program->module, load, 0));
    if (handle.resource && handle.resource->view.resource_class == DXIL_CBV)
        vec_push(&program->job->arena, &program->constant_reads,
                 key_of(program, handle.resource, offset));
}

static void note_extract(DxilProgram *program, BcValue extract) {
    const BcModule *module = program->module;
    const BcValueInfo *info = bc_info(module, extract);
    BcValue load = bc_operand(module, extract, 0);
    if (dxil_op_of(module, load) == DXIL_CBUFFER_LOAD_LEGACY)
        note_read(program, load,
                  ROW_BYTES * constant_part(module, dxil_argument(module, load, 1)) +
                      info->imm * info->type->size);
}

static void note_call(DxilProgram *program, BcValue call) {
    enum { ELEMENT, ROW, COLUMN };
    const BcModule *module = program->module;
    DxilOp op = dxil_op_of(module, call);
    if (op == DXIL_CBUFFER_LOAD)
        note_read(program, call, constant_part(module, dxil_argument(module, call, 1)));
    DxilSignatureKind kind = dxil_signature_of(op, program->stage);
    if (kind == DXIL_SIGNATURE_COUNT || program->stage == STAGE_LIBRARY ||
        dxil_op_has(op, DXIL_EVALUATES) || op == DXIL_ATTRIBUTE_AT_VERTEX)
        return;
    DxilSignature *signature = &program->entries.items[0].signatures[kind];
    uint64_t element, column;
    if (bc_constant_bits(module, dxil_argument(module, call, ELEMENT), &element) &&
        bc_constant_bits(module, dxil_argument(module, call, COLUMN), &column) &&
        element < signature->count && column < signature->items[element].columns)
        signature->items[element].usage_mask |= (uint8_t)(1U << column);
}

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

void dxil_find_uses(DxilProgram *program) {
    const BcModule *module = program->module;
    dxil_list_resources(program);
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        Words code = module->symbols.items[i]->code;
        for (uint32_t j = 0; j < code.count; j++) {
            if (bc_info(module, code.items[j])->op == BC_EXTRACT_VALUE)
                note_extract(program, code.items[j]);
            else if (bc_info(module, code.items[j])->op == BC_CALL)
                note_call(program, code.items[j]);
        }
    }
    if (program->constant_reads.count > 0)
        qsort(program->constant_reads.items, program->constant_reads.count, sizeof(uint64_t),
              compare_keys);
}

bool dxil_reads_constants(const DxilProgram *program, const DxilResource *buffer, uint32_t offset,
                          uint32_t size) {
    uint64_t start = key_of(program, buffer, offset);
    uint32_t low = 0, high = program->constant_reads.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (program->constant_reads.items[middle] < start)
            low = middle + 1;
        else
            high = middle;
    }
    return low < program->constant_reads.count && program->constant_reads.items[low] - start < size;
}
