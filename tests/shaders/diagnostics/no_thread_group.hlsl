// A pixel shader has no group to share memory with.
//! compile ps_6_0
groupshared float total;

float main() : SV_Target {
    return total; //! error: thread group
}
