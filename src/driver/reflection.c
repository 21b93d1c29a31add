// The API of reflection.
#include "driver/reflection.h"

#include "dxil/container/container.h"
#include "reflect/reflect.h"

void driver_add_reflection(UmberResult *result, Str binary, const char *target, const char *path) {
    Job *job = &result->job;
    UmberReflection *reflection =
        dxil_is_container(binary) ? reflect_dxil(job, binary) : reflect_spirv(job, binary);
    if (target)
        reflection->target = target;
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
