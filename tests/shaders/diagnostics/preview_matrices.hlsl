// Shader model 6.10 is a preview, and the errors for its matrices say so.
__builtin_LinAlgMatrix global; //! error: a preview

[numthreads(1, 1, 1)]
void main() {
    __builtin_LinAlgMatrix [[__LinAlgMatrix_Attributes(4, 5, 4, 1, 2)]] local; //! error: a preview
    __builtin_LinAlg_FillMatrix(0, 1); //! error: a preview
}
