// Where a headset's room stands in the scene, and how the controllers move it.

import { axesOf, viewingDistance } from "./camera.js";
import { along, clamp, combine, cross, norm, subtract, turnAbout, unit } from "./vector.js";

/** @import { View } from "./camera.js" */
/** @import { Camera } from "./plan.js" */

const DEAD_ZONE = 0.15; // of a stick
const SNAP_ANGLE = Math.PI / 6; // turning in steps is easier on the stomach
const SNAP_PRESS = 0.7;
const SNAP_RELEASE = 0.3;

/** @param {ArrayLike<number>} matrix column-major @param {number} index */
function columnOf(matrix, index) {
  return [0, 1, 2].map((row) => matrix[4 * index + row]);
}

/** @param {XRInputSource | undefined} source in the layout that WebXR calls xr-standard */
function stickOf(source) {
  const axes = source?.gamepad?.axes ?? [];
  const stick = [axes[2] || axes[0] || 0, axes[3] || axes[1] || 0];
  return stick.map((tilt) => (Math.sign(tilt) * Math.max(Math.abs(tilt) - DEAD_ZONE, 0)) / (1 - DEAD_ZONE));
}

export class Rig {
  #hasSnapped = false;

  /** The room starts level, with the head at the camera and facing its way. @param {Camera} camera */
  constructor(camera) {
    const [right] = axesOf(camera);
    const sky = unit(camera.up);
    const distance = viewingDistance(camera);
    this.axes = [right, sky, cross(right, sky)];
    this.origin = camera.eye;
    /** The scene's units in a metre, which put the target from 1 to 8 metres away. */
    this.scale = distance / clamp(distance, 1, 8);
  }

  /** @param {XRRigidTransform} transform */
  place({ matrix }) {
    const [right, up, back, offset] = [0, 1, 2, 3].map((index) => combine(this.axes, columnOf(matrix, index)));
    return { axes: [right, up, back], eye: along(this.origin, offset, this.scale) };
  }

  /** The frustum need not be symmetric. @param {XRView} view @returns {View} */
  viewOf({ transform, projectionMatrix: projection }) {
    const [across, down] = [1 / projection[0], 1 / projection[5]];
    return {
      ...this.place(transform),
      window: [(projection[8] - 1) * across, (projection[9] + 1) * down, 2 * across, 2 * down],
    };
  }

  /**
   * The left stick flies where the head looks. The right one turns, and rises. A trigger hurries, and with no
   * stick tilted flies straight ahead.
   * @param {XRRigidTransform} head
   * @param {XRInputSource[]} sources
   * @param {(point: number[]) => number} speedAt
   * @param {number} seconds
   */
  steer(head, sources, speedAt, seconds) {
    const { axes, eye } = this.place(head);
    const [sideways, backwards] = stickOf(sources.find(({ handedness }) => handedness !== "right"));
    const [turn, sink] = stickOf(sources.find(({ handedness }) => handedness === "right"));
    const trigger = Math.max(0, ...sources.map(({ gamepad }) => gamepad?.buttons[0]?.value ?? 0));
    const tilt = [sideways, Math.abs(sink) > Math.abs(turn) ? -sink : 0, backwards];
    const way = combine([axes[0], this.axes[1], axes[2]], norm(tilt) ? tilt : [0, 0, -trigger]);
    this.#snap(turn, eye);
    if (!norm(way)) return;
    const haste = norm(tilt) ? 1 + 3 * trigger : 1;
    this.origin = along(this.origin, way, speedAt(eye) * (1 - Math.exp(-haste * seconds)));
  }

  /** @param {number} tilt @param {number[]} pivot */
  #snap(tilt, pivot) {
    this.#hasSnapped &&= Math.abs(tilt) > SNAP_RELEASE;
    if (this.#hasSnapped || Math.abs(tilt) < SNAP_PRESS) return;
    this.#hasSnapped = true;
    const turn = (/** @type {number[]} */ arm) => turnAbout(arm, this.axes[1], -Math.sign(tilt) * SNAP_ANGLE);
    this.origin = along(pivot, turn(subtract(this.origin, pivot)), 1);
    this.axes = this.axes.map(turn);
  }
}
