// The mouse, touch and keyboard: they move the camera, or go to a Shadertoy shader.

import { fly, look, orbit, pan, zoom } from "./camera.js";
import { FRAME_RATE } from "./scene.js";
import { along, norm, scale, subtract, unit } from "./vector.js";

/** @import { Player } from "./player.js" */

/** @type {Record<string, number[]>} by a key's place: rightwards, skywards and forwards; then orbit, and zoom */
const MOTION_KEYS = {
  KeyD: [1, 0, 0, 0, 0, 0],
  KeyA: [-1, 0, 0, 0, 0, 0],
  KeyE: [0, 1, 0, 0, 0, 0],
  KeyQ: [0, -1, 0, 0, 0, 0],
  KeyW: [0, 0, 1, 0, 0, 0],
  KeyS: [0, 0, -1, 0, 0, 0],
  ArrowLeft: [0, 0, 0, 1, 0, 0],
  ArrowRight: [0, 0, 0, -1, 0, 0],
  ArrowDown: [0, 0, 0, 0, 1, 0],
  ArrowUp: [0, 0, 0, 0, -1, 0],
  Minus: [0, 0, 0, 0, 0, 1],
  Equal: [0, 0, 0, 0, 0, -1],
};

/** Whether there is a camera to move. @param {Player} player */
export function hasCamera({ scene }) {
  return Boolean(scene && (scene.plan.shader?.hasRays ?? true));
}

/** @param {Player} player @param {PointerEvent} event */
function pointAtShader(player, event) {
  const { left, bottom, width, height } = player.canvas.getBoundingClientRect();
  const { input } = player;
  input.pointer = [(event.clientX - left) / width, (bottom - event.clientY) / height];
  if (event.type === "pointerdown") input.click = input.pointer;
  input.set("button", true);
  player.update();
}

/** @param {Player} player @param {PointerEvent} event @param {number[]} shift in shares of the field of view */
function dragCamera(player, event, [right, up]) {
  if (event.shiftKey || event.buttons & 4 || player.scene?.plan.isFlat)
    player.moveCamera((camera) => pan(camera, right, up));
  else if (event.buttons & 2) player.moveCamera((camera) => look(camera, right, up));
  else player.moveCamera((camera) => orbit(camera, Math.PI * right, Math.PI * up));
}

/** @param {Player} player */
function followPointers(player) {
  const { canvas } = player;
  /** @type {Map<number, number[]>} */
  const places = new Map();
  const placeOf = (/** @type {PointerEvent} */ event) =>
    scale([event.clientX, -event.clientY], 1 / Math.min(canvas.clientWidth, canvas.clientHeight));
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    places.set(event.pointerId, placeOf(event));
    if (!hasCamera(player)) pointAtShader(player, event);
  });
  canvas.addEventListener("lostpointercapture", (event) => {
    places.delete(event.pointerId);
    player.input.set("button", false);
    if (!hasCamera(player)) player.update();
  });
  canvas.addEventListener("pointermove", (event) => {
    const before = places.get(event.pointerId);
    if (!before) return;
    const now = placeOf(event);
    const [, other] = [...places].find(([id]) => id !== event.pointerId) ?? [];
    const shift = subtract(now, before);
    places.set(event.pointerId, now);
    if (!hasCamera(player)) return pointAtShader(player, event);
    if (!other) return dragCamera(player, event, shift);
    const pinch = norm(subtract(before, other)) / norm(subtract(now, other));
    if (pinch > 0 && pinch < Infinity)
      player.moveCamera((camera) => zoom(pan(camera, shift[0] / 2, shift[1] / 2), pinch));
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
}

/** @param {Player} player */
function followWheel(player) {
  const onWheel = (/** @type {WheelEvent} */ event) => {
    // In another page's frame, the wheel scrolls that page until the picture is clicked.
    if (!hasCamera(player) || (window !== window.top && !document.hasFocus())) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 6 : 1); // with Ctrl, it is a pinch
    player.moveCamera((camera) => zoom(camera, Math.exp(pixels / 700)));
  };
  player.canvas.addEventListener("wheel", onWheel, { passive: false });
}

/** @param {Player} player @param {Set<string>} held @param {number} seconds */
function moveByKeys(player, held, seconds) {
  const haste = held.has("ShiftLeft") || held.has("ShiftRight") ? 4 : 1;
  const keys = [...held].filter((code) => code in MOTION_KEYS);
  const motion = keys.reduce((sum, code) => along(sum, MOTION_KEYS[code], 1), Array(6).fill(0));
  const [right, up, out] = scale(motion.slice(3), haste * seconds);
  player.moveCamera((camera) => {
    const distance = (player.scene?.flightSpeed(camera) ?? 0) * (1 - Math.exp(-haste * seconds));
    return zoom(orbit(fly(camera, scale(unit(motion.slice(0, 3)), distance)), right, up), Math.exp(out));
  });
}

/** @param {Player} player @param {Record<string, () => void>} shortcuts */
function followKeys(player, shortcuts) {
  const { canvas } = player;
  /** @type {Set<string>} */
  const held = new Set();
  const mover = (/** @type {number} */ seconds) => moveByKeys(player, held, seconds);
  const refresh = () => {
    if (hasCamera(player) && [...held].some((code) => code in MOTION_KEYS)) player.movers.add(mover);
    else player.movers.delete(mover);
    if (player.movers.size || player.scene?.plan.shader?.keyboard) player.update();
  };
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    const isDown = event.type === "keydown";
    if (isDown && (event.ctrlKey || event.metaKey || event.altKey || /^(Tab|Escape|F\d+)$/.test(event.code))) return;
    event.preventDefault();
    if (player.scene?.plan.shader?.keyboard) player.input.set(event.keyCode, isDown);
    else if (isDown) shortcuts[event.code]?.();
    if (isDown) held.add(event.code);
    else held.delete(event.code);
    refresh();
  };
  canvas.addEventListener("keydown", onKey);
  canvas.addEventListener("keyup", onKey);
  canvas.addEventListener("blur", () => {
    held.clear();
    player.input.held.clear();
    refresh();
  });
}

/** @param {Player} player @param {Record<string, () => void>} shortcuts by the code of a key */
export function attachControls(player, shortcuts) {
  const step = (/** @type {number} */ frames) => () =>
    player.update({ isPlaying: false, time: Math.max(player.state.time + frames / FRAME_RATE, 0) });
  followPointers(player);
  followWheel(player);
  followKeys(player, { Comma: step(-1), Period: step(1), Digit0: () => player.update({ time: 0 }), ...shortcuts });
}
