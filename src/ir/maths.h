// Mathematical functions made of IEEE 754's basic operations, so that every host folds alike.
//
// Each is C's function of the same name, for zeroes, infinities and NaNs too. It is computed with
// some 70 bits and rounded once, so a result that a double can hold comes out exact.
#ifndef UMBER_IR_MATHS_H
#define UMBER_IR_MATHS_H

double ir_maths_trunc(double x);
double ir_maths_floor(double x);
double ir_maths_rint(double x);  // ties to even
double ir_maths_round(double x); // ties away from zero
double ir_maths_fmod(double x, double y);
double ir_maths_sqrt(double x);

double ir_maths_exp(double x);
double ir_maths_exp2(double x);
double ir_maths_log(double x);
double ir_maths_log2(double x);
double ir_maths_log10(double x);
double ir_maths_pow(double x, double y);
double ir_maths_sinh(double x);
double ir_maths_cosh(double x);
double ir_maths_tanh(double x);

// These three take an angle that is within IR_MATHS_MAX_ANGLE of zero.
double ir_maths_sin(double x);
double ir_maths_cos(double x);
double ir_maths_tan(double x);
double ir_maths_asin(double x);
double ir_maths_acos(double x);
double ir_maths_atan2(double y, double x);

#define IR_MATHS_MAX_ANGLE 1e15

#endif
