// Lays the shapes out, and paints each by its own distance function.

#include "profile/marks.h"

#include "base/vector.h"
#include "plan/inputs.h"

static const double OUTLINE = 1.25; // a circle's, in pixels

static const struct Style {
    const char *name;
    uint8_t color[3];
    double fill, outline; // opacities
} STYLES[] = {
    [MARK_CIRCLE] = {"step", {15, 45, 120}, 0.07, 0.9},
    [MARK_WAY] = {"way", {20, 22, 28}, 1, 0},
    [MARK_POINT] = {"point", {20, 22, 28}, 1, 0},
    [MARK_NORMAL] = {"normal", {205, 15, 50}, 1, 0},
};

// ---- Layout ----

typedef struct Sheet {
    Arena *arena;
    Marks marks;
    Vector centre, right, up; // the last two are as long as a unit is in pixels
    double middle_x, middle_y, pen;
} Sheet;

static void add_mark(Sheet *sheet, MarkKind kind, Vector from, Vector to, double radius, int step) {
    from = vector_subtract(from, sheet->centre);
    to = vector_subtract(to, sheet->centre);
    Mark mark = {kind,
                 sheet->middle_x + vector_dot(from, sheet->right),
                 sheet->middle_y - vector_dot(from, sheet->up),
                 sheet->middle_x + vector_dot(to, sheet->right),
                 sheet->middle_y - vector_dot(to, sheet->up),
                 radius,
                 step};
    if (isfinite(mark.x + mark.y + mark.end_x + mark.end_y + radius))
        ARRAY_PUSH(sheet->arena, &sheet->marks, mark);
}

static Vector point_on(const IsomarchRay *ray, double travelled) {
    return vector_add(vector_from(ray->origin), vector_scale(vector_from(ray->direction), travelled));
}

static void add_normal(Sheet *sheet, const IsomarchRay *ray) {
    Vector foot = point_on(ray, ray->travelled), facing = vector_unit(vector_cross(sheet->right, sheet->up));
    Vector arrow = vector_scale(vector_from(ray->normal), 0.28 * sheet->middle_y / vector_length(sheet->up));
    Vector tip = vector_add(foot, arrow), neck = vector_add(foot, vector_scale(arrow, 0.82));
    add_mark(sheet, MARK_NORMAL, foot, tip, 1.5 * sheet->pen, 0);
    for (int side = -1; side <= 1; side += 2)
        add_mark(sheet, MARK_NORMAL, vector_add(neck, vector_scale(vector_cross(arrow, facing), 0.09 * side)),
                 tip, 1.5 * sheet->pen, 0);
    add_mark(sheet, MARK_NORMAL, foot, foot, 4 * sheet->pen, 0);
}

Marks marks_of_ray(Arena *arena, const IsomarchRay *ray, const IsomarchFrame *frame, double steps) {
    PlanView view = plan_view_of_camera(frame);
    double scale = 0.5 * frame->height * view.projection[5] / plan_viewing_distance(&frame->camera);
    Sheet sheet = {arena,
                   .centre = vector_from(frame->camera.target),
                   .right = vector_scale(vector_from(view.camera_to_world), scale),
                   .up = vector_scale(vector_from(view.camera_to_world + 4), scale),
                   .middle_x = 0.5 * frame->width,
                   .middle_y = 0.5 * frame->height,
                   .pen = fmax(frame->height / 720.0, 0.6)};
    int count = (int)fmin(fmin(ceil(steps), ray->step_count), ISOMARCH_KEPT_STEPS);
    double *travelled = ARENA_NEW(arena, double, count + 1);
    for (int i = 0; i < count; i++) {
        double reach = ray->distances[i] * fmin(steps - i, 1);
        Vector centre = point_on(ray, travelled[i]);
        add_mark(&sheet, MARK_CIRCLE, centre, centre, fabs(reach) * scale, i);
        travelled[i + 1] = travelled[i] + fmax(reach, 0);
    }
    bool is_over = steps >= ray->step_count;
    add_mark(&sheet, MARK_WAY, point_on(ray, 0), point_on(ray, is_over ? ray->travelled : travelled[count]),
             sheet.pen, 0);
    for (int i = 0; i < count; i++)
        add_mark(&sheet, MARK_POINT, point_on(ray, travelled[i]), point_on(ray, travelled[i]),
                 (i ? 3 : 6) * sheet.pen, 0);
    if (is_over && ray->end == ISOMARCH_RAY_HIT) add_normal(&sheet, ray);
    return sheet.marks;
}

// ---- Pixels ----

static double clamp(double value, double low, double high) { return fmin(fmax(value, low), high); }

// Every mark is a capsule, whose ends may be the same.
static void paint_mark(const Mark *mark, uint8_t *pixels, int width, int height) {
    const struct Style *style = &STYLES[mark->kind];
    double reach = mark->radius + 2, run = mark->end_x - mark->x, rise = mark->end_y - mark->y;
    int left = (int)clamp(fmin(mark->x, mark->end_x) - reach, 0, width),
        right = (int)clamp(fmax(mark->x, mark->end_x) + reach, 0, width),
        top = (int)clamp(fmin(mark->y, mark->end_y) - reach, 0, height),
        bottom = (int)clamp(fmax(mark->y, mark->end_y) + reach, 0, height);
    double inverse_square = 1 / fmax(run * run + rise * rise, 1e-12);
    for (int row = top; row < bottom; row++)
        for (int column = left; column < right; column++) {
            double x = column + 0.5 - mark->x, y = row + 0.5 - mark->y;
            double along = run || rise ? clamp((x * run + y * rise) * inverse_square, 0, 1) : 0;
            x -= along * run;
            y -= along * rise;
            double distance = sqrt(x * x + y * y) - mark->radius, opacity = style->fill;
            if (distance > 2) continue;
            if (distance > -2)
                opacity = fmax(style->fill * clamp(0.5 - distance, 0, 1),
                               style->outline * clamp(0.5 + OUTLINE / 2 - fabs(distance), 0, 1));
            uint8_t *pixel = &pixels[4 * ((size_t)row * width + column)];
            for (int i = 0; i < 3; i++)
                pixel[i] = (uint8_t)(pixel[i] + opacity * (style->color[i] - pixel[i]) + 0.5);
        }
}

void marks_paint(const Marks *marks, uint8_t *pixels, int width, int height) {
    for (size_t i = 0; i < marks->count; i++) paint_mark(&marks->items[i], pixels, width, height);
}

// ---- SVG ----

void marks_write_svg(const Marks *marks, const IsomarchRay *ray, Text *text) {
    for (const Mark *mark = marks->items; mark < marks->items + marks->count; mark++) {
        const struct Style *style = &STYLES[mark->kind];
        const char *color =
            arena_format(text->arena, "#%02x%02x%02x", style->color[0], style->color[1], style->color[2]);
        if (mark->kind == MARK_CIRCLE)
            text_format(
                text,
                "<circle class=\"%s\" cx=\"%.2f\" cy=\"%.2f\" r=\"%.2f\" fill=\"%s\" fill-opacity=\"%g\" "
                "stroke=\"%s\" stroke-width=\"%g\"><title>step %d: %.4g</title></circle>\n",
                style->name, mark->x, mark->y, mark->radius, color, style->fill, color, OUTLINE,
                mark->step + 1, ray->distances[mark->step]);
        else
            text_format(text,
                        "<line class=\"%s\" x1=\"%.2f\" y1=\"%.2f\" x2=\"%.2f\" y2=\"%.2f\" stroke=\"%s\" "
                        "stroke-width=\"%.2f\" stroke-linecap=\"round\"/>\n",
                        style->name, mark->x, mark->y, mark->end_x, mark->end_y, color, 2 * mark->radius);
    }
}
