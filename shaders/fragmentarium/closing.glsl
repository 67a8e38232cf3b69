// Goes after a Fragmentarium file, and turns its DE, its hooks and the settings of opening.glsl into a scene.

#include <isomarch/look.glsl>

float isomarch_fractal(vec3 p) {
#ifdef providesInit
    init();
#endif
    return DE(p);
}

float isomarch_floor(vec3 p) { return EnableFloor ? abs(dot(normalize(FloorNormal), p) - FloorHeight) : 1e30; }

float isomarch_distance(vec3 p) { return FudgeFactor * min(isomarch_fractal(p), isomarch_floor(p)); }

vec3 isomarch_orbit_term(vec4 tint, float reach) {
    return tint.w * reach * (CycleColors ? 0.5 + 0.5 * cos(reach * Cycles + tint.rgb) : tint.rgb);
}

void isomarch_material(vec3 p, vec3 isomarch_normal, inout IsomarchMaterial material) {
    bool is_floor = isomarch_floor(p) < isomarch_fractal(p); // which leaves the orbit in orbitTrap
#ifdef providesColor
    vec3 own = baseColor(p, isomarch_normal);
#else
    vec3 own = 3.0 * (isomarch_orbit_term(X, orbitTrap.x) + isomarch_orbit_term(Y, orbitTrap.y) +
                      isomarch_orbit_term(Z, orbitTrap.z) + isomarch_orbit_term(R, sqrt(orbitTrap.w)));
#endif
    material.color = is_floor ? FloorColor : pow(clamp(mix(BaseColor, own, OrbitStrength), 0.0, 1.0), vec3(2));
    material.specular = min(Specular, 1.0);
    material.roughness = clamp(pow(2.0 / (SpecularExp + 2.0), 0.25), 0.3, 1.0);
}

// The spot light is really a sun. Part of the camera's light is ambient, so that creases darken it.
void isomarch_lights(inout IsomarchLight lights[8]) {
    vec2 angles = radians(SpotLightDir * vec2(180, 90));
    vec3 towards = vec3(sin(angles.x) * vec2(cos(angles.y), sin(angles.y)), cos(angles.x));
    lights[0] = isomarch_sun(towards, SpotLight.rgb * SpotLight.w);
    lights[0].shadow = HardShadow;
    lights[1] = isomarch_sun(Eye - Target, 0.35 * (1.0 - CamLightMin) * CamLight.rgb * CamLight.w);
    lights[1].shadow = 0.0;
}

vec3 isomarch_background(vec3 direction) {
#ifdef providesBackground
    return backgroundColor(direction);
#else
    float off_centre = length(direction - normalize(Target - Eye));
    return BackgroundColor * max(1.0 - GradientBackground * off_centre, 0.0);
#endif
}

void isomarch_look(inout IsomarchLook look) {
    look.sky_light = look.ground_light = mix(0.4, 1.0, CamLightMin) * CamLight.rgb * CamLight.w;
    look.occlusion = min(1.5 * AO.w, 1.5);
    look.occlusion_reach = DetailAO < 0.0 ? min(9.0 * pow(10.0, DetailAO), 0.3) : 0.1;
    look.fog = Fog * Fog;
    // Every curve but the first, which is linear, takes a light of 1 to about 0.6.
    look.exposure = log2(max(Exposure, 1e-3) * (ToneMapping == 1 ? 1.0 : 0.65));
}

// FOV is the tangent of half the vertical angle.
void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = Eye;
    camera.target = Target;
    camera.up = Up;
    camera.fov = clamp(degrees(2.0 * atan(FOV)), 0.001, 179.0);
    camera.far = MaxDistance;
    camera.aperture = Aperture;
    camera.focus = FocalPlane;
}
