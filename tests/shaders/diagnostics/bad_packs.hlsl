// Packs that are misplaced, left unexpanded, or of different lengths.
//! flags -HV 202x
template <typename... Ts, typename U> struct Early {}; //! error: must be the last parameter
template <typename... Ts = int> struct Defaulted {};   //! error: cannot have a default
template <typename... Ts> void take(Ts... xs) {}
template <typename... Ts> void bare(Ts... xs) { int y = xs; }  //! error: must be expanded
template <typename T> void single(T x) { take(x...); }         //! error: no pack
template <int... Ns> int sum() { return (Ns + ...); }          //! error: its pack is empty
template <int... Ns> int both() { return (Ns + ... + Ns); }    //! error: on one side
template <int... Ns> int loose() { return (Ns * 2 + ...); }    //! error: needs brackets
template <int... Ns> struct Zip {
    template <typename... Ts> static void with(Ts... xs) { take(Ns + xs...); } //! error: 2 elements
};

[numthreads(1, 1, 1)]
void main() {
    bare(1);
    sum<>();
    both<1>();
    loose<1>();
    single(1);
    Zip<1, 2>::with(3);
    int n = sizeof...(main); //! error: not a pack
}
