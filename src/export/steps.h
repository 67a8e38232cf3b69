// Both kinds of plan, a scene's and a Shadertoy shader's, as one list of images and the steps that draw them.

#pragma once

#include "export/code.h"
#include "export/export.h"

// By IsomarchPass.
extern const char *const STEPS_PASS_NAMES[PLAN_SLICE + 1];

// Sets the manifest's "images", "passes" and "headset". Planning may add uniforms and preludes, so this comes
// first.
void steps_describe(const ExportSubject *subject, Code *code, json_t *manifest);
