// An engine's thread may flush denormals, round upwards or trap, which would upset folded
// constants. So each call resets the floating-point modes, and restores them at its end.
#ifndef UMBER_DRIVER_FLOAT_MODES_H
#define UMBER_DRIVER_FLOAT_MODES_H

#if defined(__x86_64__) || defined(_M_X64) // where MinGW's fesetenv leaves them as they are
#include <xmmintrin.h>

typedef unsigned FloatModes;

static inline FloatModes reset_float_modes(void) {
    FloatModes modes = _mm_getcsr();
    _mm_setcsr(_MM_MASK_MASK);
    return modes;
}

static inline void restore_float_modes(FloatModes modes) {
    _mm_setcsr(modes);
}
#else
#include <fenv.h>

typedef fenv_t FloatModes;

static inline FloatModes reset_float_modes(void) {
    FloatModes modes;
    fegetenv(&modes);
    fesetenv(FE_DFL_ENV);
    return modes;
}

static inline void restore_float_modes(FloatModes modes) {
    fesetenv(&modes);
}
#endif

#endif
