// How a surface answers light. It has layers: a polished coat, over metal, glass or a diffuse body.

struct Surface {
    vec3 point, normal, to_eye;
    float radius; // of the ray that found it
    IsomarchMaterial material;
};

// A ray stops a little short, by an amount that jumps from pixel to pixel. The material is asked about the surface
// itself, so that a test such as `p.y < 0.001` gives no bands.
Surface surface_at(Ray ray, Hit hit, vec3 normal) {
    vec3 point = ray_point(ray, hit.travelled);
    return Surface(point, normal, -ray.direction, hit_radius(ray, hit.travelled),
                   material_at(point - scene_distance(point) * normal, normal));
}

// ---- Layers ----

// Schlick's approximation. Anything that reflects under 2% head on is taken to be partly bare.
vec3 fresnel(vec3 head_on, float cosine) {
    return mix(head_on, vec3(min(50.0 * largest(head_on), 1.0)), pow(1.0 - cosine, 5.0));
}

float facing(Surface surface) { return clamp(dot(surface.normal, surface.to_eye), 0.0, 1.0); }

// The share of the light that the coat mirrors. Glass always has one.
float coat_share(Surface surface) {
    IsomarchMaterial material = surface.material;
    float glass = pow((material.refractive_index - 1.0) / (material.refractive_index + 1.0), 2.0);
    return fresnel(vec3(max(material.reflection, glass * material.transparency)), facing(surface)).x;
}

vec3 metal_share(Surface surface) {
    return (1.0 - coat_share(surface)) * surface.material.metal * fresnel(surface.material.color, facing(surface));
}

float glass_share(Surface surface) {
    return (1.0 - coat_share(surface)) * (1.0 - surface.material.metal) * surface.material.transparency;
}

float body_share(Surface surface) {
    return (1.0 - coat_share(surface)) * (1.0 - surface.material.metal) * (1.0 - surface.material.transparency);
}

// ---- Lights ----

// A light as a point sees it.
struct Incidence {
    vec3 direction, light;
    float reach, angle; // how far a shadow ray goes, and the light's apparent radius
};

Incidence incidence_at(vec3 point, IsomarchLight light) {
    if (light.is_sun) return Incidence(normalize(light.position), light.color, far, light.size);
    float range = max(distance(light.position, point), 1e-20), falloff = pow(max(range, light.size), -2.0);
    // Stopping short lets the scene put a bulb of the lamp's size round it.
    return Incidence((light.position - point) / range, light.color * falloff, range - 2.0 * light.size,
                     light.size / range);
}

bool is_on(IsomarchLight light) { return light.color != vec3(0); }

float shadow_from(vec3 point, Incidence incidence, float darkness) {
    const float SMALLEST_ANGLE = 1e-4;
    if (darkness == 0.0) return 1.0;
    float lit = soft_shadow(point, incidence.direction, incidence.reach, 1.0 / max(incidence.angle, SMALLEST_ANGLE));
    return darkness == 1.0 ? lit : mix(1.0, lit, darkness);
}

// How much of a light reaches a point found by a ray of some radius.
float light_visibility(vec3 point, vec3 normal, float radius, Incidence incidence, float darkness) {
    float lit = 0.0;
    if (dot(normal, incidence.direction) > 0.0) lit = shadow_from(point + radius * normal, incidence, darkness);
    return lit;
}

// Shadows of the first three lights, and in w how much of the sky is open.
vec4 trace_visibility(vec3 point, vec3 normal, float radius) {
    IsomarchLight lights[LIGHT_COUNT] = current_lights();
    IsomarchLook look = current_look();
    vec4 visibility = vec4(0, 0, 0, 1);
#define TRACE(i)          \
    if (is_on(lights[i])) \
    visibility[i] = light_visibility(point, normal, radius, incidence_at(point, lights[i]), lights[i].shadow)
    TRACE(0);
    TRACE(1);
    TRACE(2);
#undef TRACE
    if (look.occlusion > 0.0) visibility.w = ambient_occlusion(point, normal, look.occlusion_reach);
    if (look.occlusion != 1.0) visibility.w = max(mix(1.0, visibility.w, look.occlusion), 0.0);
    return visibility;
}

vec3 ambient_light(vec3 direction) {
    IsomarchLook look = current_look();
    return 0.5 * (look.sky_light + look.ground_light) + 0.5 * (look.sky_light - look.ground_light) * direction.y;
}

// ---- Highlights ----

// The spread of the microfacets' slopes. The least keeps a point light's highlight wide enough to sample.
float slope_spread(IsomarchMaterial material) { return max(material.roughness * material.roughness, 0.01); }

// GGX (Walter et al. 2007) with Kelemen's visibility term, whose product needs no unit half vector; or Phong's
// lobe of about the same width and energy.
vec3 highlight(Surface surface, vec3 to_light) {
    IsomarchMaterial material = surface.material;
    vec3 head_on = mix(vec3(0.04 * material.specular), material.color, material.metal);
    float spread = pow(slope_spread(material), 2.0);
    if (current_look().highlights == ISOMARCH_HIGHLIGHTS_PHONG) {
        float exponent = 0.5 / spread, cosine = dot(reflect(-to_light, surface.normal), surface.to_eye);
        return head_on * (0.5 * exponent + 1.0) * pow(max(cosine, 0.0), exponent);
    }
    vec3 halfway = to_light + surface.to_eye;
    float square = dot(halfway, halfway) + 1e-3, along = dot(surface.normal, halfway);
    float lobe = spread * square / pow(square + (spread - 1.0) * along * along, 2.0);
    return lobe * fresnel(head_on, 0.5 * sqrt(square));
}

// ---- Light under the surface ----

const float SCATTERING_REACH = 4.0; // in the distances that light spreads

// What is left of light that comes from a direction to a point just under the surface. Evenly spaced taps
// measure the thickness on the way, each counting for the part of its stretch that is inside.
vec3 transmittance(Surface surface, vec3 direction) {
    const int TAPS = 16;
    float stretch = SCATTERING_REACH * largest(surface.material.subsurface) / float(TAPS), inside = -1.0;
    vec3 start = surface.point - stretch * surface.normal;
    for (int i = 0; i < TAPS; i++)
        inside += clamp(0.5 - scene_distance(start + (float(i) + 0.5) * stretch * direction) / stretch, 0.0, 1.0);
    return exp(-max(inside, 0.0) * stretch / max(surface.material.subsurface, 1e-20));
}

bool scatters(Surface surface) { return largest(surface.material.subsurface) > 0.0; }

// What lies beyond the taps casts an ordinary shadow.
vec3 scattered_light(Surface surface, Incidence incidence, float darkness) {
    float measured = min(SCATTERING_REACH * largest(surface.material.subsurface), incidence.reach);
    incidence.reach -= measured;
    return transmittance(surface, incidence.direction) *
           shadow_from(surface.point + measured * incidence.direction, incidence, darkness);
}

// ---- Sums ----

// What one light sends to the eye, given how much of it is visible.
vec3 direct_light(Surface surface, Incidence incidence, float darkness, float visible) {
    float direct = max(dot(surface.normal, incidence.direction), 0.0) * visible;
    vec3 body = body_share(surface) * surface.material.color;
    vec3 light = direct * (body + highlight(surface, incidence.direction));
    if (scatters(surface)) light += 0.5 * body * (scattered_light(surface, incidence, darkness) - direct);
    return incidence.light * light;
}

vec3 light_from(Surface surface, IsomarchLight light, int index, vec4 visibility) {
    if (!is_on(light)) return vec3(0);
    Incidence incidence = incidence_at(surface.point, light);
    if (index < 3) return direct_light(surface, incidence, light.shadow, visibility[index]);
    float visible = light_visibility(surface.point, surface.normal, surface.radius, incidence, light.shadow);
    return direct_light(surface, incidence, light.shadow, visible);
}

// The share of a metal's reflection that is sharp enough to trace with one ray.
float polish(IsomarchMaterial material) { return 1.0 - smoothstep(0.1, 0.45, material.roughness); }

// All that leaves a surface, but for what it mirrors sharply and what it lets through.
vec3 local_light(Surface surface, vec4 visibility) {
    IsomarchMaterial material = surface.material;
    IsomarchLight lights[LIGHT_COUNT] = current_lights();
    vec3 ambient = ambient_light(surface.normal) * visibility.w;
    if (scatters(surface)) ambient += 0.5 * ambient_light(-surface.normal) * transmittance(surface, -surface.normal);
#define TERM(i) light_from(surface, lights[i], i, visibility)
    vec3 light = SUM_OVER_LIGHTS(TERM) + body_share(surface) * material.color * ambient + material.emission;
#undef TERM
    if (material.metal > 0.0) {
        vec3 mirrored = reflect(-surface.to_eye, surface.normal);
        vec3 blurred = mix(background(mirrored), ambient_light(mirrored), material.roughness);
        light += metal_share(surface) * (1.0 - polish(material)) * blurred * visibility.w;
    }
    return light;
}
