// The corners of a triangle that covers the whole target.
float4 corner(uint index) {
    return float4(index == 1 ? 3 : -1, index == 2 ? 3 : -1, 0, 1);
}
