// The shaders that a cache keeps, for permutations that come to the same tokens and flags. A key
// has one slot, and a newer shader takes it from an older.
#include "driver/cache.h"

// Permutations that repeat one another are mostly neighbours.
enum { MAX_SHADERS_SIZE = 16 << 20, SHARE_OF_LIMIT = 8 };

typedef struct KeptShader {
    uint64_t key;
    size_t size;
    Shader shader;
    uint32_t warning_count;
    Diagnostic warnings[]; // and then all bytes
} KeptShader;

static void drop(UmberCache *cache, KeptShader *kept) {
    if (!kept)
        return;
    atomic_fetch_sub(&cache->shaders_size, kept->size);
    cache_release(cache, kept, kept->size);
}

static _Atomic(KeptShader *) *slot_of(UmberCache *cache, uint64_t key) {
    return &cache->shaders[key % CACHE_SHADER_SLOTS];
}

void cache_trim_shaders(UmberCache *cache, size_t size) {
    for (size_t i = 0; i < CACHE_SHADER_SLOTS && atomic_load(&cache->shaders_size) > size; i++) {
        _Atomic(KeptShader *) *slot = slot_of(cache, atomic_fetch_add(&cache->next_to_evict, 1));
        drop(cache, atomic_exchange(slot, NULL));
    }
}

void cache_put_back_shader(CacheLoan *loan) {
    drop(loan->cache, atomic_exchange(slot_of(loan->cache, loan->shader->key), loan->shader));
    loan->shader = NULL;
}

// Moves each of the shader's parts to `*at`, which has room for size_of_parts.
static Shader put_shader(char **at, Shader shader) {
    Str *parts[] = {&shader.object, &shader.unstripped, &shader.hash, &shader.debug_module};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        *at += (0U - (uintptr_t)*at) % sizeof(uint32_t);
        if (parts[i]->data)
            *parts[i] = str_put(at, *parts[i]);
    }
    return shader;
}

static size_t size_of_parts(const Shader *shader) {
    enum { PADDING = 4 * sizeof(uint32_t) }; // for each a null, and up to the next whole word
    return shader->object.length + shader->unstripped.length + shader->hash.length +
           shader->debug_module.length + PADDING;
}

bool cache_find_shader(CacheLoan *loan, Job *job, uint64_t key, Shader *shader) {
    KeptShader *kept = loan->shader = atomic_exchange(slot_of(loan->cache, key), NULL);
    if (!kept)
        return false;
    Diagnostics warnings = {kept->warnings, kept->warning_count, kept->warning_count};
    bool is_found = kept->key == key && job_repeat_warnings(job, warnings);
    if (is_found) {
        char *at = arena_alloc_raw(&job->arena, size_of_parts(&kept->shader));
        *shader = put_shader(&at, kept->shader);
    }
    cache_put_back_shader(loan);
    return is_found;
}

void cache_keep_shader(UmberCache *cache, Job *job, uint64_t key, const Shader *shader,
                       Diagnostics warnings) {
    size_t size = sizeof(KeptShader) + size_of_parts(shader);
    for (uint32_t i = 0; i < warnings.count; i++)
        size += sizeof(Diagnostic) + strlen(warnings.items[i].message) + 1;
    size_t room = atomic_load(&cache->limit) / SHARE_OF_LIMIT;
    room = room < MAX_SHADERS_SIZE ? room : MAX_SHADERS_SIZE;
    if (shader->reflection || size > room)
        return;
    cache_trim_shaders(cache, room - size);
    KeptShader *kept = cache_allocate(cache, job, size);
    if (!kept)
        return;
    atomic_fetch_add(&cache->shaders_size, size);
    char *at = (char *)(kept->warnings + warnings.count);
    *kept = (KeptShader){key, size, put_shader(&at, *shader), warnings.count};
    for (uint32_t i = 0; i < warnings.count; i++) {
        kept->warnings[i] = warnings.items[i];
        kept->warnings[i].message = str_put(&at, str_of(warnings.items[i].message)).data;
    }
    drop(cache, atomic_exchange(slot_of(cache, key), kept));
}
