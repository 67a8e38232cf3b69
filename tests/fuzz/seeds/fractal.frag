#info A ball
#define providesInit
#include "MathUtils.frag"
#include "DE-Raytracer.frag"
#group Ball
uniform float Radius; slider[0,1,10] Locked
uniform int Iterations; slider[0,9,100]
uniform vec3 Centre; slider[(-2,-2,-2),(1,0,0),(2,2,2)]
uniform bool Turned; checkbox[false]
uniform vec4 Tint; color[0,0.7,1,0.1,0.2,0.3]
uniform sampler2D Skin; file[skin.png]
#vertex
varying vec2 corner;
#endvertex
vec3 centre;
void init() { centre = Turned ? Centre * rotationMatrix3(vec3(0, 0, 1), 90.0) : Centre; }
float DE(vec3 p) {
    for (int i = 0; i < Iterations; i++) orbitTrap = min(orbitTrap, abs(vec4(p = abs(p) - 0.1, Tint.w)));
    return distance(p, centre) - Radius;
}
#preset Default
Radius = 2 NotLocked
Eye = 1,0,10
Turned = true
#endpreset
