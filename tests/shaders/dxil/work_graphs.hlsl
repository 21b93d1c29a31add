// A node shader is refused once, and its attributes add no errors.
//! compile lib_6_8
[Shader("node")] //! error: Microsoft removed them from shader model 6.10
[NodeLaunch("broadcasting")]
[NodeID("first", 1)]
[NodeIsProgramEntry]
[NodeLocalRootArgumentsTableIndex(2)]
[NodeShareInputOf("second")]
[NodeDispatchGrid(1, 1, 1)]
[NodeMaxDispatchGrid(2, 2, 2)]
[NodeMaxRecursionDepth(3)]
[numthreads(1, 1, 1)]
void node() {}
