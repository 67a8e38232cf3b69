// Describes images and steps.

#include "export/steps.h"

#include "plan/inputs.h"

const char *const STEPS_PASS_NAMES[] = {"color", "depth", "normal", "steps", "slice"};

static json_t *describe_step(Code *code, const char *stage, const IrFunction *kernel, json_int_t output,
                             json_t *sources) {
    return json_pack("{ss sI sI so}", "stage", stage, "kernel", code_add_kernel(code, kernel), "output",
                     output, "sources", sources);
}

// ---- A scene ----

static json_t *describe_pass(const Plan *plan, Code *code, json_t *images) {
    json_int_t first = (json_int_t)json_array_size(images);
    for (int i = 0; i < PLAN_IMAGE_COUNT; i++) {
        PlanShape shape = plan->shapes[i == PLAN_LENDER ? PLAN_RESULT : i];
        json_array_append_new(images, json_pack("{ss si si}", "extent", "lattice", "channels", shape.channels,
                                                "level", shape.shift));
    }
    json_t *steps = json_array();
    for (const PlanStep *step = plan->steps; step < plan->steps + plan->step_count; step++) {
        if (step->stage == PLAN_SHOW_DEPTH) continue;
        json_t *sources = json_array();
        for (int i = 0; i < IR_MAX_IMAGES; i++)
            json_array_append_new(sources, json_integer(first + step->sources[i]));
        json_array_append_new(steps, describe_step(code, step->stage == PLAN_SHOW ? "show" : "sample",
                                                   step->kernel, first + step->output, sources));
    }
    return steps;
}

static void describe_scene(const ExportSubject *subject, Code *code, json_t *images, json_t *passes) {
    for (PlanProduct product = PLAN_COLOR; product <= PLAN_SLICE; product++) {
        if (product != PLAN_COLOR && product != PLAN_STEPS && product != (PlanProduct)subject->frame.pass)
            continue;
        Plan plan = plan_create(subject->planner, product);
        json_object_set_new(passes, STEPS_PASS_NAMES[product], describe_pass(&plan, code, images));
    }
}

// Whatever the page's own style, a headset's is opaque and in perspective.
static json_t *describe_headset(const ExportSubject *subject, Code *code, json_t *images, json_t *passes) {
    Planner *planner = subject->planner;
    LookStyle *style = &planner->look.style;
    *style = (LookStyle){.shading = style->shading,
                         .projection = ISOMARCH_PROJECTION_PERSPECTIVE,
                         .plain = style->plain,
                         .stereo = true};
    int first = (int)json_array_size(images);
    Plan plan = plan_create(planner, PLAN_COLOR);
    json_object_set_new(passes, "headset", describe_pass(&plan, code, images));
    // Noise that is shared or blended would be all that one sample shows.
    plan_set_time(planner, &subject->frame);
    bool is_noisy =
        style->shading ? style->shading == ISOMARCH_SHADING_PATH : look_read_choices(planner).path_traced;
    float foveation = subject->frame.stereo.foveation ? subject->frame.stereo.foveation : 1;
    return json_pack("{sf sb si si}", "foveation", is_noisy ? 0 : foveation, "borrows", !is_noisy, "result",
                     first + PLAN_RESULT, "lender", first + PLAN_LENDER);
}

// ---- A shader ----

static json_t *describe_shader_image(const ShadertoyImage *image, Code *code) {
    // A page draws the whole frame, so the Image pass has the extent of a buffer.
    static const char *const EXTENTS[] = {[SHADERTOY_FIXED] = "fixed",
                                          [SHADERTOY_FRAME] = "quads",
                                          [SHADERTOY_QUADS] = "quads",
                                          [SHADERTOY_REGION] = "frame"};
    const int *size = image->size;
    size_t bytes = sizeof(uint32_t) * (size_t)size[0] * (size_t)size[1] * (size_t)size[2];
    json_t *blob = image->bytes ? json_integer(code_add_blob(code, image->bytes->texels, bytes)) : nullptr;
    return json_pack("{ss si si s[iii] sb so*}", "extent", EXTENTS[image->extent], "channels",
                     image->channels, "level", image->level, "size", size[0], size[1], size[2], "isStrip",
                     image->is_strip, "texels", blob);
}

static void describe_shader(const Shadertoy *shader, Code *code, json_t *images, json_t *passes) {
    static const char *const STAGES[] = {[SHADERTOY_SET_UP] = "setUp",
                                         [SHADERTOY_ADVANCE] = "advance",
                                         [SHADERTOY_DRAW] = "sample",
                                         [SHADERTOY_SHOW_BYTES] = "show"};
    for (size_t i = 0; i < shader->images.count; i++)
        json_array_append_new(images, describe_shader_image(&shader->images.items[i], code));
    json_t *steps = json_array();
    for (size_t i = 0; i < shader->steps.count; i++) {
        const ShadertoyStep *step = &shader->steps.items[i];
        if (step->stage == SHADERTOY_SHOW_FLOATS) continue;
        json_t *sources = json_array();
        for (size_t j = 0; j < COUNT_OF(step->sources); j++)
            json_array_append_new(sources, json_integer(step->sources[j]));
        json_t *described = describe_step(code, STAGES[step->stage], shader->kernels.items[step->kernel],
                                          step->output, sources);
        if (step->trades_with) json_object_set_new(described, "tradesWith", json_integer(step->trades_with));
        json_array_append_new(steps, described);
    }
    json_object_set_new(passes, STEPS_PASS_NAMES[PLAN_COLOR], steps);
}

void steps_describe(const ExportSubject *subject, Code *code, json_t *manifest) {
    json_t *images = json_array(), *passes = json_object();
    if (subject->shader)
        describe_shader(subject->shader, code, images, passes);
    else
        describe_scene(subject, code, images, passes);
    bool has_headset = !subject->shader && !subject->info.is_flat && !subject->without_headset;
    json_object_set_new(manifest, "headset",
                        has_headset ? describe_headset(subject, code, images, passes) : json_null());
    json_object_set_new(manifest, "images", images);
    json_object_set_new(manifest, "passes", passes);
}
