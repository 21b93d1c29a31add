// Of a template, only what is used is instantiated: no body that __decltype or sizeof names, no
// default argument that every call gives, and no nested struct that nothing needs whole.
//! expect u0 = 4 1 0 5 12 9 6 3
RWStructuredBuffer<uint> results : register(u0);

template <typename T> T pretend() { return T::missing; }
template <typename T> struct Void { using type = void; };

template <typename T, typename = void> struct CanFill { static const uint value = 0; };
template <typename T>
struct CanFill<T, typename Void<__decltype(pretend<T>().fill(pretend<float>()))>::type> {
    static const uint value = 1;
};
struct Tap { void fill(inout float cup) { cup = 1; } };
struct Wall {};

template <typename A, typename B> struct Pair { static const uint size = 2; };
template <typename T> uint first(T value = T::missing, uint more = Pair<T, T>::size) { return value + more; }

template <typename T> struct Outer {
    struct Broken { typename T::missing field; };
    struct Sound { T field; };
    struct Later;
    uint scaled(uint by = factor) { return 4 * by; }
    static const uint factor = 3;
};
template <typename U> struct Outer<U>::Later { U field; Sound inner; };

struct Plain {
    uint scaled(uint by = factor) { return by; }
    static const uint factor = 3;
};

[numthreads(1, 1, 1)]
void main() {
    Outer<uint> outer;
    Outer<uint>::Sound sound = {9};
    Outer<uint>::Later later = {2, 4};
    Plain plain;
    results[0] = sizeof(pretend<uint>());
    results[1] = CanFill<Tap>::value;
    results[2] = CanFill<Wall>::value;
    results[3] = first(3u);
    results[4] = outer.scaled();
    results[5] = sound.field;
    results[6] = later.field + later.inner.field;
    results[7] = plain.scaled();
}
