// The gamma functions, from SLEEF. Its float forms lose accuracy at both ends of the range, so
// float goes through double.

PURE double __weft_each_tgamma_u10_d(double);
PURE double __weft_each_lgamma_u10_d(double);

// Zero at the poles.
HELPER int signOfGamma(double x) {
  double whole = floor(x);
  return x > 0 ? 1 : !(x > whole) ? 0 : floor(0.5 * whole) == 0.5 * whole ? 1 : -1;
}

BUILTIN double tgamma(double x) {
  double result = __weft_each_tgamma_u10_d(x);
  // Here SLEEF underflows early, and loses the sign of a zero. Stepping down from x + 16 reaches
  // every result that is not zero.
  if (UNLIKELY(x < -170 && x != floor(x))) {
    double product = x;
#pragma nounroll
    for (int i = 1; i < 16; i++) product *= x + i;
    result = copysign(__weft_each_tgamma_u10_d(x + 16) / product, (double)signOfGamma(x));
  }
  return result;
}

BUILTIN double lgamma(double x) { return __weft_each_lgamma_u10_d(x); }

BUILTIN double lgamma_r(double x, int* sign) {
  *sign = signOfGamma(x);
  return lgamma(x);
}

BUILTIN float tgamma(float x) { return tgamma((double)x); }
BUILTIN float lgamma(float x) { return lgamma((double)x); }
BUILTIN float lgamma_r(float x, int* sign) { return lgamma_r((double)x, sign); }
