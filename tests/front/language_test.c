// Runs the tests in language.glsl, before and after simplification.

#include "base/file.h"
#include "ir/interpreter.h"
#include "plan/lower.h"
#include "support/compile.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static bool holds(const FrontProgram *program, const IrFunction *function) {
    IrWord result;
    ir_interpret(function, &(IrEnvironment){.uniforms = front_uniforms(program)->initial.items}, nullptr,
                 &result);
    return result.u;
}

static void run_all(Arena *arena, const char *definition) {
    static const char path[] = TEST_DATA "/front/language.glsl";
    const FrontProgram *program = compile_program(
        arena, &(IsomarchSceneOptions){.path = path, .definitions = (const char *[]){definition, nullptr}});
    size_t size, count = 0, failures = 0;
    for (const char *at = file_read(arena, path, SIZE_MAX, &size); (at = strstr(at, "bool test_")); count++) {
        at += strlen("bool ");
        const IrFunction *function = compile_lower(arena, program, arena_string(arena, at, strcspn(at, "(")));
        if (holds(program, function) && holds(program, plan_simplify(function))) continue;
        print_error("%s is false\n", function->name);
        failures++;
    }
    assert_true(count > 20);
    assert_int_equal(failures, 0);
}

static void on_unknown_values(void **state) { run_all(*state, "KNOWN=uniform"); }
static void on_constants(void **state) { run_all(*state, "KNOWN=const"); }

int main(void) {
    const struct CMUnitTest tests[] = {ARENA_TEST(on_unknown_values), ARENA_TEST(on_constants)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
