// The types of value that options take, and their strict parsers.

#pragma once

#include "isomarch/mesh.h"

typedef struct ValueType ValueType;

struct ValueType {
    // Stores what the text means in the field. Returns false if the text is no such value.
    bool (*parse)(const ValueType *type, const char *text, void *field);
    const char *expected;       // completes "--option takes ..."
    double minimum, maximum;    // of a number
    const char *const *choices; // of an enumeration, in its order; ends with null
    const char *implied;        // the value of an option that is given none; null if it needs one
};

typedef struct Size {
    int width, height;
} Size;

typedef struct Point {
    bool given;
    float coordinates[3];
} Point;

// A number for which zero is a choice.
typedef struct Amount {
    bool given;
    float value;
} Amount;

typedef struct Ratio {
    int numerator, denominator;
} Ratio;

typedef struct Plane {
    bool given, has_offset;
    float normal[3]; // of unit length
    float offset;    // from the origin, along that
} Plane;

// The ray of a pixel, or one from a point towards another.
typedef struct RayChoice {
    bool given, is_pixel;
    int x, y;
    float from[3], towards[3];
} RayChoice;

// NAME=VALUE, for a parameter of the scene.
typedef struct Setting {
    char name[1025]; // GLSL's longest identifier, and a zero
    double values[4];
    int count;
} Setting;

// Lists have room for as many items as the command line has words.
typedef struct SettingList {
    Setting *items;
    int count;
} SettingList;

typedef struct TextList {
    const char **items; // ends with null
    int count;
} TextList;

// Each comment gives the type of the field.
bool value_parse_text(const ValueType *type, const char *text, void *field);    // const char *
bool value_parse_integer(const ValueType *type, const char *text, void *field); // int, within the range
bool value_parse_float(const ValueType *type, const char *text, void *field);   // float, strictly within it
bool value_parse_amount(const ValueType *type, const char *text, void *field);  // Amount, 0 or more
bool value_parse_double(const ValueType *type, const char *text, void *field);  // double, likewise
bool value_parse_rate(const ValueType *type, const char *text,
                      void *field); // Ratio, from 29.97 or 30000/1001
bool value_parse_shard(const ValueType *type, const char *text, void *field);      // Ratio, below 1
bool value_parse_choice(const ValueType *type, const char *text, void *field);     // int
bool value_parse_size(const ValueType *type, const char *text, void *field);       // Size
bool value_parse_point(const ValueType *type, const char *text, void *field);      // Point
bool value_parse_box(const ValueType *type, const char *text, void *field);        // IsomarchBox
bool value_parse_plane(const ValueType *type, const char *text, void *field);      // Plane
bool value_parse_ray(const ValueType *type, const char *text, void *field);        // RayChoice
bool value_parse_budget(const ValueType *type, const char *text, void *field);     // double, in milliseconds
bool value_parse_setting(const ValueType *type, const char *text, void *field);    // SettingList
bool value_parse_texts(const ValueType *type, const char *text, void *field);      // TextList
bool value_parse_definition(const ValueType *type, const char *text, void *field); // TextList
