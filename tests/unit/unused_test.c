// Bodies that a cache lets a job pass over: which they are, and that nobody can tell.
#include "check.h"
#include "hlsl/pp/pp.h"
#include "hlsl/sema/ast.h"
#include "umber.h"

#define MAIN(body) "\nRWBuffer<uint> data; [numthreads(1, 1, 1)] void main() {" body "}"

// The names of the functions that are left without a body.
static const char *passed_over(Job *job, CheckedBodies *checked, const char *source) {
    static const CompileOptions options = {.target = TARGET_DXIL,
                                           .stage = STAGE_COMPUTE,
                                           .shader_model = 60,
                                           .entry_point = "main",
                                           .language_version = 2021};
    PpOptions pp_options = {.compile = &options};
    StringList dependencies = {0};
    Tokens tokens = pp_tokens(pp_create(job, &pp_options), "main",
                              (PpFileData){.bytes = str_of(source)}, &dependencies);
    const Program *program = hlsl_check(job, &options, tokens, checked);
    Text names = {.arena = &job->arena};
    for (uint32_t i = 0; CHECK(program != NULL) && i < program->functions.count; i++)
        if (program->functions.items[i]->body == NULL)
            text_format(&names, "%s ", atom_text(&job->atoms, program->functions.items[i]->name));
    return text_finish(&names).data;
}

static void test_what_is_passed_over(Job *job) {
#define HEADER                                                                      \
    "static uint count; uint leaf() { return 1; } uint branch() { return leaf(); }" \
    "uint usual() { return 2; } uint takes(uint a = usual()) { return a; }"         \
    "namespace n { struct S { uint get() const { return a; } uint a; }; }"          \
    "void writes() { count++; }"
    CheckedBodies *checked = NEW(&job->arena, CheckedBodies);
    CHECK_TEXT(passed_over(job, checked, HEADER MAIN("")), "");
    CHECK_TEXT(passed_over(job, checked, HEADER MAIN("")), "leaf branch takes get ");
    CHECK_TEXT(passed_over(job, checked, HEADER MAIN("data[0] = branch();")), "takes get ");
    CHECK_TEXT(passed_over(job, checked, "typedef int T;" HEADER MAIN("")), "");
}

typedef struct Shader {
    const char *flag, *source;
} Shader;

// Each may be fooled by what the ones before it have left in the cache.
static const Shader shaders[] = {
    {"-nologo", "uint f() { return missing; }" MAIN("")},
    // Warnings, and what hides them.
    {"-no-warnings", "float f(float2 v) { return v; }" MAIN("")},
    {"-nologo", "float f(float2 v) { return v; }" MAIN("")},
    {"-nologo",
     "#pragma dxc diagnostic ignored \"-Wconversion\"\nfloat f(float2 v) { return v; }" MAIN("")},
    {"-nologo",
     "#pragma dxc diagnostic error \"-Wconversion\"\nfloat f(float2 v) { return v; }" MAIN("")},
    // The same body, which means something else.
    {"-HV2018", "bool2 f(bool2 a) { return a && a; }" MAIN("")},
    {"-HV2021", "bool2 f(bool2 a) { return a && a; }" MAIN("")},
    {"-nologo", "typedef uint2 T; uint f(T t) { return t.y; }" MAIN("")},
    {"-nologo", "typedef uint1 T; uint f(T t) { return t.y; }" MAIN("")},
    {"-nologo", "struct S { uint f() { return a; } uint a; };" MAIN("")},
    {"-nologo", "struct S { uint f() { return a; } uint b; };" MAIN("")},
    // What a body leaves behind.
    {"-nologo",
     "template <class T> T g(T t) { return t.z; } void f() { g(uint2(1, 2)); }" MAIN("")},
    {"-nologo",
     "template <class T> struct B { T t; }; void f() { B<int> b; } template <> struct B<int> {};" MAIN(
         "")},
    {"-nologo",
     "uint g(uint a) { return a; } void f() { uint g(uint a = 3); }" MAIN("data[0] = g();")},
    {"-Gec", "uint u; void f() { u = 1; }" MAIN("data[0] = u;")},
    // Calls that do not look like calls.
    {"-nologo",
     "uint g() { return 4; } struct S { uint operator[](uint i) { return g(); } };" MAIN("")},
    {"-nologo", "uint g() { return 4; } struct S { uint operator[](uint i) { return g(); } };" MAIN(
                    "S s; data[0] = s[0];")},
    {"-Emain", "namespace n { [numthreads(1, 1, 1)] void other() {} }" MAIN("")},
    {"-En::other", "namespace n { [numthreads(1, 1, 1)] void other() {} }" MAIN("")},
};

static UmberResult *compile(const Shader *shader, const char *target, UmberCache *cache) {
    UmberCompileInfo info = {.struct_size = sizeof info,
                             .arguments = (const char *[]){"-Tcs_6_0", shader->flag, target},
                             .argument_count = 3,
                             .source = shader->source,
                             .source_size = strlen(shader->source),
                             .cache = cache};
    return umber_compile(NULL, &info);
}

static Str object_of(const UmberResult *result) {
    const UmberOutput *object = umber_result_find_output(result, UMBER_OUTPUT_OBJECT);
    return object ? (Str){object->data, object->size} : STR("");
}

static void test_nobody_can_tell(const char *target) {
    UmberCache *cache = umber_cache_create(NULL);
    for (size_t i = 0; i < 2 * COUNT_OF(shaders); i++) {
        const Shader *shader = &shaders[i / 2];
        UmberResult *alone = compile(shader, target, NULL),
                    *shared = compile(shader, target, cache);
        CHECK(umber_result_status(alone) != UMBER_BAD_ARGUMENTS);
        CHECK_TEXT(umber_result_messages(shared), umber_result_messages(alone));
        if (!CHECK(str_equal(object_of(shared), object_of(alone))))
            fprintf(stderr, "%s\n", shader->source);
        umber_result_destroy(alone);
        umber_result_destroy(shared);
    }
    umber_cache_destroy(cache);
}

int main(void) {
    check_in_job(test_what_is_passed_over);
    test_nobody_can_tell("-nologo");
    test_nobody_can_tell("-spirv");
    return check_status();
}
