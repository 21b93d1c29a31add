// Mutation of HLSL by tokens and lines. Random bytes almost never get past the checker, and the
// optimiser and the writers are behind it.
#include "fuzz.h"

#include <ctype.h>
#include <string.h>

// Words that may stand in each other's place. Each has a space on both sides.
static const char *const families[] = {
    " float float2 float3 float4 int int2 int3 int4 uint uint2 uint3 uint4 bool bool2 bool4 half "
    "half3 double double2 int64_t uint64_t2 uint16_t min16float min16int2 float1 float1x1 float2x2 "
    "float2x3 float3x3 float4x4 float4x1 float1x3 int2x2 uint3x2 bool2x2 half2x2 double2x2 void "
    "vector<float,5> vector<int,8> vector<bool,17> vector<double,6> vector<uint,1024> ",
    " 0 1 2 3 4 5 7 8 16 31 32 33 64 255 1024 65535 65536 2147483647 4294967295 0x80000000 -1 1u "
    "1ll 0.0 0.5 1.5f 1e38 1e-45 1.0h 1.0l true false ",
    " + - * / % & | ^ << >> < > <= >= == != && || , ",
    " = += -= *= /= %= &= |= ^= <<= >>= ",
    " ++ -- ! ~ ",
    " x y z w xy xx yx xyz zyx xyzw wzyx rgb _11 _m01 _12_21 ",
    " static const uniform groupshared precise row_major column_major in out inout extern inline "
    "globallycoherent nointerpolation centroid sample noperspective snorm unorm export typedef ",
    " break continue return discard ",
    " if while switch ",
    " unroll loop flatten branch noinline ",
    " Buffer RWBuffer StructuredBuffer RWStructuredBuffer AppendStructuredBuffer ConstantBuffer "
    "TextureBuffer ConsumeStructuredBuffer RasterizerOrderedBuffer Texture1D Texture2D Texture3D "
    "TextureCube Texture1DArray Texture2DArray TextureCubeArray Texture2DMS RWTexture1D RWTexture2D "
    "RWTexture3D RWTexture2DArray ",
    " ByteAddressBuffer RWByteAddressBuffer SamplerState SamplerComparisonState ",
    " SV_Position SV_Target SV_Target1 SV_Depth SV_Coverage SV_VertexID SV_InstanceID SV_ViewID "
    "SV_PrimitiveID SV_IsFrontFace SV_SampleIndex SV_ClipDistance SV_CullDistance SV_Barycentrics "
    "SV_RenderTargetArrayIndex SV_DispatchThreadID SV_GroupIndex SV_GroupID TEXCOORD0 COLOR1 ",
    " abs sign sqrt rsqrt exp log2 sin floor frac round saturate normalize length all any isnan "
    "countbits firstbithigh reversebits asint asuint asfloat f32tof16 ddx fwidth transpose "
    "determinant WaveActiveSum WaveReadLaneFirst WavePrefixProduct WaveActiveAllEqual "
    "QuadReadAcrossX NonUniformResourceIndex EvaluateAttributeCentroid ",
    " min max pow mul dot step fmod atan2 distance cross reflect ldexp modf frexp and or "
    "WaveReadLaneAt InterlockedAdd InterlockedMax ",
    " lerp clamp mad smoothstep select fma refract sincos InterlockedExchange ",
    " GroupMemoryBarrierWithGroupSync DeviceMemoryBarrier AllMemoryBarrier WaveGetLaneIndex "
    "WaveIsFirstLane IsHelperLane GetRenderTargetSampleCount PrimitiveIndex InstanceID RayFlags "
    "HitKind RayTCurrent DispatchRaysIndex WorldRayOrigin IgnoreHit AcceptHitAndEndSearch ",
    " pixel vertex compute geometry hull domain mesh amplification raygeneration intersection "
    "anyhit closesthit miss callable ",
    " point line triangle lineadj triangle_cw tri quad isoline ",
};

typedef struct Span {
    size_t start, end;
} Span;

typedef struct Mutation {
    char *data;
    size_t size, max_size;
    size_t code_start; // the line of flags is before it
    uint64_t state;
} Mutation;

static size_t below(Mutation *m, size_t bound) {
    m->state = m->state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(m->state >> 33) % bound;
}

static bool is_word(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static bool is_operator(char c) {
    return c && strchr("+-*/%&|^<>=!~", c);
}

static bool is_in_line(char c) {
    return c != '\n';
}

static bool is_not_space(char c) {
    return c != ' ';
}

static Span run_around(const char *text, size_t size, size_t at, bool (*belongs)(char)) {
    Span span = {at, at + 1};
    while (span.start > 0 && belongs(text[span.start - 1]))
        span.start--;
    while (span.end < size && belongs(text[span.end]))
        span.end++;
    return span;
}

static size_t any_position(Mutation *m) {
    size_t at = m->code_start + below(m, m->size - m->code_start);
    while (at + 1 < m->size && isspace((unsigned char)m->data[at]))
        at++;
    return at;
}

static Span any_token(Mutation *m) {
    size_t at = any_position(m);
    if (is_word(m->data[at]))
        return run_around(m->data, m->size, at, is_word);
    return is_operator(m->data[at]) ? run_around(m->data, m->size, at, is_operator)
                                    : (Span){at, at + 1};
}

static Span any_word(Mutation *m) {
    Span token = any_token(m);
    for (int tries = 0; tries < 8 && !is_word(m->data[token.start]); tries++)
        token = any_token(m);
    return token;
}

static Span any_line(Mutation *m) {
    return run_around(m->data, m->size, any_position(m), is_in_line);
}

// From the next `open` to its partner; empty if there is none.
static Span any_group(Mutation *m, char open, char close) {
    size_t start = any_position(m);
    while (start < m->size && m->data[start] != open)
        start++;
    int depth = 0;
    for (size_t end = start; end < m->size; end++) {
        depth += (m->data[end] == open) - (m->data[end] == close);
        if (depth == 0)
            return (Span){start, end + 1};
    }
    return (Span){start, start};
}

// The text may be a part of the input.
static void replace(Mutation *m, Span span, const char *text, size_t length) {
    char copy[1024];
    size_t size = m->size - (span.end - span.start) + length;
    if (length > sizeof copy || size > m->max_size || size <= m->code_start)
        return;
    memcpy(copy, text, length);
    memmove(m->data + span.start + length, m->data + span.end, m->size - span.end);
    memcpy(m->data + span.start, copy, length);
    m->size = size;
}

static void copy_over(Mutation *m, Span to, Span from) {
    replace(m, to, m->data + from.start, from.end - from.start);
}

static void replace_from_family(Mutation *m, Span token, const char *family) {
    size_t at = below(m, strlen(family) - 1);
    at += family[at] == ' ';
    Span word = run_around(family, strlen(family), at, is_not_space);
    replace(m, token, family + word.start, word.end - word.start);
}

static const char *family_of(const Mutation *m, Span token) {
    char padded[48] = " ";
    size_t length = token.end - token.start;
    if (length > sizeof padded - 3)
        return NULL;
    memcpy(padded + 1, m->data + token.start, length);
    padded[length + 1] = ' ';
    for (size_t i = 0; i < sizeof families / sizeof *families; i++)
        if (strstr(families[i], isdigit((unsigned char)padded[1]) ? " 0 " : padded))
            return families[i];
    return NULL;
}

static void replace_by_relative(Mutation *m) {
    for (int tries = 0; tries < 16; tries++) {
        Span token = any_token(m);
        const char *family = family_of(m, token);
        if (family) {
            replace_from_family(m, token, family);
            return;
        }
    }
}

static void replace_by_stranger(Mutation *m) {
    const char *family = families[below(m, sizeof families / sizeof *families)];
    Span token = any_token(m);
    if (below(m, 2)) {
        token.end = token.start;
        replace(m, token, " ", 1);
    }
    replace_from_family(m, token, family);
}

static void replace_word(Mutation *m) {
    Span from = any_word(m);
    copy_over(m, any_word(m), from);
}

static void replace_group(Mutation *m) {
    const char *brackets = &"()[]{}<>"[2 * below(m, 4)];
    Span from = any_group(m, brackets[0], brackets[1]);
    copy_over(m, any_group(m, brackets[0], brackets[1]), from);
}

static void delete_part(Mutation *m) {
    replace(m, below(m, 4) ? any_line(m) : any_token(m), "", 0);
}

static void copy_line(Mutation *m) {
    Span from = any_line(m);
    size_t to = any_line(m).start;
    copy_over(m, (Span){to, to}, from);
}

static void control_line(Mutation *m) {
    static const char *const heads[] = {"if (WaveIsFirstLane()) ",
                                        "if (false) ",
                                        "for (int n = 0; n < 3; n++) ",
                                        "[unroll] for (int n = 0; n < 2; n++) ",
                                        "while (true) ",
                                        "switch (WaveGetLaneIndex()) case 1: "};
    const char *head = heads[below(m, sizeof heads / sizeof *heads)];
    size_t at = any_line(m).start;
    replace(m, (Span){at, at}, head, strlen(head));
}

static void change_stage(Mutation *m) {
    for (size_t at = 0; at + 3 < m->code_start; at++)
        if (memcmp(m->data + at + 1, "s_6", 3) == 0)
            m->data[at] = "pvcghdma"[below(m, 8)];
}

size_t fuzz_mutate_hlsl(char *data, size_t size, size_t max_size, unsigned seed) {
    static void (*const mutators[])(Mutation *) = {
        replace_by_relative, replace_by_relative, replace_by_relative, replace_by_relative,
        replace_by_stranger, replace_word,        replace_word,        replace_group,
        delete_part,         copy_line,           control_line,        change_stage};
    const char *newline = memchr(data, '\n', size);
    Mutation m = {data, size, max_size, newline ? (size_t)(newline + 1 - data) : size, seed};
    if (m.code_start == size || below(&m, 8) == 0)
        return LLVMFuzzerMutate(data, size, max_size);
    mutators[below(&m, sizeof mutators / sizeof *mutators)](&m);
    return m.size;
}
