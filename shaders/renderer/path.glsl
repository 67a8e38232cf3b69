// Path tracing. Each bounce samples every light, and goes on by one of the surface's layers, picked in proportion
// to its share. So a white surface of any kind neither makes nor loses light.

// ---- Random numbers ----

uint scramble(uint bits) {
    bits = (bits ^ bits >> 16) * 0x7FEB352Du;
    bits = (bits ^ bits >> 15) * 0x846CA68Bu;
    return bits ^ bits >> 16;
}

uint reverse_bits(uint bits) {
    bits = (bits & 0x55555555u) << 1 | bits >> 1 & 0x55555555u;
    bits = (bits & 0x33333333u) << 2 | bits >> 2 & 0x33333333u;
    bits = (bits & 0x0F0F0F0Fu) << 4 | bits >> 4 & 0x0F0F0F0Fu;
    bits = (bits & 0x00FF00FFu) << 8 | bits >> 8 & 0x00FF00FFu;
    return bits << 16 | bits >> 16;
}

// Over a pixel's samples, the pairs from one seed form a shifted golden lattice. Each seed takes them in an order
// of its own (Burley 2020), so that successive pairs are independent.
vec2 random_pair(inout uint seed) {
    seed = scramble(seed + 0x9E3779B9u);
    uint order = reverse_bits(uint(sample_index)) + seed;
    order ^= order * 0x6C50B47Cu;
    order ^= order * 0xB82F1E52u;
    order ^= order * 0xC7AFE638u;
    order ^= order * 0x8D22F6E6u;
    uvec2 point = uvec2(order, reverse_bits(order) * 0x9E3779B9u + scramble(seed));
    return vec2(ivec2(point >> 8)) * exp2(-24.0);
}

// ---- Directions ----

vec3 flatten(vec3 vector, vec3 normal, float factor) {
    return normalize(mix(dot(vector, normal) * normal, vector, factor));
}

// Off one of the GGX microfacets that the eye can see (Dupuy and Benyoub 2023).
vec3 glossy_direction(Surface surface, vec2 random) {
    float spread = slope_spread(surface.material);
    vec3 view = flatten(surface.to_eye, surface.normal, spread);
    vec3 on_cap = around(surface.normal, mix(1.0, -dot(view, surface.normal), random.x), random.y);
    return reflect(-surface.to_eye, flatten(on_cap + view, surface.normal, spread));
}

Branch random_branch(Ray ray, Surface surface, inout uint seed) {
    IsomarchMaterial material = surface.material;
    vec2 random = random_pair(seed);
    float pick = random_pair(seed).x;
    // The layers share out the range of `pick`, from the outermost in.
    float coat = coat_share(surface), metal = mix(coat, 1.0, material.metal), glass = metal + glass_share(surface);
    float gloss = mix(glass, 1.0, fresnel(vec3(0.04 * material.specular), facing(surface)).x);
    if (material.transparency > 0.0 && pick >= metal && pick < glass) return pass_through(ray, surface);
    vec3 direction = around(surface.normal, sqrt(1.0 - random.x), random.y), weight = material.color;
    if (pick < gloss) {
        direction = pick < coat ? reflect(ray.direction, surface.normal) : glossy_direction(surface, random);
        weight = pick >= coat && pick < metal ? fresnel(material.color, facing(surface)) : vec3(1);
    }
    return Branch(ray_leaving(ray, surface.point, surface.normal, surface.radius, direction), weight);
}

// ---- Paths ----

// A hard shadow from a random point of the light's disc.
vec3 sample_light(Surface surface, IsomarchLight light, vec2 random) {
    if (!is_on(light)) return vec3(0);
    Incidence incidence = incidence_at(surface.point, light);
    float rim = inversesqrt(1.0 + incidence.angle * incidence.angle);
    incidence.direction = around(incidence.direction, mix(1.0, rim, random.x), random.y);
    incidence.angle = 0.0;
    float visible = light_visibility(surface.point, surface.normal, surface.radius, incidence, light.shadow);
    return direct_light(surface, incidence, light.shadow, visible);
}

// One estimate of the light that leaves a surface along a ray.
vec3 trace_path(Ray ray, Surface surface) {
    IsomarchLight lights[LIGHT_COUNT] = current_lights();
    uint seed = scramble(uint(int(ray.on_image.x) | int(ray.on_image.y) << 16));
    vec3 light = vec3(0), weight = vec3(1);
    int bounces = 0;
    bool going;
    do {
        vec2 random = random_pair(seed);
        // A sharp highlight that is reached by chance would be a speck, so those after a bounce are widened.
        Surface lit = surface;
        if (bounces > 0) lit.material.roughness = max(lit.material.roughness, 0.4);
#define TERM(i) sample_light(lit, lights[i], random)
        light += weight * (SUM_OVER_LIGHTS(TERM) + surface.material.emission);
#undef TERM
        Branch branch = random_branch(ray, surface, seed);
        ray = branch.ray;
        Hit hit = march(ray);
        Air air = air_before(ray, hit, background(ray.direction));
        light += weight * branch.weight * air.light;
        weight *= branch.weight * air.clarity;
        going = bounces < current_look().bounces && largest(weight) > FAINTEST_WEIGHT;
        if (going) surface = surface_at(ray, hit, surface_normal(ray, hit));
        bounces++;
    } while (going);
    // One lost sample must not spoil the mean of all the others.
    return light.r + light.g + light.b < INFINITY ? light : vec3(0);
}
