// Chooses how many pixels fit in a frame's time. That time is taken to be in step with the pixels; a fixed cost
// breaks that, but each choice still lands nearer to the budget than the last.

import { clamp } from "./vector.js";

/** @import { Size } from "./plan.js" */

const SMALLEST_SCALE = 0.125;
// Frames aim at this share of the budget, and the size holds while they take between the slack and all of it.
const AIMED_LOAD = 0.85;
const SLACK_LOAD = 0.7;

export class Resolution {
  #scale = SMALLEST_SCALE;
  /** Milliseconds, or 0 before the first frame. */
  pixelCost = 0;

  /** @param {number} budget in milliseconds */
  constructor(budget) {
    this.budget = budget;
  }

  /** @param {Size} full @returns {Size} */
  choose([width, height]) {
    const fullLoad = (this.pixelCost * width * height) / this.budget;
    const load = fullLoad * this.#scale ** 2;
    if (fullLoad && (load > 1 || load < SLACK_LOAD))
      this.#scale = clamp(Math.sqrt(AIMED_LOAD / fullLoad), SMALLEST_SCALE, 1);
    return [Math.ceil(width * this.#scale), Math.ceil(height * this.#scale)];
  }

  /** A late frame is felt more than a soft one, so bad news is believed sooner. @param {number} pixels @param {number} milliseconds */
  record(pixels, milliseconds) {
    const cost = Math.max(milliseconds, 1e-3) / pixels;
    const weight = !this.pixelCost ? 1 : cost > this.pixelCost ? 0.7 : 0.3;
    this.pixelCost += weight * (cost - this.pixelCost);
  }
}
