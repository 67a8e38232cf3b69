// A figure modelled from smoothly joined limbs. Light from behind scatters through the jade, most where it is thin.

#include <isomarch/all.glsl>

float rabbit(vec3 p) {
    p.z = sqrt(p.z * p.z + 1e-4); // one side makes both
    float body = shape_tapered_capsule(p, vec3(-0.3, 0.46, 0), vec3(0.18, 0.62, 0), 0.46, 0.3);
    float head = shape_tapered_capsule(p, vec3(0.4, 1.05, 0), vec3(0.66, 0.96, 0), 0.24, 0.11);
    float haunch = shape_sphere(p - vec3(-0.25, 0.33, 0.24), 0.32);
    float foot = shape_tapered_capsule(p, vec3(-0.3, 0.07, 0.38), vec3(0.13, 0.075, 0.38), 0.07, 0.08);
    float leg = shape_tapered_capsule(p, vec3(0.28, 0.5, 0.14), vec3(0.38, 0.08, 0.13), 0.12, 0.06);
    leg = field_smooth_union(leg, shape_ellipsoid(p - vec3(0.44, 0.055, 0.13), vec3(0.12, 0.065, 0.08)), 0.05);
    vec3 q = space_rotate_x(space_rotate_z(p - vec3(0.14, 1.5, 0.19), 0.5), 0.25);
    float ear = field_smooth_subtraction(shape_ellipsoid(q, vec3(0.13, 0.42, 0.06)),
                                         shape_ellipsoid(q - vec3(0, 0, 0.06), vec3(0.08, 0.29, 0.05)), 0.01);
    float figure = field_smooth_union(body, field_smooth_union(head, ear, 0.08), 0.15);
    figure = field_smooth_union(figure, min(field_smooth_union(haunch, foot, 0.05), leg), 0.05);
    figure = field_smooth_union(figure, shape_sphere(p - vec3(-0.8, 0.24, 0), 0.14), 0.03);
    float eye = shape_sphere(p - vec3(0.51, 1.09, 0.155), 0.05);
    return min(field_smooth_subtraction(figure, eye - 0.008, 0.02), eye);
}

float sdf(vec3 p) { return min(rabbit(p), p.y); }

void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) {
    material.roughness = 0.2;
    material.reflection = 0.04;
    if (rabbit(p) > p.y) {
        material.color = vec3(0.004);
        material.specular = 0.0;
        return;
    }
    float cloud = noise_fractal(3.0 * p + noise_fractal(5.0 * p, 3), 4);
    material.color = mix(vec3(0.04, 0.3, 0.14), vec3(0.4, 0.66, 0.42), smoothstep(-0.5, 0.6, cloud));
    material.subsurface = vec3(0.11, 0.22, 0.13);
}

void isomarch_lights(inout IsomarchLight lights[8]) {
    lights[0] = isomarch_sun(vec3(-0.5, 0.5, -1), vec3(4.0, 3.6, 2.4));
    lights[1] = isomarch_sun(vec3(1, 0.8, 0.3), vec3(0.3, 0.4, 0.45));
}

// A dark room with one soft lamp, for the polish to mirror.
vec3 isomarch_background(vec3 direction) {
    vec3 wall = vec3(0.002) + vec3(0.05, 0.035, 0.02) * exp(30.0 * (dot(direction, vec3(-0.39, 0, -0.92)) - 1.0));
    return wall + 12.0 * smoothstep(0.93, 0.95, dot(direction, normalize(vec3(1, 1.2, 0.3))));
}

void isomarch_look(inout IsomarchLook look) {
    look.sky_light = look.ground_light = vec3(0.04);
    look.bounces = 1;
    look.tone_mapping = ISOMARCH_TONE_FILMIC;
}

void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = vec3(2.2, 1.5, 5.2);
    camera.target = vec3(0, 0.86, 0);
    camera.fov = 23.0;
}
