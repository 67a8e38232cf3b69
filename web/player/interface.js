// Builds a player, with its bar and its panels, inside an element.

import { attachControls, hasCamera } from "./controls.js";
import { button, element, icon } from "./dom.js";
import { followAddress } from "./fragment.js";
import { headsetButton } from "./headset.js";
import { parameterPanel, roundNumberAbove } from "./parameters.js";
import { Player } from "./player.js";

const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  home: "M4 11l8-7 8 7M6.5 9.5V20h11V9.5",
  steps: "M3 20h5v-5h4v-5h4V5h5",
  sliders: "M4 7h16M4 17h16M9 4v6M15 14v6",
  screen: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  help: "M9 9a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.2-1.5 2.4M12 18v.1",
};

const HELP = [
  ["Drag, arrows", "orbit"],
  ["Right drag", "look around"],
  ["Shift drag, two fingers", "pan"],
  ["Wheel, pinch, + −", "zoom"],
  ["W A S D, Q E", "fly; Shift is faster"],
  ["Home", "the scene's own camera"],
  ["Space, 0", "play or pause; rewind"],
  [", .", "step a frame"],
  ["4", "steps along each ray"],
  ["F, H", "full screen; hide the controls"],
];

/** @param {Player} player */
function timeline(player) {
  const toggle = () => player.scene?.plan.usesTime && player.update({ isPlaying: !player.state.isPlaying });
  const faces = [icon(ICONS.play), icon(ICONS.pause)];
  const play = button("Play or pause", faces[0], toggle);
  const scrubber = element("input", { type: "range", min: "0", max: "10", step: "0.01", ariaLabel: "Time" });
  const clock = element("span", { className: "clock" });
  const node = element("div", { className: "timeline" }, play, scrubber, clock);
  scrubber.oninput = () => player.update({ time: scrubber.valueAsNumber, isPlaying: false });
  player.addEventListener("change", () => {
    const { time, isPlaying } = player.state;
    node.hidden = !player.scene?.plan.usesTime;
    if (play.firstChild !== faces[Number(isPlaying)]) play.replaceChildren(faces[Number(isPlaying)]);
    if (time > Number(scrubber.max)) scrubber.max = String(roundNumberAbove(1.1 * time));
    scrubber.valueAsNumber = time;
    clock.textContent = `${time.toFixed(2)} s`;
  });
  return { node, toggle };
}

/** @param {Player} player */
function frameTime(player) {
  const READABLE_PERIOD = 250;
  const node = element("span", { className: "frame-time card", title: "The last frame's time and size" });
  node.textContent = player.gl ? "Compiling…" : "";
  let written = 0;
  player.addEventListener("frame", () => {
    const { painter } = player;
    const isLast = painter?.isResting && !player.state.isPlaying;
    if (!painter?.shown.samples || (performance.now() - written < READABLE_PERIOD && !isLast)) return;
    written = performance.now();
    const { timed, shown } = painter;
    const refined = shown.samples > 1 ? ` · ${shown.samples} samples` : "";
    node.textContent = `${timed.milliseconds.toFixed(1)} ms at ${timed.size.join("×")}${refined}`;
  });
  return node;
}

/** @param {string} label @param {string} outline @param {HTMLElement} panel @param {boolean} isOpen */
function panelButton(label, outline, panel, isOpen) {
  const show = (/** @type {boolean} */ open) => {
    panel.hidden = !open;
    node.ariaPressed = String(open);
  };
  const node = button(label, icon(outline), () => show(Boolean(panel.hidden)));
  show(isOpen);
  return node;
}

function helpPanel() {
  const rows = HELP.flatMap(([input, effect]) => [element("dt", {}, input), element("dd", {}, effect)]);
  return element("dl", { className: "help card" }, ...rows);
}

/** @param {Player} player */
function troubleNotice(player) {
  const node = element("p", { className: "trouble card", role: "alert" }, player.trouble);
  player.addEventListener("trouble", () => (node.textContent = player.trouble));
  return node;
}

/** @param {HTMLElement} root */
export function mountPlayer(root) {
  const ROOMY = 700; // pixels, from which the parameters start open
  const canvas = element("canvas", { tabIndex: 0, role: "application", ariaLabel: "The scene" });
  const player = new Player(canvas);
  const [time, parameters, help] = [timeline(player), parameterPanel(player), helpPanel()];
  const home = button("The scene's own camera", icon(ICONS.home), () => player.update({ pose: null }));
  const steps = button("Steps along each ray", icon(ICONS.steps), () => {
    if (player.scene?.plan.passes.steps) player.update({ pass: player.state.pass === "steps" ? "color" : "steps" });
  });
  const sliders = panelButton("Parameters", ICONS.sliders, parameters, root.clientWidth >= ROOMY);
  const fullScreen = button("Full screen", icon(ICONS.screen), () => {
    if (document.fullscreenElement) document.exitFullscreen();
    else if (document.fullscreenEnabled) root.requestFullscreen();
  });
  fullScreen.hidden = !document.fullscreenEnabled;
  const tools = [home, steps, sliders, headsetButton(player), fullScreen, panelButton("Help", ICONS.help, help, false)];
  const bar = element(
    "div",
    { className: "bar card", hidden: true },
    time.node,
    element("div", { className: "tools" }, ...tools),
  );
  const overlay = element("div", { className: "overlay" }, frameTime(player), parameters, help, bar);
  root.classList.add("player");
  root.append(canvas, overlay, troubleNotice(player));

  player.addEventListener("change", () => {
    const plan = player.scene?.plan;
    bar.hidden = !plan;
    home.hidden = !hasCamera(player);
    home.disabled = !player.state.pose;
    steps.hidden = !plan?.passes.steps;
    steps.ariaPressed = String(player.state.pass === "steps");
    sliders.hidden = !plan?.parameters.length;
  });
  // After a click the keys go back to the picture. One who tabbed to the button stays there.
  bar.addEventListener("click", (event) => event.detail && canvas.focus());
  attachControls(player, {
    Space: time.toggle,
    Home: () => home.click(),
    Digit4: () => steps.click(),
    KeyF: () => fullScreen.click(),
    KeyH: () => (overlay.hidden = !overlay.hidden),
  });
  followAddress(player);
  return player;
}
