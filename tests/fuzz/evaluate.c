// usage: evaluate SCENE SIDE BITS
// Writes a scene's `float pixel(int x, int y)` over a square, as raw floats, three times: by the interpreter,
// on the IR as the front end left it; by the JIT with vectors of that many bits; and by the JIT with the
// calls of `float probe(vec3)` regrouped.

#include "device/cpu/code.h"
#include "ir/interpreter.h"
#include "plan/lower.h"
#include "support/compile.h"
#include "support/rig.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const IrFunction *lower(const FrontProgram *program, const char *name, const FrontLinks *links) {
    IsomarchError error;
    const IrFunction *function = front_lower(program, front_find_function(program, name), links, &error);
    assert(function);
    return function;
}

static bool call_probe(void *callee, IrBuilder *builder, const char *name, const IrValue *arguments,
                       IrValue *results) {
    if (strcmp(name, "probe") != 0) return false;
    ir_call(builder, *(uint32_t *)callee, arguments, results);
    return true;
}

static void interpret(const IrFunction *pixel, const IrWord *uniforms, int side) {
    for (int i = 0; i < side * side; i++) {
        IrWord result;
        ir_interpret(pixel, &(IrEnvironment){.uniforms = uniforms},
                     (IrWord[]){{.i = i % side}, {.i = i / side}}, &result);
        fwrite(&result, sizeof result, 1, stdout);
    }
}

static void run(Rig *rig, const IrFunction *pixel, const IrWord *uniforms, int side) {
    DeviceDispatch dispatch = {rig_compile(rig, pixel), rig_image(rig, side, side, 1, nullptr), {}};
    assert(dispatch.kernel->is_coroutine == pixel->sparse);
    rig_run(rig, &(DeviceRun){.dispatches = &dispatch, .dispatch_count = 1, .uniforms = uniforms});
    size_t count = (size_t)side * (size_t)side;
    fwrite(rig_read(rig, dispatch.output, count), sizeof(IrWord), count, stdout);
}

int main(int count, char **words) {
    assert(count == 4);
    int side = (int)strtol(words[2], nullptr, 10);
    void *state;
    if (rig_open_cpu(&state, (int)strtol(words[3], nullptr, 10)) != 0) return 1;
    Rig *rig = state;
    const FrontProgram *program = compile_program(&rig->arena, &(IsomarchSceneOptions){.path = words[1]});
    const IrWord *uniforms = front_uniforms(program)->initial.items;
    FrontLinks links = {.module = rig->module};
    interpret(lower(program, "pixel", &links), uniforms, side);

    PlanLowering lowering = {.module = rig->module, .target = ISOMARCH_DEVICE_CPU};
    uint32_t probe =
        ir_module_add_callee(rig->module, plan_lower_kernel(&lowering, lower(program, "probe", &links)));
    links.hook = call_probe;
    links.context = &probe;
    IrFunction whole = *plan_lower_kernel(&lowering, lower(program, "pixel", &links)), regrouped = whole;
    regrouped.sparse = true;
    run(rig, &whole, uniforms, side);
    run(rig, &regrouped, uniforms, side);
    return rig_close(&state);
}
