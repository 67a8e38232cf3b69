// Widgets and text, driven by made-up events on a display of two pixels a point.

#include "view/color_picker.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

enum { SCALE = 2 };

// The knob travels from x = 6 to 106, and the picker's square is 100 points a side.
static const Box slider_box = {0, 0, 112, 20}, number_box = {0, 30, 60, 20}, toggle_box = {0, 60, 60, 20},
                 picker_box = {0, 100, 126, 100};

typedef struct Form {
    Canvas canvas;
    Ui ui;
    Range range;
    double value, color[3];
    bool on;
    Hsv picked;
} Form;

static void form_open(Form *form, Range range, double value) {
    *form = (Form){.canvas = canvas_create(), .ui.canvas = &form->canvas, .range = range, .value = value};
}

static void declare(Form *form, const Event *event) {
    canvas_begin(&form->canvas, 600, 600, SCALE);
    ui_begin(&form->ui, event);
    ui_slider(&form->ui, slider_box, form->range, &form->value);
    ui_number(&form->ui, number_box, form->range.whole, &form->value);
    ui_toggle(&form->ui, toggle_box, &form->on);
    ui_color_picker(&form->ui, picker_box, &form->picked, form->color);
}

static void point(Form *form, EventKind kind, float x, float y, bool shift) {
    declare(form,
            &(Event){.kind = kind, .x = SCALE * x, .y = SCALE * y, .button = BUTTON_LEFT, .shift = shift});
    declare(form, nullptr);
}

static void click(Form *form, float x, float y) {
    point(form, EVENT_PRESS, x, y, false);
    point(form, EVENT_RELEASE, x, y, false);
}

static void type_number(Form *form, const char *text, Key last) {
    click(form, 30, 40);
    Event event = {.kind = EVENT_TEXT};
    snprintf(event.text, sizeof event.text, "%s", text);
    declare(form, &event);
    declare(form, &(Event){.kind = EVENT_KEY_DOWN, .key = last});
    assert_int_equal(form->ui.event.kind, EVENT_NONE);
}

static void a_slider_follows_a_drag_to_its_end_and_no_further(void **) {
    Form form;
    form_open(&form, (Range){1, 3, false}, 1);
    point(&form, EVENT_PRESS, 56, 10, false);
    assert_float_equal(form.value, 2, 1e-9);
    point(&form, EVENT_MOVE, 81, 70, false);
    assert_float_equal(form.value, 2.5, 1e-9);
    point(&form, EVENT_MOVE, 290, 70, false);
    point(&form, EVENT_RELEASE, 290, 70, false);
    point(&form, EVENT_MOVE, 20, 10, false);
    assert_true(form.value == 3);
    assert_false(form.on);
    canvas_destroy(&form.canvas);
}

static void a_knob_holds_still_when_grabbed_and_creeps_with_shift(void **) {
    Form form;
    form_open(&form, (Range){0, 1, false}, 0.5001);
    point(&form, EVENT_PRESS, 59, 10, false);
    assert_true(form.value == 0.5001);
    point(&form, EVENT_MOVE, 79, 10, true);
    assert_float_equal(form.value, 0.52, 1e-9);
    canvas_destroy(&form.canvas);
}

static void an_integer_stays_whole(void **) {
    Form form;
    form_open(&form, (Range){0, 10, true}, 0);
    click(&form, 43, 10);
    assert_true(form.value == 4);
    type_number(&form, "6.7", KEY_ENTER);
    assert_true(form.value == 7);
    canvas_destroy(&form.canvas);
}

static void a_field_takes_only_a_number_that_is_entered(void **) {
    Form form;
    form_open(&form, (Range){0, 1, false}, 0.123456);
    type_number(&form, "5", KEY_ESCAPE);
    const char *const refused[] = {"nan", "1e99", "1.2.3", "-"};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) type_number(&form, refused[i], KEY_ENTER);
    assert_true(form.value == 0.123456);
    type_number(&form, "-2.5e1", KEY_ENTER);
    assert_true(form.value == -25);
    canvas_destroy(&form.canvas);
}

static void a_toggle_flips_once_a_click(void **) {
    Form form;
    form_open(&form, (Range){0, 1, false}, 0);
    click(&form, 50, 70);
    assert_true(form.on);
    click(&form, 50, 70);
    assert_false(form.on);
    canvas_destroy(&form.canvas);
}

static void the_picker_gives_linear_light_and_remembers_hue_through_black(void **) {
    Form form;
    form_open(&form, (Range){0, 1, false}, 0);
    form.color[2] = 1;
    point(&form, EVENT_PRESS, 50, 150, false);
    point(&form, EVENT_MOVE, 50, 280, false);
    assert_int_equal(color_from_linear(form.color), 0x000000ff);
    point(&form, EVENT_MOVE, 200, 150, false);
    assert_true(form.color[0] == 0 && form.color[1] == 0);
    assert_float_equal(form.color[2], 0.214, 1e-3); // half of sRGB's range
    point(&form, EVENT_RELEASE, 200, 150, false);
    click(&form, 119, 150);
    assert_int_equal(color_from_linear(form.color) & 0xfefefeff, 0x007e7eff);
    canvas_destroy(&form.canvas);
}

static void text_stays_in_its_box_whatever_its_bytes(void **) {
    Canvas canvas = canvas_create();
    canvas_begin(&canvas, 600, 600, SCALE);
    canvas_text(&canvas, (Box){10, 0, 100, 20}, (TextStyle){FONT_TEXT, 0xffffffff, ALIGN_RIGHT},
                "sc\xc3\xa8ne \xff\x80 with a very long name indeed \xe2\x82");
    assert_true(canvas.count > 8);
    for (size_t i = 0; i < canvas.count; i++) {
        IsomarchRegion place = canvas.quads[i].place;
        assert_true(place.x >= 10 * SCALE - 1 && place.x + place.width <= 110 * SCALE + 1);
    }
    canvas_destroy(&canvas);
}

static void text_wraps_at_spaces_and_else_within_a_word(void **) {
    Canvas canvas = canvas_create();
    canvas_begin(&canvas, 600, 600, SCALE);
    float width = canvas_text_width(&canvas, FONT_CODE, "123456") + 1;
    const char *text = "one two\nunbreakable", *const lines[] = {"one", "two", "unbrea", "kable"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        char line[32];
        text = canvas_wrap(&canvas, FONT_CODE, width, text, line, sizeof line);
        assert_string_equal(line, lines[i]);
    }
    assert_string_equal(text, "");
    canvas_destroy(&canvas);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slider_follows_a_drag_to_its_end_and_no_further),
        cmocka_unit_test(a_knob_holds_still_when_grabbed_and_creeps_with_shift),
        cmocka_unit_test(an_integer_stays_whole),
        cmocka_unit_test(a_field_takes_only_a_number_that_is_entered),
        cmocka_unit_test(a_toggle_flips_once_a_click),
        cmocka_unit_test(the_picker_gives_linear_light_and_remembers_hue_through_black),
        cmocka_unit_test(text_stays_in_its_box_whatever_its_bytes),
        cmocka_unit_test(text_wraps_at_spaces_and_else_within_a_word),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
