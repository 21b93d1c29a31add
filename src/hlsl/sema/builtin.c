// The names that need no declaration. There is no prelude: each is made only if the source has it.
#include "hlsl/sema/declarations.h"
#include "hlsl/sema/expressions.h"

typedef struct NamedConstant {
    const char *name;
    uint32_t value;
} NamedConstant;

static const NamedConstant constants[] = {
    {"RAY_FLAG_NONE", 0x00},
    {"RAY_FLAG_FORCE_OPAQUE", 0x01},
    {"RAY_FLAG_FORCE_NON_OPAQUE", 0x02},
    {"RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x04},
    {"RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x08},
    {"RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10},
    {"RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20},
    {"RAY_FLAG_CULL_OPAQUE", 0x40},
    {"RAY_FLAG_CULL_NON_OPAQUE", 0x80},
    {"RAY_FLAG_SKIP_TRIANGLES", 0x100},
    {"RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200},
    {"RAY_FLAG_FORCE_OMM_2_STATE", 0x400},
    {"RAYQUERY_FLAG_NONE", 0},
    {"RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS", 1},
    {"COMMITTED_NOTHING", 0},
    {"COMMITTED_TRIANGLE_HIT", 1},
    {"COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2},
    {"CANDIDATE_NON_OPAQUE_TRIANGLE", 0},
    {"CANDIDATE_PROCEDURAL_PRIMITIVE", 1},
    {"HIT_KIND_NONE", 0},
    {"HIT_KIND_TRIANGLE_FRONT_FACE", 254},
    {"HIT_KIND_TRIANGLE_BACK_FACE", 255},
    {"STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1},
    {"STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2},
    {"STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1},
    {"STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2},
    {"STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS", 4},
    {"RAYTRACING_PIPELINE_FLAG_NONE", 0},
    {"RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", 0x100},
    {"RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200},
    {"RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS", 0x400},
    {"SAMPLER_FEEDBACK_MIN_MIP", 0},
    {"SAMPLER_FEEDBACK_MIP_REGION_USED", 1},
    {"UAV_MEMORY", 1},
    {"GROUP_SHARED_MEMORY", 2},
    {"NODE_INPUT_MEMORY", 4},
    {"NODE_OUTPUT_MEMORY", 8},
    {"ALL_MEMORY", 15},
    {"GROUP_SYNC", 1},
    {"GROUP_SCOPE", 2},
    {"DEVICE_SCOPE", 4},
    {"REORDER_SCOPE", 8},
    {0},
};

static const NamedConstant vk_constants[] = {
    {"CrossDeviceScope", 0},
    {"DeviceScope", 1},
    {"WorkgroupScope", 2},
    {"SubgroupScope", 3},
    {"InvocationScope", 4},
    {"QueueFamilyScope", 5},
    {0},
};

// Each of these also makes vectors and matrices, as in float3 and float4x4.
static const struct {
    char name[16];
    uint8_t scalar;
    uint8_t native; // what it is with -enable-16bit-types
} scalar_names[] = {
    {"float", SCALAR_FLOAT, SCALAR_FLOAT},
    {"uint", SCALAR_UINT, SCALAR_UINT},
    {"int", SCALAR_INT, SCALAR_INT},
    {"bool", SCALAR_BOOL, SCALAR_BOOL},
    {"half", SCALAR_HALF, SCALAR_FLOAT16},
    {"double", SCALAR_DOUBLE, SCALAR_DOUBLE},
    {"dword", SCALAR_UINT, SCALAR_UINT},
    {"min16float", SCALAR_MIN16FLOAT, SCALAR_NATIVE_MIN16FLOAT},
    {"min10float", SCALAR_MIN10FLOAT, SCALAR_NATIVE_MIN10FLOAT},
    {"min16int", SCALAR_MIN16INT, SCALAR_NATIVE_MIN16INT},
    {"min12int", SCALAR_MIN12INT, SCALAR_NATIVE_MIN12INT},
    {"min16uint", SCALAR_MIN16UINT, SCALAR_NATIVE_MIN16UINT},
    {"float16_t", SCALAR_COUNT, SCALAR_FLOAT16},
    {"float32_t", SCALAR_FLOAT, SCALAR_FLOAT},
    {"float64_t", SCALAR_DOUBLE, SCALAR_DOUBLE},
    {"int16_t", SCALAR_COUNT, SCALAR_INT16},
    {"int32_t", SCALAR_INT, SCALAR_INT},
    {"int64_t", SCALAR_INT64, SCALAR_INT64},
    {"uint16_t", SCALAR_COUNT, SCALAR_UINT16},
    {"uint32_t", SCALAR_UINT, SCALAR_UINT},
    {"uint64_t", SCALAR_UINT64, SCALAR_UINT64},
    {"int8_t4_packed", SCALAR_INT8_PACKED, SCALAR_INT8_PACKED},
    {"uint8_t4_packed", SCALAR_UINT8_PACKED, SCALAR_UINT8_PACKED},
};

static const char *const flag_type_names[] = {
    "RAY_FLAG",         "RAYQUERY_FLAG",         "COMMITTED_STATUS",        "CANDIDATE_TYPE",
    "MEMORY_TYPE_FLAG", "BARRIER_SEMANTIC_FLAG", "RAYTRACING_PIPELINE_FLAG"};

static const struct {
    const char *name;
    struct {
        const char *name;
        unsigned lanes; // of floats
    } fields[4];
} structs[] = {
    {"RayDesc", {{"Origin", 3}, {"TMin", 1}, {"Direction", 3}, {"TMax", 1}}},
    {"BuiltInTriangleIntersectionAttributes", {{"barycentrics", 2}}},
    {"BuiltInTrianglePositions", {{"p0", 3}, {"p1", 3}, {"p2", 3}}},
};

static bool is_dimension(char digit) {
    return digit >= '1' && digit <= '4';
}

static const Type *find_numeric_type(Parser *p, Str name) {
    for (size_t i = 0; i < COUNT_OF(scalar_names); i++) {
        Str shape = name;
        if (name.data[0] != scalar_names[i].name[0] ||
            !str_take_prefix(&shape, scalar_names[i].name))
            continue;
        Scalar scalar = p->dialect.native_16_bit ? scalar_names[i].native : scalar_names[i].scalar;
        const char *digits = shape.data;
        if (scalar == SCALAR_COUNT)
            continue;
        if (shape.length == 0)
            return type_scalar(p->types, scalar);
        if (shape.length == 1 && is_dimension(digits[0]))
            return type_vector(p->types, scalar, (unsigned)(digits[0] - '0'));
        if (shape.length == 3 && is_dimension(digits[0]) && digits[1] == 'x' &&
            is_dimension(digits[2]))
            return type_numeric(p->types, TYPE_MATRIX, scalar, (unsigned)(digits[0] - '0'),
                                (unsigned)(digits[2] - '0'));
    }
    return NULL;
}

static const Type *make_struct(Parser *p, Atom name, size_t row) {
    Record *record = new_record(p, TYPE_STRUCT, name, 0, p->global_scope);
    for (size_t i = 0; i < COUNT_OF(structs[row].fields) && structs[row].fields[i].name; i++) {
        Atom field_name = atom_intern(&p->job->atoms, str_of(structs[row].fields[i].name));
        const Type *type = type_lanes(p->types, SCALAR_FLOAT, structs[row].fields[i].lanes);
        Variable *field = new_variable(p, field_name, 0, type, STORAGE_FIELD);
        add_decl(p, record->scope, DECL_VARIABLE, field_name, 0)->variable = field;
        add_field(p, record, field);
    }
    finish_record(p, record);
    return record->type;
}

static const Type *find_type(Parser *p, Atom atom) {
    Str name = atom_str(&p->job->atoms, atom);
    const Type *type = find_numeric_type(p, name);
    if (type != NULL)
        return type;
    if (str_equal(name, STR("string")))
        return p->types->string;
    for (size_t i = 0; i < COUNT_OF(flag_type_names); i++)
        if (strcmp(name.data, flag_type_names[i]) == 0)
            return type_scalar(p->types, SCALAR_UINT);
    for (size_t i = 0; i < COUNT_OF(structs); i++)
        if (strcmp(name.data, structs[i].name) == 0)
            return make_struct(p, atom, i);
    return NULL;
}

static Decl *new_builtin(Parser *p, Decl decl) {
    decl.scope = p->global_scope;
    return arena_copy(p->arena, &decl, sizeof decl);
}

// What the global scope and the vk namespace both have kinds of.
static Decl *find_in_tables(Parser *p, Atom atom, bool in_vk) {
    Str name = atom_str(&p->job->atoms, atom);
    const Object *object = find_object(name, in_vk);
    if (object != NULL && object->kind == OBJECT_HEAP) {
        const Type *type = type_intern(p->types, (Type){.kind = TYPE_OBJECT, .object = object});
        Expr *heap = make_constant(p, type, 0, 0);
        return new_builtin(p, (Decl){.kind = DECL_CONSTANT, .name = atom, .constant = heap});
    }
    if (object != NULL)
        return new_builtin(p, (Decl){.kind = DECL_OBJECT, .name = atom, .object = object});

    for (const NamedConstant *entry = in_vk ? vk_constants : constants; entry->name; entry++) {
        if (entry->name[0] != name.data[0] || strcmp(entry->name, name.data) != 0)
            continue;
        Expr *value = make_integer(p, SCALAR_UINT, entry->value, 0);
        return new_builtin(p, (Decl){.kind = DECL_CONSTANT, .name = atom, .constant = value});
    }
    return NULL;
}

static Decl *new_namespace(Parser *p, Atom name) {
    Scope *members = new_scope(p, SCOPE_NAMESPACE, p->global_scope);
    members->name = name;
    return new_builtin(p, (Decl){.kind = DECL_NAMESPACE, .name = name, .members = members});
}

static Decl *make_builtin(Parser *p, Atom name) {
    const Type *type = find_type(p, name);
    if (type != NULL)
        return new_builtin(p, (Decl){.kind = DECL_TYPE, .name = name, .type = type});
    Str text = atom_str(&p->job->atoms, name);
    if (p->dialect.traits.has_vk_namespace && str_equal(text, STR("vk"))) {
        Decl *vk = new_namespace(p, name);
        p->vk_scope = vk->members;
        return vk;
    }
    if (str_equal(text, STR("dx"))) {
        Decl *dx = new_namespace(p, name);
        fill_dx_namespace(p, dx->members);
        return dx;
    }
    if (str_equal(text, STR("std"))) {
        Decl *std = new_namespace(p, name);
        add_decl(p, std->members, DECL_OBJECT, atom_intern(&p->job->atoms, STR("is_same")), 0)
            ->object = object_of_kind(OBJECT_IS_SAME);
        return std;
    }
    return find_in_tables(p, name, false);
}

Decl *find_builtin(Parser *p, Atom name) {
    if (!identifier(p, name)->is_builtin_known) {
        Decl *decl = make_builtin(p, name);
        identifier(p, name)->builtin = decl;
        identifier(p, name)->is_builtin_known = true;
    }
    return identifier(p, name)->builtin;
}

// Asking the source for each row's name costs less than searching the rows for each name called.
void mark_intrinsics(Parser *p) {
    for (const Intrinsic *row = intrinsic_functions; row->name != NULL; row++) {
        Atom name = atom_find(&p->job->atoms, str_of(row->name));
        Identifier *known = identifier(p, name);
        if (name == 0 || known->is_builtin_known)
            continue;
        known->builtin =
            new_builtin(p, (Decl){.kind = DECL_INTRINSIC, .name = name, .intrinsic = row});
        known->is_builtin_known = true;
    }
}

Decl *find_vk_builtin(Parser *p, Atom name) {
    const Intrinsic *row = find_intrinsic(intrinsic_vk_functions, spelling(p, name));
    if (row != NULL)
        return new_builtin(p, (Decl){.kind = DECL_INTRINSIC, .name = name, .intrinsic = row});
    return find_in_tables(p, name, true);
}

const Type *builtin_type(Parser *p, const char *name) {
    return find_builtin(p, atom_intern(&p->job->atoms, str_of(name)))->type;
}

void list_builtin_names(Arena *arena, StringList *names) {
    static const char *const others[] = {"string", "vk", "dx", "std", "sampler"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        vec_push(arena, names, others[i]);
    for (size_t i = 0; i < COUNT_OF(flag_type_names); i++)
        vec_push(arena, names, flag_type_names[i]);
    for (size_t i = 0; i < COUNT_OF(structs); i++)
        vec_push(arena, names, structs[i].name);
    for (int in_vk = 0; in_vk < 2; in_vk++)
        for (const NamedConstant *entry = in_vk ? vk_constants : constants; entry->name; entry++)
            vec_push(arena, names, entry->name);
    // Of the matrices, only those that are in common use.
    static const char shapes[][4] = {"", "2", "3", "4", "2x2", "3x3", "3x4", "4x3", "4x4"};
    for (size_t i = 0; i < COUNT_OF(scalar_names); i++)
        for (size_t shape = 0; shape < COUNT_OF(shapes); shape++)
            vec_push(arena, names, str_format(arena, "%s%s", scalar_names[i].name, shapes[shape]));
}
