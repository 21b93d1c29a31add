// Only a compute shader has a group to share memory with.
//! compile ps_6_0
groupshared float total; //! error: outside a compute shader

float main() : SV_Target {
    return total;
}
