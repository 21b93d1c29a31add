// What the format does not allow.
[[vk::image_format("r32i")]]
RWBuffer<uint> results; //! error: r32i

[numthreads(1, 1, 1)]
void main() {
    results[0] = 1;
}
