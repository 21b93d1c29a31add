// This holds only macros. FASTBuild still learns that the shaders depend on it.
#if HDR
#define WHITE 8.0
#else
#define WHITE 1.0
#endif
