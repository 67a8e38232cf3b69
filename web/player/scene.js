// A plan's state on the host: its uniforms, and the functions that run between frames.

import { finestMove, reachOf, viewingDistance } from "./camera.js";
import { Interpreter } from "./interpreter.js";
import { decodeBlobs } from "./plan.js";
import { clamp } from "./vector.js";

/** @import { Camera, Plan, Size, Slots } from "./plan.js" */

export const FRAME_RATE = 60;

export class Scene {
  /** @param {Plan} plan */
  constructor(plan) {
    this.plan = plan;
    this.blobs = decodeBlobs(plan);
    this.words = this.blobs[plan.uniforms.words].slice();
    this.floats = new Float32Array(this.words.buffer);
    this.interpreter = new Interpreter(plan, this.blobs, this.words);
  }

  /**
   * Writes as many values as the uniform has room for, if there is one of that name.
   * @param {Slots} slots
   * @param {string} name
   * @param {number[]} values
   */
  store(slots, name, values) {
    if (!Object.hasOwn(slots, name)) return;
    const [slot, size, type] = slots[name];
    (type === "float" ? this.floats : this.words).set(values.slice(0, size), slot);
  }

  /** Sets uniforms of the renderer's. @param {Record<string, number[]>} values */
  setRenderer(values) {
    for (const name in values) this.store(this.plan.uniforms.renderer, name, values[name]);
  }

  /** Sets uniforms of the author's, in each pass. @param {Iterable<[string, number[]]>} entries */
  setOwn(entries) {
    for (const [name, values] of entries)
      for (const { slots } of this.plan.uniforms.programs) this.store(slots, name, values);
  }

  /** @param {number} time @param {Size} size */
  setTime(time, size, frame = Math.round(time * FRAME_RATE), step = 1 / FRAME_RATE) {
    const clocks = { iTime: [time], iGlobalTime: [time], iFrame: [frame], iTimeDelta: [step], iFrameRate: [1 / step] };
    this.setOwn(Object.entries({ ...clocks, iResolution: [...size, 1] }));
  }

  /** Follows any change of a uniform. */
  hoist() {
    for (const [prelude, slot] of this.plan.uniforms.preludes) this.words.set(this.interpreter.run(prelude), slot);
  }

  /** The scene's own camera. @param {number} time @param {Size} size @returns {Camera} */
  cameraAt(time, size) {
    const { cameraFunction, frame } = this.plan;
    if (!cameraFunction) return frame.camera;
    this.setTime(time, size);
    const outputs = this.interpreter.run(cameraFunction.function, this.blobs[cameraFunction.viewpoint]);
    const numbers = [...new Float32Array(outputs.buffer)];
    const decided = Object.entries(cameraFunction.fields).map(([field, first]) => [
      field,
      Array.isArray(frame.camera[/** @type {keyof Camera} */ (field)])
        ? numbers.slice(first, first + 3)
        : numbers[first],
    ]);
    return { ...frame.camera, ...Object.fromEntries(decided) };
  }

  /**
   * The distance to the nearest surface, each second, so that a dive into a fractal magnifies at a steady rate.
   * @param {Camera} camera
   */
  flightSpeed(camera, point = camera.eye) {
    if (this.plan.field === null) return viewingDistance(camera);
    const outputs = this.interpreter.run(this.plan.field, new Uint32Array(Float32Array.from(point).buffer));
    const [clearance] = new Float32Array(outputs.buffer);
    if (!Number.isFinite(clearance)) return viewingDistance(camera);
    return clamp(Math.abs(clearance), finestMove(point), reachOf(camera));
  }
}
