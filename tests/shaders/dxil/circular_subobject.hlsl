// A variable that is initialised with itself is no constant.
//! compile lib_6_3
string text = text; //! error: must be a constant string
GlobalRootSignature signature = {text};
