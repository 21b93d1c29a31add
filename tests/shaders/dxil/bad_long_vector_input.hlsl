// A signature has no room for a long vector.
//! compile ps_6_9 main
float main(vector<float, 5> input : A) : SV_Target { //! error: more than four components
    return input[0];
}
