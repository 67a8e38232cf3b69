// The GLSL files that scenes include as <isomarch/...>, which are built in from shaders/isomarch.

#pragma once

// The text of a file such as "isomarch/shapes.glsl", or null.
const char *library_find(const char *name);
