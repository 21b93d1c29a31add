// Templates in the wrong place, specialised too late, or wrong in an instance that is asked for.
template <typename T> struct Box { T value; };
static Box<int> early;
template <> struct Box<int> { float other; }; //! error: already been used
template <> struct Box<uint> {};
template <> struct Box<uint> {}; //! error: already been specialised

template <typename T, typename T> struct Same {}; //! error: two parameters
template <typename T> struct Deep { typename T::Missing m; }; //! error: is not a struct
template struct Deep<int>;
Box<Box> nested; //! error: too few template arguments

[numthreads(1, 1, 1)]
void main() {
    template <typename T> T local() { return 0; } //! error: inside a function
}
