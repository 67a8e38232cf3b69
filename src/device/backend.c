// What holds for every device.

#include "device/backend.h"

static bool is_within_limit(const IrFunction *function, bool *checked) {
    for (IrValue at = 1; at < function->count; at++) {
        uint32_t callee = function->instructions[at].immediate;
        if (function->instructions[at].op != IR_CALL || checked[callee]) continue;
        checked[callee] = true;
        if (!is_within_limit(function->module->callees.items[callee], checked)) return false;
    }
    return ir_size(function) <= IR_MAX_SIZE;
}

bool device_create_kernels(Device *device, const IrFunction *const *functions, size_t count,
                           DeviceKernel **kernels, IsomarchError *error) {
    Arena arena = {};
    bool fits = true;
    for (size_t i = 0; fits && i < count; i++)
        fits = is_within_limit(functions[i], ARENA_NEW(&arena, bool, functions[i]->module->callees.count));
    arena_free(&arena);
    if (!fits) return error_set(error, "the scene is too large for this job: " IR_SIZE_LIMIT);
    return !count || device->backend->create_kernels(device, functions, count, kernels, error);
}
