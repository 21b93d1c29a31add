// HLSL's types. They are interned; two are the same type when their `canonical` pointers are equal.
#ifndef UMBER_HLSL_SEMA_TYPES_H
#define UMBER_HLSL_SEMA_TYPES_H

#include "interface/packing.h"
#include "ir/interface.h"

typedef struct Type Type;
typedef struct Record Record;
typedef struct Template Template;

typedef enum Scalar {
#define SCALAR(id, ...) SCALAR_##id,
#include "hlsl/sema/scalars.def"
#undef SCALAR
    SCALAR_COUNT
} Scalar;

typedef struct ScalarRow {
    char name[16];
    uint8_t ir, rank;
    bool is_float;
    uint8_t as_unsigned;
} ScalarRow;

extern const ScalarRow scalar_rows[SCALAR_COUNT];

typedef enum TypeKind {
    TYPE_POISON,    // of a wrong expression, or of one that waits for template arguments
    TYPE_PARAMETER, // a template's parameter, in a signature
    TYPE_PATTERN,   // a template, vector, matrix or array with such a parameter among its arguments
    TYPE_EXPANSION, // `pattern...` of a pack that waits for arguments; the pattern is its argument
    TYPE_VOID,
    TYPE_STRING,
    TYPE_SCALAR,
    TYPE_VECTOR,
    TYPE_MATRIX,
    TYPE_ENUM,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_OBJECT,
    TYPE_TEMPLATE, // a class or alias template, as the argument of another
    TYPE_PACK,     // the arguments that a pack of a function or a specialisation stands for
} TypeKind;

// These do not make a different type, except that IDENTITY tells templates' arguments apart.
typedef enum Qualifiers {
    QUALIFIER_CONST = 1 << 0,
    QUALIFIER_ROW_MAJOR = 1 << 1,
    QUALIFIER_COLUMN_MAJOR = 1 << 2,
    QUALIFIER_UNORM = 1 << 3,
    QUALIFIER_SNORM = 1 << 4,
    QUALIFIER_COHERENT = 1 << 5,
    QUALIFIER_REFERENCE = 1 << 6, // HLSL cannot spell one, but __decltype gives them
    QUALIFIER_BY_PRAGMA = 1 << 7, // the majorness is from #pragma pack_matrix
    QUALIFIER_REORDER_COHERENT = 1 << 8,
    QUALIFIER_IDENTITY = QUALIFIER_CONST | QUALIFIER_REFERENCE,
    QUALIFIER_MAJORNESS = QUALIFIER_ROW_MAJOR | QUALIFIER_COLUMN_MAJOR,
    QUALIFIER_ORDER = QUALIFIER_MAJORNESS | QUALIFIER_BY_PRAGMA,
} Qualifiers;

typedef enum ObjectKind {
#define OBJECT(id, ...) OBJECT_##id,
#include "hlsl/sema/objects.def"
#undef OBJECT
} ObjectKind;

typedef struct ObjectKindRow {
    char arguments[5];
    bool is_resource;
} ObjectKindRow;

extern const ObjectKindRow object_kind_rows[];

// A built-in type or template.
typedef struct Object {
    const char *name;
    uint8_t kind;      // ObjectKind
    uint8_t dimension; // IrDimension, for a texture
    uint16_t flags;    // IrResourceFlags
} Object;

typedef struct TemplateArgument {
    const Type *type; // the argument; or the type of its value, which is unknown if the value is
    bool is_value;
    uint64_t value; // sign-extended
    SourceLoc loc;
    bool is_pack; // its type is a TYPE_PACK, or null while nothing has been deduced
} TemplateArgument;

typedef struct TemplateArguments {
    TemplateArgument *items;
    uint32_t count;
} TemplateArguments;

struct Type {
    uint8_t kind;   // TypeKind
    uint8_t scalar; // Scalar: of a scalar, vector or matrix, or beneath an enum
    bool is_empty;  // an array of length 0, as against one that is unsized
    uint8_t rows;   // a vector has one, and a scalar or an enum one column too
    uint16_t columns;
    uint16_t qualifiers; // Qualifiers; an array's are its element's
    uint32_t id;         // dense
    uint32_t count;      // an array's length, or 0; an object's number; a parameter's position
    const Type *canonical;
    const Type *element;         // of an array or an object; a pattern's template, if a parameter
    Record *record;              // of a struct or an enum
    const Object *object;        // of an object, or a pattern of one
    Template *template;          // of a pattern of a class template
    TemplateArguments arguments; // of a pattern, an inline SPIR-V type, or a ray query with two
};

enum { MAX_PATCH_POINTS = 32 };
enum {
    MAX_SWIZZLE = 4,                      // the components that one names
    MAX_MATRIX_SIZE = 4,                  // in rows, and in columns
    MAX_SHORT_LANES = IR_MAX_SHORT_LANES, // a vector with more is long, and needs model 6.9
    MAX_VECTOR_LANES = IR_MAX_LANES,
    SHORT_SHAPES = 1 + MAX_SHORT_LANES + MAX_MATRIX_SIZE * MAX_MATRIX_SIZE,
};

typedef struct Types {
    Job *job;
    VEC(Type *) all;
    Index index;
    const Type *poison, *void_type, *string;
    const Type *numeric[SCALAR_COUNT][SHORT_SHAPES]; // each made on first use
} Types;

void types_init(Types *types, Job *job);
// Any type, from its fields; `id` and `canonical` are computed.
const Type *type_intern(Types *types, Type description);
const Type *type_numeric(Types *types, TypeKind kind, Scalar scalar, unsigned rows,
                         unsigned columns);
const Type *type_scalar(Types *types, Scalar scalar);
const Type *type_vector(Types *types, Scalar scalar, unsigned lanes);
// A scalar if there is one lane.
const Type *type_lanes(Types *types, Scalar scalar, unsigned lanes);
// The same shape, made of another scalar. An enum gives a scalar.
const Type *type_with_scalar(Types *types, const Type *type, Scalar scalar);
const Type *type_array(Types *types, const Type *element, uint32_t count);
// Adds qualifiers; a new majorness replaces an old one.
const Type *type_qualified(Types *types, const Type *type, unsigned qualifiers);
const Type *type_without(Types *types, const Type *type, unsigned qualifiers);
// Those of the type, or of an array's element.
unsigned type_qualifiers(const Type *type);
// All that a template can tell of the type.
const Type *type_identity(Types *types, const Type *type);
bool types_are_identical(const Type *a, const Type *b);

// As the user would write it.
const char *type_name(Types *types, const Type *type);
const char *instance_name(Types *types, Atom name, TemplateArguments arguments);
// What is left when all array dimensions are taken off.
const Type *type_innermost(const Type *type);
// The number of scalars and objects that it flattens to.
uint64_t type_component_count(const Type *type);
// The same, but bit-fields that share a word are one component.
uint64_t type_stored_count(const Type *type);
bool type_holds_bit_fields(const Type *type);
// Whether the cast packs or unpacks bit-fields. It does unless it would run out of words.
bool casts_by_words(const Type *from, const Type *to);
// What a bit-field of the type is widened as.
Scalar bit_field_scalar(const Type *type);
bool type_holds_objects(const Type *type);
bool type_holds_resources(const Type *type);
// Or long vectors, which are indexed in memory as those are.
bool type_holds_arrays(const Type *type);
bool type_holds_long_vectors(const Type *type);
bool type_holds_hit_objects(const Type *type);
// What keeps it out of signatures, constant buffers and payloads, as in "a long vector"; or null.
const char *type_private_part(const Type *type);
// Under the packing of structured buffers, which sizeof follows.
uint32_t type_size(const Type *type);
uint32_t type_alignment(const Type *type);
// The coordinates that address one layer of a texture.
unsigned texture_axes(const Object *texture);

// In buffers, where bool and minimum precision take four.
unsigned scalar_bytes(Scalar scalar);

static inline IrScalar scalar_to_ir(Scalar scalar) {
    return (IrScalar)scalar_rows[scalar].ir;
}

static inline const char *scalar_name(Scalar scalar) {
    return scalar_rows[scalar].name;
}

static inline unsigned scalar_rank(Scalar scalar) {
    return scalar_rows[scalar].rank;
}

static inline Scalar scalar_as_unsigned(Scalar integer) {
    return (Scalar)scalar_rows[integer].as_unsigned;
}

static inline bool scalar_is_float(Scalar scalar) {
    return scalar_rows[scalar].is_float;
}

static inline bool scalar_is_integer(Scalar scalar) {
    return scalar != SCALAR_BOOL && !scalar_is_float(scalar);
}

static inline bool scalar_is_unsigned(Scalar scalar) {
    return scalar_as_unsigned(scalar) == scalar;
}

// Without -enable-16bit-types, where a device may give it 16 bits or 32.
static inline bool scalar_is_minimum(Scalar scalar) {
    return ir_scalar_is_minimum(scalar_to_ir(scalar));
}

static inline bool scalar_is_literal(Scalar scalar) {
    return scalar == SCALAR_LITERAL_INT || scalar == SCALAR_LITERAL_FLOAT;
}

static inline bool type_same(const Type *a, const Type *b) {
    return a->canonical == b->canonical;
}

// Nothing is checked, or reported, of what has such a type.
static inline bool type_is_unknown(const Type *type) {
    return type->kind == TYPE_POISON || type->kind == TYPE_PARAMETER ||
           type->kind == TYPE_PATTERN || type->kind == TYPE_EXPANSION;
}

static inline bool type_is_numeric(const Type *type) {
    return type->kind == TYPE_SCALAR || type->kind == TYPE_VECTOR || type->kind == TYPE_MATRIX ||
           type->kind == TYPE_ENUM;
}

static inline bool type_is_literal(const Type *type) {
    return type_is_numeric(type) && scalar_is_literal(type->scalar);
}

// The scalars in a numeric type.
static inline unsigned type_lane_count(const Type *type) {
    return (unsigned)type->rows * type->columns;
}

static inline bool type_is_long_vector(const Type *type) {
    return type->columns > MAX_SHORT_LANES;
}

static inline bool type_is_object(const Type *type, ObjectKind kind) {
    return type->kind == TYPE_OBJECT && type->object->kind == kind;
}

static inline bool type_is_resource(const Type *type) {
    return type->kind == TYPE_OBJECT && object_kind_rows[type->object->kind].is_resource;
}

static inline bool type_is_patch(const Type *type) {
    return type_is_object(type, OBJECT_INPUT_PATCH) || type_is_object(type, OBJECT_OUTPUT_PATCH);
}

static inline bool type_is_unsized(const Type *type) {
    return type->kind == TYPE_ARRAY && type->count == 0 && !type->is_empty;
}

// Buffers of one kind, whose matrices differ at most in their majorness.
static inline bool types_differ_in_order(const Type *a, const Type *b) {
    return type_is_resource(a) && b->kind == TYPE_OBJECT && a->object == b->object &&
           a->element != NULL && type_innermost(a->element)->kind == TYPE_MATRIX &&
           type_same(a->element, b->element);
}

// `T[N]`, in a template's signature.
static inline bool type_is_array_pattern(const Type *type) {
    return type->kind == TYPE_PATTERN && type->object != NULL && type->object->kind == OBJECT_ARRAY;
}

// ConstantBuffer<T> and TextureBuffer<T>, which stand for their contents.
static inline bool type_is_block(const Type *type) {
    return type_is_object(type, OBJECT_CONSTANT_BUFFER) ||
           type_is_object(type, OBJECT_TEXTURE_BUFFER);
}

#endif
