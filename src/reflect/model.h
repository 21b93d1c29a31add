// Building the model's lists and types, for the files that fill it in.
#ifndef UMBER_REFLECT_MODEL_H
#define UMBER_REFLECT_MODEL_H

#include "reflect/reflect.h"
#include "target/options.h"

typedef struct Model {
    Job *job;
    uint64_t type_count, member_count, name_bytes;
    VEC(const UmberEntryPoint *) entry_points;
    VEC(const UmberResource *) resources;
    VEC(const UmberSpecialisationConstant *) constants;
} Model;

typedef VEC(const UmberVarying *) Varyings;

// Each use of a type gets its own tree, so that it can record which members that use reaches.
typedef struct TypeNode {
    UmberType type;
    struct TypeNode *element;
    UmberMember *members;
    struct TypeNode **member_types;
    uint32_t member_count;
    bool is_wholly_used;
} TypeNode;

// The model may outlive the binary.
const char *reflect_copy_name(Model *model, Str name);
TypeNode *reflect_new_type(Model *model, UmberTypeKind kind);
// A scalar if there is one column.
TypeNode *reflect_lanes(Model *model, UmberScalarKind scalar, uint32_t bits, uint32_t columns);
// A stride of 0 means that there is no layout.
TypeNode *reflect_matrix(Model *model, const TypeNode *row, uint32_t rows, uint32_t stride,
                         bool is_row_major);
TypeNode *reflect_array(Model *model, TypeNode *element, uint32_t count, uint32_t stride);
// Holds them to the limit on types, before their memory is taken.
void reflect_count_members(Model *model, uint32_t count);
TypeNode *reflect_struct(Model *model, const char *name, uint32_t member_count);
void reflect_set_member(TypeNode *parent, uint32_t index, const char *name, uint32_t offset,
                        TypeNode *type);

// One step of an access: marks the member, if it is one, and returns the part's type.
TypeNode *reflect_use_part(TypeNode *node, uint64_t index);
void reflect_use_whole(TypeNode *node);

// These two add to the model, with nothing assigned.
UmberResource *reflect_add_resource(Model *model, const char *name, UmberResourceKind kind);
UmberEntryPoint *reflect_add_entry_point(Model *model, const char *name, Stage stage);
// Ends the list with null.
const UmberVarying *const *reflect_finish_varyings(Model *model, Varyings *list);
UmberReflection *reflect_finish(Model *model, const char *target);

#endif
