// A library passes a long vector by value, under dxc's name, and holds its bools as words.
//! compile lib_6_9
//! lists define <6 x i1> @"\\01\?invert@@YA\?AV\?\$vector@_N\$05@@V1@AIAV1@@Z"\(<6 x i1> %\d+, <6 x i32>\*
//! lists call <300 x double> @"\\01\?imported@@YA\?AV\?\$vector@N\$0BCM@@@V1@@Z"
vector<double, 300> imported(vector<double, 300> value);

export vector<bool, 6> invert(vector<bool, 6> value, inout vector<bool, 6> other) {
    other = or(other, value);
    return !value;
}

export double twice(double value) {
    return imported(value)[299];
}
