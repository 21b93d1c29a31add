// A name may start with `::` wherever it may be qualified, and one before `::` is never a variable's.
//! expect u0 = 4 5 6 8 1 2 3 7
RWStructuredBuffer<uint> results : register(u0);

namespace lib {
template <typename T> struct Width;
struct Later;
enum Mode { OFF, ON };
uint twice(uint x) { return 2 * x; }
}
template <> struct ::lib::Width<float> { static const uint bytes = 4; };
struct ::lib::Later { uint count; };

struct Scene {
    uint lib;
    uint doubled() { return lib::twice(lib); }
};

struct Base { uint get() { return 2; } static const uint level = 7; };
struct Derived : Base { uint get() { return 0; } };

template <typename T> struct Box { T item; };
template <typename T> struct Unboxed { static const uint value = 0; };
template <template <typename> class C, typename T> struct Unboxed<C<T> > { static const uint value = 3; };

[numthreads(1, 1, 1)]
void main() {
    precise ::lib::Later later = {5};
    Scene scene = {3};
    Derived derived;
    uint lib = 4;
    enum ::lib::Mode mode = lib::ON;
    results[0] = lib::Width<float>::bytes;
    results[1] = later.count;
    results[2] = scene.doubled();
    results[3] = lib::twice(lib);
    results[4] = mode;
    results[5] = derived.Base::get();
    results[6] = Unboxed<Box<int> >::value + Unboxed<Scene>::value;
    results[7] = __decltype(derived)::level;
}
