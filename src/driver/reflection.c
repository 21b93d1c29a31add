// The API of reflection.
#include "driver/reflection.h"

#include "dxil/container/container.h"
#include "reflect/reflect.h"

// Several resources may share a binding in SPIR-V, so the name decides among them.
static const UmberResource *find_source(const UmberReflection *spirv, const WgslBinding *binding) {
    const UmberResource *found = NULL;
    for (const UmberResource *const *at = spirv->resources; *at; at++) {
        const UmberResource *resource = *at;
        Str name = str_of(resource->name);
        if (binding->role == WGSL_PUSH_CONSTANTS && resource->kind == UMBER_RESOURCE_PUSH_CONSTANTS)
            return resource;
        if (resource->set == binding->group && resource->binding == binding->source_binding &&
            str_take_prefix(&name, "counter.var.") == (binding->role == WGSL_COUNTER) &&
            (!found || str_equal(name, str_of(binding->source_name))))
            found = resource;
    }
    return found;
}

static UmberResource describe_binding(Job *job, const UmberReflection *spirv,
                                      const WgslBinding *binding) {
    UmberResource resource = {.name = binding->source_name,
                              .kind = UMBER_RESOURCE_SAMPLER,
                              .count = 1,
                              .is_used = true,
                              .attachment_index = UMBER_NONE};
    if (binding->role != WGSL_SAMPLER) {
        const UmberResource *source = find_source(spirv, binding);
        if (!source)
            job_fatal(job, 0, "cannot reflect '%s', which only the WGSL has", resource.name);
        resource = *source;
    }
    if (resource.kind == UMBER_RESOURCE_COMBINED_TEXTURE)
        resource.kind = UMBER_RESOURCE_TEXTURE;
    if (binding->role == WGSL_PUSH_CONSTANTS)
        resource.kind = UMBER_RESOURCE_CONSTANT_BUFFER;
    resource.set = binding->group;
    resource.binding = binding->binding;
    return resource;
}

// Makes the resources those that the WGSL declares, and gives the entry points its names.
static void adapt_to_wgsl(Job *job, UmberReflection *reflection, const WgslInterface *wgsl) {
    VEC(const UmberResource *) resources = {0};
    bool has_immediates = true;
    for (uint32_t i = 0; i < wgsl->bindings.count; i++) {
        UmberResource resource = describe_binding(job, reflection, &wgsl->bindings.items[i]);
        vec_push(&job->arena, &resources, COPY_ARRAY(&job->arena, &resource, 1));
        has_immediates &= wgsl->bindings.items[i].role != WGSL_PUSH_CONSTANTS;
    }
    for (const UmberResource *const *at = reflection->resources; *at && has_immediates; at++)
        if ((*at)->kind == UMBER_RESOURCE_PUSH_CONSTANTS && (*at)->is_used)
            vec_push(&job->arena, &resources, *at);
    vec_push(&job->arena, &resources, NULL);
    reflection->resources = resources.items;
    reflection->target = "wgsl";
    for (uint32_t i = 0; i < wgsl->entry_points.count && reflection->entry_points[i]; i++)
        ((UmberEntryPoint *)reflection->entry_points[i])->name = wgsl->entry_points.items[i];
}

void driver_add_reflection(UmberResult *result, Str binary, const WgslInterface *wgsl,
                           const char *path) {
    Job *job = &result->job;
    UmberReflection *reflection =
        dxil_is_container(binary) ? reflect_dxil(job, binary) : reflect_spirv(job, binary);
    if (wgsl)
        adapt_to_wgsl(job, reflection, wgsl);
    result->reflection = reflection;
    driver_add_output(result, UMBER_OUTPUT_REFLECTION, path, reflect_json(job, reflection));
}

static void reflect(UmberResult *result, const void *given) {
    Str binary = *(const Str *)given;
    if (!binary.data)
        driver_bad_arguments(result, "the binary is a null pointer");
    binary.data = str_copy(&result->job.arena, binary);
    driver_add_reflection(result, binary, NULL, "-");
}

UmberResult *umber_reflect(UmberContext *context, const void *data, size_t size) {
    return driver_call(context, reflect, &(Str){data, size});
}

const UmberReflection *umber_result_reflection(const UmberResult *result) {
    return result && result->status == UMBER_OK ? result->reflection : NULL;
}
