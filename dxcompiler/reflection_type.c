// ID3D12ShaderReflectionType.
#include "reflection_objects.h"

#include <stdio.h>
#include <string.h>

// Methods

static const ReflectedType absent;

ID3D12ShaderReflectionType *absent_type(void) {
    return (ID3D12ShaderReflectionType *)&absent.face;
}

static HRESULT STDCALL get_desc(void *self, D3DTypeDesc *desc) {
    if (self == &absent)
        return E_FAIL;
    if (!desc)
        return E_POINTER;
    *desc = ((ReflectedType *)self)->desc;
    return S_OK;
}

static ID3D12ShaderReflectionType *STDCALL get_member(void *self, uint32_t index) {
    const ReflectedType *type = self;
    return index < type->desc.members ? &type->members[index].face : absent_type();
}

// Unlike other lookups, this one and those of relatives fail with null, as Microsoft's do.
static ID3D12ShaderReflectionType *STDCALL get_no_relative(void *self) {
    return self == &absent ? self : NULL;
}

static ID3D12ShaderReflectionType *STDCALL find_member(void *self, const char *name) {
    const ReflectedType *type = self;
    for (uint32_t i = 0; name && i < type->desc.members; i++)
        if (strcmp(type->members[i].member_name, name) == 0)
            return &type->members[i].face;
    return get_no_relative(self);
}

static const char *STDCALL get_member_name(void *self, uint32_t index) {
    const ReflectedType *type = self;
    if (self == &absent)
        return "$Invalid";
    return index < type->desc.members ? type->members[index].member_name : NULL;
}

static uint32_t STDCALL count_interfaces(void *self) {
    (void)self;
    return 0;
}

static ID3D12ShaderReflectionType *STDCALL get_interface(void *self, uint32_t index) {
    (void)index;
    return get_no_relative(self);
}

// Microsoft's library finds no two types related, nor even equal.
static HRESULT STDCALL is_related(void *self, ID3D12ShaderReflectionType *other) {
    (void)other;
    return self == &absent ? E_FAIL : S_FALSE;
}

static const ID3D12ShaderReflectionTypeMethods methods = {
    .GetDesc = get_desc,
    .GetMemberTypeByIndex = get_member,
    .GetMemberTypeByName = find_member,
    .GetMemberTypeName = get_member_name,
    .IsEqual = is_related,
    .GetSubType = get_no_relative,
    .GetBaseClass = get_no_relative,
    .GetNumInterfaces = count_interfaces,
    .GetInterfaceByIndex = get_interface,
    .IsOfType = is_related,
    .ImplementsInterface = is_related,
};

static const ReflectedType absent = {.face = {&methods}};

// Names

// Microsoft's library drops a prefix as a set of letters, so that `struct test` is named "est".
static const char *without_letters(const char *name, const char *letters) {
    return name + strspn(name, letters);
}

static const char *struct_name(const char *dxil_name) {
    const char *name = without_letters(dxil_name, "dx.alignment.legacy.");
    return without_letters(without_letters(name, "hostlayout."), "struct.");
}

// It knows a resource by how the name starts, so it takes `struct BufferInfo` for one too, and a
// Texture2DArray for a Texture2D. Any other type is D3D_SVT_VOID.
static D3DBaseType object_type(const UmberType *type) {
    static const struct {
        const char *name;
        bool is_whole;
        D3DBaseType type;
    } objects[] = {
        {"SamplerState", true, D3D_SVT_SAMPLER},
        {"SamplerComparisonState", true, D3D_SVT_SAMPLER},
        {"AppendStructuredBuffer", false, D3D_SVT_APPEND_STRUCTURED_BUFFER},
        {"ConsumeStructuredBuffer", false, D3D_SVT_CONSUME_STRUCTURED_BUFFER},
        {"ConstantBuffer", false, D3D_SVT_CBUFFER},
        {"ByteAddressBuffer", true, D3D_SVT_BYTEADDRESS_BUFFER},
        {"Buffer", false, D3D_SVT_BUFFER},
        {"StructuredBuffer", false, D3D_SVT_STRUCTURED_BUFFER},
        {"Texture1D", false, D3D_SVT_TEXTURE1D},
        {"Texture2D", false, D3D_SVT_TEXTURE2D},
        {"Texture3D", false, D3D_SVT_TEXTURE3D},
        {"TextureCube", false, D3D_SVT_TEXTURECUBE},
    };
    while (type->kind == UMBER_TYPE_ARRAY)
        type = type->element;
    const char *name = without_letters(without_letters(type->dxil_name, "class."), "struct.");
    name = without_letters(name, "RasterizerOrdered");
    for (size_t i = 0; i < sizeof objects / sizeof *objects; i++)
        if (strncmp(name, objects[i].name, strlen(objects[i].name) + objects[i].is_whole) == 0)
            return objects[i].type;
    return D3D_SVT_VOID;
}

// Descriptions

typedef struct Scalar {
    D3DBaseType type;
    const char *name;
} Scalar;

static Scalar scalar_of(const UmberType *type) {
    enum { MINIMUM, BITS_16, BITS_32, BITS_64, WIDTH_COUNT };
    static const Scalar scalars[][WIDTH_COUNT] = {
        [UMBER_SCALAR_INT] = {{D3D_SVT_MIN16INT, "min16int"},
                              {D3D_SVT_INT16, "int16_t"},
                              {D3D_SVT_INT, "int"},
                              {D3D_SVT_INT64, "int64_t"}},
        [UMBER_SCALAR_UINT] = {{D3D_SVT_MIN16UINT, "min16uint"},
                               {D3D_SVT_UINT16, "uint16_t"},
                               {D3D_SVT_UINT, "uint"},
                               {D3D_SVT_UINT64, "uint64_t"}},
        [UMBER_SCALAR_FLOAT] = {{D3D_SVT_MIN16FLOAT, "min16float"},
                                {D3D_SVT_FLOAT16, "float16_t"},
                                {D3D_SVT_FLOAT, "float"},
                                {D3D_SVT_DOUBLE, "double"}}};
    if (type->is_bool)
        return (Scalar){D3D_SVT_BOOL, "bool"};
    return scalars[type->scalar][type->is_minimum_precision ? MINIMUM
                                 : type->bits == 16         ? BITS_16
                                 : type->bits == 32         ? BITS_32
                                                            : BITS_64];
}

static uint32_t at_least_one(uint32_t count) {
    return count > 0 ? count : 1;
}

static void describe_numeric(const UmberType *type, ReflectedType *made) {
    D3DTypeDesc *desc = &made->desc;
    Scalar scalar = scalar_of(type);
    uint32_t lines = 1, lanes = type->columns;
    desc->type = scalar.type;
    desc->rows = type->rows;
    desc->columns = type->columns;
    desc->name = made->numeric_name;
    if (type->kind == UMBER_TYPE_MATRIX) {
        desc->type_class = type->is_row_major ? D3D_SVC_MATRIX_ROWS : D3D_SVC_MATRIX_COLUMNS;
        lines = type->is_row_major ? type->rows : type->columns;
        lanes = type->is_row_major ? type->columns : type->rows;
        snprintf(made->numeric_name, sizeof made->numeric_name, "%s%ux%u", scalar.name, type->rows,
                 type->columns);
    } else if (type->is_vector) {
        desc->type_class = D3D_SVC_VECTOR;
        snprintf(made->numeric_name, sizeof made->numeric_name, "%s%u", scalar.name, type->columns);
    } else {
        desc->name = scalar.type == D3D_SVT_UINT ? "dword" : scalar.name;
    }
    uint32_t line_size = type->bits / 8 * lanes;
    made->size =
        (lines * at_least_one(desc->elements) - 1) * whole_registers(line_size) + line_size;
}

// Bit-fields are the members of a word that has no name. Their offsets and columns count bits.
static bool describe_bit_fields(Reflection *reflection, const UmberMember *member,
                                ReflectedType *word) {
    uint32_t count = 0;
    while (member->bit_fields[count])
        count++;
    ReflectedType *fields = reflection_allocate(reflection, count, sizeof *fields);
    if (!fields)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        fields[i] = *word;
        fields[i].member_name = member->bit_fields[i]->name;
        fields[i].desc.type_class = D3D_SVC_BIT_FIELD;
        fields[i].desc.offset = member->bit_fields[i]->first_bit;
        fields[i].desc.columns = member->bit_fields[i]->bit_count;
    }
    word->member_name = "";
    word->members = fields;
    word->desc.members = count;
    return true;
}

// A struct is one row, with a column for each scalar in it. Resources are not among its members.
static bool describe_struct(Reflection *reflection, const UmberType *type, ReflectedType *made) {
    D3DTypeDesc *desc = &made->desc;
    desc->type_class = D3D_SVC_STRUCT;
    desc->rows = 1;
    desc->name = struct_name(type->dxil_name);
    uint32_t count = 0;
    while (type->size > 0 && type->members[count])
        count++;
    made->members = reflection_allocate(reflection, count, sizeof *made->members);
    if (!made->members)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const UmberMember *member = type->members[i];
        if (object_type(member->type) != D3D_SVT_VOID)
            continue;
        ReflectedType *part = &made->members[desc->members++];
        if (!reflect_type(reflection, member->type, part))
            return false;
        part->member_name = member->full_name;
        part->desc.offset = member->offset;
        if (member->bit_fields[0] && !describe_bit_fields(reflection, member, part))
            return false;
        if (part->desc.columns > 0 || member->type->kind == UMBER_TYPE_ARRAY)
            desc->columns += part->desc.rows * at_least_one(part->desc.columns) *
                             at_least_one(part->desc.elements);
        made->size = member->offset + part->size;
    }
    made->size += (at_least_one(desc->elements) - 1) * whole_registers(made->size);
    return true;
}

bool reflect_type(Reflection *reflection, const UmberType *type, ReflectedType *made) {
    made->face.methods = &methods;
    if (!type)
        return true;
    for (; type->kind == UMBER_TYPE_ARRAY; type = type->element)
        made->desc.elements = at_least_one(made->desc.elements) * type->count;
    if (type->kind != UMBER_TYPE_STRUCT && type->kind != UMBER_TYPE_OTHER) {
        describe_numeric(type, made);
        return true;
    }
    made->desc.type = object_type(type);
    if (made->desc.type == D3D_SVT_VOID)
        return describe_struct(reflection, type, made);
    made->desc.type_class = D3D_SVC_OBJECT;
    made->desc.name = "";
    return true;
}
