// A template may be another's argument, and may be instantiated explicitly.
//! buffer t1 = 5
//! expect u0 = 10 25 3
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);

template <typename T> struct Twice { static T of(T x) { return x + x; } };
template <typename T> struct Square { static T of(T x) { return x * x; } };

template <template <typename> class Step> int apply(int x) { return Step<int>::of(x); }

template <template <typename> class Step = Twice> struct Holder { Step<float> step; int tag; };

template struct Twice<uint>;
template int apply<Square>(int);

[numthreads(1, 1, 1)]
void main() {
    results[0] = apply<Twice>(inputs[0]);
    results[1] = apply<Square>(inputs[0]);
    Holder holder;
    results[2] = holder.step.of(1.5);
}
