// shaders/maths.glsl against the C library in double precision, to the accuracy that docs/scenes.md states.

#include "plan/shaders.h"
#include "support/compile.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const IrFunction *maths(void **state, const char *name) {
    return compile_lower(*state, shaders_load_maths(*state), arena_format(*state, "maths_%s", name));
}

static double angle_of(double turn) { return atan2((double)(float)sin(turn), (double)(float)cos(turn)); }
static double power_of(double x) { return pow(x, 7.5); }

typedef struct Claim {
    const char *name;
    double (*truth)(double);
    double low, high, error;
    bool relative;
} Claim;

static float approximate(const Claim *claim, const IrFunction *function, float x) {
    if (claim->truth == angle_of)
        return compile_run(function, (float)sin((double)x), (float)cos((double)x), 0);
    return compile_run(function, x, 7.5F, 0);
}

static void errors_are_within_the_stated_bounds(void **state) {
    static const Claim claims[] = {
        {"sin", sin, -1000, 1000, 3e-7, false},       {"cos", cos, -1000, 1000, 3e-7, false},
        {"sin", sin, -1e5, 1e5, 2e-6, false},         {"cos", cos, -1e5, 1e5, 2e-6, false},
        {"asin", asin, -1, 1, 1e-6, false},           {"acos", acos, -1, 1, 1e-6, false},
        {"atan", angle_of, -3.14, 3.14, 5e-7, false}, {"exp2", exp2, -125, 127, 3e-7, true},
        {"log2", log2, 0.5, 2, 2e-7, false},          {"log2", log2, 2, 1e30, 2e-7, true},
        {"pow", power_of, 0.1, 10, 2e-6, true},
    };
    enum { POINTS = 20011 };
    for (const Claim *claim = claims; claim < claims + COUNT_OF(claims); claim++) {
        const IrFunction *function = maths(state, claim->name);
        for (int i = 0; i <= POINTS; i++) {
            float x = (float)(claim->low + (claim->high - claim->low) * i / POINTS);
            double truth = claim->truth(x);
            double error =
                fabs(approximate(claim, function, x) - truth) / (claim->relative ? fabs(truth) : 1);
            if (!(error <= claim->error)) fail_msg("%s(%.9g) is out by %g", claim->name, x, error);
        }
    }
}

static void special_values_are_as_in_the_interpreter(void **state) {
    static const struct {
        IrOp op;
        float a, b;
    } cases[] = {
        {IR_SIN, 0, 0},   {IR_SIN, NAN, 0}, {IR_COS, 0, 0},         {IR_ASIN, 1.5F, 0}, {IR_ACOS, 1, 0},
        {IR_ATAN, 0, 0},  {IR_EXP2, 3, 0},  {IR_EXP2, 200, 0},      {IR_EXP2, -200, 0}, {IR_LOG2, 0, 0},
        {IR_LOG2, -1, 0}, {IR_LOG2, 8, 0},  {IR_LOG2, INFINITY, 0}, {IR_POW, -2, 3},    {IR_POW, -2, 0.5F},
        {IR_POW, 0, 0},   {IR_POW, 0, 2},   {IR_POW, 0, -1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *name = ir_ops[cases[i].op].name;
        float found = compile_run(maths(state, name), cases[i].a, cases[i].b, 0);
        float wanted = ir_compute(cases[i].op, (IrWord){cases[i].a}, (IrWord){cases[i].b}, (IrWord){}).f;
        if (isnan(wanted) ? !isnan(found) : found != wanted)
            fail_msg("%s(%g, %g) is %g", name, cases[i].a, cases[i].b, found);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(errors_are_within_the_stated_bounds),
        ARENA_TEST(special_values_are_as_in_the_interpreter),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
