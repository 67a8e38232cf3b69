// Links the look into the renderer.

#include "plan/plan.h"

#include <string.h>

bool look_extract(Planner *planner, IsomarchError *error) {
    (void)error;
    planner->look = (Look){0};
    return true;
}

bool look_link_call(Planner *planner, IrBuilder *builder, const char *name, const IrValue *arguments,
                    IrValue *results) {
    (void)arguments;
    const LookStyle *style = &planner->look.style;
    if (!strcmp(name, "chosen_shading"))
        *results = ir_int(builder, (int32_t)style->shading);
    else if (!strcmp(name, "chosen_projection"))
        *results = ir_int(builder, (int32_t)style->projection);
    else if (!strcmp(name, "chosen_transparency"))
        *results = ir_bool(builder, style->transparent);
    else
        return false;
    return true;
}

LookNeeds look_needs(Planner *planner) {
    enum { MARCH_PARAMETERS = 2, VISIBILITY_PARAMETERS = 4 };
    const IrFunction *probe = plan_simplify(plan_renderer_function(planner, "probe_shading"));
    const uint32_t *uses = ir_count_uses(probe->module->arena, probe);
    LookNeeds needs = {0};
    for (IrValue at = 1; at < probe->count; at++) {
        if (probe->instructions[at].op != IR_PARAMETER || !uses[at]) continue;
        uint32_t position = probe->instructions[at].immediate;
        if (position < MARCH_PARAMETERS)
            needs.plain_march = true;
        else if (position < MARCH_PARAMETERS + VISIBILITY_PARAMETERS)
            needs.visibility = true;
    }
    return needs;
}
