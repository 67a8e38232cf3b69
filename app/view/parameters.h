// The window's own copy of a scene's parameters, since the scene itself belongs to the drawing thread.

#pragma once

#include "isomarch/isomarch.h"

// The names belong to the scene. Every item has a minimum and a maximum, guessed unless `has_range`.
typedef struct Parameters {
    IsomarchParameter *items;
    size_t count;
} Parameters;

// Replaces the parameters with a newly compiled scene's. Each keeps its value, unless the edit changed its
// type or its initial value.
void parameters_reload(Parameters *parameters, const IsomarchParameter *table, size_t count);
void parameters_copy(Parameters *copy, const Parameters *original);
void parameters_free(Parameters *parameters);
// Whether two copies of one scene's parameters hold the same values.
bool parameters_equal(const Parameters *first, const Parameters *second);
bool parameters_apply(const Parameters *parameters, IsomarchScene *scene, IsomarchError *error);

bool parameter_is_changed(const IsomarchParameter *parameter);
void parameter_reset(IsomarchParameter *parameter);
// Widens a guessed range to hold the value.
void parameter_fit_range(IsomarchParameter *parameter);

// The least of 1, 2, 5, 10, 20 ..., or of 0.5, 0.2 ..., that is no smaller than the positive value.
double round_number_above(double value);
