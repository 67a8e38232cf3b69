// The left button is the shader's, unless it is drawn through our camera. So are the keys if it reads them,
// except for Tab, the function keys and those with Ctrl.

#include "view/shader_input.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

// JavaScript's keyCode, or 0.
static int code_of(int key) {
    static const int NAMED[][2] = {
        {KEY_BACKSPACE, 8}, {KEY_ENTER, 13}, {KEY_SHIFT, 16}, {KEY_ESCAPE, 27}, {' ', 32},  {KEY_HOME, 36},
        {KEY_LEFT, 37},     {KEY_UP, 38},    {KEY_RIGHT, 39}, {KEY_DOWN, 40},   {';', 186}, {'=', 187},
        {',', 188},         {'-', 189},      {'.', 190},      {'/', 191},       {'`', 192}, {'[', 219},
        {'\\', 220},        {']', 221},      {'\'', 222},
    };
    for (size_t i = 0; i < sizeof NAMED / sizeof *NAMED; i++)
        if (NAMED[i][0] == key) return NAMED[i][1];
    return key > 0 && key < 128 && isalnum(key) ? toupper(key) : 0;
}

static void set_held(uint8_t *changes, bool held) { *changes += *changes % 2 != held; }

static bool handle_pointer(IsomarchFrame *frame, const Event *event) {
    IsomarchInput *input = &frame->input;
    bool pressed = event->kind == EVENT_PRESS && event->button == BUTTON_LEFT;
    if (!pressed && input->button_changes % 2 == 0) return false;
    input->pointer[0] = fminf(fmaxf(event->x / (float)frame->width, 0), 1);
    input->pointer[1] = fminf(fmaxf(1 - event->y / (float)frame->height, 0), 1);
    if (pressed) memcpy(input->click, input->pointer, sizeof input->click);
    set_held(&input->button_changes, event->kind != EVENT_RELEASE);
    return true;
}

bool shader_input_handle(const IsomarchSceneInfo *info, IsomarchFrame *frame, const Event *event) {
    IsomarchInput *input = &frame->input;
    if (!info->is_shader) return false;
    switch (event->kind) {
    case EVENT_PRESS:
    case EVENT_MOVE:
    case EVENT_RELEASE: return strcmp(info->entry, "mainVR") != 0 && handle_pointer(frame, event);
    case EVENT_KEY_DOWN:
    case EVENT_KEY_UP:
        if (!info->uses_keyboard || !code_of(event->key) || (event->control && event->kind == EVENT_KEY_DOWN))
            return false;
        set_held(&input->key_changes[code_of(event->key)], event->kind == EVENT_KEY_DOWN);
        return true;
    case EVENT_FOCUS_LOST:
        set_held(&input->button_changes, false);
        for (size_t i = 0; i < sizeof input->key_changes; i++) set_held(&input->key_changes[i], false);
        return false;
    default: return false;
    }
}
