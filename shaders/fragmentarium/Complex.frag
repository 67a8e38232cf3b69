// Complex numbers as vec2, under the commonest of the names that Fragmentarium's file offers.

#pragma once

float cAbs(vec2 z) { return length(z); }
float cNorm(vec2 z) { return dot(z, z); }
float cArg(vec2 z) { return atan(z.y, z.x); }
vec2 cConj(vec2 z) { return z * vec2(1, -1); }
vec2 cAdd(vec2 z, float real) { return z + vec2(real, 0); }
vec2 cAdd(vec2 a, vec2 b) { return a + b; }
vec2 cSub(vec2 a, vec2 b) { return a - b; }
vec2 cMul(vec2 a, vec2 b) { return mat2(a, -a.y, a.x) * b; }
vec2 cSqr(vec2 z) { return cMul(z, z); }
vec2 cInverse(vec2 z) { return cConj(z) / cNorm(z); }
vec2 cDiv(vec2 a, vec2 b) { return cMul(a, cInverse(b)); }
vec2 cExp(vec2 z) { return exp(z.x) * vec2(cos(z.y), sin(z.y)); }
vec2 cLog(vec2 z) { return vec2(log(cAbs(z)), cArg(z)); }
vec2 cPower(vec2 z, float exponent) { return cExp(exponent * cLog(z)); }
vec2 cPow(vec2 z, float exponent) { return cPower(z, exponent); }
vec2 cPow(vec2 z, vec2 exponent) { return cExp(cMul(exponent, cLog(z))); }
vec2 cSqrt(vec2 z) { return cPower(z, 0.5); }
vec2 cSin(vec2 z) { return vec2(sin(z.x) * cosh(z.y), cos(z.x) * sinh(z.y)); }
vec2 cCos(vec2 z) { return vec2(cos(z.x) * cosh(z.y), -sin(z.x) * sinh(z.y)); }
vec2 cTan(vec2 z) { return cDiv(cSin(z), cCos(z)); }
