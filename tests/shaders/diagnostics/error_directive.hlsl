// #error counts only where it is not skipped.
#if 0
#error skipped
#else
#error reached //! error: reached
#endif

[numthreads(1, 1, 1)]
void main() {
}
