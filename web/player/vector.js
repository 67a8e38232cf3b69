// Arithmetic on arrays of numbers.

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(start: number[], direction: number[], distance: number) => number[]} */
export const along = (start, direction, distance) => start.map((value, i) => value + distance * direction[i]);

/** @type {(a: number[], b: number[]) => number[]} */
export const subtract = (a, b) => along(a, b, -1);

/** @type {(a: number[], factor: number) => number[]} */
export const scale = (a, factor) => a.map((value) => value * factor);

/** @type {(a: number[], b: number[]) => number} */
export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

/** @type {(a: number[], b: number[]) => number[]} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(a: number[]) => number} */
export const norm = (a) => Math.hypot(...a);

/** @type {(a: number[]) => number[]} */
export const unit = (a) => scale(a, 1 / (norm(a) || 1));

/** @type {(axes: number[][], weights: ArrayLike<number>) => number[]} */
export const combine = (axes, weights) => axes.reduce((sum, axis, i) => along(sum, axis, weights[i]), [0, 0, 0]);

/**
 * Anticlockwise, as seen from the tip of the axis, which has unit length.
 * @param {number[]} arm
 * @param {number[]} axis
 * @param {number} angle
 */
export function turnAbout(arm, axis, angle) {
  return combine(
    [arm, cross(axis, arm), axis],
    [Math.cos(angle), Math.sin(angle), dot(axis, arm) * (1 - Math.cos(angle))],
  );
}
