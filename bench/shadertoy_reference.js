// Draws Shadertoy shaders that need no media in WebGL2, as the site does, and leaves the pictures in the page.
// shadertoy.py defines JOBS, WIDTH and HEIGHT.

const HEADER = `#version 300 es
precision highp float; precision highp int; precision highp sampler2D;
#define HW_PERFORMANCE 1
uniform vec3 iResolution, iChannelResolution[4]; uniform vec4 iMouse, iDate; uniform int iFrame;
uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
out vec4 reference_out;
void st_assert(bool holds) {} void st_assert(bool holds, int color) {}
`;
const FOOTER = `
void main() { vec4 reference = vec4(0, 0, 0, 1); mainImage(reference, gl_FragCoord.xy); reference_out = reference; }`;
const VERTEX = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`;

const gl = document.createElement("canvas").getContext("webgl2");
gl.getExtension("EXT_color_buffer_float");
gl.getExtension("OES_texture_float_linear");

/** @param {string} code @returns {WebGLProgram} */
function compile(code) {
  const program = gl.createProgram();
  for (const [kind, text] of [
    [gl.VERTEX_SHADER, VERTEX],
    [gl.FRAGMENT_SHADER, HEADER + code + FOOTER],
  ]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error("it does not compile");
  return program;
}

/** A texture of zeros, and a framebuffer that draws into it. @param {number} format */
function createTarget(format, width = WIDTH, height = HEIGHT) {
  const texture = gl.createTexture(),
    framebuffer = gl.createFramebuffer();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1 + Math.floor(Math.log2(Math.max(width, height))), format, width, height);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  return { texture, framebuffer, size: [width, height, 1] };
}

/** @param {WebGLProgram} program @param {object[]} inputs @param {(input: object) => object} targetOf */
function bindInputs(program, inputs, targetOf) {
  for (let channel = 0; channel < 4; channel++) {
    const input = inputs.find((candidate) => candidate.channel === channel);
    gl.uniform1i(gl.getUniformLocation(program, `iChannel${channel}`), channel);
    gl.activeTexture(gl.TEXTURE0 + channel);
    gl.bindTexture(gl.TEXTURE_2D, input ? targetOf(input).texture : null);
    if (!input) continue;
    gl.uniform3fv(gl.getUniformLocation(program, `iChannelResolution[${channel}]`), targetOf(input).size);
    const { filter, wrap } = input.sampler,
      sampler = gl.createSampler();
    const near = filter === "nearest" ? gl.NEAREST : gl.LINEAR;
    if (filter === "mipmap") gl.generateMipmap(gl.TEXTURE_2D);
    gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, near);
    gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, filter === "mipmap" ? gl.LINEAR_MIPMAP_LINEAR : near);
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
      gl.samplerParameteri(sampler, axis, wrap === "repeat" ? gl.REPEAT : gl.CLAMP_TO_EDGE);
    gl.bindSampler(channel, sampler);
  }
}

/** @param {WebGLProgram} program @param {number} frame */
function setUniforms(program, frame) {
  const at = (name) => gl.getUniformLocation(program, name),
    time = frame / 60;
  gl.uniform3f(at("iResolution"), WIDTH, HEIGHT, 1);
  gl.uniform4f(at("iDate"), 2020, 1, 1, 36600 + time);
  gl.uniform1i(at("iFrame"), frame);
  gl.uniform1fv(at("iChannelTime"), [time, time, time, time]);
  const numbers = { iTime: time, iTimeDelta: 1 / 60, iFrameRate: 60, iSampleRate: 44100 };
  for (const [name, value] of Object.entries(numbers)) gl.uniform1f(at(name), value);
}

/** @param {{passes: object[], frame: number}} job @returns {string} RGBA bytes from the bottom row, in base 64 */
function draw({ passes, frame: last }) {
  const common = passes.find((pass) => pass.type === "common")?.code ?? "";
  const drawn = ["buffer", "image"].flatMap((type) => passes.filter((pass) => pass.type === type));
  const programs = drawn.map((pass) => compile(`${common}\n${pass.code}`));
  const buffers = Object.fromEntries(
    [257, 258, 259, 260].map((id) => [id, [0, 1].map(() => createTarget(gl.RGBA32F))]),
  );
  const keyboard = createTarget(gl.R8, 256, 3),
    screen = createTarget(gl.RGBA8);
  gl.viewport(0, 0, WIDTH, HEIGHT);
  for (let frame = drawn.length > 1 ? 0 : last; frame <= last; frame++)
    drawn.forEach((pass, index) => {
      if (pass.type === "image" && frame < last) return;
      const pair = pass.type === "buffer" ? buffers[pass.outputs[0].id] : [screen, screen];
      gl.useProgram(programs[index]);
      setUniforms(programs[index], frame);
      bindInputs(programs[index], pass.inputs, (input) => (input.ctype === "buffer" ? buffers[input.id][0] : keyboard));
      gl.bindFramebuffer(gl.FRAMEBUFFER, pair[1].framebuffer);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      pair.reverse();
    });
  const bytes = new Uint8Array(4 * WIDTH * HEIGHT);
  gl.readPixels(0, 0, WIDTH, HEIGHT, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  return gl.isContextLost() ? "" : btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

document.documentElement.textContent = `PICTURES:${JOBS.map((job) => {
  try {
    return draw(job);
  } catch {
    return "";
  }
}).join(",")}:END`;
