// Draws the samples of a scene: gives the renderer's uniforms the values that src/plan/inputs.c does.

import { reachOf, viewingDistance, viewOf } from "./camera.js";
import { along, combine } from "./vector.js";

/** @import { View } from "./camera.js" */
/** @import { Device, Work } from "./device.js" */
/** @import { Camera, Size } from "./plan.js" */

/**
 * @typedef {object} Moment what a picture shows
 * @property {string} pass
 * @property {number} time
 * @property {boolean} isPlaying
 * @property {(time: number, size: Size) => Camera} cameraAt
 * @property {View} [view] a headset's, in place of the camera's own
 * @property {boolean} [isSecondEye]
 */

/** Van der Corput's sequence. @param {number} index @param {number} base */
function radicalInverse(index, base) {
  let inverse = 0;
  for (let place = 1 / base; index; index = Math.floor(index / base), place /= base) inverse += place * (index % base);
  return inverse;
}

/** Roberts' R2 sequence, taken outwards from the centre. @param {number} index */
function placeInPixel(index) {
  const turn = index % 2 ? (index + 1) / 2 : -index / 2;
  return [0.7548776662466927, 0.5698402909980532].map((step) => 0.5 + step * turn - Math.floor(0.5 + step * turn));
}

/**
 * Moves the eye across the lens, and leaves the plane of focus where it is.
 * @param {View} view
 * @param {Camera} camera
 * @param {number} index
 * @returns {View}
 */
function moveOnLens({ axes, eye, window }, camera, index) {
  const radius = camera.aperture * Math.sqrt(radicalInverse(index, 3));
  const angle = Math.PI * (3 - Math.sqrt(5)) * index;
  const shift = combine(axes, [radius * Math.cos(angle), radius * Math.sin(angle), 0]);
  const back = along(axes[2], shift, 1 / (camera.focus || viewingDistance(camera)));
  return { axes: [axes[0], axes[1], back], eye: along(eye, shift, 1), window };
}

/** Between a slice's contours: 1, 2 or 5 times a power of ten. @param {Camera} camera */
function bandWidth(camera) {
  const most = (viewingDistance(camera) * Math.tan((camera.fov * Math.PI) / 360)) / 10;
  const power = 10 ** Math.floor(Math.log10(most));
  return power * ([5, 2].find((leading) => most >= leading * power) ?? 1);
}

/** @param {View} view */
export function cameraToWorld({ axes, eye }) {
  return [...axes.flatMap((axis) => [...axis, 0]), ...eye, 1];
}

export class SceneSampler {
  /** @param {Device} device */
  constructor(device) {
    this.device = device;
  }

  /** @param {Moment} moment @param {Size} size */
  setUniforms(moment, size, index = 0) {
    const { scene, plan } = this.device;
    const share = radicalInverse(index, 2);
    const time =
      moment.time + (index && moment.cameraAt(moment.time, size).shutter * (share < 0.5 ? share : share - 1));
    const camera = moment.cameraAt(time, size);
    const { projection, tolerance, hitAngle } = plan.frame;
    const view = moment.view ?? viewOf(camera, projection, size);
    const [left, top, width, height] = view.window;
    const distance = viewingDistance(camera);
    scene.setRenderer({
      camera_to_world: cameraToWorld(projection === "panorama" ? view : moveOnLens(view, camera, index)),
      image_to_camera: [width / size[0], -height / size[1], left, top],
      image_height: [size[1]],
      hit_size: [Math.max((tolerance * height) / size[1], hitAngle)],
      far: [reachOf(camera)],
      scene_scale: [Math.max(1, distance / 8)],
      target_distance: [distance],
      window_to_target: [projection === "orthographic" ? 1 : distance],
      band_width: [bandWidth(camera)],
      sample_index: [index],
      sample_position: placeInPixel(index),
    });
    scene.setTime(time, size);
    scene.hoist();
  }

  /** @param {Moment} moment @param {Size} size @param {number} index @returns {Work} */
  *draw(moment, size, index) {
    this.setUniforms(moment, size, index);
    yield* this.device.run(this.device.plan.passes[moment.pass], "sample", size);
  }
}
