// A pragma allows a missing return, as the flag does.
#pragma dxc diagnostic push
#pragma dxc diagnostic ignored "-Wreturn-type"
int allowed(int a) { if (a) return 1; }
#pragma dxc diagnostic pop
int refused(int a) { if (a) return 1; } //! error: without returning

[numthreads(1, 1, 1)]
void main() {}
