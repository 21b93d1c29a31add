// Only a pixel shader has helper lanes, and they are no output.
//! compile vs_6_0
[[vk::builtin("HelperInvocation")]] //! error: cannot be used here
bool main() : HELPER {
    return true;
}
