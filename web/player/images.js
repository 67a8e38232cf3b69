// A plan's images, as textures of 32-bit integers: WebGL2 draws into those with no extension, and keeps every bit.

import { WORDS_A_ROW } from "./programs.js";

/** @import { ImagePlan, Plan, Size } from "./plan.js" */

/** The size of an image's level 0, without padding. @param {ImagePlan} image @param {Size} frame */
export function finestSize({ extent, size = [0, 0, 1] }, frame) {
  return extent === "fixed" ? size : [...frame, size[2]];
}

/**
 * @param {Plan} plan
 * @param {number} index
 * @param {Size} frame
 * @returns {Size}
 */
export function imageSize(plan, index, frame) {
  const image = plan.images[index];
  const { extent, level } = image;
  /** @type {(side: number) => number} */
  const lattice = (side) => ((side + (1 << level) - 2) >> level) + 1;
  if (extent === "lattice") return [lattice(frame[0]), lattice(frame[1])];
  const finest = finestSize(image, frame);
  let width = Math.max(finest[0] >> level, 1);
  const height = Math.max(finest[1] >> level, 1) * finest[2];
  if (image.isStrip && plan.shader) width = 2 * width + 1 + plan.shader.mostLevels;
  return extent === "quads" ? [width + (width % 2), height + (height % 2)] : [width, height];
}

/** An array texture with a layer for every four channels. It only grows, so a change of resolution is free. */
export class DeviceImage {
  /** @type {WebGLTexture | null} */
  texture = null;
  /** @type {WebGLFramebuffer | null} */
  #framebuffer = null;
  #capacity = [0, 0];
  /** @type {Size} */
  size = [0, 0];

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number} channels
   * @param {boolean} isShown it holds a colour that can be filtered, in place of the word that packs it
   */
  constructor(gl, channels, isShown = false) {
    this.gl = gl;
    this.layers = Math.ceil(channels / 4);
    this.format = isShown ? gl.RGBA8 : channels === 1 ? gl.R32UI : gl.RGBA32UI;
  }

  /** A new texture holds zeros. @param {Size} size */
  resize(size) {
    const { gl } = this;
    this.size = size;
    if (size.every((side, i) => side <= this.#capacity[i])) return this;
    const limit = gl.getParameter(gl.MAX_TEXTURE_SIZE) ?? Infinity;
    if (Math.max(...size) > limit)
      throw new Error(`the scene needs a texture of ${size.join(" by ")}, and this browser's limit is ${limit}`);
    const [width, height] = size.map((side, i) => Math.max(side, this.#capacity[i]));
    this.release();
    this.#capacity = [width, height];
    this.texture = gl.createTexture();
    this.bind(0);
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, this.format, width, height, this.layers);
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
      gl.texParameteri(gl.TEXTURE_2D_ARRAY, filter, this.format === gl.RGBA8 ? gl.LINEAR : gl.NEAREST);
    return this;
  }

  /** @param {number} unit */
  bind(unit) {
    this.gl.activeTexture(this.gl.TEXTURE0 + unit);
    this.gl.bindTexture(this.gl.TEXTURE_2D_ARRAY, this.texture);
  }

  /** Makes it what is drawn into. */
  target() {
    const { gl } = this;
    const isNew = !this.#framebuffer;
    gl.bindFramebuffer(gl.FRAMEBUFFER, (this.#framebuffer ??= gl.createFramebuffer()));
    if (!isNew) return;
    const attachments = Array.from({ length: this.layers }, (_, layer) => gl.COLOR_ATTACHMENT0 + layer);
    attachments.forEach((attachment, layer) =>
      gl.framebufferTextureLayer(gl.FRAMEBUFFER, attachment, this.texture, 0, layer),
    );
    gl.drawBuffers(attachments);
  }

  /** Fills an image of one channel. @param {Uint32Array} words */
  write(words) {
    const { gl } = this;
    this.bind(0);
    gl.texSubImage3D(gl.TEXTURE_2D_ARRAY, 0, 0, 0, 0, ...this.size, 1, gl.RED_INTEGER, gl.UNSIGNED_INT, words);
  }

  /** Makes it a list of words, as read_table takes it. @param {Uint32Array} words */
  writeList(words) {
    const rows = Math.ceil(words.length / WORDS_A_ROW);
    const padded = new Uint32Array(rows * WORDS_A_ROW);
    padded.set(words);
    this.resize([WORDS_A_ROW, rows]).write(padded);
    return this;
  }

  release() {
    this.gl.deleteTexture(this.texture);
    this.gl.deleteFramebuffer(this.#framebuffer);
    this.texture = this.#framebuffer = null;
    this.#capacity = [0, 0];
  }
}
