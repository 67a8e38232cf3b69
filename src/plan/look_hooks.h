// What look.c needs of the scene's optional functions.

#pragma once

#include "plan/look.h"

// What stands in for the renderer's function of that name, or null.
const IrFunction *look_hooks_find_link(const Look *look, const char *name);
// For each parameter, whether any output depends on it.
const bool *look_hooks_used_parameters(const IrFunction *function);
