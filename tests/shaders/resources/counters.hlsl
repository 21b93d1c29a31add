// Append and Consume move their buffers' counters.
//! buffer u0 = 0 0 0
//! buffer u1 = 7 8 9
//! buffer u2 = 1
//! buffer u3 = 3
//! expect u0 = 0 9 8
//! expect u2 = 3
//! expect u3 = 1
[[vk::binding(0), vk::counter_binding(2)]] AppendStructuredBuffer<int> sink;
[[vk::binding(1), vk::counter_binding(3)]] ConsumeStructuredBuffer<int> source;

[numthreads(1, 1, 1)]
void main() {
    sink.Append(source.Consume());
    sink.Append(source.Consume());
}
