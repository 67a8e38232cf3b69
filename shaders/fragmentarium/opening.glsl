// Goes before a Fragmentarium file, in place of whichever ray tracer it includes: the settings that closing.glsl
// passes on to our renderer, with the names and the defaults that presets expect.

#define time iTime
#define gl_FragColor isomarch_unused_color
#define PI 3.14159265358979323846

uniform vec3 Eye; slider[(-50,-50,-50),(0,0,-10),(50,50,50)]
uniform vec3 Target; slider[(-50,-50,-50),(0,0,0),(50,50,50)]
uniform vec3 Up; slider[(-1,-1,-1),(0,1,0),(1,1,1)]
uniform float FOV; slider[0,0.4,2]
uniform float FocalPlane; slider[0,1,50]
uniform float Aperture; slider[0,0,0.2]
uniform float MaxDistance; slider[0,1000,5000]

uniform float Detail; slider[-7,-2.3,0]
uniform float FudgeFactor; slider[0,1,1]
uniform int MaxRaySteps; slider[0,56,10000]

uniform vec4 SpotLight; color[0,0.4,1,1,1,1]
uniform vec2 SpotLightDir; slider[(-1,-1),(0.1,0.1),(1,1)]
uniform float HardShadow; slider[0,0,1]
uniform vec4 CamLight; color[0,1,2,1,1,1]
uniform float CamLightMin; slider[0,0,1]
uniform float Specular; slider[0,0.4,1]
uniform float SpecularExp; slider[0,16,100]
uniform vec4 AO; color[0,0.7,1,0,0,0]
uniform float DetailAO; slider[-7,-0.5,0]
uniform float Fog; slider[0,0,2]
uniform float Exposure; slider[0,1,3]
uniform int ToneMapping; slider[1,4,9]

uniform vec3 BaseColor; color[1,1,1]
uniform float OrbitStrength; slider[0,0,1]
uniform vec4 X; color[-1,0.7,1,0.5,0.6,0.6]
uniform vec4 Y; color[-1,0.4,1,1,0.6,0]
uniform vec4 Z; color[-1,0.5,1,0.8,0.78,1]
uniform vec4 R; color[-1,0.12,1,0.4,0.7,1]
uniform bool CycleColors; checkbox[false]
uniform float Cycles; slider[0.1,1.1,32.3]
uniform vec3 BackgroundColor; color[0.6,0.6,0.45]
uniform float GradientBackground; slider[0,0.3,5]

uniform bool EnableFloor; checkbox[false]
uniform vec3 FloorNormal; slider[(-1,-1,-1),(0,0,1),(1,1,1)]
uniform float FloorHeight; slider[-50,0,50]
uniform vec3 FloorColor; color[1,1,1]

// Of a ray tracer's other variables, those that fractals read.
vec4 orbitTrap = vec4(10000), isomarch_unused_color;
vec3 from = Eye, Dir = normalize(Target - Eye), SpotLightPos = vec3(5, 0, 0);

float DE(vec3 p);
