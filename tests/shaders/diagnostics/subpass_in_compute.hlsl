// A subpass input is refused outside a pixel shader, even if its value is not used.
[[vk::input_attachment_index(0)]] SubpassInput<float4> previous;

[numthreads(1, 1, 1)]
void main() {
    previous.SubpassLoad();   //! error: only a pixel shader can read a subpass input
}
