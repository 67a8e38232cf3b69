// A distance function is a whole scene. This one gets the default camera, light and sky.

float sdf(vec3 p) {
    float ring = length(vec2(length(p.xy) - 1.0, p.z)) - 0.3;
    float ball = length(p) - 0.5;
    return min(min(ring, ball), p.y + 1.3);
}
