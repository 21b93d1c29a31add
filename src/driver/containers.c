// The API that splits, joins and signs containers.
#include "driver/call.h"
#include "driver/dxil.h"

static Str given_bytes(UmberResult *result, const void *given) {
    Str bytes = *(const Str *)given;
    if (!bytes.data)
        driver_bad_arguments(result, "the container is a null pointer");
    return bytes;
}

static void split(UmberResult *result, const void *given) {
    Job *job = &result->job;
    Str digest = {0}, container = driver_find_container(job, given_bytes(result, given), &digest);
    DxilParts parts = dxil_split_parts(job, container);
    for (const DxilPart *part = parts.items; result->parts.count < parts.count; part++)
        vec_push(&job->arena, &result->parts,
                 (UmberDxilPart){part->tag, part->data.data, part->data.length});
    driver_add_output(result, UMBER_OUTPUT_OBJECT, NULL, container);
    if (digest.length > 0) {
        char *hash = arena_alloc(&job->arena, UMBER_HASH_SIZE);
        memcpy(hash + UMBER_HASH_SIZE - digest.length, digest.data, digest.length);
        driver_add_output(result, UMBER_OUTPUT_HASH, NULL, (Str){hash, UMBER_HASH_SIZE});
    }
}

UmberResult *umber_split_container(UmberContext *context, const void *data, size_t size) {
    return driver_call(context, split, &(Str){data, size});
}

const UmberDxilPart *umber_result_part(const UmberResult *result, size_t index) {
    return result && index < result->parts.count ? &result->parts.items[index] : NULL;
}

typedef struct PartList {
    const UmberDxilPart *const *items;
    size_t count;
} PartList;

static void join(UmberResult *result, const void *given) {
    const PartList *list = given;
    DxilParts parts = {0};
    for (size_t i = 0; i < list->count; i++) {
        const UmberDxilPart *part = list->items ? list->items[i] : NULL;
        if (!part || !part->tag || (!part->data && part->size > 0))
            driver_bad_arguments(result, "part %zu is or has a null pointer", i);
        dxil_add_part(&result->job.arena, &parts, part->tag,
                      part->data ? (Str){part->data, part->size} : STR(""));
    }
    driver_add_output(result, UMBER_OUTPUT_OBJECT, NULL,
                      driver_join_parts(&result->job, &parts, false));
}

UmberResult *umber_join_container(UmberContext *context, const UmberDxilPart *const *parts,
                                  size_t count) {
    return driver_call(context, join, &(PartList){parts, count});
}

bool umber_container_is_signed(const void *data, size_t size) {
    Str container = dxil_container_in((Str){data, data ? size : 0});
    return container.length > 0 && dxil_is_signed(container);
}

bool umber_sign_container(void *data, size_t size) {
    Str container = dxil_container_in((Str){data, data ? size : 0});
    if (container.length > 0)
        dxil_sign(data, container.length);
    return container.length > 0;
}

static void check_root_signature(UmberResult *result, const void *given) {
    Job *job = &result->job;
    Str container = driver_find_container(job, given_bytes(result, given), NULL);
    driver_check_root_signature(job, container,
                                driver_root_signature_in(job, container, "the container"));
}

UmberResult *umber_check_root_signature(UmberContext *context, const void *data, size_t size) {
    return driver_call(context, check_root_signature, &(Str){data, size});
}
