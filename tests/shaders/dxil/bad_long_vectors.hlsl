// Where a long vector cannot be.
//! compile cs_6_9 main
struct Holder {
    vector<float, 5> values[2];
};
vector<float, 1025> too_long;          //! error: must be from 1 to 1024
matrix<float, 5, 2> too_tall;          //! error: must be from 1 to 4
vector<float, 5> loose;                //! error: in a constant buffer
ConstantBuffer<Holder> constants;      //! error: more than four components
Buffer<vector<min16float, 5> > texels; //! error: more than four components

void main() {
    vector<uint, 6> v = 0;
    v.x = 1;         //! error: has no swizzles
    AddUint64(v, v); //! error: no overload
    Holder holder;
    CallShader(0, holder); //! error: no overload
}
