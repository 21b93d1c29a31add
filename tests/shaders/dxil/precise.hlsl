// `precise` reaches what feeds the value and nothing else, and spares minimum precision.
//! compile ps_6_0 main
//! lists unary.f32\(i32 24, .*!dx.precise
//! lists fdiv float
//! lists fadd fast float
//! omits (loadInput|unary.f16).*!dx.precise
float main(float u : U, float v : V, min16float h : H) : SV_Target {
    precise float r = 2 / sqrt(u) * abs(h);
    return r + v;
}
