// From pixels to rays. Each sample has one place on the lens, which shears camera_to_world.

uniform mat4 camera_to_world;
// A point on the image, in pixels, to camera space: a scale in xy, an offset in zw. The result is where the ray
// crosses z = -1; in an orthographic view, where it starts; in a panorama, its longitude and latitude.
uniform vec4 image_to_camera;
uniform float target_distance;
uniform ivec2 region_origin;
uniform int sample_index;
uniform vec2 sample_position; // within a pixel
uniform float hit_size;       // how near the surface is a hit, in the units of image_to_camera
uniform float sideways;       // how far to the right an eye is, whichever way it turns in a panorama

struct Ray {
    vec3 origin, direction;
    float radius, spread; // how near the surface is a hit: at the origin, and more for each unit travelled
    vec2 on_image;        // in pixels from the top left of the whole picture
};

// Smooth across the image.
Ray camera_ray_through(vec2 on_image) {
    vec2 at = on_image * image_to_camera.xy + image_to_camera.zw;
    mat3 axes = mat3(camera_to_world);
    vec3 eye = camera_to_world[3].xyz;
    if (chosen_projection() == PROJECTION_ORTHOGRAPHIC)
        return Ray(eye + axes * vec3(at, 0), normalize(-axes[2]), hit_size, 0.0, on_image);
    if (chosen_projection() != PROJECTION_PANORAMA)
        return Ray(eye, normalize(axes * vec3(at, -1)), 0.0, hit_size, on_image);
    // The eyes come together from 60 degrees up or down, since at a pole no way is to the right.
    float level = cos(at.y), offset = sideways * min(2.0 * level, 1.0);
    vec3 through = vec3(sin(at.x) * level, sin(at.y), -cos(at.x) * level), right = vec3(cos(at.x), 0, sin(at.x));
    return Ray(eye + axes * right * offset, normalize(axes * through), 2.0 * abs(sideways) * hit_size, hit_size, on_image);
}

Ray camera_ray(ivec2 pixel) { return camera_ray_through(vec2(pixel + region_origin) + sample_position); }

float hit_radius(Ray ray, float travelled) { return ray.radius + ray.spread * travelled; }

vec3 ray_point(Ray ray, float travelled) { return ray.origin + travelled * ray.direction; }
