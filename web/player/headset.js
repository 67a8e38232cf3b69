// WebXR. Each eye gets one sample of the plan's headset pass, at the size that holds the display's rate.

import { finish } from "./device.js";
import { button } from "./dom.js";
import { messageOf } from "./player.js";
import { Resolution } from "./resolution.js";
import { Rig } from "./rig.js";
import { combine, cross, dot, scale, subtract } from "./vector.js";

/** @import { View } from "./camera.js" */
/** @import { Painter } from "./painter.js" */
/** @import { Size } from "./plan.js" */
/** @import { Player } from "./player.js" */
/** @import { Moment } from "./sampler.js" */

/** A view's point at (x, y) on the image and at depth z is eye + z * (x * across + y * down + corner). @param {View} view @param {Size} size */
function pyramidOf({ axes, window: [left, top, width, height] }, size) {
  return [scale(axes[0], width / size[0]), scale(axes[1], -height / size[1]), combine(axes, [left, top, -1])];
}

/** The renderer's image_to_lender, by Cramer's rule. @param {View} view @param {View} lender @param {Size} size */
function imageToLender(view, lender, size) {
  const [across, down, corner] = pyramidOf(lender, size);
  const rows = [cross(down, corner), cross(corner, across), cross(across, down)];
  const columns = [...pyramidOf(view, size), subtract(view.eye, lender.eye)];
  return columns.flatMap((column) => rows.map((row) => dot(row, column) / dot(rows[0], across)));
}

/**
 * @param {Painter} painter
 * @param {Moment} moment
 * @param {Size} size
 * @param {{view: View, viewport: XRViewport}[]} eyes
 * @param {WebGLFramebuffer | null} framebuffer
 */
function drawEyes({ device, sampler, plan, screen }, moment, size, eyes, framebuffer) {
  const { headset } = plan;
  eyes.forEach(({ view, viewport }, index) => {
    const borrows = index === 1 && headset?.borrows;
    if (headset)
      device.scene.setRenderer({
        foveation: [headset.foveation],
        gaze: scale(view.axes[2], -1),
        lender_size: borrows ? size : [0, 0],
      });
    if (borrows) {
      device.trade(headset.result, headset.lender, size);
      device.scene.setRenderer({
        image_to_lender: imageToLender(view, eyes[0].view, size),
        from_lender: subtract(view.eye, eyes[0].view.eye),
      });
    }
    finish(sampler.draw({ ...moment, view, isSecondEye: index > 0 }, size, 0));
    screen.present(device.show(plan.passes[moment.pass], size), framebuffer, viewport);
  });
}

class HeadsetSession {
  /** @type {Painter | null} whose headset pass is compiled */
  #ready = null;
  #lastTime = 0;
  #wasPressed = false;

  /**
   * @param {Player} player
   * @param {XRSession} session
   * @param {XRReferenceSpace} space
   * @param {XRWebGLLayer} layer
   * @param {Rig} rig
   */
  constructor(player, session, space, layer, rig) {
    const LOAD = 0.8; // of the display's period; its compositor needs the rest
    this.player = player;
    this.session = session;
    this.space = space;
    this.layer = layer;
    this.rig = rig;
    this.period = 1000 / (session.frameRate || 72);
    this.resolution = new Resolution(LOAD * this.period);
  }

  /** Follows the player's plan, which an editor may replace during the session. */
  async prepare() {
    const { painter } = this.player;
    if (painter) await painter.device.compile(painter.plan.passes[painter.plan.headset ? "headset" : "color"]);
    this.#ready = painter;
  }

  /** @type {XRFrameRequestCallback} */
  onFrame = (time, frame) => {
    this.session.requestAnimationFrame(this.onFrame);
    const milliseconds = this.#lastTime && time - this.#lastTime;
    const pose = frame.getViewerPose(this.space);
    this.#lastTime = time;
    if (!pose || !this.#ready || this.#ready !== this.player.painter) return;
    this.#listen(this.#ready, pose, Math.min(milliseconds / 1000, 0.25));
    this.#draw(this.#ready, pose, milliseconds).catch((error) => {
      this.player.report(messageOf(error));
      this.session.end();
    });
  };

  /** @param {Painter} painter @param {XRViewerPose} pose @param {number} seconds */
  #listen({ device: { scene } }, pose, seconds) {
    const PRIMARY_BUTTON = 4; // A or X
    const { player } = this;
    const sources = [...this.session.inputSources];
    const isPressed = sources.some(({ gamepad }) => gamepad?.buttons[PRIMARY_BUTTON]?.pressed);
    if (isPressed && !this.#wasPressed && scene.plan.usesTime) player.update({ isPlaying: !player.state.isPlaying });
    this.#wasPressed = isPressed;
    player.tick(seconds);
    this.rig.steer(pose.transform, sources, (point) => scene.flightSpeed(scene.plan.frame.camera, point), seconds);
  }

  /** @param {Painter} painter @param {XRViewerPose} pose @param {number} interval since the last frame */
  async #draw(painter, pose, interval) {
    const { player, layer, rig, resolution } = this;
    const { plan, screen, device } = painter;
    const eyes = pose.views.flatMap((view) => {
      const viewport = layer.getViewport(view);
      return viewport?.width ? [{ view: rig.viewOf(view), viewport }] : [];
    });
    if (!eyes.length) return;
    const { width, height } = eyes[0].viewport;
    // Buffers that feed back start again at a change of size.
    const size = plan.shader?.hasMemory
      ? /** @type {Size} */ ([width >> 1, height >> 1])
      : resolution.choose([width, height]);
    const own = player.moment(device.scene);
    /** @type {Moment["cameraAt"]} */
    const cameraAt = (time) => ({ ...own.cameraAt(time, size), aperture: 0 });
    const moment = { ...own, cameraAt, pass: plan.headset ? "headset" : "color" };
    const spent = await screen.measure(() => drawEyes(painter, moment, size, eyes, layer.framebuffer));
    // With no timer, all that can be known is whether a frame was late. One that is not may have room to grow.
    const guess = interval > 1.25 * this.period ? interval : 0.65 * resolution.budget;
    resolution.record(size[0] * size[1], screen.timer ? spent : guess);
  }
}

/** @param {Player} player @param {WebGL2RenderingContext} gl @param {XRSession} session @param {Rig} rig */
async function runSession(player, gl, session, rig) {
  const ended = new Promise((resolve) => session.addEventListener("end", resolve));
  await gl.makeXRCompatible();
  const layer = new XRWebGLLayer(session, gl, { antialias: false, depth: false });
  session.updateRenderState({ baseLayer: layer });
  const headset = new HeadsetSession(player, session, await session.requestReferenceSpace("local"), layer, rig);
  const prepare = () => headset.prepare();
  player.isSuspended = true;
  await prepare();
  player.addEventListener("plan", prepare);
  session.requestAnimationFrame(headset.onFrame);
  await ended;
  player.removeEventListener("plan", prepare);
}

export async function hasHeadset() {
  return Boolean(await navigator.xr?.isSessionSupported("immersive-vr").catch(() => false));
}

/** It shows where there is a headset, and the plan has a camera for it. @param {Player} player */
export function headsetButton(player) {
  /** @type {XRSession | null} */
  let session = null;
  const enter = async () => {
    const { gl, scene } = player;
    if (!gl || !scene || !navigator.xr) return;
    const rig = new Rig(player.moment(scene).cameraAt(player.state.time, player.fullSize()));
    try {
      session = await navigator.xr.requestSession("immersive-vr");
      node.textContent = "Leave VR";
      await runSession(player, gl, session, rig);
    } catch (error) {
      player.report(`VR could not start: ${messageOf(error)}`);
      session?.end();
    }
    session = null;
    node.textContent = "Enter VR";
    player.isSuspended = false;
    player.update();
  };
  const node = button("Enter VR", "Enter VR", () => (session ? session.end() : enter()));
  const refresh = async () => {
    const plan = player.scene?.plan;
    node.hidden = !((plan?.headset || plan?.shader?.hasRays) && (await hasHeadset()));
  };
  Object.assign(node, { className: "primary", hidden: true, ariaLabel: null });
  player.addEventListener("plan", refresh);
  navigator.xr?.addEventListener("devicechange", refresh);
  return node;
}
