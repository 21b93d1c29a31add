// -fspv-extension limits what may be used, and the error names what to enable.
//! flags -fspv-extension=SPV_KHR_multiview
//! compile ps_6_0 main
void main(out uint reference : SV_StencilRef) { //! error: SPV_EXT_shader_stencil_export
    reference = 1;
}
