// A payload that is a member of a groupshared struct becomes a variable of its own.
//! compile as_6_5 main
//! lists dispatchMesh\S+\(i32 173, i32 %\d+, i32 1, i32 1, %struct.Payload addrspace\(3\)\* @global.state.0
//! lists store i32 %\d+, i32 addrspace\(3\)\* getelementptr .* @global.state.0, i32 0, i32 1, i32 1\)
//! lists store i32 7, i32 addrspace\(3\)\* @global.state.1
struct Payload { uint first; uint2 more; };
struct Inner { Payload payload; uint after; };
struct State { uint count; Inner inner; };
groupshared State state;

[numthreads(1, 1, 1)]
void main(uint group : SV_GroupID) {
    state = (State)0;
    state.inner.payload.more.y = group;
    state.inner.after = 7;
    GroupMemoryBarrierWithGroupSync();
    DispatchMesh(state.count, 1, 1, state.inner.payload);
}
