// WGSL's row. Its interface is SPIR-V's, so it is described by way of that.
#include "driver/backend.h"
#include "reflect/reflect.h"
#include "spirv/write/write.h"
#include "text/wgsl/write.h"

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
    resource.format = binding->format;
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

// Null after an error.
static const UmberReflection *describe(IrModule *module, const WgslInterface *interface) {
    Job *job = module->job;
    // Vulkan must allow all that WGSL does, and keep a buffer that only lends its counter.
    CompileOptions options = *module->options;
    options.vulkan.vulkan_version = 11;
    options.vulkan.spirv_version = 13;
    options.vulkan.extensions.count = 0;
    options.vulkan.preserve_bindings = true;
    uint64_t disabled_warnings = job->disabled_warnings;
    job->disabled_warnings = UINT64_MAX; // they would be about an output that is not wanted
    job->warning_changes.count = 0;
    SpirvOutput spirv;
    spirv_legalise(module);
    bool is_written = spirv_write(module, &options, &spirv);
    job->disabled_warnings = disabled_warnings;
    if (!is_written)
        return NULL;
    UmberReflection *reflection = reflect_spirv(job, words_as_bytes(&spirv.words));
    adapt_to_wgsl(job, reflection, interface);
    return reflection;
}

static Shader write_shader(IrModule *module, const ShaderOrder *order) {
    WgslInterface interface = {0};
    Shader shader = {.object = wgsl_write(module, &interface)};
    if (order->is_described && module->job->error_count == 0)
        shader.reflection = describe(module, &interface);
    return shader;
}

static void prepare(IrModule *module) {
    if (module->options->keep_functions)
        wgsl_keep_functions(module);
}

const Backend backend_wgsl = {.target = &target_wgsl,
                              .is_text = true,
                              .prepare = prepare,
                              .legalise = wgsl_legalise,
                              .write = write_shader};
