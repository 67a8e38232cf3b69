// The transcendental functions of the CPU, which have to be inlined: a library call would be one a lane.
// A GPU takes the inverse trigonometric ones from here too.
// The polynomials are minimax fits. docs/scenes.md states their accuracy, and the tests hold them to it.
//
// Comparisons are written so that a NaN passes through them.

#version 450

const float PI = 3.14159265358979;
#define INFINITY uintBitsToFloat(0x7F800000u)
#define NOT_A_NUMBER uintBitsToFloat(0x7FC00000u)
// Adding this rounds a float to a whole number, and leaves that number in the low bits.
const float ROUNDER = 12582912.0;

float limit(float x, float low, float high) {
    x = x < low ? low : x;
    return x > high ? high : x;
}

// x less the nearest multiple of pi, and in `flip` a sign bit if that multiple is odd. Pi is split so that the
// first products are exact (Cody and Waite). The limit keeps results in range where x is too large for that.
float reduce(float x, out int flip) {
    float rounded = x * (1.0 / PI) + ROUNDER, turns = rounded - ROUNDER;
    flip = floatBitsToInt(rounded) << 31;
    return limit(x - turns * 3.140625 - turns * 9.67502593994e-4 - turns * 1.50995799098e-7, -1.6, 1.6);
}

float maths_sin(float x) {
    int flip;
    float r = reduce(x, flip), s = r * r;
    float sine = r + r * s * (-0.166666571 + s * (0.00833301729 + s * (-0.000198066152 + s * 2.60005477e-6)));
    return intBitsToFloat(floatBitsToInt(sine) ^ flip);
}

float maths_cos(float x) {
    int flip;
    float r = reduce(x, flip), s = r * r;
    float cosine = 1.0 + s * (-0.499999323 + s * (0.0416639895 + s * (-0.00138559272 + s * 2.31943868e-5)));
    return intBitsToFloat(floatBitsToInt(cosine) ^ flip);
}

float acos_of_magnitude(float x) {
    float a = abs(x);
    float tail = -0.0493161661 + a * (0.0279867582 + a * (-0.0122030057 + a * 0.00267941384));
    return sqrt(1.0 - a) * (PI / 2.0 + a * (-0.214594232 + a * (0.088865877 + a * tail)));
}

float maths_acos(float x) {
    float angle = acos_of_magnitude(x);
    return x < 0.0 ? PI - angle : angle;
}

float maths_asin(float x) {
    float angle = PI / 2.0 - acos_of_magnitude(x);
    return x < 0.0 ? -angle : angle;
}

float maths_atan(float y, float x) {
    bool steep = abs(y) > abs(x);
    float small = steep ? abs(x) : abs(y), large = steep ? abs(y) : abs(x);
    float a = small / (large < 1.2e-38 ? 1.2e-38 : large), s = a * a;
    float tail = 0.0979423354 + s * (-0.0577735754 + s * (0.0230401258 + s * -0.00435540296));
    float angle = a + a * s * (-0.33331659 + s * (0.199627039 + s * (-0.139765818 + s * tail)));
    angle = steep ? PI / 2.0 - angle : angle;
    angle = x < 0.0 ? PI - angle : angle;
    return y < 0.0 ? -angle : angle;
}

float maths_exp2(float x) {
    x = limit(x, -127.0, 128.0);
    float whole = floor(x), f = x - whole;
    float scale = intBitsToFloat(floatBitsToInt(whole + (ROUNDER + 127.0)) << 23);
    float tail = 0.0557999132 + f * (0.00901703022 + f * 0.00186713011);
    return scale * (1.0 + f * (0.693151312 + f * (0.24016445 + f * tail)));
}

float maths_log2(float x) {
    const int ROOT_HALF = 0x3F3504F3;
    int exponent = (floatBitsToInt(x) - ROOT_HALF) >> 23;
    float mantissa = intBitsToFloat(floatBitsToInt(x) - (exponent << 23));
    float z = (mantissa - 1.0) / (mantissa + 1.0), s = z * z;
    float logarithm = float(exponent) + z * (2.88539129 + s * (0.961470599 + s * 0.598981009));
    logarithm = x < INFINITY ? logarithm : x;
    return x > 0.0 ? logarithm : x == 0.0 ? -INFINITY : NOT_A_NUMBER;
}

// As in C, a negative base has a power only if the exponent is whole.
float maths_pow(float x, float y) {
    float power = maths_exp2(y * maths_log2(abs(x)));
    float negative_factor = floor(y) != y ? NOT_A_NUMBER : floor(0.5 * y) != 0.5 * y ? -1.0 : 1.0;
    power = x < 0.0 ? power * negative_factor : power;
    return y == 0.0 ? 1.0 : power;
}

void main() {}
