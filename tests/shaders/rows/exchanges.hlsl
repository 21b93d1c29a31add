// Exchanges and comparisons of words, in a buffer and in groupshared memory.
//! buffer u1 = 5 5 5
//! expect u1 = 7 8 5
//! expect u0 = 5 1 4
RWStructuredBuffer<int> results : register(u0);
RWStructuredBuffer<int> words : register(u1);
groupshared int word;

[numthreads(1, 1, 1)]
void main() {
    InterlockedExchange(words[0], 7, results[0]);
    InterlockedCompareStore(words[1], 5, 8);
    InterlockedCompareStore(words[2], 6, 8);
    word = 1;
    InterlockedExchange(word, 3, results[1]);
    InterlockedCompareStore(word, 3, 4);
    InterlockedCompareStore(word, 3, 9);
    results[2] = word;
}
