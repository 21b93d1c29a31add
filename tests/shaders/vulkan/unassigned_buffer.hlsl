// A buffer variable that was never assigned reads zeroes, and takes writes nowhere.
//! flags -fspv-preserve-bindings
//! expect u0 = 7 0 0 0 3
RWStructuredBuffer<uint> results : register(u0);

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    RWStructuredBuffer<uint> words[2];
    RWByteAddressBuffer bytes;
    RWBuffer<uint> texels;
    uint old;
    words[id][0] = 5;                   //! warning: before anything is assigned
    results[0] = words[1 - id][0] + 7;  //! warning: before anything is assigned
    results[1] = bytes.Load(4);         //! warning: before anything is assigned
    results[2] = words[1].IncrementCounter(); //! warning: before anything is assigned
    InterlockedAdd(texels[id], 1, old); //! warning: before anything is assigned
    results[3] = old;
    results[4] = 3;
}
