// Mathematical functions made of IEEE 754's basic operations, so that every host folds alike.
// Rounding, roots and remainders are exact; the rest are far more accurate than a 32-bit float.
#ifndef UMBER_IR_MATHS_H
#define UMBER_IR_MATHS_H

double ir_maths_truncate(double x);
double ir_maths_floor(double x);
double ir_maths_round(double x); // ties to even

// These take finite arguments.
double ir_maths_remainder(double x, double y); // y is not zero
double ir_maths_sqrt(double x);                // x is not negative
double ir_maths_exp2(double x);
double ir_maths_exp(double x);
double ir_maths_log2(double x); // x is positive
double ir_maths_log(double x);
double ir_maths_sin(double x); // x is within IR_MATHS_MAX_ANGLE of zero
double ir_maths_cos(double x);
double ir_maths_atan2(double y, double x); // not both zero
double ir_maths_sinh(double x);

#define IR_MATHS_MAX_ANGLE 1e6

#endif
