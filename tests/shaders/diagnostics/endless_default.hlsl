// A template whose default argument is the template itself.
template <typename T = Endless> struct Endless {}; //! error: undeclared
static Endless<> value; //! error: the nesting here passes the limit

[numthreads(1, 1, 1)]
void main() {}
