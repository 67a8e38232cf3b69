// The meanings, rules and text that docs/ir.md gives.

#include "support/compile.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

// clang-format off
#define F(value) {.f = (value)}
#define I(value) {.i = (value)}
static const struct { IrOp op; IrWord a, b, result; } EDGES[] = {
    {IR_MIN, F(NAN), F(2), F(2)},            {IR_MIN, F(2), F(NAN), F(2)},
    {IR_MAX, F(NAN), F(2), F(2)},            {IR_MAX, F(2), F(NAN), F(2)},
    {IR_ROUND, F(2.5F), F(0), F(2)},         {IR_ROUND, F(-3.5F), F(0), F(-4)},
    {IR_POW, F(-2), F(3), F(-8)},            {IR_POW, F(0), F(0), F(1)},
    {IR_ATAN, F(0), F(-0.0F), F(0)},         {IR_LOG2, F(0), F(0), F(-INFINITY)},
    {IR_IDIV, I(7), I(0), I(0)},             {IR_UDIV, I(7), I(0), I(0)},
    {IR_IDIV, I(-7), I(2), I(-3)},           {IR_IDIV, I(INT32_MIN), I(-1), I(INT32_MIN)},
    {IR_SHL, I(1), I(33), I(2)},             {IR_IADD, I(INT32_MAX), I(1), I(INT32_MIN)},
    {IR_ISHR, I(-8), I(1), I(-4)},           {IR_USHR, I(-1), I(28), I(15)},
    {IR_FLOAT_TO_INT, F(NAN), F(0), I(0)},   {IR_FLOAT_TO_INT, F(-1e30F), F(0), I(INT32_MIN)},
    {IR_FLOAT_TO_UINT, F(-5), F(0), I(0)},   {IR_FLOAT_TO_INT, F(1e30F), F(0), I(2147483520)},
    {IR_EQUAL, F(NAN), F(NAN), I(0)},        {IR_LESS_EQUAL, F(NAN), F(1), I(0)},
};
// clang-format on

static void each_edge_case_has_its_meaning(void **) {
    for (size_t i = 0; i < COUNT_OF(EDGES); i++)
        if (ir_compute(EDGES[i].op, EDGES[i].a, EDGES[i].b, (IrWord){}).u != EDGES[i].result.u)
            fail_msg("case %zu, of %s", i, ir_ops[EDGES[i].op].name);
}

static const char *printed(Arena *arena, const IrFunction *function) {
    Text text = {.arena = arena};
    ir_print(&text, function, false);
    return text.chars;
}

static void the_builder_folds_shares_and_drops(void **state) {
    const char *text = "float f(float x, float y) { float unused = sin(x);"
                       "    return (x * y + 0.0) * 1.0 - -(y * x) / 4.0 + pow(x, 2.0); }";
    assert_string_equal(printed(*state, compile_text(*state, text)), "function f(float, float)\n"
                                                                     "  float %1 = parameter #0\n"
                                                                     "  float %2 = parameter #1\n"
                                                                     "  float %3 = constant -0.25\n"
                                                                     "  float %4 = mul %1, %2\n"
                                                                     "  float %5 = mul %4, %3\n"
                                                                     "  float %6 = sub %4, %5\n"
                                                                     "  float %7 = mul %1, %1\n"
                                                                     "  float %8 = add %6, %7\n"
                                                                     "  return %8\n");
}

// Each float op, on every mix of a parameter, its negation, its magnitude and a telling constant.
static void identities_keep_values(void **state) {
    static const float constants[] = {0, 1, -1, 0.5F, 2, -3, 8};
    enum { FORMS = 3 + COUNT_OF(constants) };
    const float x = -1.75F;
    for (IrOp op = IR_ADD; op <= IR_POW; op++)
        for (int pair = 0; pair < FORMS * FORMS; pair++) {
            IrBuilder builder = ir_begin(ir_module_create(*state));
            IrValue parameter = ir_parameter(&builder, IR_FLOAT);
            IrValue values[FORMS] = {parameter, ir_unary(&builder, IR_NEG, parameter),
                                     ir_unary(&builder, IR_ABS, parameter)};
            IrWord words[FORMS] = {{x}, {-x}, {-x}};
            for (int i = 3; i < FORMS; i++) values[i] = ir_float(&builder, words[i].f = constants[i - 3]);
            int a = pair / FORMS, b = pair % FORMS;
            IrValue result = ir_binary(&builder, op, values[a], ir_ops[op].signature[3] ? values[b] : 0);
            float found = compile_run(ir_finish(&builder, "f", &result, 1), x, 0, 0);
            float wanted = ir_compute(op, words[a], words[b], words[0]).f;
            if (isfinite(wanted) && !(fabsf(found - wanted) <= 1e-6F * fabsf(wanted)))
                fail_msg("%s of %g and %g is %g", ir_ops[op].name, words[a].f, words[b].f, found);
        }
}

static const char *fault_after(Arena *arena, IrOp op,
                               void (*damage)(IrInstruction *instruction, IrValue at)) {
    IrFunction function = *compile_text(arena, "float f(float x) { if (x > 1.0) x = sin(x); return -x; }");
    IrInstruction *instructions =
        arena_copy(arena, function.instructions, function.count * sizeof *instructions);
    function.instructions = instructions;
    assert_null(ir_validate(arena, &function));
    IrValue at = 1;
    while (instructions[at].op != op) at++;
    damage(&instructions[at], at);
    return ir_validate(arena, &function);
}

static void retype(IrInstruction *instruction, IrValue at) { (void)at, instruction->type = IR_INT; }
static void relink(IrInstruction *instruction, IrValue at) { instruction->immediate = at + 99; }
static void reach_into_branch(IrInstruction *instruction, IrValue at) {
    (void)at, instruction->operands = &instruction[-1].operands[1];
}

static void the_validator_names_each_broken_rule(void **state) {
    compile_assert_contains(fault_after(*state, IR_SIN, retype), "(sin) has the wrong types");
    compile_assert_contains(fault_after(*state, IR_PARAMETER, relink), "names something that is not there");
    compile_assert_contains(fault_after(*state, IR_IF, relink), "(else) is out of place");
    compile_assert_contains(fault_after(*state, IR_NEG, reach_into_branch), "out of scope");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_edge_case_has_its_meaning),
        ARENA_TEST(the_builder_folds_shares_and_drops),
        ARENA_TEST(identities_keep_values),
        ARENA_TEST(the_validator_names_each_broken_rule),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
