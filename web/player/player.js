// A scene on a canvas: what is being looked at, and the loop that keeps the picture up with it.
// It sends "plan" for a new scene, "change" when the view changes, "frame" after each piece of drawing,
// and "trouble" when that text changes.

import { Painter } from "./painter.js";
import { Scene } from "./scene.js";
import { GraphicsScreen } from "./screen.js";
import { ShaderInput } from "./shadertoy.js";

/** @import { Camera, Plan, Size } from "./plan.js" */
/** @import { Moment } from "./sampler.js" */

/**
 * @typedef {object} PlayerState
 * @property {{eye: number[], target: number[]} | null} pose or null to follow the scene's own camera
 * @property {Map<string, number[]>} values of the parameters that have been changed
 * @property {number} time
 * @property {boolean} isPlaying
 * @property {string} pass
 */

const MOST_PIXELS = 3840 * 2160;
const NO_WEBGL =
  "This page draws with WebGL2, which this browser lacks or has turned off. Turn on hardware acceleration in " +
  "its settings, or open the page in a current Chrome, Edge, Firefox or Safari.";

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {Plan} plan @returns {PlayerState} */
export function openingState({ frame, usesTime }) {
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  return {
    pose: null,
    values: new Map(),
    time: frame.time,
    isPlaying: usesTime && !frame.time && !isCalm,
    pass: frame.pass,
  };
}

/** What an edit leaves of the state: a parameter whose declaration has changed starts again. @param {PlayerState} state @param {Plan} before @param {Plan} after */
function carryState(state, before, after) {
  /** @type {(plan: Plan, name: string) => string} */
  const declared = ({ parameters }, name) => {
    const parameter = parameters.find((candidate) => candidate.name === name);
    return `${parameter?.type} ${parameter?.value}`;
  };
  return {
    ...state,
    values: new Map([...state.values].filter(([name]) => declared(before, name) === declared(after, name))),
    isPlaying: after.usesTime && (before.usesTime ? state.isPlaying : openingState(after).isPlaying),
    pass: Object.hasOwn(after.passes, state.pass) ? state.pass : "color",
  };
}

export class Player extends EventTarget {
  /** @type {Scene | null} */
  scene = null;
  /** @type {Painter | null} */
  painter = null;
  /** @type {PlayerState} */
  state = { pose: null, values: new Map(), time: 0, isPlaying: false, pass: "color" };
  input = new ShaderInput();
  /** Why there is no picture, or "". */
  trouble = "";
  /** @type {Set<(seconds: number) => void>} called before each frame, and keeping frames coming */
  movers = new Set();
  /** A headset has taken over the drawing. */
  isSuspended = false;

  /** @type {Promise<GraphicsScreen> | null} */
  #screen = null;
  #loads = 0;
  #isStale = false;
  #isPainting = false;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    super();
    this.canvas = canvas;
    // The picture is kept so that the browser's "Save image" has it.
    this.gl = canvas.getContext("webgl2", {
      antialias: false,
      depth: false,
      preserveDrawingBuffer: true,
      powerPreference: "high-performance",
    });
    if (!this.gl) this.trouble = NO_WEBGL;
    canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault();
      this.painter = this.#screen = null;
      this.report("The browser has reset its graphics. The picture will return when it is ready.");
    });
    canvas.addEventListener("webglcontextrestored", () => {
      if (this.scene) this.load(this.scene.plan).catch((error) => this.report(messageOf(error)));
    });
    new ResizeObserver(() => this.update()).observe(canvas);
  }

  /**
   * Shows a plan. If it cannot be drawn this fails, and the last one stays. A later call overtakes an earlier.
   * @param {Plan} plan
   * @param {PlayerState} [state] to start from; by default, what the last plan had
   */
  async load(plan, state) {
    if (!this.gl) throw new Error(NO_WEBGL);
    const turn = ++this.#loads;
    const scene = new Scene(plan);
    const current = () => state ?? (this.scene ? carryState(this.state, this.scene.plan, plan) : openingState(plan));
    const painter = await this.#preparePainter(this.gl, scene, current());
    if (turn !== this.#loads) return void painter?.device.destroy();
    this.painter?.device.destroy();
    Object.assign(this, { state: current(), scene, painter });
    if (painter) this.report("");
    this.dispatchEvent(new Event("plan"));
    this.update();
  }

  /** Null if the context is lost. @param {WebGL2RenderingContext} gl @param {Scene} scene @param {PlayerState} state */
  async #preparePainter(gl, scene, state) {
    let painter = null;
    try {
      painter = new Painter(await (this.#screen ??= GraphicsScreen.open(gl)), scene, this.input);
      await painter.prepare(momentOf(scene, state));
      return gl.isContextLost() ? null : painter;
    } catch (error) {
      painter?.device.destroy();
      if (!gl.isContextLost()) throw error;
      return (this.#screen = null);
    }
  }

  /** Changes the state, and draws it. @param {Partial<PlayerState>} change */
  update(change = {}) {
    this.state = { ...this.state, ...change };
    this.#isStale = true;
    this.dispatchEvent(new Event("change"));
    if (!this.#isPainting) this.#paint();
  }

  /** @param {(camera: Camera) => Camera} move */
  moveCamera(move) {
    if (!this.scene) return;
    const { eye, target } = move(this.moment(this.scene).cameraAt(this.state.time, this.fullSize()));
    this.update({ pose: { eye, target } });
  }

  /** @param {Scene} scene */
  moment(scene) {
    return momentOf(scene, this.state);
  }

  /** Advances time, and whatever is moving the camera. @param {number} seconds */
  tick(seconds) {
    if (this.state.isPlaying) this.update({ time: this.state.time + seconds });
    for (const mover of this.movers) mover(Math.min(seconds, 0.25));
  }

  /** Resolves when the picture has all its samples, and fails if there can be none. */
  async settled() {
    while (this.#isPainting || !this.painter?.shown.samples) {
      if (this.trouble) throw new Error(this.trouble);
      await new Promise(requestAnimationFrame);
    }
  }

  /** @returns {Size} */
  fullSize() {
    const { clientWidth, clientHeight } = this.canvas;
    const densest = this.scene?.plan.shader?.hasMemory ? 1 : 2;
    const density = Math.min(devicePixelRatio, densest, Math.sqrt(MOST_PIXELS / (clientWidth * clientHeight)));
    return [Math.round(density * clientWidth) || 1, Math.round(density * clientHeight) || 1];
  }

  /** Says why there is no picture. @param {string} trouble */
  report(trouble) {
    this.trouble = trouble;
    this.dispatchEvent(new Event("trouble"));
  }

  /** Runs until there is nothing left to draw. */
  async #paint() {
    const LONGEST_STEP = 1; // seconds: more than this is a tab that was hidden
    this.#isPainting = true;
    for (let last = performance.now(); this.#hasWork(); this.dispatchEvent(new Event("frame"))) {
      await new Promise(requestAnimationFrame);
      const now = performance.now();
      this.tick(Math.min((now - last) / 1000, LONGEST_STEP));
      last = now;
      await this.#paintOnce().catch((error) => {
        if (this.gl?.isContextLost()) return;
        this.state.isPlaying = false;
        this.report(messageOf(error));
      });
    }
    this.#isPainting = false;
    this.dispatchEvent(new Event("frame"));
  }

  #hasWork() {
    if (!this.painter || this.isSuspended) return false;
    return this.#isStale || this.state.isPlaying || this.movers.size > 0 || !this.painter.isResting;
  }

  async #paintOnce() {
    const { painter, scene, state } = this;
    if (!painter || !scene || this.isSuspended) return;
    if (!this.#isStale) return painter.refine();
    this.#isStale = false;
    await painter.device.compile(scene.plan.passes[state.pass]);
    if (painter === this.painter) await painter.start(momentOf(scene, state), this.fullSize());
  }
}

/** Also gives the scene its parameters. @param {Scene} scene @param {PlayerState} state @returns {Moment} */
function momentOf(scene, { pose, values, time, isPlaying, pass }) {
  scene.setOwn(scene.plan.parameters.map(({ name, value }) => [name, values.get(name) ?? value]));
  return { pass, time, isPlaying, cameraAt: (instant, size) => ({ ...scene.cameraAt(instant, size), ...pose }) };
}
