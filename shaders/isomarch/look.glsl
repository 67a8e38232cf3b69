// The types of a scene's optional functions, which docs/look.md describes. An inout argument arrives holding
// the defaults.
//
//     void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material)
//     void isomarch_lights(inout IsomarchLight lights[8])
//     vec3 isomarch_background(vec3 direction)
//     void isomarch_look(inout IsomarchLook look)
//     void isomarch_camera(inout IsomarchCamera camera)
//     vec3 isomarch_shade(IsomarchHit hit)

#ifndef ISOMARCH_LOOK_GLSL
#define ISOMARCH_LOOK_GLSL

struct IsomarchMaterial {
    vec3 color;             // in linear light; for glass, what one unit of thickness lets through
    float roughness;        // 0 to 1
    float metal;            // 0 to 1
    float specular;         // scales the highlights of what is not metal
    vec3 emission;          // light that it gives off
    float reflection;       // what a polished coat mirrors when seen head on: 0.04 for varnish, 1 for a mirror
    float transparency;     // 0 to 1
    float refractive_index; // 1.33 for water, 1.5 for glass
    vec3 subsurface;        // how far red, green and blue light spread inside it
};

struct IsomarchLight {
    vec3 color;    // what it makes of a white surface that faces it; for a lamp, from a distance of 1
    vec3 position; // for a sun, the direction towards it
    bool is_sun;
    float size;   // its radius, in radians for a sun; 0 gives hard shadows
    float shadow; // how dark its shadows are, from 0 to 1
};

// A directional light.
IsomarchLight isomarch_sun(vec3 towards, vec3 color) { return IsomarchLight(color, towards, true, 0.0625, 1.0); }
// A point light.
IsomarchLight isomarch_lamp(vec3 position, vec3 color) { return IsomarchLight(color, position, false, 0.1, 1.0); }

const int ISOMARCH_HIGHLIGHTS_PHYSICAL = 0, ISOMARCH_HIGHLIGHTS_PHONG = 1;
const int ISOMARCH_TONE_SOFT = 0, ISOMARCH_TONE_FILMIC = 1, ISOMARCH_TONE_CLIP = 2;
const vec3 ISOMARCH_BACKGROUND_COLOR = vec3(-1);

struct IsomarchLook {
    vec3 sky_light, ground_light; // ambient light from above and below
    int highlights;               // ISOMARCH_HIGHLIGHTS_...
    float occlusion;              // how much creases darken ambient light
    float occlusion_reach;        // how far away a surface may be and still do so
    float step_occlusion;         // how much each step of a ray darkens its hit
    float fog;                    // density at y = 0: a distance of 1 / fog leaves 37% of the view
    float fog_falloff;            // the density falls to 37% with each 1 / fog_falloff of height
    vec3 fog_color;               // or ISOMARCH_BACKGROUND_COLOR
    vec3 glow;                    // the light that a ray gains by grazing a surface
    float glow_radius;            // a miss by this much gains 37% of it
    int bounces;                  // the most reflections and refractions that a ray follows
    float exposure;               // in stops
    int tone_mapping;             // ISOMARCH_TONE_...
    bool path_traced;
    bool transparent; // saved stills get alpha in place of the background
};

const int ISOMARCH_PERSPECTIVE = 1, ISOMARCH_ORTHOGRAPHIC = 2, ISOMARCH_PANORAMA = 3;

struct IsomarchCamera {
    vec3 eye, target;
    float fov;      // vertical, in degrees
    float far;      // where rays give up; 0 suits it to the eye's distance
    vec3 up;        // it need not be square to the line of sight
    int projection; // ISOMARCH_PERSPECTIVE, ISOMARCH_ORTHOGRAPHIC or ISOMARCH_PANORAMA
    float aperture; // the radius of the lens
    float focus;    // the distance that is sharp; 0 is the target's
    float shutter;  // how many seconds a picture spans
};

struct IsomarchHit {
    vec2 pixel; // from the bottom left, as Shadertoy's fragCoord
    vec3 ray_origin, ray_direction;
    bool found;            // false if the ray missed
    vec3 position, normal; // the normal is zero on a miss
    float travelled;
    int steps;
    float closest;           // the least distance that the ray met
    float shadow, occlusion; // how much of the first light, and of the sky, reaches the hit
    vec3 color;              // what the pixel would be without isomarch_shade
};

#endif
