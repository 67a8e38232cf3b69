// A square of saturation and value, beside a bar of hue.

#include "view/color_picker.h"

#include "live/support.h"
#include "view/theme.h"

// ---- Conversions ----

static double encode_srgb(double linear) {
    linear = clamp(linear, 0, 1);
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

static double decode_srgb(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

// Four decimals tell all the bytes of sRGB apart, and keep a printed command short.
static void linear_from_hsv(Hsv color, double linear[3]) {
    for (int i = 0; i < 3; i++) {
        double sector = fmod(5 - 2 * i + 6 * color.hue, 6);
        double encoded = color.value * (1 - color.saturation * clamp(fmin(sector, 4 - sector), 0, 1));
        linear[i] = round(1e4 * decode_srgb(encoded)) / 1e4;
    }
}

Color color_from_linear(const double linear[3]) {
    Color color = 0;
    for (int i = 0; i < 3; i++) color = (color | (Color)lround(255 * encode_srgb(linear[i]))) << 8;
    return color | 0xff;
}

static Color color_from_hsv(Hsv color) {
    double linear[3];
    linear_from_hsv(color, linear);
    return color_from_linear(linear);
}

// Follows a colour that was set some other way.
static void follow(Hsv *color, const double linear[3]) {
    if (color_from_hsv(*color) == color_from_linear(linear)) return;
    double red = encode_srgb(linear[0]), green = encode_srgb(linear[1]), blue = encode_srgb(linear[2]);
    double most = fmax(red, fmax(green, blue)), chroma = most - fmin(red, fmin(green, blue));
    color->value = most;
    if (most > 0) color->saturation = chroma / most;
    if (chroma == 0) return;
    double sector = 4 + (red - green) / chroma;
    if (most == green) sector = 2 + (blue - red) / chroma;
    if (most == red) sector = 6 + (green - blue) / chroma;
    color->hue = fmod(sector, 6) / 6;
}

// ---- The widget ----

static Color shade_saturation(double along, const void *color) {
    return color_from_hsv((Hsv){((const Hsv *)color)->hue, along, 1});
}

static Color shade_darkness(double along, const void *) {
    return (Color)lround(255 * along); // black, ever more opaque
}

static Color shade_hue(double along, const void *) { return color_from_hsv((Hsv){along, 1, 1}); }

static void draw_marker(Canvas *canvas, float x, float y, Hsv color) {
    canvas_disc(canvas, x, y, 8, 0x00000070);
    canvas_disc(canvas, x, y, 7, 0xffffffff);
    canvas_disc(canvas, x, y, 5, color_from_hsv(color));
}

static void draw_picker(Canvas *canvas, Box square, Box bar, Hsv color) {
    canvas_gradient(canvas, square, false, shade_saturation, &color);
    canvas_gradient(canvas, square, true, shade_darkness, nullptr);
    canvas_gradient(canvas, bar, true, shade_hue, nullptr);
    draw_marker(canvas, square.x + square.width * (float)color.saturation,
                square.y + square.height * (float)(1 - color.value), color);
    draw_marker(canvas, bar.x + bar.width / 2, bar.y + bar.height * (float)color.hue, (Hsv){color.hue, 1, 1});
}

bool ui_color_picker(Ui *ui, Box box, Hsv *memory, double linear[3]) {
    Box bar = box_cut_right(&box, 14);
    box_cut_right(&box, 2 * GAP);
    follow(memory, linear);
    bool in_square = ui_touch(ui, box) >= TOUCH_DRAG,
         in_bar = ui_touch(ui, box_inset(bar, -GAP, 0)) >= TOUCH_DRAG;
    double down = clamp((ui->y - box.y) / box.height, 0, 1);
    if (in_square) *memory = (Hsv){memory->hue, clamp((ui->x - box.x) / box.width, 0, 1), 1 - down};
    if (in_bar) memory->hue = down;
    if (in_square || in_bar) linear_from_hsv(*memory, linear);
    draw_picker(ui->canvas, box, bar, *memory);
    return in_square || in_bar;
}
