// What only the validator knows of Vulkan's rules is still reported at its line.
struct Crowded { [[vk::offset(0)]] float2 pair; [[vk::offset(4)]] float inside; };
RWStructuredBuffer<Crowded> results; //! error: overlaps

[numthreads(1, 1, 1)]
void main() {
    results[0].inside = 1;
}
