// Keeps the view in the address, so that a link opens what its sender saw: #eye=0,1,3&target=0,0,0&set.radius=0.8

import { openingState } from "./player.js";

/** @import { Plan } from "./plan.js" */
/** @import { Player, PlayerState } from "./player.js" */

/** The fewest digits that give back each 32-bit float. @param {number[]} values */
function formatNumbers(values) {
  const shorten = (/** @type {number} */ value) =>
    [6, 7, 8, 9]
      .map((digits) => Number(value.toPrecision(digits)))
      .find((short) => Math.fround(short) === Math.fround(value));
  // A plus sign in an exponent would be read as a space.
  return values
    .map((value) => (Number.isInteger(value) ? value : shorten(value)))
    .join()
    .replaceAll("+", "");
}

/** Null unless the text is that many numbers. @param {string | null} text @param {number} count */
function parseNumbers(text, count) {
  const values = (text ?? "").split(",").map((word) => (word.trim() ? Number(word) : NaN));
  return values.length === count && values.every((value) => Number.isFinite(Math.fround(value))) ? values : null;
}

/** Whatever does not fit the plan is ignored. @param {Plan} plan @returns {PlayerState} */
export function stateFromAddress(plan) {
  const fields = new URLSearchParams(location.hash.slice(1));
  const state = openingState(plan);
  const [eye, target] = ["eye", "target"].map((name) => parseNumbers(fields.get(name), 3));
  if (eye && target && String(eye) !== String(target)) state.pose = { eye, target };
  const time = parseNumbers(fields.get("time"), 1);
  if (time) Object.assign(state, { time: time[0], isPlaying: false });
  const pass = fields.get("view");
  if (pass && pass !== "headset" && Object.hasOwn(plan.passes, pass)) state.pass = pass;
  for (const { name, value } of plan.parameters) {
    const values = parseNumbers(fields.get(`set.${name}`), value.length);
    if (values) state.values.set(name, values);
  }
  return state;
}

/** @param {Plan} plan @param {PlayerState} state */
function formatFragment(plan, { pose, values, time, isPlaying, pass }) {
  const fields = [
    pose && `eye=${formatNumbers(pose.eye)}&target=${formatNumbers(pose.target)}`,
    plan.usesTime && !isPlaying && `time=${formatNumbers([time])}`,
    pass !== plan.frame.pass && `view=${pass}`,
    ...[...values].map(([name, value]) => `set.${encodeURIComponent(name)}=${formatNumbers(value)}`),
  ];
  return fields.filter(Boolean).join("&");
}

/** @param {Player} player */
export function followAddress(player) {
  const WRITE_DELAY = 400; // browsers refuse more than a few changes of address a second
  let timer = 0;
  const write = () => {
    timer = 0;
    if (!player.scene) return;
    const address = new URL(location.href);
    address.hash = formatFragment(player.scene.plan, player.state);
    if (address.href !== location.href) history.replaceState(null, "", address);
  };
  player.addEventListener("change", () => (timer ||= window.setTimeout(write, WRITE_DELAY)));
  addEventListener("hashchange", () => player.scene && player.update(stateFromAddress(player.scene.plan)));
}
