// An export can share a static resource only if that is const.
//! compile lib_6_6
Buffer<float> values;
static Buffer<float> alias = values;   //! error: the export 'first' uses this resource

export float first() { return alias[0]; }
