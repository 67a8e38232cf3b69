// Keeps values across reloads, and guesses the ranges that a scene leaves out.

#include "view/parameters.h"

#include "live/support.h"

#include <stdlib.h>
#include <string.h>

// A scene holds floats, so a typed 0.1 equals the source's 0.1.
static bool same_values(const IsomarchParameter *parameter, const double *first, const double *second) {
    for (int i = 0; i < parameter->components; i++) {
        bool rounds = parameter->type == ISOMARCH_PARAMETER_FLOAT;
        bool same = rounds ? (float)first[i] == (float)second[i] : first[i] == second[i];
        if (!same && !(isnan(first[i]) && isnan(second[i]))) return false;
    }
    return true;
}

bool parameter_is_changed(const IsomarchParameter *parameter) {
    return !same_values(parameter, parameter->value, parameter->initial);
}

void parameter_reset(IsomarchParameter *parameter) {
    memcpy(parameter->value, parameter->initial, sizeof parameter->value);
}

// ---- Ranges ----

double round_number_above(double value) {
    double decade = pow(10, floor(log10(value)));
    double leading = value / decade * (1 - 1e-6); // 0.1 as a float is a little above 0.1
    if (leading <= 1) return decade;
    if (leading <= 2) return 2 * decade;
    return leading <= 5 ? 5 * decade : 10 * decade;
}

void parameter_fit_range(IsomarchParameter *parameter) {
    if (parameter->has_range) return;
    for (int i = 0; i < parameter->components; i++) {
        double value = parameter->value[i];
        if (!isfinite(value)) continue;
        if (value > parameter->maximum) parameter->maximum = round_number_above(value);
        if (value < parameter->minimum) parameter->minimum = -round_number_above(-value);
    }
}

// Leaves room to double the initial value. A positive scalar is likely a size or a count, so its range starts
// at zero; a vector is likely a place, and may go either way.
static void guess_range(IsomarchParameter *parameter) {
    double largest = 0;
    for (int i = 0; i < parameter->components; i++)
        if (isfinite(parameter->initial[i])) largest = fmax(largest, fabs(parameter->initial[i]));
    bool whole = parameter->type == ISOMARCH_PARAMETER_INT;
    bool positive = parameter->components == 1 && (parameter->initial[0] > 0 || (whole && largest == 0));
    double reach = largest > 0 ? round_number_above(2 * largest) : 1;
    if (whole) reach = clamp(reach, 10, INT32_MAX);
    parameter->minimum = positive || parameter->is_color ? 0 : -reach;
    parameter->maximum = parameter->is_color ? 1 : reach;
}

// ---- Tables ----

static const IsomarchParameter *find(const Parameters *parameters, const char *name) {
    for (size_t i = 0; i < parameters->count; i++)
        if (strcmp(parameters->items[i].name, name) == 0) return &parameters->items[i];
    return nullptr;
}

static void carry_value(IsomarchParameter *parameter, const IsomarchParameter *earlier) {
    bool alike = earlier->type == parameter->type && earlier->components == parameter->components &&
                 same_values(parameter, earlier->initial, parameter->initial);
    memcpy(parameter->value, alike ? earlier->value : parameter->initial, sizeof parameter->value);
}

void parameters_reload(Parameters *parameters, const IsomarchParameter *table, size_t count) {
    IsomarchParameter *items = allocate(count * sizeof *items);
    for (size_t i = 0; i < count; i++) {
        items[i] = table[i];
        const IsomarchParameter *earlier = find(parameters, table[i].name);
        if (earlier) carry_value(&items[i], earlier);
        if (!items[i].has_range) guess_range(&items[i]);
        parameter_fit_range(&items[i]);
    }
    free(parameters->items);
    *parameters = (Parameters){items, count};
}

void parameters_copy(Parameters *copy, const Parameters *original) {
    copy->items = reallocate(copy->items, original->count * sizeof *copy->items);
    copy->count = original->count;
    for (size_t i = 0; i < copy->count; i++) copy->items[i] = original->items[i];
}

void parameters_free(Parameters *parameters) {
    free(parameters->items);
    *parameters = (Parameters){};
}

bool parameters_equal(const Parameters *first, const Parameters *second) {
    for (size_t i = 0; i < first->count; i++)
        if (!same_values(&first->items[i], first->items[i].value, second->items[i].value)) return false;
    return true;
}

bool parameters_apply(const Parameters *parameters, IsomarchScene *scene, IsomarchError *error) {
    for (size_t i = 0; i < parameters->count; i++) {
        const IsomarchParameter *item = &parameters->items[i];
        if (!isomarch_scene_set(scene, item->name, item->value, item->components, error)) return false;
    }
    return true;
}
