// What the user does, free of the window system.

#pragma once

typedef enum EventKind {
    EVENT_NONE,
    EVENT_QUIT,
    EVENT_FOCUS_LOST,
    EVENT_MOVE,
    EVENT_PRESS,
    EVENT_RELEASE,
    EVENT_WHEEL,
    EVENT_KEY_DOWN,
    EVENT_KEY_UP,
    EVENT_TEXT,
} EventKind;

typedef enum Button { BUTTON_NONE, BUTTON_LEFT, BUTTON_MIDDLE, BUTTON_RIGHT } Button;

// Any other key is its unshifted character.
typedef enum Key {
    KEY_BACKSPACE = '\b',
    KEY_TAB = '\t',
    KEY_ENTER = '\r',
    KEY_ESCAPE = 27,
    KEY_LEFT = -100,
    KEY_RIGHT,
    KEY_UP,
    KEY_DOWN,
    KEY_SHIFT,
    KEY_HOME,
    KEY_F1,
    KEY_F11,
    KEY_F12,
} Key;

typedef struct Event {
    EventKind kind;
    float x, y; // the pointer, in pixels from the top left; valid in every event
    bool shift, control;
    Button button;
    bool double_click;
    float wheel; // notches away from the user
    int key;     // W, A, S, D, Q, E and the digits are named by their places on a US keyboard
    bool repeat;
    char text[32];
} Event;
