// Parses the values of options. This happens before anything can set a locale, so the decimal mark is a
// point.

#include "cli/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

// Checks the characters too, since strtod also takes "nan", "inf" and hexadecimal.
static bool scan_decimal(const char **text, double *number) {
    char *end;
    size_t length = strspn(*text, DIGITS "+-.eE");
    *number = strtod(*text, &end);
    *text += length;
    return length > 0 && end == *text && isfinite((float)*number);
}

static bool scan_integer(const ValueType *type, const char **text, int *integer) {
    size_t length = strspn(*text, DIGITS);
    long number = strtol(*text, nullptr, 10);
    *text += length;
    if (length == 0 || (double)number < type->minimum || (double)number > type->maximum) return false;
    *integer = (int)number;
    return true;
}

static bool scan_word(const char **text, const char *word) {
    if (strncmp(*text, word, strlen(word)) != 0) return false;
    *text += strlen(word);
    return true;
}

static bool scan_decimal_or_boolean(const char **text, double *number) {
    *number = scan_word(text, "true");
    return *number != 0 || scan_word(text, "false") || scan_decimal(text, number);
}

// Returns how many items the whole text holds, with commas between them, or 0 if it is no such list.
static int parse_list(const char *text, bool (*scan)(const char **, double *), double *numbers,
                      int capacity) {
    for (int count = 1; count <= capacity; count++) {
        if (!scan(&text, &numbers[count - 1])) return 0;
        if (!*text) return count;
        if (!scan_word(&text, ",")) return 0;
        text += strspn(text, " ");
    }
    return 0;
}

bool value_parse_text(const ValueType *, const char *text, void *field) {
    *(const char **)field = text;
    return *text != '\0';
}

bool value_parse_integer(const ValueType *type, const char *text, void *field) {
    return scan_integer(type, &text, field) && !*text;
}

bool value_parse_float(const ValueType *type, const char *text, void *field) {
    double number;
    if (!scan_decimal(&text, &number) || *text) return false;
    float rounded = (float)number;
    *(float *)field = rounded;
    return rounded > type->minimum && rounded < type->maximum;
}

bool value_parse_amount(const ValueType *, const char *text, void *field) {
    double number;
    if (!scan_decimal(&text, &number) || *text || number < 0) return false;
    *(Amount *)field = (Amount){true, (float)number};
    return true;
}

bool value_parse_double(const ValueType *type, const char *text, void *field) {
    double *number = field;
    return scan_decimal(&text, number) && !*text && *number > type->minimum && *number < type->maximum;
}

static bool parse_ratio(const char *text, Ratio *ratio) {
    const ValueType whole = {.maximum = 1e9};
    return scan_integer(&whole, &text, &ratio->numerator) && scan_word(&text, "/") &&
           scan_integer(&whole, &text, &ratio->denominator) && !*text && ratio->denominator > 0;
}

bool value_parse_rate(const ValueType *type, const char *text, void *field) {
    const int million = 1000000;
    Ratio *ratio = field;
    double number;
    if (value_parse_double(type, text, &number))
        *ratio = (Ratio){(int)lround(number * million), million};
    else if (!parse_ratio(text, ratio))
        return false;
    number = (double)ratio->numerator / ratio->denominator;
    return number > type->minimum && number < type->maximum;
}

bool value_parse_shard(const ValueType *, const char *text, void *field) {
    Ratio *ratio = field;
    return parse_ratio(text, ratio) && ratio->numerator < ratio->denominator;
}

bool value_parse_choice(const ValueType *type, const char *text, void *field) {
    for (int i = 0; type->choices[i]; i++) {
        if (strcmp(text, type->choices[i]) != 0) continue;
        *(int *)field = i;
        return true;
    }
    return false;
}

bool value_parse_size(const ValueType *type, const char *text, void *field) {
    Size *size = field;
    return scan_integer(type, &text, &size->width) && scan_word(&text, "x") &&
           scan_integer(type, &text, &size->height) && !*text;
}

bool value_parse_box(const ValueType *, const char *text, void *field) {
    double numbers[6];
    IsomarchBox *box = field;
    bool proper = parse_list(text, scan_decimal, numbers, 6) == 6;
    for (int axis = 0; proper && axis < 3; axis++) {
        box->low[axis] = (float)numbers[axis];
        box->high[axis] = (float)numbers[3 + axis];
        proper = box->low[axis] < box->high[axis];
    }
    return proper;
}

bool value_parse_point(const ValueType *, const char *text, void *field) {
    double numbers[3];
    if (parse_list(text, scan_decimal, numbers, 3) != 3) return false;
    *(Point *)field = (Point){true, {(float)numbers[0], (float)numbers[1], (float)numbers[2]}};
    return true;
}

bool value_parse_plane(const ValueType *type, const char *text, void *field) {
    Plane *plane = field;
    *plane = (Plane){.given = true};
    if (*text >= 'x' && *text <= 'z') {
        double offset = 0;
        plane->normal[*text++ - 'x'] = 1;
        plane->has_offset = scan_word(&text, "=");
        bool valid = (!plane->has_offset || scan_decimal(&text, &offset)) && !*text;
        plane->offset = (float)offset;
        return valid;
    }
    Point normal;
    if (!value_parse_point(type, text, &normal)) return false;
    const float *xyz = normal.coordinates;
    double length = hypotf(xyz[0], hypotf(xyz[1], xyz[2]));
    for (int i = 0; length > 0 && i < 3; i++) plane->normal[i] = (float)(xyz[i] / length);
    return length > 0;
}

// Two numbers, or three.
static bool scan_place(const char **text, float *xyz) {
    int count = 0;
    for (double number; count < 3 && (!count || scan_word(text, ",")); xyz[count++] = (float)number)
        if (!scan_decimal(text, &number)) return false;
    return count > 1;
}

bool value_parse_ray(const ValueType *type, const char *text, void *field) {
    RayChoice *ray = field;
    *ray = (RayChoice){.given = true, .is_pixel = !strchr(text, ':')};
    if (ray->is_pixel)
        return scan_integer(type, &text, &ray->x) && scan_word(&text, ",") &&
               scan_integer(type, &text, &ray->y) && !*text;
    return scan_place(&text, ray->from) && scan_word(&text, ":") && scan_place(&text, ray->towards) &&
           !*text &&
           (ray->from[0] != ray->towards[0] || ray->from[1] != ray->towards[1] ||
            ray->from[2] != ray->towards[2]);
}

bool value_parse_budget(const ValueType *, const char *text, void *field) {
    double number, *milliseconds = field;
    if (!scan_decimal(&text, &number) || !(number > 0)) return false;
    bool is_rate = !strcmp(text, "fps") || !strcmp(text, "Hz");
    *milliseconds = is_rate ? 1000 / number : !strcmp(text, "s") ? 1000 * number : number;
    return isfinite(*milliseconds) && (is_rate || !*text || !strcmp(text, "s") || !strcmp(text, "ms"));
}

bool value_parse_setting(const ValueType *, const char *text, void *field) {
    SettingList *list = field;
    Setting *setting = &list->items[list->count++];
    size_t length = strcspn(text, "=");
    if (length == 0 || length >= sizeof setting->name || !text[length]) return false;
    memcpy(setting->name, text, length);
    setting->name[length] = '\0';
    setting->count = parse_list(text + length + 1, scan_decimal_or_boolean, setting->values, 4);
    return setting->count > 0;
}

bool value_parse_texts(const ValueType *type, const char *text, void *field) {
    TextList *list = field;
    return value_parse_text(type, text, &list->items[list->count++]);
}

bool value_parse_definition(const ValueType *type, const char *text, void *field) {
    char after_name = text[strspn(text, LETTERS DIGITS)];
    bool valid =
        strspn(text, LETTERS) > 0 && (after_name == '\0' || after_name == '=') && !strchr(text, '\n');
    return valid && value_parse_texts(type, text, field);
}
