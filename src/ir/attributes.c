// The tables behind the IR's text. A new field of the interface needs one row here.
#include "ir/attributes.h"

#define FIELD(owner, Type, name, field, spelling)                                \
    {                                                                            \
        name, IR_OWNER_##owner, IR_SPELL_##spelling, sizeof(((Type *)0)->field), \
            offsetof(Type, field)                                                \
    }
#define TYPE(name, field, spelling) FIELD(TYPE, IrType, name, field, spelling)
#define GLOBAL(name, field, spelling) FIELD(GLOBAL, IrGlobal, name, field, spelling)
#define ENTRY(name, field, spelling) FIELD(ENTRY, IrEntryPoint, name, field, spelling)

static const IrAttribute attributes[] = {
    TYPE("stride", stride, NUMBER),
    TYPE("row_major", row_major, NUMBER),
    TYPE("count", count_constant, VALUE),
    TYPE("dimension", resource.dimension, DIMENSION),
    TYPE("flags", resource.flags, NUMBER),
    TYPE("samples", resource.samples, NUMBER),
    FIELD(MEMBER, IrMember, "offset", offset, NUMBER),
    GLOBAL("flags", flags, NUMBER),
    GLOBAL("class", binding.register_class, NUMBER),
    GLOBAL("register", binding.register_number, ASSIGNED),
    GLOBAL("space", binding.register_space, ASSIGNED),
    GLOBAL("set", binding.set, ASSIGNED),
    GLOBAL("binding", binding.binding, ASSIGNED),
    GLOBAL("counter", binding.counter.given, NUMBER),
    GLOBAL("counter_set", binding.counter.set, NUMBER),
    GLOBAL("counter_binding", binding.counter.binding, NUMBER),
    GLOBAL("attachment", binding.attachment_index, ASSIGNED),
    GLOBAL("format", binding.image_format, NUMBER),
    GLOBAL("source_type", binding.source_type, ATOM),
    GLOBAL("semantic", io.semantic, ATOM),
    GLOBAL("full_semantic", io.full_semantic, ATOM),
    GLOBAL("semantic_index", io.semantic_index, NUMBER),
    GLOBAL("system_value", io.system_value, SYSTEM_VALUE),
    GLOBAL("interpolation", io.interpolation, NUMBER),
    GLOBAL("rate", io.rate, NUMBER),
    GLOBAL("stream", io.stream, NUMBER),
    GLOBAL("location", io.location, ASSIGNED),
    GLOBAL("component", io.component, ASSIGNED),
    GLOBAL("blend_index", io.blend_index, ASSIGNED),
    FIELD(FUNCTION, IrFunction, "flags", flags, NUMBER),
    FIELD(FUNCTION, IrFunction, "link_name", link_name, ATOM),
    ENTRY("stage", stage, STAGE),
    ENTRY("flags", flags, NUMBER),
    ENTRY("threads_x", thread_count[0], NUMBER),
    ENTRY("threads_y", thread_count[1], NUMBER),
    ENTRY("threads_z", thread_count[2], NUMBER),
    ENTRY("threads_x_constant", thread_count_constants[0], VALUE),
    ENTRY("threads_y_constant", thread_count_constants[1], VALUE),
    ENTRY("threads_z_constant", thread_count_constants[2], VALUE),
    ENTRY("wave_size_min", wave_size_min, NUMBER),
    ENTRY("wave_size_max", wave_size_max, NUMBER),
    ENTRY("wave_size_preferred", wave_size_preferred, NUMBER),
    ENTRY("domain", domain, NUMBER),
    ENTRY("partitioning", partitioning, NUMBER),
    ENTRY("max_tess_factor_bits", max_tess_factor, NUMBER),
    ENTRY("input_vertices", input_vertex_count, NUMBER),
    ENTRY("output_vertices", output_vertex_count, NUMBER),
    ENTRY("output_primitives", output_primitive_count, NUMBER),
    ENTRY("input_primitive", input_primitive, NUMBER),
    ENTRY("output_primitive", output_primitive, NUMBER),
    ENTRY("instances", instance_count, NUMBER),
    ENTRY("streams", stream_mask, NUMBER),
    ENTRY("root_signature", root_signature, ATOM),
};

const IrAttribute *ir_attribute(uint32_t index) {
    return index < COUNT_OF(attributes) ? &attributes[index] : NULL;
}

uint32_t ir_attribute_get(const IrAttribute *attribute, const void *owner) {
    union {
        uint8_t byte;
        uint16_t half;
        uint32_t word;
    } field = {.word = 0};
    memcpy(&field, (const char *)owner + attribute->offset, attribute->size);
    return attribute->size == 1 ? field.byte : attribute->size == 2 ? field.half : field.word;
}

void ir_attribute_set(const IrAttribute *attribute, void *owner, uint32_t value) {
    char *field = (char *)owner + attribute->offset;
    uint16_t half = (uint16_t)value;
    if (attribute->size == 1)
        *field = (char)value;
    else if (attribute->size == 2)
        memcpy(field, &half, sizeof half);
    else
        memcpy(field, &value, sizeof value);
}

// Each word is followed by a space.
static const char *words_of(IrSpelling enumeration) {
    switch (enumeration) {
    case IR_SPELL_SCALAR:
        return "bool i16 u16 i32 u32 i64 u64 f16 f32 f64 min_i16 min_u16 min_f16 ";
    case IR_SPELL_SPACE:
        return "function private workgroup input output handle uniform storage_read storage texel "
               "push_constant shader_record physical task_payload ray_payload "
               "incoming_ray_payload hit_attribute callable_data incoming_callable_data ";
    case IR_SPELL_RESOURCE:
        return "texture sampler constant_buffer block_buffer structured_buffer raw_buffer "
               "acceleration_structure ";
    case IR_SPELL_DIMENSION:
        return "1d 2d 3d cube buffer subpass ";
    case IR_SPELL_STAGE:
        return "pixel vertex geometry hull domain compute library ray_generation intersection "
               "any_hit closest_hit miss callable mesh amplification ";
    case IR_SPELL_SYSTEM_VALUE:
        return
#define SYSTEM_VALUE(id, name) name " "
#include "ir/system_values.def"
#undef SYSTEM_VALUE
            ;
    default:
        return "";
    }
}

Str ir_enumeration_word(IrSpelling enumeration, uint32_t value) {
    const char *word = words_of(enumeration);
    for (; value > 0 && *word; value--)
        word += strcspn(word, " ") + 1;
    return (Str){word, strcspn(word, " ")};
}
