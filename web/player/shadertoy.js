// Draws the frames of a Shadertoy shader: gives its uniforms the values that src/plan/shadertoy_inputs.c does,
// and steps its buffers as src/device/player.c does.

import { viewOf } from "./camera.js";
import { finish } from "./device.js";
import { finestSize } from "./images.js";
import { cameraToWorld } from "./sampler.js";
import { FRAME_RATE } from "./scene.js";

/** @import { View } from "./camera.js" */
/** @import { Device, Work } from "./device.js" */
/** @import { ShaderFacts, Size } from "./plan.js" */
/** @import { Moment } from "./sampler.js" */

const KEY_COUNT = 256;

/** The mouse and the keyboard. A tap that is over between two frames still counts for one. */
export class ShaderInput {
  /** In shares of the picture, from its bottom left. */
  pointer = [0, 0];
  click = [0, 0];
  /** @type {Set<number | "button">} */
  held = new Set();
  /** @type {Set<number | "button">} since the last frame */
  pressed = new Set();
  /** @type {Set<number | "button">} */
  toggled = new Set();

  /** @param {number | "button"} key a keyCode @param {boolean} isDown */
  set(key, isDown) {
    if (!isDown) return void this.held.delete(key);
    if (this.held.has(key)) return;
    this.held.add(key);
    this.pressed.add(key);
    if (!this.toggled.delete(key)) this.toggled.add(key);
  }

  /** @param {Size} size */
  mouse([width, height]) {
    const isNew = this.pressed.has("button");
    const signs = [1, 1, isNew || this.held.has("button") ? 1 : -1, isNew ? 1 : -1];
    return [...this.pointer, ...this.click].map((share, i) => signs[i] * Math.round(share * (i % 2 ? height : width)));
  }

  keyboardTexels() {
    const rows = [new Set([...this.held, ...this.pressed]), this.pressed, this.toggled];
    return Uint32Array.from({ length: 3 * KEY_COUNT }, (_, at) =>
      rows[Math.floor(at / KEY_COUNT)].has(at % KEY_COUNT) ? 0xff0000ff : 0xff000000,
    );
  }
}

/** @param {View} view */
function projectionOf({ window: [left, top, width, height] }) {
  const centre = [(2 * left) / width + 1, (2 * top) / height - 1];
  return [2 / width, 0, 0, 0, 0, 2 / height, 0, 0, ...centre, -1, -1, 0, 0, 0, 0];
}

/** @param {number} time */
function frameAt(time) {
  return Math.max(Math.round(time * FRAME_RATE), 0);
}

function dateNow() {
  const now = new Date();
  const seconds = 3600 * now.getHours() + 60 * now.getMinutes() + now.getSeconds() + now.getMilliseconds() / 1000;
  return [now.getFullYear(), now.getMonth(), now.getDate(), seconds];
}

export class ShaderSampler {
  /** @type {{index: number, time: number, size: Size} | null} the frame that the buffers hold */
  #reached = null;

  /** @param {Device} device @param {ShaderFacts} facts @param {ShaderInput} input */
  constructor(device, facts, input) {
    this.device = device;
    this.facts = facts;
    this.input = input;
    this.steps = device.plan.passes.color;
  }

  /** @param {Moment} moment @param {Size} size */
  setUniforms(moment, size, time = moment.time, index = frameAt(time)) {
    const { scene, plan } = this.device;
    const { cubeSide, keyboard } = this.facts;
    const view = moment.view ?? viewOf(moment.cameraAt(time, size), "perspective", size);
    scene.setRenderer({ frame_size: size, region: [0, 0, ...size] });
    scene.setRenderer({ camera_to_world: cameraToWorld(view), projection: projectionOf(view) });
    const step = moment.isPlaying && this.#reached ? time - this.#reached.time : 0;
    scene.setTime(time, size, index, step > 0 ? step : undefined);
    const rest = { iChannelTime: Array(4).fill(time), iSampleRate: [44100], iDate: dateNow() };
    scene.setOwn(Object.entries({ ...rest, iMouse: this.input.mouse(size) }));
    for (const { slots, channels = [], isCube } of plan.uniforms.programs) {
      const sizes = channels.map((image) => finestSize(plan.images[image], size));
      scene.store(
        slots,
        "iChannelResolution",
        sizes.flatMap(([x, y, layers]) => [x, y, layers === 6 ? 1 : layers]),
      );
      if (isCube) scene.store(slots, "iResolution", [cubeSide, cubeSide, 1]);
    }
    if (keyboard) this.device.image(keyboard, size).write(this.input.keyboardTexels());
    scene.hoist();
  }

  /** @param {Size} size */
  #restart(size) {
    this.device.releaseImages();
    this.#reached = null;
    finish(this.device.run(this.steps, "setUp", size));
  }

  /**
   * A frame of buffers that feed back is never left half done.
   * @param {Moment} moment
   * @param {Size} size
   * @param {number} time
   */
  #advance(moment, size, time) {
    const index = this.#reached ? this.#reached.index + 1 : 0;
    this.setUniforms(moment, size, time, index);
    finish(this.device.run(this.steps, "advance", size));
    this.#reached = { index, time, size };
    this.input.pressed.clear();
  }

  /**
   * While it plays, buffers advance once a picture. A paused time is reached at 60 frames a second.
   * @param {Moment} moment
   * @param {Size} size
   * @returns {Work}
   */
  *#remember(moment, size) {
    const reached = this.#reached;
    if (!reached || moment.time < reached.time || String(size) !== String(reached.size)) this.#restart(size);
    const first = this.#reached ? frameAt(this.#reached.time) + 1 : 0;
    for (let frame = first; !moment.isPlaying && frame < frameAt(moment.time); frame++) {
      this.#advance(moment, size, frame / FRAME_RATE);
      yield size[0] * size[1];
    }
    this.#advance(moment, size, moment.time);
  }

  /** A shader has just the one sample. @param {Moment} moment @param {Size} size @returns {Work} */
  *draw(moment, size) {
    if (moment.isSecondEye) {
      this.setUniforms(moment, size, moment.time, this.#reached?.index);
    } else if (this.facts.hasMemory) {
      yield* this.#remember(moment, size);
    } else {
      if (!this.#reached) this.#restart(size);
      this.setUniforms(moment, size);
      this.#reached = { index: frameAt(moment.time), time: moment.time, size };
      this.input.pressed.clear();
      yield* this.device.run(this.steps, "advance", size);
    }
    yield* this.device.run(this.steps, "sample", size);
  }
}
