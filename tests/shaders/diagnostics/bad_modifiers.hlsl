// Each modifier and annotation suits only some declarations.
nointerpolation float flat;                        //! error: a global cannot be 'nointerpolation'
typedef groupshared float Shared;                  //! error: a typedef cannot be 'groupshared'
struct Fields { uniform float set; };              //! error: a field cannot be 'uniform'
out void sideways() {}                             //! error: a function cannot be 'out'
void torn(nointerpolation sample float x) {}       //! error: conflicts
void unowned() const {}                            //! error: only a method
float loose : register(t3);                        //! error: class 'c'
cbuffer Split { float2 pair : packoffset(c0.w); }; //! error: cannot start at this component
interface Shape { float area; };                   //! error: only methods
float wanted : read(caller);                       //! error: only a payload's field

[numthreads(1, 1, 1)]
void main() {
    inline float quick;   //! error: a local variable cannot be 'inline'
    float named : COLOUR; //! error: cannot have a semantic
}
