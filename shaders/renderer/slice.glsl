// A section through the field, on the plane that faces the eye through its target: orange outside and blue inside,
// in bands of equal distance. Where the field is too steep they crowd together, and where it jumps they break.

uniform float band_width;
uniform float window_to_target; // a scale, which stands in for the projection: so no style changes this code

// How much of a pixel a line covers, given the pixel's distance from its middle.
float line_cover(float pixels_away, float pixels_wide) { return clamp(0.5 + 0.5 * pixels_wide - pixels_away, 0.0, 1.0); }

vec3 slice_color(vec2 on_image) {
    const vec3 NEAR_OUTSIDE = vec3(0.78, 0.44, 0.15), FAR_OUTSIDE = vec3(0.78, 0.68, 0.52);
    const vec3 NEAR_INSIDE = vec3(0.10, 0.32, 0.70), FAR_INSIDE = vec3(0.02, 0.08, 0.28);
    const vec3 SURFACE = vec3(0.01), NOT_A_NUMBER = vec3(0.7, 0, 0.5);
    mat3 axes = mat3(camera_to_world);
    vec2 at = (on_image * image_to_camera.xy + image_to_camera.zw) * window_to_target;
    vec3 point = camera_to_world[3].xyz + axes * vec3(at, -target_distance);
    float pixel = abs(image_to_camera.y) * window_to_target, here = scene_distance(point);
    vec2 rise = vec2(scene_distance(point + pixel * axes[0]), scene_distance(point + pixel * axes[1])) - here;
    // The upper limit keeps a jump from passing for the surface.
    float per_pixel = clamp(length(rise), 0.05 * pixel, 8.0 * pixel), bands = abs(here) / band_width;
    float fade = 1.0 - exp2(-0.2 * floor(bands));
    vec3 color = here < 0.0 ? mix(NEAR_INSIDE, FAR_INSIDE, fade) : mix(NEAR_OUTSIDE, FAR_OUTSIDE, fade);
    float pixels_a_band = band_width / per_pixel;
    float contour = line_cover(abs(bands - round(bands)) * pixels_a_band, 1.0) * min(pixels_a_band / 4.0, 1.0);
    color *= rise == vec2(0) ? 1.0 : 1.0 - 0.4 * contour;
    color = mix(color, SURFACE, line_cover(abs(here) / per_pixel, 2.0));
    // Unsigned fields and many fractals are level inside, at about zero, where any ray would stop.
    if (abs(here) < 0.5 * pixel && length(rise) < 1e-3 * pixel) color = NEAR_INSIDE;
    return isnan(here) ? NOT_A_NUMBER : isinf(here) ? FAR_OUTSIDE : color;
}
