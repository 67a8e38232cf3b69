// The window on the desktop. Nothing else knows of SDL.

#pragma once

#include "live/support.h"
#include "view/canvas.h"
#include "view/event.h"

typedef struct Window Window;

// The size is in pixels; zero takes a size that suits the display.
Window *window_create(const char *title, int width, int height, IsomarchError *error);
void window_destroy(Window *window);

void window_size(const Window *window, int *width, int *height);
// The pixels in a point, where a point is a pixel of a 96 DPI display.
float window_density(const Window *window);
void window_toggle_fullscreen(Window *window);
void window_hide(Window *window);
void window_set_clipboard(Window *window, const char *text);

// Any thread may ring it, to end a window_wait.
Doorbell window_doorbell(Window *window);
// Sleeps until there may be an event, or for these seconds, which may be infinite.
void window_wait(Window *window, double seconds);
bool window_poll(Window *window, Event *event);

// Takes the layer's changed rows, and marks them as seen.
void window_upload(Window *window, LayerName name, Layer *layer);
// Costs nothing if the window would look the same. Fails if this, or an upload before it, did.
bool window_present(Window *window, const Canvas *canvas, IsomarchError *error);
