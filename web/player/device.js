// Runs a plan's steps in WebGL2. It knows nothing of what they compute.

import { DeviceImage, finestSize, imageSize } from "./images.js";
import { kernelShader, linkProgram, TABLE_UNIT, UNIFORMS_UNIT } from "./programs.js";

/** @import { Size, Step } from "./plan.js" */
/** @import { Scene } from "./scene.js" */
/** @import { GraphicsScreen } from "./screen.js" */

/**
 * @typedef {object} Program
 * @property {WebGLProgram} handle
 * @property {(WebGLUniformLocation | null)[]} lastPixels beside the kernel's loads
 * @property {WebGLUniformLocation | null} reportsFault
 */

/** @typedef {Generator<number, void>} Work that yields how many pixels it has drawn, wherever it can be paused */

const BAND_ROWS = 16; // bands are multiples of this, which keeps quads and tiles whole

export class Device {
  /** @type {Program[]} */
  #programs = [];
  /** @type {Promise<void>[]} */
  #compilations = [];
  /** @type {Map<number | string, DeviceImage>} by the plan's index, or by what else it is for */
  #images = new Map();
  /** How many pixels a draw call may cover, so that the browser can go on answering. */
  bandPixels = Infinity;

  /** @param {GraphicsScreen} screen @param {Scene} scene */
  constructor(screen, scene) {
    const { gl } = screen;
    this.screen = screen;
    this.gl = gl;
    this.scene = scene;
    this.plan = scene.plan;
    this.hasUniformBlock = scene.words.length <= screen.mostBlockWords;
    this.uniformBuffer = gl.createBuffer();
    gl.bindBuffer(gl.UNIFORM_BUFFER, this.uniformBuffer);
    gl.bufferData(gl.UNIFORM_BUFFER, 16 * Math.ceil(scene.words.length / 4), gl.DYNAMIC_DRAW);
  }

  async destroy() {
    this.releaseImages();
    this.gl.deleteBuffer(this.uniformBuffer);
    await Promise.allSettled(this.#compilations);
    this.#programs.forEach(({ handle }) => this.gl.deleteProgram(handle));
  }

  /** Each is made again when it is next used, as the plan says that it starts. */
  releaseImages() {
    for (const image of this.#images.values()) image.release();
    this.#images.clear();
  }

  // ---- Kernels ----

  /** @param {Step[]} steps */
  async compile(steps) {
    await Promise.all(steps.map((step) => (this.#compilations[step.kernel] ??= this.#compileKernel(step))));
  }

  /** @param {Step} step */
  async #compileKernel(step) {
    const { gl, plan, hasUniformBlock } = this;
    const kernel = plan.kernels[step.kernel];
    const { hasNativeExtremes } = this.screen;
    const setting = { isShown: step.stage === "show", hasNativeExtremes, hasUniformBlock, fuel: plan.fuel };
    const handle = await linkProgram(gl, kernelShader(kernel, plan.texts, setting));
    const locate = (/** @type {string} */ name) => gl.getUniformLocation(handle, name);
    gl.useProgram(handle);
    for (const image of kernel.loads) gl.uniform1i(locate(`image_${image}`), image);
    gl.uniform1i(locate("table_words"), TABLE_UNIT);
    gl.uniform1i(locate("uniform_words"), UNIFORMS_UNIT);
    const lastPixels = kernel.loads.map((image) => locate(`last_${image}`));
    this.#programs[step.kernel] = { handle, lastPixels, reportsFault: locate("reports_fault") };
  }

  // ---- Images ----

  /** @param {number | string} key @param {() => DeviceImage} create */
  #keep(key, create) {
    const image = this.#images.get(key) ?? create();
    this.#images.set(key, image);
    return image;
  }

  /** @param {number} index or its complement, for that image's spare @param {Size} frame */
  image(index, frame, isShown = false) {
    const planned = Math.max(index, ~index);
    const { channels, texels } = this.plan.images[planned];
    const size = imageSize(this.plan, planned, frame);
    return this.#keep(index, () => {
      const image = new DeviceImage(this.gl, channels, isShown).resize(size);
      if (texels !== undefined) image.write(this.scene.blobs[texels]);
      return image;
    }).resize(size);
  }

  /** Two images change places. @param {number} first @param {number} second @param {Size} frame */
  trade(first, second, frame) {
    const [a, b] = [first, second].map((index) => this.image(index, frame));
    this.#images.set(first, b).set(second, a);
  }

  /** WebGL does not let a draw read its own target, so such a step draws into a spare. @param {Step} step */
  #targetOf({ kernel, output, sources }) {
    return this.plan.kernels[kernel].loads.some((image) => sources[image] === output) ? ~output : output;
  }

  // ---- Steps ----

  /** Returns the image to draw into. @param {Step} step @param {Size} frame */
  #bind(step, frame) {
    const { gl, plan, scene } = this;
    const { loads, table } = plan.kernels[step.kernel];
    const { level } = plan.images[step.output];
    const target = this.image(this.#targetOf(step), frame, step.stage === "show");
    const sources = loads.map((image) => this.image(step.sources[image], frame));
    const list = (/** @type {Uint32Array} */ words) => new DeviceImage(gl, 1).writeList(words);
    if (table !== null) this.#keep(`table ${table}`, () => list(scene.blobs[table])).bind(TABLE_UNIT);

    if (plan.shader) scene.setRenderer({ step_size: finestSize(plan.images[step.output], frame), step_level: [level] });
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, this.uniformBuffer);
    if (this.hasUniformBlock) gl.bufferSubData(gl.UNIFORM_BUFFER, 0, scene.words);
    else
      this.#keep("uniforms", () => new DeviceImage(gl, 1))
        .writeList(scene.words)
        .bind(UNIFORMS_UNIT);

    const program = this.#programs[step.kernel];
    gl.useProgram(program.handle);
    sources.forEach((source, i) => {
      source.bind(loads[i]);
      gl.uniform2i(program.lastPixels[i], source.size[0] - 1, source.size[1] - 1);
    });
    target.target();
    return target;
  }

  /** @param {Step} step @param {Size} frame @returns {Work} */
  *#runStep(step, frame) {
    const [width, height] = imageSize(this.plan, step.output, frame);
    for (let top = 0, rows; top < height; top += rows) {
      rows = Math.min(BAND_ROWS * Math.ceil(this.bandPixels / width / BAND_ROWS), height - top);
      this.#bind(step, frame);
      this.gl.viewport(0, top, width, rows);
      this.gl.drawArrays(this.gl.TRIANGLES, 0, 3);
      if (top + rows === height) {
        this.trade(step.output, this.#targetOf(step), frame);
        if (step.tradesWith) this.trade(step.output, step.tradesWith, frame);
      }
      yield step.stage === "show" ? 0 : width * rows;
    }
  }

  /** @param {Step[]} steps @param {Step["stage"]} stage @param {Size} frame @returns {Work} */
  *run(steps, stage, frame) {
    for (const step of steps) if (step.stage === stage) yield* this.#runStep(step, frame);
  }

  /** The picture, as a screen shows it. @param {Step[]} steps @param {Size} frame */
  show(steps, frame) {
    finish(this.run(steps, "show", frame));
    return this.image(steps[steps.length - 1].output, frame);
  }

  /**
   * Draws a tiny frame, and fails if a loop in it runs out of fuel: at full size that would hang the GPU.
   * @param {Step[]} steps
   * @param {Size} frame
   */
  async checkLoops(steps, frame) {
    const { gl, plan } = this;
    const faults = new Uint32Array(4 * frame[0] * frame[1]);
    for (const step of steps.filter(({ stage }) => stage !== "show")) {
      const { loops } = plan.kernels[step.kernel];
      if (Object.keys(loops).length) {
        const target = this.#bind(step, frame);
        gl.viewport(0, 0, ...frame);
        gl.uniform1i(this.#programs[step.kernel].reportsFault, 1);
        gl.drawArrays(gl.TRIANGLES, 0, 3);
        gl.uniform1i(this.#programs[step.kernel].reportsFault, 0);
        await this.screen.finished();
        target.target();
        gl.readPixels(0, 0, ...frame, gl.RGBA_INTEGER, gl.UNSIGNED_INT, faults.fill(0));
        const site = faults.find((word, i) => i % 4 === 0 && word in loops);
        if (site) throw new Error(`${loops[site]}: error: this loop does not end`);
      }
      finish(this.#runStep(step, frame));
    }
  }
}

/** Runs work to its end. @param {Work} work */
export function finish(work) {
  while (!work.next().done);
}
