// The whole library. What a scene does not call costs it nothing.

#pragma once

#include <isomarch/shapes.glsl>
#include <isomarch/shapes2d.glsl>
#include <isomarch/fields.glsl>
#include <isomarch/space.glsl>
#include <isomarch/look.glsl>
#include <isomarch/noise.glsl>
#include <isomarch/fractals.glsl>
