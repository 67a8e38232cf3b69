// Moves cameras, and turns them into views. Every function leaves its argument as it was.

import { along, clamp, combine, cross, dot, norm, scale, subtract, turnAbout, unit } from "./vector.js";

/** @import { Camera, Frame, Size } from "./plan.js" */

/**
 * @typedef {object} View one eye's
 * @property {number[][]} axes right, up and back
 * @property {number[]} eye
 * @property {number[]} window the left, top, width and height of the picture, in camera space
 */

const STEEPEST_PITCH = 1.56; // short of straight up, where the up vector no longer fixes the roll

/** @param {Camera} camera */
export function viewingDistance(camera) {
  return norm(subtract(camera.eye, camera.target));
}

/** @param {Camera} camera */
export function reachOf(camera) {
  return camera.far || Math.max(20, 4 * viewingDistance(camera));
}

/** The shortest move that 32-bit floats still resolve well at a point. @param {number[]} point */
export function finestMove(point) {
  return 1e-4 * Math.max(norm(point), 0.01);
}

/** Right, up and back. Looking along the up vector, the right is +x, or failing that +y. @param {Camera} camera */
export function axesOf(camera) {
  const back = unit(subtract(camera.eye, camera.target));
  let right = cross(unit(camera.up), back);
  if (norm(right) <= 1e-9) {
    const axis = Math.abs(back[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0];
    right = along(axis, back, -dot(axis, back));
  }
  right = unit(right);
  return [right, cross(back, right), back];
}

/**
 * The field of view is across the shorter side, so that a phone held upright shows the scene whole.
 * @param {Camera} camera
 * @param {Frame["projection"]} projection
 * @param {Size} size
 * @returns {View}
 */
export function viewOf(camera, projection, size) {
  const depth = projection === "orthographic" ? viewingDistance(camera) : 1;
  const pixel = (2 * depth * Math.tan((camera.fov * Math.PI) / 360)) / Math.min(...size);
  const [width, height] = projection === "panorama" ? [2 * Math.PI, Math.PI] : scale(size, pixel);
  return { axes: axesOf(camera), eye: camera.eye, window: [-width / 2, height / 2, width, height] };
}

/**
 * From the target to the eye, once the line of sight has turned by these angles.
 * @param {Camera} camera
 * @param {number} right
 * @param {number} up
 */
function turnedArm(camera, right, up) {
  const [sideways, , back] = axesOf(camera);
  const sky = unit(camera.up);
  const pitch = Math.asin(clamp(-dot(back, sky), -1, 1));
  const rise = clamp(pitch + up, -STEEPEST_PITCH, STEEPEST_PITCH) - pitch;
  return turnAbout(turnAbout(subtract(camera.eye, camera.target), sideways, rise), sky, -right);
}

/** @type {(camera: Camera, right: number, up: number) => Camera} */
export const orbit = (camera, right, up) => ({ ...camera, eye: along(camera.target, turnedArm(camera, right, up), 1) });

/** @type {(camera: Camera, right: number, up: number) => Camera} */
export const look = (camera, right, up) => ({ ...camera, target: subtract(camera.eye, turnedArm(camera, right, up)) });

/** @type {(camera: Camera, shift: number[]) => Camera} */
export const translate = (camera, shift) => ({
  ...camera,
  eye: along(camera.eye, shift, 1),
  target: along(camera.target, shift, 1),
});

/** @param {Camera} camera @param {number} factor by which the distance to the target grows */
export function zoom(camera, factor) {
  const distance = clamp(viewingDistance(camera) * factor, finestMove(camera.target), 1e9);
  return { ...camera, eye: along(camera.target, axesOf(camera)[2], distance) };
}

/** Drags the scene by shares of the field of view. @param {Camera} camera @param {number} right @param {number} up */
export function pan(camera, right, up) {
  const span = 2 * viewingDistance(camera) * Math.tan((camera.fov * Math.PI) / 360);
  return translate(camera, combine(axesOf(camera), [-span * right, -span * up, 0]));
}

/** @param {Camera} camera @param {number[]} way rightwards, skywards and forwards, in the scene's units */
export function fly(camera, way) {
  const [right, , back] = axesOf(camera);
  return translate(camera, combine([right, unit(camera.up), scale(back, -1)], way));
}
