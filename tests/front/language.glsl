// Each test_ function returns true. KNOWN is `uniform` in one run, so that nothing folds, and `const` in another.

KNOWN int zero = 0, one = 1, three = 3;
KNOWN float unit = 1.0;

bool near(float a, float b) { return abs(a - b) < 1e-5; }
bool near(vec3 a, vec3 b) { return distance(a, b) < 1e-5; }

// ---- Control flow ----

int through_cases(int n) {
    int sum = 0;
    switch (n) {
    case 7: sum += 1;
    case 2: case 5: sum += 10; break;
    default: sum += 100;
    case 3: if (sum > 0) break; sum += 1000;
    case 4: return -sum;
    case 9: break;
    }
    return sum;
}
bool test_switch() {
    return through_cases(7 * one) == 11 && through_cases(5 * one) == 10 && through_cases(zero) == 100 &&
           through_cases(three) == -1000 && through_cases(4 * one) == 0 && through_cases(9 * one) == 0;
}

bool test_switch_in_loop() {
    int digits = 0;
    for (int i = zero; i < 6; i++) {
        switch (i) {
        case 1: continue;
        case 2: switch (three) { case 3: digits++; break; default: digits = 0; } break;
        case 4: for (int j = 0; ; j++) if (j == three) break; else digits++;
        }
        digits = 10 * digits + i;
    }
    return digits == 12645;
}

int first_factor(int n) {
    for (int a = 2; a < n; a++)
        for (int b = a; b < n; b++) {
            if (a * b > n) break;
            if (a * b == n) return a;
        }
    return n;
}
bool test_return_from_nested_loops() { return first_factor(91 * one) == 7 && first_factor(13 * one) == 13; }

bool test_collatz() {
    int n = 27 * one, steps = 0;
    do {
        steps++;
        if (n % 2 == 0) { n /= 2; continue; }
        n = 3 * n + 1;
    } while (n != 1);
    return steps == 111;
}

bool test_counter_after_loop() {
    int i = 0, j = 0;
    while (true) if (++i > three) break;
    for (; j++ < three;);
    return i == 4 && j == 4;
}

int calls;
bool count(bool result) { calls++; return result; }
bool test_short_circuits() {
    bool result = count(one == 0) && count(true) || count(one == 1) || count(true);
    int chosen = one > 0 ? calls++ : calls--;
    while (count(calls < 5) && count(true));
    return result && chosen == 2 && calls == 6;
}

float falls_off(float x) { if (x > 1.0) return x; }
bool test_missing_return_is_zero() { return falls_off(unit) == 0.0; }

// ---- Variables ----

struct Part { vec2 size; int kinds[2]; };
struct Whole { Part parts[3]; mat2 turn; };
bool test_nested_aggregates() {
    Whole whole;
    for (int i = zero; i < 3; i++) whole.parts[i] = Part(vec2(i, -i), int[](i, i * i));
    whole.parts[one].kinds[one] += 5;
    whole.turn[one][zero] = 2.0;
    Whole twin = whole;
    twin.parts[zero].size[one] = 1.0;
    return whole.parts[one].kinds == int[](1, 6) && whole.parts[one + 1].size.y == -2.0 && twin != whole &&
           whole.turn == mat2(0, 0, 2, 0);
}

bool test_sort() {
    int values[6] = int[](5, three, 9, one, 7, zero);
    for (int i = 1; i < values.length(); i++)
        for (int j = i; j > 0 && values[j - 1] > values[j]; j--) {
            int held = values[j];
            values[j] = values[j - 1];
            values[j - 1] = held;
        }
    return values == int[](0, 1, 3, 5, 7, 9);
}

const int PRIMES[] = int[](2, 3, 5, 7, 11, 13);
bool test_indices_are_clamped() {
    int index = three, below = -one, above = 99 * one;
    return PRIMES[index] == 7 && PRIMES[below] == 2 && PRIMES[above] == 13 && vec3(4, 5, 6)[above] == 6.0;
}

bool test_swizzles() {
    vec4 v = vec4(1, 2, 3, 4) * unit;
    v.wx = v.xw;
    v.zy[one] += 10.0;
    v.yz *= mat2(0, 1, 1, 0);
    return v == vec4(4, 3, 12, 1);
}

void swap(inout float a, inout float b) { float held = a; a = b; b = held; }
void maybe_set(bool wanted, out float result) { if (wanted) result = 5.0; }
float spoil(float copy) { return copy *= 2.0; }
bool test_parameters() {
    vec3 v = vec3(1, 2, 3) * unit;
    swap(v.x, v[one + 1]);
    float kept = 7.0, set;
    maybe_set(one == 0, kept);
    maybe_set(one == 1, set);
    return spoil(v.x) == 6.0 && v == vec3(3, 2, 1) && kept == 7.0 && set == 5.0;
}

float seed = 2.0 * unit, unset;
float advance() { return seed += 1.0; }
bool test_globals() {
    for (int i = 0; i < three; i++) advance();
    return seed == 5.0 && unset == 0.0;
}

bool test_unset_is_zero_each_round() {
    float total = 0.0;
    for (int i; i < three; i++) {
        highp float a, b = 1.0, c[2];
        Part part;
        total += ++a + b + ++c[one] + ++part.size.x;
    }
    return total == 12.0;
}

// ---- The dialect ----

struct Names { float sample, filter; };
float texture3D(float buffer) { return buffer; }
float noise3(float x) { return x + 1.0; }
float fma(float a, float b, float c) { return a; }
float round(float x) { return 42.0; }
bool test_newer_names_are_free() {
    Names input = Names(unit, 2.0);
    float shared = 2.0;
    return texture3D(input.sample + input.filter) == 3.0 && noise3(unit) == shared && fma(unit, 5.0, 5.0) == 1.0 &&
           round(unit) == 42.0;
}

const mat2 HALVING = inverse(mat2(2, 0, 0, 2)), QUARTERING = HALVING * HALVING;
const float QUARTER = QUARTERING[0][0];
bool test_constants_of_any_built_in() { return QUARTER == 0.25; }

#define NEGATE(x) -x
#define JOIN(a, b) a##b
#define PLUS_ONE(x) (x + 1)
bool test_empty_argument() { int gl; return PLUS_ONE() + gl == one; }
bool test_macros() { return -NEGATE(unit) == JOIN(un, it) && 1. - -unit == 2. && 1e-3 * unit == .001; }

// ---- Arithmetic ----

bool test_integers() {
    int seven = 7 * one, none = zero;
    uint large = 0xFFFFFFFFu * uint(one);
    return -seven / 2 == -3 && -seven % 3 == -1 && seven / none == 0 && large / 2u == 0x7FFFFFFFu && large > 1u &&
           -seven >> 1 == -4 && (~seven & 15) == 8 && abs(-seven) == 7 && sign(-seven) == -1 &&
           clamp(seven, 0, 3) == 3 && min(large, 2u) == 2u && int(-1.9 * unit) == -1;
}

bool test_matrices() {
    mat3 m = mat3(2, 0, 1, 1, 3, 0, 0, 1, 4) * unit;
    mat4 big = mat4(m);
    mat2x3 wide = outerProduct(vec3(1, 2, 3), vec2(unit, 10));
    vec3 v = vec3(1, 2, 3);
    return near(determinant(m), 25.0) && near(inverse(m) * (m * v), v) && v * m == transpose(m) * v &&
           near((inverse(big) * big)[2].xyz, vec3(0, 0, 1)) && wide * vec2(1, 1) == 11.0 * v &&
           (transpose(wide) * wide)[1] == vec2(140, 1400) && matrixCompMult(m, m)[1].y == 9.0;
}

bool test_geometry() {
    vec3 x = vec3(unit, 0, 0), y = x.yxz, slant = normalize(x - y);
    return cross(x, y) == x.yzx && near(reflect(slant, y), abs(slant)) && near(refract(slant, y, 1.0), slant) &&
           refract(slant, y, 2.0) == vec3(0) && faceforward(y, y, y) == -y && near(distance(3.0 * x, 4.0 * y), 5.0);
}

bool test_scalar_functions() {
    float whole, h = 0.5 * unit, part = modf(-2.25 * unit, whole);
    return whole == -2.0 && part == -0.25 && mod(-unit, 3.0) == 2.0 && ceil(h) == 1.0 && fract(-h / 2.0) == 0.75 &&
           step(h, h) == 1.0 && near(asinh(sinh(-h)), -h) && near(acosh(cosh(h)), h) && near(atanh(tanh(h)), h) &&
           tanh(400.0 * h) == 1.0 && near(atan(tan(h)), h) && near(log(exp(h)), h) && near(degrees(acos(h)), 60.0) &&
           mix(vec2(1), vec2(2), bvec2(h > 0.0, false)) == vec2(2, 1);
}

bool test_reversed_smoothstep() { return smoothstep(1.0, 0.0, 0.25 * unit) == 0.84375; }

bool test_not_a_number() {
    float nan = sqrt(-unit), none = 1.0 - unit;
    return isnan(nan) && nan != nan && !(nan < 1.0) && isinf(1.0 / none);
}

bool test_packing() {
    vec2 v = vec2(1, -0.5) * unit;
    return packHalf2x16(v) == 0xB8003C00u && unpackHalf2x16(0x00017BFFu * uint(one)) == vec2(65504, exp2(-24.0)) &&
           packHalf2x16(vec2(1e6, 1.0007) * unit) == 0x3C017C00u && packUnorm2x16(v) == 0xFFFFu &&
           packSnorm2x16(v) == 0xC0007FFFu && unpackSnorm2x16(0x80007FFFu * uint(one)) == vec2(1, -1) &&
           packUnorm4x8(vec4(v, 0.2, 1)) == 0xFF3300FFu && unpackUnorm2x16(0xFFFFu * uint(one)) == vec2(1, 0);
}

bool test_bits() {
    int bits = 0x58 * one;
    return bitCount(bits) == 3 && findLSB(bits) == 3 && findMSB(bits) == 6 && findMSB(zero) == -1 &&
           bitfieldExtract(bits, 3, 2) == -1 && bitfieldExtract(uint(bits), 3, 2) == 3u &&
           bitfieldInsert(bits, 5, 0, 4) == 0x55 && bitfieldReverse(uint(bits)) == 0x1A000000u;
}
