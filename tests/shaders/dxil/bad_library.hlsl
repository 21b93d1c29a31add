// A library's explicit registers may not overlap, and an export belongs to no stage.
//! compile lib_6_3
Texture2D first : register(t5);
Texture2D second : register(t5); //! error: both have register t5

export float4 both() {
    return first[0 .xx] + second[0 .xx];
}

export void drop() {
    discard; //! error: cannot be used in an exported function
}
