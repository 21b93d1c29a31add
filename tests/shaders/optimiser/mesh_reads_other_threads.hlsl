// After a barrier, a mesh shader reads what another thread has written to a vertex.
//! flags -fspv-target-env=vulkan1.3
//! compile ms_6_5 mesh
//! compile ps_6_0 pixel
//! mesh 1 1 1
//! expect pixel 1 2 = float 1 -2 3 7
struct Corner { float4 at : SV_Position; nointerpolation float4 colour : COLOR; };

[outputtopology("triangle")] [numthreads(3, 1, 1)]
void mesh(uint i : SV_GroupIndex, out vertices Corner corners[3], out indices uint3 faces[1]) {
    SetMeshOutputCounts(3, 1);
    corners[i].at = float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1);
    corners[i].colour = float4(1, 2, 3, 4);
    corners[i].colour.y *= -1;
    GroupMemoryBarrierWithGroupSync();
    corners[i].colour.w = corners[1].at.x + corners[2].at.y + 1;
    faces[0] = uint3(0, 1, 2);
}

float4 pixel(Corner corner) : SV_Target { return corner.colour; }
