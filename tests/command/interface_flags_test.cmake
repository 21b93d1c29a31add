# Flags that change a shader's interface or its modes. Each expected value is also dxc's.
given(a.hlsl [=[
cbuffer Frame : register(b1) { float gain; };
Texture2D<float> idle : register(t2);
RWTexture2D<float> image : register(u3);
SamplerState soft : register(s4);
Texture2D<float> colour : register(t5);
float4 pixel(float z : Z, float unused : M, float a : A, float4 at : SV_Position) : SV_Target {
    image[uint2(0, 0)] = z * gain;
    return colour.Sample(soft, a) + at.w;
}
float4 vertex(uint corner : SV_VertexID, uint copy : SV_InstanceID) : SV_Position {
    return float4(corner, copy, 0, 1);
}
[numthreads(1, 1, 1)] void heaps() {
    RWStructuredBuffer<float> list = ResourceDescriptorHeap[0];
    Texture2D<float> source = ResourceDescriptorHeap[1];
    SamplerState state = SamplerDescriptorHeap[0];
    list[list.IncrementCounter()] = source.SampleLevel(state, 0, 0);
}
]=])

set(pixel a.hlsl -T ps_6_6 -E pixel -spirv)
umber(${pixel} -Fc plain.txt)
file(READ "${FOLDER}/plain.txt" plain)

# The flags, a list, give a listing that matches. The listing without them does not.
function(adds flags pattern)
  umber(${pixel} ${flags} PRINTS "${pattern}")
  if(plain MATCHES "${pattern}")
    message(SEND_ERROR "'${pattern}' is there without ${flags}")
  endif()
endfunction()

adds(-fspv-reflect "%in_var_Z UserSemantic \"Z\"")
adds(-fspv-preserve-bindings "%idle Binding 2\n")
adds(-fspv-preserve-interface "%in_var_M Location 1\n")
adds(-fspv-use-unknown-image-format "OpTypeImage %float 2D 2 0 0 2 Unknown")
adds(-fspv-enable-maximal-reconvergence "OpExecutionMode %pixel MaximallyReconvergesKHR")
adds("-fvk-s-shift;10;0" "%soft Binding 14\n")
adds(-fvk-stage-io-order=alpha "%in_var_A Location 0\n")
adds(-fvk-use-dx-position-w "OpFDiv %float %float_1 ")

set(vertex a.hlsl -T vs_6_6 -E vertex -spirv)
umber(${vertex} -fvk-support-nonzero-base-instance PRINTS "BuiltIn BaseInstance.*OpISub")
umber(${vertex} -fvk-support-nonzero-base-vertex PRINTS "BuiltIn BaseVertex.*OpISub")

set(heaps a.hlsl -T cs_6_6 -E heaps -spirv)
umber(${heaps} -fvk-bind-resource-heap 7 2 PRINTS "%ResourceDescriptorHeap Binding 7\n")
umber(${heaps} -fvk-bind-sampler-heap 3 4 PRINTS "%SamplerDescriptorHeap DescriptorSet 4\n")
umber(${heaps} -fvk-bind-counter-heap 5 6 PRINTS "%counter_var_ResourceDescriptorHeap Binding 5\n")

umber(a.hlsl -T ps_6_6 -E pixel -denorm ftz PRINTS "\"fp32-denorm-mode\"=\"ftz\"")
umber(a.hlsl -T ps_6_6 -E pixel -all-resources-bound PRINTS "!{i32 0, i64 256}")

given(b.hlsl [=[
Buffer<float> idle : register(t0);
Buffer<float> used;
float main() : SV_Target { return used[0]; }
]=])
umber(b.hlsl -T ps_6_0 PRINTS "; used [^\n]* t0 ")
umber(b.hlsl -T ps_6_0 -flegacy-resource-reservation PRINTS "; used [^\n]* t1 ")

given(c.hlsl [=[
Buffer<float> mapped : register(t3, space1);
float main() : SV_Target { return mapped[0]; }
]=])
umber(c.hlsl -T ps_6_0 -spirv -fvk-bind-register t3 1 8 2
      PRINTS "%mapped DescriptorSet 2\n.*%mapped Binding 8\n")
