// -exports chooses and renames.
//! flags -exports "first,second=kept"
//! compile lib_6_3
//! lists define float @"\\01\?first@@YAMXZ"
//! lists define float @"\\01\?second@@YAMXZ"
//! omits kept|dropped
export float kept() { return 1; }
export float dropped() { return 2; }
