// The built-in object types and templates, and the types that they give for their arguments.
#include "hlsl/sema/declarations.h"
#include "hlsl/sema/templates.h"
#include "hlsl/sema/values.h"

enum {
    RW = IR_RESOURCE_WRITABLE,
    ROV = IR_RESOURCE_WRITABLE | IR_RESOURCE_ORDERED,
    LAYERS = IR_RESOURCE_ARRAYED,
    MS = IR_RESOURCE_MULTISAMPLED,
    COMBINED = IR_RESOURCE_COMBINED,
    FEEDBACK = IR_RESOURCE_WRITABLE | IR_RESOURCE_FEEDBACK,
};

// clang-format off
#define TEXTURE(name, dimension, flags) {name, OBJECT_TEXTURE, IR_DIMENSION_##dimension, flags}
#define PLAIN(name, kind) {name, OBJECT_##kind, 0, 0}
// clang-format on

static const Object objects[] = {
    PLAIN("vector", VECTOR),
    PLAIN("matrix", MATRIX),
    PLAIN("[]", ARRAY),
    PLAIN("descriptor heap element", HEAP_ELEMENT),
    TEXTURE("Texture1D", 1D, 0),
    TEXTURE("Texture1DArray", 1D, LAYERS),
    TEXTURE("Texture2D", 2D, 0),
    TEXTURE("Texture2DArray", 2D, LAYERS),
    TEXTURE("Texture2DMS", 2D, MS),
    TEXTURE("Texture2DMSArray", 2D, MS | LAYERS),
    TEXTURE("Texture3D", 3D, 0),
    TEXTURE("TextureCube", CUBE, 0),
    TEXTURE("TextureCubeArray", CUBE, LAYERS),
    TEXTURE("Buffer", BUFFER, 0),
    TEXTURE("RWTexture1D", 1D, RW),
    TEXTURE("RWTexture1DArray", 1D, RW | LAYERS),
    TEXTURE("RWTexture2D", 2D, RW),
    TEXTURE("RWTexture2DArray", 2D, RW | LAYERS),
    TEXTURE("RWTexture2DMS", 2D, RW | MS),
    TEXTURE("RWTexture2DMSArray", 2D, RW | MS | LAYERS),
    TEXTURE("RWTexture3D", 3D, RW),
    TEXTURE("RWBuffer", BUFFER, RW),
    TEXTURE("RasterizerOrderedTexture1D", 1D, ROV),
    TEXTURE("RasterizerOrderedTexture1DArray", 1D, ROV | LAYERS),
    TEXTURE("RasterizerOrderedTexture2D", 2D, ROV),
    TEXTURE("RasterizerOrderedTexture2DArray", 2D, ROV | LAYERS),
    TEXTURE("RasterizerOrderedTexture3D", 3D, ROV),
    TEXTURE("RasterizerOrderedBuffer", BUFFER, ROV),
    TEXTURE("FeedbackTexture2D", 2D, FEEDBACK),
    TEXTURE("FeedbackTexture2DArray", 2D, FEEDBACK | LAYERS),
    TEXTURE("SubpassInput", SUBPASS, 0),
    TEXTURE("SubpassInputMS", SUBPASS, MS),
    PLAIN("SamplerState", SAMPLER),
    {"SamplerComparisonState", OBJECT_SAMPLER, 0, IR_RESOURCE_COMPARISON},
    PLAIN("ConstantBuffer", CONSTANT_BUFFER),
    PLAIN("TextureBuffer", TEXTURE_BUFFER),
    PLAIN("StructuredBuffer", STRUCTURED_BUFFER),
    {"RWStructuredBuffer", OBJECT_STRUCTURED_BUFFER, 0, RW},
    {"RasterizerOrderedStructuredBuffer", OBJECT_STRUCTURED_BUFFER, 0, ROV},
    {"AppendStructuredBuffer", OBJECT_APPEND_BUFFER, 0, RW},
    {"ConsumeStructuredBuffer", OBJECT_CONSUME_BUFFER, 0, RW},
    PLAIN("ByteAddressBuffer", RAW_BUFFER),
    {"RWByteAddressBuffer", OBJECT_RAW_BUFFER, 0, RW},
    {"RasterizerOrderedByteAddressBuffer", OBJECT_RAW_BUFFER, 0, ROV},
    PLAIN("RaytracingAccelerationStructure", ACCELERATION_STRUCTURE),
    PLAIN("RayQuery", RAY_QUERY),
    PLAIN("dx::HitObject", HIT),
    PLAIN("InputPatch", INPUT_PATCH),
    PLAIN("OutputPatch", OUTPUT_PATCH),
    {"PointStream", OBJECT_STREAM, IR_PRIMITIVE_POINT, 0},
    {"LineStream", OBJECT_STREAM, IR_PRIMITIVE_LINE, 0},
    {"TriangleStream", OBJECT_STREAM, IR_PRIMITIVE_TRIANGLE, 0},
    {"ResourceDescriptorHeap", OBJECT_HEAP, 0, 0},
    {"SamplerDescriptorHeap", OBJECT_HEAP, 1, 0},
    {"StateObjectConfig", OBJECT_SUBOBJECT, 0, 0},
    {"GlobalRootSignature", OBJECT_SUBOBJECT, 1, 0},
    {"LocalRootSignature", OBJECT_SUBOBJECT, 2, 0},
    {"SubobjectToExportsAssociation", OBJECT_SUBOBJECT, 8, 0},
    {"RaytracingShaderConfig", OBJECT_SUBOBJECT, 9, 0},
    {"RaytracingPipelineConfig", OBJECT_SUBOBJECT, 10, 0},
    {"TriangleHitGroup", OBJECT_SUBOBJECT, 11, 0},
    {"ProceduralPrimitiveHitGroup", OBJECT_SUBOBJECT, 11, 1},
    {"RaytracingPipelineConfig1", OBJECT_SUBOBJECT, 12, 0},
    PLAIN("BlendState", EFFECT),
    PLAIN("DepthStencilState", EFFECT),
    PLAIN("DepthStencilView", EFFECT),
    PLAIN("RasterizerState", EFFECT),
    PLAIN("RenderTargetView", EFFECT),
    PLAIN("ComputeShader", EFFECT),
    PLAIN("DomainShader", EFFECT),
    PLAIN("GeometryShader", EFFECT),
    PLAIN("HullShader", EFFECT),
    PLAIN("PixelShader", EFFECT),
    PLAIN("VertexShader", EFFECT),
    PLAIN("pixelshader", EFFECT),
    PLAIN("vertexshader", EFFECT),
    PLAIN("texture", EFFECT),
    PLAIN("Texture", EFFECT),
    PLAIN("std::is_same", IS_SAME),
    PLAIN("DispatchNodeInputRecord", UNIMPLEMENTED),
    PLAIN("RWDispatchNodeInputRecord", UNIMPLEMENTED),
    PLAIN("GroupNodeInputRecords", UNIMPLEMENTED),
    PLAIN("RWGroupNodeInputRecords", UNIMPLEMENTED),
    PLAIN("ThreadNodeInputRecord", UNIMPLEMENTED),
    PLAIN("RWThreadNodeInputRecord", UNIMPLEMENTED),
    PLAIN("EmptyNodeInput", UNIMPLEMENTED),
    PLAIN("NodeOutput", UNIMPLEMENTED),
    PLAIN("NodeOutputArray", UNIMPLEMENTED),
    PLAIN("EmptyNodeOutput", UNIMPLEMENTED),
    PLAIN("EmptyNodeOutputArray", UNIMPLEMENTED),
    PLAIN("GroupNodeOutputRecords", UNIMPLEMENTED),
    PLAIN("ThreadNodeOutputRecords", UNIMPLEMENTED),
    {0},
};

static const Object vk_objects[] = {
    TEXTURE("SampledTexture1D", 1D, COMBINED),
    TEXTURE("SampledTexture1DArray", 1D, COMBINED | LAYERS),
    TEXTURE("SampledTexture2D", 2D, COMBINED),
    TEXTURE("SampledTexture2DArray", 2D, COMBINED | LAYERS),
    TEXTURE("SampledTexture2DMS", 2D, COMBINED | MS),
    TEXTURE("SampledTexture2DMSArray", 2D, COMBINED | MS | LAYERS),
    TEXTURE("SampledTexture3D", 3D, COMBINED),
    TEXTURE("SampledTextureCUBE", CUBE, COMBINED),
    TEXTURE("SampledTextureCUBEArray", CUBE, COMBINED | LAYERS),
    PLAIN("BufferPointer", BUFFER_POINTER),
    PLAIN("SpirvType", SPIRV_TYPE),
    PLAIN("SpirvOpaqueType", SPIRV_OPAQUE_TYPE),
    PLAIN("ext_type", SPIRV_DEFINED_TYPE),
    PLAIN("integral_constant", SPIRV_CONSTANT),
    PLAIN("Literal", SPIRV_LITERAL),
    PLAIN("ext_result_id", SPIRV_RESULT),
    {0},
};

const Object *find_object(Str name, bool in_vk) {
    if (!in_vk && str_equal(name, STR("sampler")))
        return object_of_kind(OBJECT_SAMPLER);
    for (const Object *object = in_vk ? vk_objects : objects; object->name != NULL; object++)
        if (object->name[0] == name.data[0] && str_equal(str_of(object->name), name))
            return object;
    return NULL;
}

const Object *object_of_kind(ObjectKind kind) {
    const Object *object = objects;
    while (object->kind != kind)
        object++;
    return object;
}

static const char *argument_kinds(const Object *object) {
    if (object->flags & IR_RESOURCE_FEEDBACK)
        return "v";
    return object->flags & MS ? "?tv" : object_kind_rows[object->kind].arguments;
}

static bool check_argument_kinds(Parser *p, const Object *object, TemplateArguments arguments,
                                 SourceLoc loc) {
    const char *kinds = argument_kinds(object);
    bool may_stop = false;
    for (uint32_t i = 0;; i++, kinds += *kinds != '*') {
        if (*kinds == '?') {
            may_stop = true;
            kinds++;
        }
        if (i == arguments.count && (may_stop || *kinds == '\0' || *kinds == '*'))
            return true;
        if (i == arguments.count || *kinds == '\0')
            return REFUSE(p, loc, "too %s template arguments for '%s'", *kinds ? "few" : "many",
                          object->name);
        if (arguments.items[i].is_value != (*kinds == 'v') ||
            arguments.items[i].type->kind == TYPE_TEMPLATE)
            return REFUSE(p, arguments.items[i].loc, "this argument of '%s' must be a %s",
                          object->name, *kinds == 'v' ? "constant" : "type");
    }
}

static const Type *make_numeric_type(Parser *p, const Object *object, TemplateArguments arguments) {
    const Type *element = type_scalar(p->types, SCALAR_FLOAT);
    unsigned sizes[2] = {MAX_SHORT_LANES, MAX_SHORT_LANES};
    unsigned most = object->kind == OBJECT_MATRIX   ? MAX_MATRIX_SIZE
                    : p->dialect.shader_model >= 69 ? MAX_VECTOR_LANES
                                                    : MAX_SHORT_LANES;
    if (arguments.count > 0)
        element = arguments.items[0].type;
    if (element->kind != TYPE_SCALAR)
        return REFUSE_TYPE(p, arguments.items[0].loc,
                           "a %s is made of scalars, and '%s' is not one", object->name,
                           type_name(p->types, element));
    for (uint32_t i = 1; i < arguments.count; i++) {
        uint64_t size = arguments.items[i].value;
        bool needs_model = object->kind == OBJECT_VECTOR && size > most && size <= MAX_VECTOR_LANES;
        if (size < 1 || size > most)
            return REFUSE_TYPE(p, arguments.items[i].loc, "a %s's size must be from 1 to %u%s",
                               object->name, most, needs_model ? " before shader model 6.9" : "");
        sizes[i - 1] = (unsigned)size;
    }
    const Type *type =
        object->kind == OBJECT_VECTOR
            ? type_vector(p->types, element->scalar, sizes[0])
            : type_numeric(p->types, TYPE_MATRIX, element->scalar, sizes[0], sizes[1]);
    return type_qualified(p->types, type, element->qualifiers & ~QUALIFIER_IDENTITY);
}

// Returns what is wrong with an object's element type, or null.
static const char *element_fault(Parser *p, const Object *object, const Type *element) {
    bool is_structured = object->kind == OBJECT_STRUCTURED_BUFFER ||
                         object->kind == OBJECT_APPEND_BUFFER ||
                         object->kind == OBJECT_CONSUME_BUFFER;

    if (type_holds_hit_objects(element) || (type_holds_long_vectors(element) && !is_structured))
        return str_format(p->arena, "cannot hold %s", type_private_part(element));
    switch ((ObjectKind)object->kind) {
    case OBJECT_TEXTURE:
        if (element->kind != TYPE_SCALAR && element->kind != TYPE_VECTOR &&
            element->kind != TYPE_ENUM)
            return "must be a scalar or a vector";
        if (element->columns * scalar_bytes(element->scalar) > 16)
            return "must fit in four 32-bit components";
        return NULL;
    case OBJECT_CONSTANT_BUFFER:
    case OBJECT_TEXTURE_BUFFER:
        return element->kind != TYPE_STRUCT ? "must be a struct" : NULL;
    case OBJECT_STRUCTURED_BUFFER:
    case OBJECT_APPEND_BUFFER:
    case OBJECT_CONSUME_BUFFER:
    case OBJECT_INPUT_PATCH:
    case OBJECT_OUTPUT_PATCH:
    case OBJECT_STREAM:
        if (element->kind == TYPE_STRING || type_is_object(element, OBJECT_RAY_QUERY))
            return "must be plain data";
        return type_holds_resources(element) ? "cannot hold a resource" : NULL;
    default:
        return NULL;
    }
}

static bool check_element(Parser *p, const Object *object, TemplateArgument element) {
    check_type_depth(p, element.type, element.loc);
    if (object->kind == OBJECT_BUFFER_POINTER) {
        vec_push(p->arena, &p->pointees, element.type);
        return true;
    }
    if (!require_complete(p, element.type, element.loc))
        return false;
    const char *fault = element_fault(p, object, element.type);
    if (fault != NULL)
        error_at(p, element.loc, "the element of '%s' %s, so it cannot be '%s'", object->name,
                 fault, type_name(p->types, element.type));
    return fault == NULL;
}

static const Type *make_plain_object(Parser *p, const Object *object, TemplateArguments arguments) {
    Type type = {.kind = TYPE_OBJECT, .object = object};
    if (object->kind == OBJECT_TEXTURE)
        type.element = type_vector(p->types, SCALAR_FLOAT, MAX_SHORT_LANES);
    bool has_count = false;
    for (uint32_t i = 0; i < arguments.count; i++) {
        TemplateArgument argument = arguments.items[i];
        if (argument.is_value && !has_count) {
            type.count = (uint32_t)argument.value;
            has_count = true;
        } else if (!argument.is_value) {
            if (!check_element(p, object, argument))
                return p->types->poison;
            type.element = argument.type;
            // dxc's DXIL takes no notice of the pragma here, and applications' data is made to
            // suit.
            if (p->dialect.traits.elements_ignore_pack_matrix &&
                (type_qualifiers(argument.type) & QUALIFIER_BY_PRAGMA))
                type.element = type_without(p->types, argument.type, QUALIFIER_ORDER);
        }
    }
    if (type_is_patch(&type) && (type.count < 1 || type.count > MAX_PATCH_POINTS))
        return REFUSE_TYPE(p, arguments.items[1].loc, "a patch has from 1 to %d control points",
                           MAX_PATCH_POINTS);
    return type_intern(p->types, type);
}

static const Type *make_ray_query(Parser *p, const Object *object, TemplateArguments arguments) {
    TemplateArgument *given = arguments.items;
    Type type = {.kind = TYPE_OBJECT, .object = object, .count = (uint32_t)given[0].value};
    if (arguments.count > 1 && given[1].value != 0) {
        type.arguments = arguments;
        given[0].type = given[1].type = type_scalar(p->types, SCALAR_UINT);
    }
    const Type *made = type_intern(p->types, type);
    const char *problem = problem_with_ray_flags(made, type.count);
    if (problem != NULL)
        error_at(p, given[0].loc, "%s", problem);
    return made;
}

// A struct whose `value` is the constant.
static const Type *make_truth_type(Parser *p, bool value) {
    Atoms *atoms = &p->job->atoms;
    Atom name = atom_intern(atoms, value ? STR("true_type") : STR("false_type"));
    Record *record = new_record(p, TYPE_STRUCT, name, 0, p->global_scope);
    add_decl(p, record->scope, DECL_CONSTANT, atom_intern(atoms, STR("value")), 0)->constant =
        make_integer(p, SCALAR_BOOL, value, 0);
    finish_record(p, record);
    return record->type;
}

// In dxc's std::is_same, the second type may also be `const A` or `A &`.
static bool is_same_for_std(const Type *a, const Type *b) {
    unsigned extra = (type_qualifiers(a) ^ type_qualifiers(b)) & QUALIFIER_IDENTITY;
    return type_same(a, b) && !(extra & type_qualifiers(a)) && extra != QUALIFIER_IDENTITY;
}

const Type *make_object_type(Parser *p, const Object *object, TemplateArguments arguments,
                             SourceLoc loc) {
    if (object->kind == OBJECT_UNIMPLEMENTED) {
        if (!arguments_are_known(arguments)) // in a template that may never be used
            return p->types->poison;
        error_at(
            p, loc,
            "'%s' belongs to work graphs, which are not implemented: Microsoft removed them from shader model 6.10",
            object->name);
        return p->types->poison;
    }
    if (!check_argument_kinds(p, object, arguments, loc))
        return p->types->poison;
    Type description = {.kind = TYPE_PATTERN, .object = object, .arguments = arguments};
    if (!arguments_are_known(arguments))
        return type_intern(p->types, description);
    switch ((ObjectKind)object->kind) {
    case OBJECT_VECTOR:
    case OBJECT_MATRIX:
        return make_numeric_type(p, object, arguments);
    case OBJECT_RAY_QUERY:
        return make_ray_query(p, object, arguments);
    case OBJECT_HIT:
        if (p->at.function != NULL && p->at.function->hit_object_use == 0)
            p->at.function->hit_object_use = loc;
        return make_plain_object(p, object, arguments);
    case OBJECT_SPIRV_RESULT:
        return arguments.items[0].type;
    case OBJECT_IS_SAME:
        return make_truth_type(p,
                               is_same_for_std(arguments.items[0].type, arguments.items[1].type));
    case OBJECT_SPIRV_TYPE:
    case OBJECT_SPIRV_OPAQUE_TYPE:
    case OBJECT_SPIRV_CONSTANT:
        for (uint32_t i = 0; i < arguments.count; i++) {
            TemplateArgument *argument = &arguments.items[i];
            try_complete(p, argument->type, loc);
            argument->type =
                argument->is_value ? type_scalar(p->types, SCALAR_UINT) : argument->type->canonical;
        }
        description.kind = TYPE_OBJECT;
        return type_intern(p->types, description);
    default:
        return make_plain_object(p, object, arguments);
    }
}

const Object *object_arguments(Parser *p, const Type *type, TemplateArguments *arguments) {
    if (type->arguments.count > 0) {
        *arguments = type->arguments;
        return type->object;
    }
    const Object *object = type->object;
    const Type *element = type->element;
    uint32_t values[2] = {type->count, 0};
    if (type->kind == TYPE_VECTOR || type->kind == TYPE_MATRIX) {
        object = object_of_kind(type->kind == TYPE_VECTOR ? OBJECT_VECTOR : OBJECT_MATRIX);
        element = type_scalar(p->types, type->scalar);
        values[0] = type->kind == TYPE_VECTOR ? type->columns : type->rows;
        values[1] = type->columns;
    } else if (type->kind == TYPE_ARRAY) {
        object = object_of_kind(OBJECT_ARRAY);
    }
    if (object == NULL)
        return NULL;

    *arguments = (TemplateArguments){NEW_ARRAY(p->arena, TemplateArgument, 3), 0};
    const uint32_t *value = values;
    const Type *integer = type_scalar(p->types, SCALAR_INT);
    for (const char *kind = argument_kinds(object); *kind != '\0'; kind++) {
        if (*kind == 't')
            arguments->items[arguments->count++] = (TemplateArgument){.type = element};
        else if (*kind == 'v')
            arguments->items[arguments->count++] =
                (TemplateArgument){.type = integer, .is_value = true, .value = *value++};
    }
    return object;
}

void list_object_names(Arena *arena, StringList *names) {
    for (int in_vk = 0; in_vk < 2; in_vk++)
        for (const Object *object = in_vk ? vk_objects : objects; object->name != NULL; object++)
            if (object->kind != OBJECT_EFFECT && object->kind != OBJECT_UNIMPLEMENTED)
                vec_push(arena, names, object->name);
}
