// A validator counts features in its own way: moving lanes needs none, and a double is one lane.
//! compile lib_6_3
//! omits Typed UAV Load
//! omits 64-Bit integer
RWBuffer<double> values;

export float narrow() { return (float)values[0]; }
export int64_t2 swap(int64_t2 pair) { return pair.yx; }
