// -fvk-auto-shift-bindings moves $Globals on from where -fvk-bind-globals puts it.
//! flags -fvk-auto-shift-bindings -fvk-b-shift 400 0 -fvk-bind-globals 41 0 -fspv-reflect
//! compile ps_6_0 main
//! spirv: lists Binding 441
//! spirv: omits UserTypeGOOGLE
float4 colour;

float4 main() : SV_Target {
    return colour;
}
