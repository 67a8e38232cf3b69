// Compiles kernels as fragment shaders, with the accessors that src/emit/glsl.h asks for.

/** @import { Kernel } from "./plan.js" */

export const WORDS_A_ROW = 2048; // of an image that is a list of words
export const TABLE_UNIT = 8; // texture units, after those of a kernel's images
export const UNIFORMS_UNIT = 9;

const SHADER_OPENING = `#version 300 es
precision highp float;
precision highp int;
precision highp usampler2DArray;
precision mediump sampler2DArray;
`;

const WHOLE_SCREEN = `${SHADER_OPENING}
out vec2 across;
void main() {
    across = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * across - 1.0, 0, 1);
}`;

/** A kernel's rows run from the top, and a screen's from the bottom. */
export const PRESENT_SHADER = `${SHADER_OPENING}
uniform sampler2DArray picture;
uniform vec2 size;
in vec2 across;
out vec4 color;
void main() {
    vec2 pixel = clamp(vec2(across.x, 1.0 - across.y) * size, vec2(0.5), size - 0.5);
    color = texture(picture, vec3(pixel / vec2(textureSize(picture, 0).xy), 0));
    color.rgb *= color.a;
}`;

const NAN_TEST = `${SHADER_OPENING}
uniform uvec2 bits;
out vec4 color;
void main() {
    vec2 pair = uintBitsToFloat(bits);
    vec4 results = vec4(min(pair.x, pair.y), min(pair.y, pair.x), max(pair.x, pair.y), max(pair.y, pair.x));
    color = vec4(equal(floatBitsToUint(results), bits.yyyy));
}`;

/** Resolves after the next task, which is when WebGL updates what can be asked of it. */
export function nextTask() {
  return new Promise((resolve) => setTimeout(resolve));
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {string} text of a fragment shader
 */
export async function linkProgram(gl, text) {
  const program = gl.createProgram();
  const shaders = [WHOLE_SCREEN, text].map((source, index) => {
    const shader = gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER);
    if (!shader) throw new Error("the graphics context is lost");
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  const parallel = gl.getExtension("KHR_parallel_shader_compile");
  do await nextTask();
  while (parallel && gl.getProgramParameter(program, parallel.COMPLETION_STATUS_KHR) === false);
  const isLinked = gl.getProgramParameter(program, gl.LINK_STATUS);
  const log = isLinked ? "" : gl.getShaderInfoLog(shaders[1]) || gl.getProgramInfoLog(program);
  for (const shader of shaders) gl.deleteShader(shader);
  if (isLinked) return program;
  gl.deleteProgram(program);
  throw new Error(`this browser cannot compile the scene's shader: ${log}`);
}

/** Whether min and max ignore a NaN operand, as on most GPUs. @param {WebGL2RenderingContext} gl */
export async function minimumIgnoresNaN(gl) {
  const program = await linkProgram(gl, NAN_TEST);
  const pixel = new Uint8Array(4);
  gl.useProgram(program);
  gl.uniform2ui(gl.getUniformLocation(program, "bits"), 0x7fc00000, 0x3f800000);
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  gl.viewport(0, 0, 1, 1);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.deleteProgram(program);
  return pixel.every((channel) => channel === 255);
}

/** @param {boolean} isNative */
function declareExtremes(isNative) {
  if (isNative) return "#define least min\n#define greatest max";
  return `float least(float a, float b) { bool take = a < b, skip = isnan(b); return take || skip ? a : b; }
float greatest(float a, float b) { bool take = a > b, skip = isnan(b); return take || skip ? a : b; }`;
}

/** @param {string} name */
function declareWords(name) {
  return `uniform usampler2DArray ${name}_words;
uint read_${name}(int at) { return texelFetch(${name}_words, ivec3(at % ${WORDS_A_ROW}, at / ${WORDS_A_ROW}, 0), 0).x; }`;
}

/** @param {number} count */
function declareUniformBlock(count) {
  return `layout(std140) uniform Uniforms { uvec4 uniforms[${Math.ceil(count / 4) || 1}]; };
#define read_uniform(slot) uniforms[slot / 4][slot % 4]`;
}

/** @param {number} image */
function declareImage(image) {
  return `uniform usampler2DArray image_${image};
uniform ivec2 last_${image};
vec4 fetch_${image}(int x, int y, int vector) {
    return uintBitsToFloat(texelFetch(image_${image}, ivec3(clamp(ivec2(x, y), ivec2(0), last_${image}), vector), 0));
}`;
}

/** @param {Kernel} kernel @param {boolean} isShown */
function declareMain(kernel, isShown) {
  const vectors = Array.from({ length: Math.ceil(kernel.channels / 4) }, (_, index) => index);
  const stores = isShown
    ? "pixel[0] = vec4(bits[0].xxxx >> uvec4(0, 8, 16, 24) & 255u) / 255.0;"
    : vectors.map((index) => `pixel[${index}] = bits[${index}];`).join("\n    ");
  const burns = Object.keys(kernel.loops).length > 0;
  return `layout(location = 0) out ${isShown ? "vec4" : "uvec4"} pixel[${vectors.length}];
uniform bool reports_fault;
void main() {
    uvec4 bits[] = run_kernel(int(gl_FragCoord.x), int(gl_FragCoord.y));
    ${burns ? "bits[0].x = reports_fault ? uint(fault) : bits[0].x;" : ""}
    ${stores}
}`;
}

/**
 * @param {Kernel} kernel
 * @param {string[]} texts the plan's
 * @param {{isShown: boolean, hasNativeExtremes: boolean, hasUniformBlock: boolean, fuel: number}} setting
 */
export function kernelShader(kernel, texts, { isShown, hasNativeExtremes, hasUniformBlock, fuel }) {
  return `${SHADER_OPENING}
${declareExtremes(hasNativeExtremes)}
${hasUniformBlock ? declareUniformBlock(kernel.uniformCount) : declareWords("uniform")}
${kernel.table === null ? "" : declareWords("table")}
${kernel.loads.map(declareImage).join("\n")}
#define ddx dFdx
#define ddy dFdy
int fault = 0;
int starting_fuel() { return fault == 0 ? ${fuel} : 0; }
void note_fuel(int fuel, int site) { bool dry = fuel < 0, first = fault == 0; fault = dry && first ? site : fault; }
${kernel.texts.map((index) => texts[index]).join("")}
${declareMain(kernel, isShown)}`;
}
