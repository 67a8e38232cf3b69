// Whole files: includes, messages, parameters, finding the distance function, and the limits.

#include "support/compile.h"
#include "support/scratch.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define SPHERE "float sdf(vec3 p) { return length(p) - 1.0; }\n"

static const char *refusal_of(Arena *arena, const IsomarchSceneOptions *options) {
    IsomarchError *error = ARENA_NEW(arena, IsomarchError, 1);
    FrontProgram *program = front_compile(arena, options, error);
    FrontFunction entry = program ? front_find_distance(program, options->entry, error) : 0;
    assert_false(entry &&
                 front_lower(program, entry, &(FrontLinks){.module = ir_module_create(arena)}, error));
    return error->message;
}

static void assert_refused(Arena *arena, const char *text, const char *message) {
    compile_assert_contains(refusal_of(arena, &(IsomarchSceneOptions){.source = text}), message);
}

static const char *put(void **state, const char *name, const char *text) {
    return scratch_write(state, name, text, strlen(text));
}

static void includes_nest_and_keep_their_lines(void **state) {
    Arena arena = {};
    put(state, "once.glsl", "#pragma once\n#include \"guarded.glsl\"\nfloat two() { return 2.0 * one(); }");
    put(state, "guarded.glsl",
        "#ifndef G\n#define G\n#include \"once.glsl\"\nfloat one() { return 1.0; }\n#endif\n");
    const char *text = "#include <once.glsl>\n#include \"once.glsl\"\n#if 0\n#include "
                       "\"absent\"\n#endif\nfloat f() { return two(); }";
    const char *folders[] = {scratch_path(state, ""), nullptr};
    const FrontProgram *program =
        compile_program(&arena, &(IsomarchSceneOptions){.source = text, .include_directories = folders});
    assert_true(compile_run(compile_lower(&arena, program, "f"), 0, 0, 0) == 2);
    assert_int_equal(front_describe(program, front_find_function(program, "f")).line, 6);
    IrSite site = front_describe(program, front_find_function(program, "one"));
    compile_assert_contains(site.file, "guarded.glsl");
    assert_int_equal(site.line, 4);
    arena_free(&arena);
}

static void bad_includes_are_named(void **state) {
    Arena arena = {};
    put(state, "b.glsl", "\n#include \"a.glsl\"\n");
    IsomarchSceneOptions options = {.path = put(state, "a.glsl", "#include \"b.glsl\"\n")};
    compile_assert_contains(refusal_of(&arena, &options),
                            "b.glsl:2: error: cannot include 'a.glsl': it includes itself");
    options.path = put(state, "c.glsl", "\n\n#include \"absent.glsl\"\n");
    compile_assert_contains(refusal_of(&arena, &options),
                            "c.glsl:3: error: cannot include 'absent.glsl': No such file");
    options = (IsomarchSceneOptions){.path = "absent/scene",
                                     .source = arena_format(&arena, "#include \"%s\"", options.path)};
    compile_assert_contains(refusal_of(&arena, &options), "outside the scene's folder");
    arena_free(&arena);
}

static void mistakes_name_their_line(void **state) {
    static const char *const cases[][2] = {
        {"\n/* a\nb */ float sdf(vec3 p) { return sample; }",
         "scene:3: error: 'sample': undeclared identifier"},
        {"#define A 1 + \\\n 2\n#if 0\n\n#endif\nfloat x = y;", "scene:6: error: 'y'"},
        {SPHERE "/* open\n\n", "scene:2: error: this comment never ends"},
        {SPHERE "float x = \xE2\x88\x92 1.0;", "scene:2: error: a character outside ASCII"},
        {"float sdf(vec3 p) {\nreturn 1.0;\n", "scene:2: error: "},
        {"\nfloat sdf(vec4 p) { return p.x; }", "scene:2: error: 'sdf' is not a distance function"},
        {"float sdf(vec3 p) { return sdf(p); }", "ecursion"},
        {"float g(vec3 p);\nfloat sdf(vec3 p) { return g(p); }",
         "scene:1: error: 'g' is called, but has no definition"},
        {"", "scene: error: no distance function"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_refused(*state, cases[i][0], cases[i][1]);
}

static void files_are_read_as_people_save_them(void **state) {
    const char *text =
        "\xEF\xBB\xBF#version 300 es\r\nprecision highp float;\r\n// caf\xC3\xA9 \\\r\nstill a comment\r\n"
        "#define A 1.0 \\\r\n  + 2.0 // three\r\nfloat\xC2\xA0"
        "f() { return A; }";
    assert_true(compile_run(compile_text(*state, text), 0, 0, 0) == 3);
}

static void uniforms_become_parameters(void **state) {
    const char *text = "uniform float radius = 0.5; // size [0.1, 2]\n"
                       "uniform vec3 tint = vec3(1, 0.5, 0); // [color]\n"
                       "uniform int count = -3; // see [1]\n"
                       "uniform bool hollow = true;\n"
                       "uniform float iTime;\n";
    const FrontProgram *program = compile_program(*state, &(IsomarchSceneOptions){.source = text});
    IsomarchParameter radius = front_find_uniform(program, "radius")->parameter,
                      tint = front_find_uniform(program, "tint")->parameter,
                      count = front_find_uniform(program, "count")->parameter,
                      hollow = front_find_uniform(program, "hollow")->parameter;
    assert_true(radius.value[0] == 0.5 && radius.has_range && radius.minimum == 0.1 && radius.maximum == 2);
    assert_true(tint.components == 3 && tint.is_color && tint.value[1] == 0.5);
    assert_true(count.type == ISOMARCH_PARAMETER_INT && count.value[0] == -3 && !count.has_range);
    assert_true(hollow.type == ISOMARCH_PARAMETER_BOOL && hollow.value[0] == 1);
    assert_true(front_find_uniform(program, "iTime")->standard);
    assert_refused(*state, "\nuniform float r; // [2, 1]", "scene:2: error: the range [2, 1] of 'r'");
}

static void the_distance_function_is_found(void **state) {
#define FIELDS "float ball(vec3 p) { return length(p); } float all(vec3 p) { return min(ball(p), p.y); }"
#define DECOY "float fog(vec3 p) { return p.y; }"
    static const char *const cases[][2] = {
        {FIELDS, "all"},
        {SPHERE "float map(vec3 p) { return sdf(p); }", "sdf"},
        {"vec2 map(vec3 p, float t) { return p.xy; }" DECOY, "map"},
        {FIELDS DECOY
         "float trace(vec3 o, vec3 d) { float t; while (t < 9.) t += all(o + t * d); return t + fog(o); }",
         "all"},
        {FIELDS DECOY "vec3 n(vec3 p) { return vec3(all(p + .1), all(p + .2), all(p + .3)); }", "all"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const FrontProgram *program = compile_program(*state, &(IsomarchSceneOptions){.source = cases[i][0]});
        assert_string_equal(
            front_describe(program, front_find_distance(program, nullptr, &(IsomarchError){})).function,
            cases[i][1]);
    }
}

static const char *repeated(Arena *arena, const char *part, int times) {
    Text text = {.arena = arena};
    while (times--) text_append(&text, part, strlen(part));
    return text.chars;
}

// tests/cli/limits_test.py has a scene past each limit.
static void a_long_sum_is_taken(void **state) {
    const char *sum =
        arena_format(*state, "float sdf(vec3 p) { return %s p.x; }", repeated(*state, "p.y + ", 2000));
    const FrontProgram *program = compile_program(*state, &(IsomarchSceneOptions){.source = sum});
    assert_true(compile_run(compile_lower(*state, program, "sdf"), 1, 1, 0) == 2001);
}

static void huge_arrays_are_refused(void **state) {
    assert_refused(*state, "\nfloat sdf(vec3 p) { float a[2000000000]; return a[int(p.x)]; }",
                   "scene:2: error: the variables are too large");
    assert_refused(*state, "uniform vec4 a[99999][99999];" SPHERE, "too large");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(includes_nest_and_keep_their_lines),
        SCRATCH_TEST(bad_includes_are_named),
        ARENA_TEST(mistakes_name_their_line),
        ARENA_TEST(files_are_read_as_people_save_them),
        ARENA_TEST(uniforms_become_parameters),
        ARENA_TEST(the_distance_function_is_found),
        ARENA_TEST(a_long_sum_is_taken),
        ARENA_TEST(huge_arrays_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
