// Passes the pointer and the keys on to a Shadertoy shader.

#pragma once

#include "view/event.h"

#include "isomarch/isomarch.h"

// Updates the frame's input, and returns whether the event was the shader's.
bool shader_input_handle(const IsomarchSceneInfo *info, IsomarchFrame *frame, const Event *event);
