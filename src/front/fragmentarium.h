// What Fragmentarium adds to GLSL: widgets after a uniform's semicolon, presets, and its own directives.

#pragma once

#include "front/program.h"

typedef struct FragmentariumSetting {
    const char *preset; // Null for a widget, whose `name` is the whole declaration
    const char *name, *value;
} FragmentariumSetting;

// Start from (Fragmentarium){.arena = ...}.
struct Fragmentarium {
    Arena *arena;
    ARRAY(FragmentariumSetting) settings;
    ARRAY(const char *) presets;
    const char *open_preset; // or null
    bool in_vertex_shader, has_vertex_shader;
};

// Takes note of what is not GLSL in a line that has no comments, and cuts it off.
void fragmentarium_filter(Fragmentarium *state, char *line);
// Gives the uniforms their ranges and their values, from the widgets and then the options' preset.
bool fragmentarium_apply(const Fragmentarium *state, FrontProgram *program,
                         const IsomarchSceneOptions *options, IsomarchError *error);
// Whether an included file is one that our renderer replaces.
bool fragmentarium_is_ray_tracer(const char *name);
