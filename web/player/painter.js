// Paints one plan on the canvas. A view that has changed gets one sample, at the size that holds the frame rate.
// At rest it is drawn at full size and then with all its samples, in slices that any change cuts short.

import { Device } from "./device.js";
import { Resolution } from "./resolution.js";
import { SceneSampler } from "./sampler.js";
import { ShaderSampler } from "./shadertoy.js";

/** @import { Work } from "./device.js" */
/** @import { Size } from "./plan.js" */
/** @import { Moment } from "./sampler.js" */
/** @import { Scene } from "./scene.js" */
/** @import { GraphicsScreen } from "./screen.js" */
/** @import { ShaderInput } from "./shadertoy.js" */

const TIMED_BUDGET = 14; // milliseconds a frame
const UNTIMED_BUDGET = 30; // where a measurement includes the browser's own delays
const SLICE_BUDGET = 40; // at rest

export class Painter {
  /** @type {Work | null} what remains of the picture */
  #work = null;
  #slices = new Resolution(SLICE_BUDGET);
  /** The picture on the canvas. */
  shown = { size: [0, 0], samples: 0 };
  /** What refining has cost since it began, with that many samples already at full size. */
  #refined = { first: 0, milliseconds: 0 };
  /** What one sample of the picture on the canvas takes. */
  timed = { size: [0, 0], milliseconds: 0 };

  /** @param {GraphicsScreen} screen @param {Scene} scene @param {ShaderInput} input */
  constructor(screen, scene, input) {
    const { shader } = scene.plan;
    this.screen = screen;
    this.plan = scene.plan;
    this.device = new Device(screen, scene);
    this.sampler = shader ? new ShaderSampler(this.device, shader, input) : new SceneSampler(this.device);
    this.resolution = new Resolution(screen.timer ? TIMED_BUDGET : UNTIMED_BUDGET);
  }

  get isResting() {
    return !this.#work;
  }

  /** Compiles the moment's pass, and fails if it cannot be drawn. @param {Moment} moment */
  async prepare(moment) {
    /** @type {Size} */
    const tiny = [8, 6];
    const steps = this.plan.passes[moment.pass];
    await this.device.compile(steps);
    this.sampler.setUniforms(moment, tiny);
    await this.device.checkLoops(steps, tiny);
    // Drivers finish compiling at the first draw, which would otherwise pass for a slow frame.
    this.device.show(steps, tiny);
    await this.screen.finished();
  }

  /** @param {Moment} moment @param {Size} size @param {number} samples */
  #present(moment, size, samples) {
    const { canvas } = this.screen.gl;
    const picture = this.device.show(this.plan.passes[moment.pass], size);
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    this.screen.present(picture, null, { x: 0, y: 0, width: size[0], height: size[1] });
    this.shown = { size, samples };
  }

  /** @param {Moment} moment @param {Size} size @param {number} first @param {number} end @returns {Work} */
  *#addSamples(moment, size, first, end) {
    for (let index = first; index < end; index++) {
      yield* this.sampler.draw(moment, size, index);
      this.#present(moment, size, index + 1);
    }
  }

  /** Begins a new picture, and resolves once its first sample is on the canvas. @param {Moment} moment @param {Size} full */
  async start(moment, full) {
    // A change of size would make buffers that feed back start again.
    const remembers = this.plan.shader?.hasMemory;
    const size = remembers ? full : this.resolution.choose(full);
    const samples = moment.pass === "color" ? this.plan.frame.samples : 1;
    const first = size[0] === full[0] && size[1] === full[1] ? 1 : 0;
    this.#work = this.#addSamples(moment, size, 0, 1);
    const milliseconds = await this.#slice(remembers && !moment.isPlaying ? this.#affordablePixels() : Infinity);
    this.#refined = { first, milliseconds: 0 };
    if (this.#work) return;
    this.resolution.record(size[0] * size[1], milliseconds);
    this.timed = { size, milliseconds };
    if (first < samples) this.#work = this.#addSamples(moment, full, first, samples);
  }

  /** Draws a little more of the picture. */
  async refine() {
    const before = this.shown;
    this.#refined.milliseconds += await this.#slice(this.#affordablePixels());
    const { size, samples } = this.shown;
    const { first, milliseconds } = this.#refined;
    if (this.shown !== before && samples > first) this.timed = { size, milliseconds: milliseconds / (samples - first) };
  }

  #affordablePixels() {
    return this.#slices.pixelCost ? SLICE_BUDGET / this.#slices.pixelCost : 1 << 14;
  }

  /** @param {number} limit in pixels */
  async #slice(limit) {
    let pixels = 0;
    const milliseconds = await this.screen.measure(() => {
      while (this.#work && pixels < limit) {
        this.device.bandPixels = limit - pixels;
        const { done, value } = this.#work.next();
        if (done) this.#work = null;
        else pixels += value;
      }
      this.device.bandPixels = Infinity;
    });
    if (pixels) this.#slices.record(pixels, milliseconds);
    return milliseconds;
  }
}
