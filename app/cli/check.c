// isomarch check: compiles a scene and reports on it, with no picture.

#include "cli/command.h"
#include "cli/profile_output.h"
#include "cli/stage.h"

#include <stdio.h>

static void describe_value(const IsomarchParameter *parameter, double value) {
    switch (parameter->type) {
    case ISOMARCH_PARAMETER_FLOAT: fprintf(stderr, "%g", value); break;
    case ISOMARCH_PARAMETER_INT: fprintf(stderr, "%.0f", value); break;
    case ISOMARCH_PARAMETER_BOOL: fputs(value != 0 ? "true" : "false", stderr); break;
    }
}

// In the form that --set takes.
static void describe_parameter(const IsomarchParameter *parameter) {
    fprintf(stderr, "note: parameter %s", parameter->name);
    for (int i = 0; i < parameter->components; i++) {
        fputc(i == 0 ? '=' : ',', stderr);
        describe_value(parameter, parameter->value[i]);
    }
    if (parameter->has_range) fprintf(stderr, " [%g, %g]", parameter->minimum, parameter->maximum);
    fputs(parameter->is_color ? " [color]\n" : "\n", stderr);
}

static void describe_scene(const IsomarchScene *scene) {
    IsomarchSceneInfo info = isomarch_scene_info(scene);
    fprintf(stderr, "%s:%d: note: the %s is %s, of %d operations%s\n", info.file, info.line,
            info.is_shader ? "shader" : "distance function", info.entry, info.operations,
            info.uses_time ? "; it moves with time" : "");
    size_t count;
    const IsomarchParameter *parameters = isomarch_scene_parameters(scene, &count);
    for (size_t i = 0; i < count; i++) describe_parameter(&parameters[i]);
}

static Status check(const Stage *stage) {
    describe_scene(stage->scene);
    if (stage->arguments->dump_ir) fputs(isomarch_scene_ir(stage->scene), stdout);
    IsomarchFrame frame;
    Status status = stage_find_frame(stage, &frame);
    if (status != STATUS_DONE) return status;
    IsomarchError error;
    IsomarchFlaws flaws;
    if (!isomarch_scene_prepare(stage->scene, &frame, &error) ||
        !isomarch_scene_find_flaws(stage->scene, &frame, &flaws, &error))
        return status_from_error(&error);
    profile_print_flaws(&flaws, stderr);
    return STATUS_DONE;
}

static Status run(const Arguments *arguments) { return stage_run(arguments, check); }

const Command command_check = {
    .name = "check",
    .summary = "compile a scene and report problems, with no picture",
    .operands = {"SCENE"},
    .groups = OPTIONS_CHECK | OPTIONS_SHARED,
    .plays_shaders = true,
    .description = "Compiles the scene as render would, names its distance function and parameters,\n"
                   "and probes the field for endless loops. Warns of each line that makes the field\n"
                   "overestimate, jump or be NaN.",
    .examples = "isomarch check scene.glsl\n"
                "isomarch check scene.glsl -D DETAIL=2 --dump-ir",
    .run = run,
};
