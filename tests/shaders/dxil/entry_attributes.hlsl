// Attributes that become properties of the entry point.
//! compile cs_6_6 fixed_size
//! compile cs_6_8 ranged_size
//! compile ps_6_7 with_helpers
//! lists i32 11, !(\d+)}\n(.*\n)*!\1 = !{i32 32}
//! lists i32 23, !(\d+)}\n(.*\n)*!\1 = !{i32 8, i32 64, i32 16}
//! lists "waveops-include-helper-lanes"
RWStructuredBuffer<uint> results : register(u0);

[RootSignature("UAV(u0)")]
[WaveSize(32)]
[numthreads(32, 1, 1)]
void fixed_size() { results[0] = 1; }

[WaveSize(8, 64, 16)]
[numthreads(32, 1, 1)]
void ranged_size() { results[0] = 1; }

[WaveOpsIncludeHelperLanes]
float with_helpers(float x : X) : SV_Target { return WaveActiveSum(x); }
