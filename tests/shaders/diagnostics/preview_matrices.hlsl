// Shader model 6.10's matrices can be declared in a function, as in dxc, but not used.
__builtin_LinAlgMatrix global; //! error: a preview

[numthreads(1, 1, 1)]
void main() {
    __builtin_LinAlgMatrix [[__LinAlgMatrix_Attributes(4, 5, 4, 1, 2)]] local;
    __builtin_LinAlg_FillMatrix(local, 1); //! error: a preview
}
