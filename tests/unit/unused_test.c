// What a cache lets a job pass over: what it is, and that nobody can tell.
#include "check.h"
#include "hlsl/pp/pp.h"
#include "hlsl/sema/ast.h"
#include "umber.h"

#define MAIN(body) "\nRWBuffer<uint> data; [numthreads(1, 1, 1)] void main() {" body "}"

// The names of the statics and of the functions that are declared, with {} for a body that is read.
static const char *checked_in(Job *job, CheckedDefinitions *checked, Stage stage,
                              const char *source) {
    const CompileOptions options = {.target = &target_dxil,
                                    .stage = stage,
                                    .shader_model = 60,
                                    .entry_point = "main",
                                    .language_version = 2021};
    PpOptions pp_options = {.compile = &options};
    StringList dependencies = {0};
    Tokens tokens = pp_tokens(pp_create(job, &pp_options), "main",
                              (PpFileData){.bytes = str_of(source)}, &dependencies);
    const Program *program = hlsl_check(job, &options, tokens, checked);
    if (!CHECK(program != NULL))
        return "";
    Text names = {.arena = &job->arena};
    for (uint32_t i = 0; i < program->globals.count; i++)
        if (program->globals.items[i]->storage == STORAGE_STATIC)
            text_format(&names, "%s ", atom_text(&job->atoms, program->globals.items[i]->name));
    for (uint32_t i = 0; i < program->functions.count; i++) {
        const Function *function = program->functions.items[i];
        text_format(&names, "%s%s ", atom_text(&job->atoms, function->name),
                    function->body != NULL ? "{}" : "");
    }
    return text_finish(&names).data;
}

static void test_what_is_passed_over(Job *job) {
#define HEADER                                                               \
    "static uint count; static const uint table[] = {1, 2};"                 \
    "uint leaf() { return table[0]; } uint branch() { return leaf(); }"      \
    "uint usual() { return 2; } uint takes(uint a = usual()) { return a; }"  \
    "namespace n { struct S { uint get() const { return a; } uint a; }; }"   \
    "uint step_size() { return 1; } void writes() { count += step_size(); }" \
    "[noinline] void marked() {}"
    const char *all = "count table leaf{} branch{} usual{} takes{} get{} step_size{} writes{} "
                      "marked{} main{} ";
    const char *least = "count usual{} step_size writes{} marked main{} ";
    CheckedDefinitions *checked = NEW(&job->arena, CheckedDefinitions);
    CHECK_TEXT(checked_in(job, checked, STAGE_COMPUTE, HEADER MAIN("")), all);
    CHECK_TEXT(checked_in(job, checked, STAGE_COMPUTE, HEADER MAIN("")), least);
    CHECK_TEXT(checked_in(job, checked, STAGE_PIXEL, HEADER "void main() {}"), least);
    CHECK_TEXT(checked_in(job, checked, STAGE_COMPUTE, HEADER MAIN("data[0] = branch();")),
               "count table leaf{} branch{} usual{} step_size writes{} marked main{} ");
    CHECK_TEXT(checked_in(job, checked, STAGE_COMPUTE, "typedef int T;" HEADER MAIN("")), all);

    // A register's profile makes the rest of the source depend on the stage.
#define STAGED "Buffer<uint> b : register(ps, t1); void f() {} void main() {}"
    CHECK_TEXT(checked_in(job, checked, STAGE_PIXEL, STAGED), "f{} main{} ");
    CHECK_TEXT(checked_in(job, checked, STAGE_VERTEX, STAGED), "f{} main{} ");
    CHECK_TEXT(checked_in(job, checked, STAGE_PIXEL, STAGED), "main{} ");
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
    // Two names that have one 32-bit hash.
    {"-nologo", "static uint gain215787; uint f() { return gain215787; }" MAIN("")},
    {"-nologo", "static uint gain215787; uint f() { return gain243463; }" MAIN("")},
    // What a body leaves behind.
    {"-nologo",
     "struct { uint a; } g; void f() { typedef __decltype(g) X; }" MAIN("data[0] = g.a;")},
    {"-nologo", "void f() { using namespace vk; }" MAIN("data[0] = CrossDeviceScope;")},
    {"-nologo", "template <class T> T g(T t) { return t.z; } typedef __decltype(g(1u)) R;"
                "void f() { g(1u); }" MAIN("")},
    {"-nologo", "template <class T> struct B { T g(T t = T(1).z) { return t; } }; static B<uint> b;"
                "void f() { b.g(); }" MAIN("")},
    {"-nologo", "template <class T> struct B { struct I { T t; }; }; static B<uint> b;"
                "void f() { B<uint>::I i; }" MAIN("B<uint>::I i = {1}; data[0] = i.t;")},
    {"-nologo",
     "template <class T> T g(T t) { return t.z; } void f() { g(uint2(1, 2)); }" MAIN("")},
    {"-nologo",
     "template <class T> struct B { T t; }; void f() { B<int> b; } template <> struct B<int> {};" MAIN(
         "")},
    {"-nologo",
     "uint g(uint a) { return a; } void f() { uint g(uint a = 3); }" MAIN("data[0] = g();")},
    {"-Gec", "uint u; void f() { u = 1; }" MAIN("data[0] = u;")},
    // What a declaration is needed for, though nothing uses it.
    {"-nologo", "void f() {} static int t[] = {1};" MAIN("")},
    {"-nologo", "void f() {} static int t[] = {1}; void f() {}" MAIN("")},
    {"-nologo", "void f() {} static int t[] = {1}; static int t[] = {2};" MAIN("")},
    {"-nologo", "void f() {} static int t[] = {1}; static int f[] = {2};" MAIN("")},
    {"-nologo", "void f() {} static int t[] = {1}; int g() { f(); return t[0]; }" MAIN("")},
    {"-nologo", "void f() {} static int t[] = {1}; struct t {}; typedef int f;" MAIN("")},
    {"-nologo", "struct S { uint a, f() { return 1; } uint b; };" MAIN("data[0] = sizeof(S);")},
    {"-nologo", "static uint n = 1; static uint t[] = {n++};" MAIN("data[0] = n;")},
    {"-nologo",
     "static uint n; uint g() { return n++; } static uint t[] = {g()};" MAIN("data[0] = n;")},
    {"-nologo", "uint t[] = {1, 2}; uint u;" MAIN("data[0] = u;")},
    {"-nologo", "RWBuffer<uint> a; static RWBuffer<uint> t[] = {a};" MAIN("data[0] = 1;")},
    {"-nologo", "template <class T> struct B { static const T t[] = {missing}; };" MAIN("")},
    {"-WX", "float f(float2 v) { return v; } void g() {} void h() { g(); }" MAIN("")},
    {"-nologo", "float f(float2 v) { return v; } void g() {} void h() { g(); }" MAIN("")},
    {"-WX", "float f(float2 v) { return v; } void g() {} void h() { g(); }" MAIN("")},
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
