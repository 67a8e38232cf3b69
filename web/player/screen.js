// The canvas and its context: what all the plans that are played on it share.

import { linkProgram, minimumIgnoresNaN, nextTask, PRESENT_SHADER } from "./programs.js";

/** @import { DeviceImage } from "./images.js" */

export class GraphicsScreen {
  /** @param {WebGL2RenderingContext} gl */
  static async open(gl) {
    const [presenter, hasNativeExtremes] = await Promise.all([linkProgram(gl, PRESENT_SHADER), minimumIgnoresNaN(gl)]);
    return new GraphicsScreen(gl, presenter, hasNativeExtremes);
  }

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {WebGLProgram} presenter
   * @param {boolean} hasNativeExtremes
   */
  constructor(gl, presenter, hasNativeExtremes) {
    this.gl = gl;
    this.presenter = presenter;
    this.presentedSize = gl.getUniformLocation(presenter, "size");
    this.hasNativeExtremes = hasNativeExtremes;
    this.mostBlockWords = gl.getParameter(gl.MAX_UNIFORM_BLOCK_SIZE) / 4;
    /** @type {{TIME_ELAPSED_EXT: number, GPU_DISJOINT_EXT: number} | null} */
    this.timer = gl.getExtension("EXT_disjoint_timer_query_webgl2");
  }

  /**
   * Stretches a picture over part of a framebuffer.
   * @param {DeviceImage} picture
   * @param {WebGLFramebuffer | null} framebuffer
   * @param {{x: number, y: number, width: number, height: number}} viewport
   */
  present(picture, framebuffer, { x, y, width, height }) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.viewport(x, y, width, height);
    gl.useProgram(this.presenter);
    gl.uniform2f(this.presentedSize, ...picture.size);
    picture.bind(0);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  /** Resolves once the GPU has done all that it has been given, or the context is lost. */
  async finished() {
    const { gl } = this;
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
    while (fence && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) await nextTask();
    gl.deleteSync(fence);
  }

  /**
   * Does the work at once, and resolves to its milliseconds when the GPU is done. Where the browser has no
   * timer for the GPU, they include the wait for that news.
   * @param {() => void} work
   */
  async measure(work) {
    const { gl, timer } = this;
    const started = performance.now();
    const query = gl.createQuery();
    if (timer) gl.beginQuery(timer.TIME_ELAPSED_EXT, query);
    try {
      work();
    } finally {
      if (timer) gl.endQuery(timer.TIME_ELAPSED_EXT);
    }
    await this.finished();
    const waited = performance.now() - started;
    const isTimed =
      timer && gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE) && !gl.getParameter(timer.GPU_DISJOINT_EXT);
    const milliseconds = isTimed ? gl.getQueryParameter(query, gl.QUERY_RESULT) / 1e6 : waited;
    gl.deleteQuery(query);
    return milliseconds;
  }
}
