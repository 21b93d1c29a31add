// Entry points for flags_test.py, in which each flag has something to change.
#define ROOT "CBV(b1), DescriptorTable(SRV(t0, numDescriptors = 9), UAV(u3)), StaticSampler(s4)"

cbuffer Frame : register(b1) { float gain; float3 tint; float2x3 turn; float steps[2]; float last; };
Texture2D<float> idle : register(t0);
RWTexture2D<float> image : register(u3);
SamplerState soft : register(s4);
Texture2D<float> colour : register(t5);
Texture2D<float> loose;
Texture2D<float> pair[2] : register(t7);
ByteAddressBuffer bytes : register(t6);
float bare;

float4 pixel(float z : Z, float unused : M, float a : A, float4 at : SV_Position) : SV_Target {
    image[uint2(0, 0)] = z * gain + last;
    return colour.Sample(soft, a) + at.w;
}

float4 vertex(uint corner : SV_VertexID, uint copy : SV_InstanceID) : SV_Position {
    return float4(corner, copy, 0, 1);
}

float unbound() : SV_Target { return loose[uint2(0, 0)] + bare; }
float paired() : SV_Target { return pair[1][uint2(0, 0)]; }
float raw() : SV_Target { return bytes.Load<float2x2>(0)._12; }
float identity(float x : X) : SV_Target { return x * 1.0; }
float least(float2 x : X) : SV_Target { return min(x.x, x.y); }
half narrow(half x : X) : SV_Target { return x; }
float gaps(float a : A, float b : B, float c : C, float d : D, float3 e : E, float3 f : F) : SV_Target { return f.x; }
float halve(float amount) { return amount / 2; }

float branches(float x : X) : SV_Target {
    if (x > 1)
        x = halve(x) + colour[uint2(0, 0)];
    return x;
}

[RootSignature(ROOT)] float rooted() : SV_Target { return gain; }

#if __SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE
[numthreads(1, 1, 1)] void heaps() {
    RWStructuredBuffer<float> list = ResourceDescriptorHeap[0];
    Texture2D<float> source = ResourceDescriptorHeap[1];
    SamplerState state = SamplerDescriptorHeap[0];
    list[list.IncrementCounter()] = source.SampleLevel(state, 0, 0);
}
#endif
