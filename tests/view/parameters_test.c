// Guessed ranges, and values across reloads.

#include "view/parameters.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

static IsomarchParameter scalar(const char *name, IsomarchParameterType type, double initial) {
    return (IsomarchParameter){
        .name = name, .type = type, .components = 1, .value = {initial}, .initial = {initial}};
}

static IsomarchParameter real(const char *name, double initial) {
    return scalar(name, ISOMARCH_PARAMETER_FLOAT, initial);
}

static void assert_range(IsomarchParameter parameter, double minimum, double maximum) {
    Parameters parameters = {};
    parameters_reload(&parameters, &parameter, 1);
    assert_float_equal(parameters.items[0].minimum, minimum, 1e-9);
    assert_float_equal(parameters.items[0].maximum, maximum, 1e-9);
    parameters_free(&parameters);
}

static void a_guessed_range_is_round_and_has_room(void **) {
    assert_range(real("a", 0.5), 0, 1);
    assert_range(real("a", 0.1F), 0, 0.2);
    assert_range(real("a", 17), 0, 50);
    assert_range(real("a", 0), -1, 1);
    assert_range(real("a", -3), -10, 10);
    assert_range(scalar("a", ISOMARCH_PARAMETER_INT, 2), 0, 10);
    assert_range((IsomarchParameter){.name = "a", .components = 3, .initial = {0, 1, 0}}, -2, 2);
}

static void only_a_guessed_range_grows_to_hold_the_value(void **) {
    IsomarchParameter parameter = real("a", 0.5);
    parameter.value[0] = 7;
    assert_range(parameter, 0, 10);
    parameter.has_range = true;
    parameter.maximum = 2;
    assert_range(parameter, 0, 2);
}

static void a_value_survives_unless_its_declaration_is_edited(void **) {
    IsomarchParameter *before =
        (IsomarchParameter[]){real("kept", 1), real("edited", 1), real("retyped", 1), real("removed", 1)};
    IsomarchParameter *after = (IsomarchParameter[]){
        real("new", 4), scalar("retyped", ISOMARCH_PARAMETER_INT, 1), real("edited", 2), real("kept", 1)};
    Parameters parameters = {};
    parameters_reload(&parameters, before, 4);
    for (int i = 0; i < 4; i++) parameters.items[i].value[0] = 0.25;
    parameters_reload(&parameters, after, 4);
    const double expected[] = {4, 1, 2, 0.25};
    for (int i = 0; i < 4; i++) assert_true(parameters.items[i].value[0] == expected[i]);
    parameters_free(&parameters);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_guessed_range_is_round_and_has_room),
        cmocka_unit_test(only_a_guessed_range_grows_to_hold_the_value),
        cmocka_unit_test(a_value_survives_unless_its_declaration_is_edited),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
