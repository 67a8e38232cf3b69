// From pixels to rays.

uniform mat4 camera_to_world;
// A point on the image, in pixels, to where its ray crosses z = -1 in camera space: a scale in xy, an offset in zw.
uniform vec4 image_to_camera;
uniform ivec2 region_origin;
uniform vec2 sample_position; // within a pixel
uniform float hit_slope;      // how near the surface is a hit, for each unit travelled

struct Ray {
    vec3 origin, direction;
};

Ray camera_ray(ivec2 pixel) {
    vec2 on_image = vec2(pixel + region_origin) + sample_position;
    vec3 through = vec3(on_image * image_to_camera.xy + image_to_camera.zw, -1);
    return Ray(camera_to_world[3].xyz, normalize(mat3(camera_to_world) * through));
}

float hit_radius(float travelled) { return hit_slope * travelled; }

vec3 ray_point(Ray ray, float travelled) { return ray.origin + travelled * ray.direction; }
