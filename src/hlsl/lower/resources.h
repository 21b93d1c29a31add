// Resources, and their registers and bindings.
#ifndef UMBER_HLSL_LOWER_RESOURCES_H
#define UMBER_HLSL_LOWER_RESOURCES_H

#include "hlsl/lower/lowering.h"

// The globals that one declaration of resources makes, or the counter of one of them.
typedef struct Descriptor {
    const Variable *variable;
    uint32_t first_global, global_count; // a struct of resources has several
    bool is_counter;
    bool is_waiting; // its one global has a stand-in for its type
} Descriptor;

// What `register(t3, space1)` says. Its letter may be 0, and its numbers IR_UNASSIGNED.
typedef struct Register {
    char letter;
    uint32_t number, space;
} Register;

static inline Register register_of(const Attribute *given) {
    return (Register){(char)given->values[0], given->values[1], given->values[2]};
}

// resources.c

const IrType *resource_type(Lowering *l, const Type *type);
void declare_resources(Lowering *l, const Variable *variable);
Descriptor *descriptor_of(const Lowering *l, const Variable *variable);
// Gives its types to a resource that is waiting.
void complete_resource(Lowering *l, Descriptor *descriptor);
// For a variable that has no place yet. One that holds resources in a struct is only a value.
Place resource_place(Lowering *l, const Variable *variable);
IrValue heap_handle(Lowering *l, const Type *heap_element, const Type *resource, IrValue index);

// member_order.c

void rank_member_resources(Lowering *l, const Function *entry);

// bindings.c

// Vulkan gives a counter its binding when the buffer is first counted or passed on.
void note_counter(Lowering *l, IrValue pointer_or_handle);
void assign_bindings(Lowering *l);

#endif
