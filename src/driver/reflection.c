// The API of reflection.
#include "driver/backend.h"
#include "reflect/reflect.h"

void driver_add_reflection(UmberResult *result, const Shader *shader, const char *path) {
    Job *job = &result->job;
    Str binary = shader->unstripped.data ? shader->unstripped : shader->object;
    if (shader->reflection)
        result->reflection = shader->reflection;
    else if (dxil_is_description(binary))
        result->reflection = reflect_dxil(job, dxil_read_description(job, binary).program);
    else
        result->reflection = reflect_spirv(job, binary);
    driver_add_output(result, UMBER_OUTPUT_REFLECTION, path, reflect_json(job, result->reflection));
}

static void reflect(UmberResult *result, const void *given) {
    Str binary = *(const Str *)given;
    if (!binary.data)
        driver_bad_arguments(result, "the binary is a null pointer");
    binary.data = str_copy(&result->job.arena, binary);
    driver_add_reflection(result, &(Shader){.object = binary}, "-");
}

UmberResult *umber_reflect(UmberContext *context, const void *data, size_t size) {
    return driver_call(context, reflect, &(Str){data, size});
}

const UmberReflection *umber_result_reflection(const UmberResult *result) {
    return result && result->status == UMBER_OK ? result->reflection : NULL;
}
