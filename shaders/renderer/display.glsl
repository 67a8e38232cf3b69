// The last step: each pass as a screen shows it, packed as the bytes red, green, blue and alpha.

int pack_bytes(vec3 encoded, float alpha) {
    ivec4 bytes = ivec4(255.0 * clamp(vec4(encoded, alpha), 0.0, 1.0) + 0.5);
    return bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24;
}

int pack_bytes(vec3 encoded) { return pack_bytes(encoded, 1.0); }

vec3 encode_srgb(vec3 light) {
    return mix(1.055 * pow(abs(light), vec3(1.0 / 2.4)) - 0.055, 12.92 * light, lessThan(light, vec3(0.0031308)));
}

// Leaves all but highlights as they are, and rolls those off towards white.
vec3 roll_off(vec3 light) {
    const float KNEE = 0.8;
    vec3 excess = max(light - KNEE, 0.0);
    return min(light, KNEE) + (1.0 - KNEE) * excess / (excess + 1.0 - KNEE);
}

// An S-curve that keeps middle grey. The channels leak into each other a little, so that a bright colour burns out
// to white as it does on film.
vec3 film_curve(vec3 light) {
    const float GREY = 0.18, CONTRAST = 1.35;
    vec3 response = pow(mix(light, vec3(light.r + light.g + light.b) / 3.0, 0.008) / GREY, vec3(CONTRAST));
    return 1.0 - exp2(log2(1.0 - GREY) * response / pow(0.8 + 0.2 * response, vec3(0.4)));
}

vec3 tone_map(vec3 light) {
    const float BRIGHTEST = 1e6;
    IsomarchLook look = current_look();
    light = clamp(light * exp2(look.exposure), 0.0, BRIGHTEST);
    if (look.tone_mapping == ISOMARCH_TONE_FILMIC) return film_curve(light);
    return look.tone_mapping == ISOMARCH_TONE_SOFT ? roll_off(light) : light;
}

// The bytes are not multiplied by their alpha, as in PNG.
int kernel_show_color(ivec2 pixel) {
    vec4 color = load_result(pixel);
    float alpha = chosen_transparency() ? color.a : 1.0;
    return pack_bytes(encode_srgb(tone_map(color.rgb / max(alpha, 1e-6))), alpha);
}

int kernel_show_slice(ivec2 pixel) { return pack_bytes(encode_srgb(load_result(pixel).rgb)); }

// Lighter for nearer, and black on a miss. Most of the range goes to depths about the target's, and a little to all
// the rest, so that distant things still show.
int kernel_show_depth(ivec2 pixel) {
    float depth = load_result(pixel).x, ratio = depth / target_distance;
    float grey = 0.65 / (1.0 + pow(ratio, 10.0)) + 0.35 / (1.0 + 0.25 * ratio * ratio);
    return pack_bytes(vec3(depth < INFINITY ? grey : 0.0));
}

int kernel_show_normal(ivec2 pixel) {
    vec3 normal = load_result(pixel).xyz;
    return pack_bytes(normal == vec3(0) ? normal : 0.5 + 0.5 * normal);
}

// Black through purple and orange to pale yellow at the step limit, on a logarithmic scale. It only gets
// lighter, so it reads without colour vision.
int kernel_show_steps(ivec2 pixel) {
    float heat = log2(load_result(pixel).x) / log2(float(step_limit + 1));
    vec3 cool = mix(vec3(0, 0, 0.03), vec3(0.45, 0.1, 0.5), 3.0 * heat);
    vec3 warm = mix(vec3(0.45, 0.1, 0.5), vec3(0.95, 0.45, 0.15), 3.0 * heat - 1.0);
    vec3 hot = mix(vec3(0.95, 0.45, 0.15), vec3(1, 1, 0.7), 3.0 * heat - 2.0);
    return pack_bytes(heat < 1.0 / 3.0 ? cool : heat < 2.0 / 3.0 ? warm : hot);
}
