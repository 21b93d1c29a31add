// vk::builtin sizes a point, and vk::location links members in any order.
//! compile vs_6_0 vertex
//! compile ps_6_0 pixel
//! draw points 1 1
//! expect pixel 0 1 = float 0*4  1 2 0 1  1 2 0 1  0*4
float4 vertex([[vk::builtin("PointSize")]] out float size : PSIZE,
              [[vk::location(3)]] out float a : A, [[vk::location(1)]] out float b : B)
    : SV_Position {
    size = 2;
    a = 1;
    b = 2;
    return float4(0, 0, 0, 1);
}
float4 pixel([[vk::location(1)]] float b : B, [[vk::location(3)]] float a : A) : SV_Target {
    return float4(a, b, 0, 1);
}
