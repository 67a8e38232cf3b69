// A control for each of the scene's parameters.

import { button, element, icon } from "./dom.js";
import { clamp } from "./vector.js";

/** @import { Parameter } from "./plan.js" */
/** @import { Player } from "./player.js" */

/** @typedef {{node: Node, show: (value: number[]) => void}} Control */
/** @typedef {(first: number, ...values: number[]) => void} Setter changes components of a parameter */

/** The next of 1, 2, 5, 10 and so on. @param {number} value */
export function roundNumberAbove(value) {
  const decade = 10 ** Math.floor(Math.log10(value));
  return decade * ([1, 2, 5].find((leading) => leading * decade >= value * (1 - 1e-6)) ?? 10);
}

/**
 * A guess leaves room to double the value. A positive scalar is likely a size, and a vector a place.
 * @param {Parameter} parameter
 */
function rangeOf({ range, value, type, isColor }) {
  if (range || isColor) return range ?? [0, 1];
  const largest = Math.max(...value.map(Math.abs));
  const reach = Math.max(largest ? roundNumberAbove(2 * largest) : 1, type === "int" ? 10 : 0);
  return [value.length === 1 && (value[0] > 0 || (type === "int" && !largest)) ? 0 : -reach, reach];
}

/** @param {Parameter} parameter @param {number} index @param {string} label @param {Setter} set @returns {Control} */
function sliderControl(parameter, index, label, set) {
  const [min, max] = rangeOf(parameter).map(String);
  const step = parameter.type === "int" ? "1" : "any";
  const slider = element("input", { type: "range", min, max, step, ariaLabel: label });
  const number = element("input", { type: "number", step, ariaLabel: `${label}, as a number` });
  const take = (/** @type {HTMLInputElement} */ { valueAsNumber }) =>
    Number.isFinite(Math.fround(valueAsNumber)) && set(index, step === "1" ? Math.round(valueAsNumber) : valueAsNumber);
  slider.oninput = () => take(slider);
  number.oninput = () => take(number);
  const show = (/** @type {number[]} */ value) => {
    slider.valueAsNumber = value[index];
    if (document.activeElement !== number)
      number.valueAsNumber = step === "1" ? value[index] : Number(value[index].toPrecision(4));
  };
  return { node: element("div", { className: "slider" }, slider, number), show };
}

/** @param {number} index @param {string} label @param {Setter} set @returns {Control} */
function toggleControl(index, label, set) {
  const box = element("input", { type: "checkbox", ariaLabel: label });
  box.oninput = () => set(index, Number(box.checked));
  return { node: box, show: (value) => (box.checked = Boolean(value[index])) };
}

/** It shows sRGB, and the scene gets linear light. @param {string} label @param {Setter} set @returns {Control} */
function colorControl(label, set) {
  const decode = (/** @type {number} */ shown) => (shown <= 0.04045 ? shown / 12.92 : ((shown + 0.055) / 1.055) ** 2.4);
  const encode = (/** @type {number} */ light) =>
    light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055;
  const toHex = (/** @type {number} */ light) =>
    Math.round(255 * clamp(encode(light), 0, 1))
      .toString(16)
      .padStart(2, "0");
  const swatch = element("input", { type: "color", ariaLabel: label });
  swatch.oninput = () => set(0, ...[1, 3, 5].map((at) => decode(parseInt(swatch.value.slice(at, at + 2), 16) / 255)));
  return { node: swatch, show: (value) => (swatch.value = `#${value.slice(0, 3).map(toHex).join("")}`) };
}

/** @param {Parameter} parameter @param {Setter} set */
function controlsOf(parameter, set) {
  const { name, type, value, isColor } = parameter;
  const hasSwatch = isColor && value.length >= 3;
  return value.flatMap((_, index) => {
    const label = value.length > 1 ? `${name}.${"xyzw"[index]}` : name;
    if (hasSwatch && index < 3) return index ? [] : [colorControl(name, set)];
    return [type === "bool" ? toggleControl(index, label, set) : sliderControl(parameter, index, label, set)];
  });
}

/** @param {Player} player @param {Parameter} parameter */
function parameterRow(player, parameter) {
  const { name } = parameter;
  const current = () => player.state.values.get(name) ?? parameter.value;
  const controls = controlsOf(parameter, (first, ...changed) => {
    const value = current().map((old, index) => changed[index - first] ?? old);
    player.update({ values: new Map(player.state.values).set(name, value) });
  });
  const reset = button(`Reset ${name}`, icon("M4 4v6h6M4.5 10a8 8 0 1 1 .7 6"), () =>
    player.update({ values: new Map([...player.state.values].filter(([other]) => other !== name)) }),
  );
  const title = element("span", { className: "name", title: name }, name);
  return {
    node: element("div", { className: "parameter" }, title, reset, ...controls.map(({ node }) => node)),
    show() {
      reset.disabled = !player.state.values.has(name);
      for (const control of controls) control.show(current());
    },
  };
}

/** @param {Player} player */
export function parameterPanel(player) {
  const panel = element("div", { className: "parameters card", role: "group", ariaLabel: "Parameters" });
  /** @type {ReturnType<typeof parameterRow>[]} */
  let rows = [];
  /** @type {Map<string, number[]> | null} */
  let shown = null;
  player.addEventListener("plan", () => {
    rows = (player.scene?.plan.parameters ?? []).map((parameter) => parameterRow(player, parameter));
    shown = null;
    panel.replaceChildren(...rows.map(({ node }) => node));
  });
  player.addEventListener("change", () => {
    if (shown !== player.state.values) for (const row of rows) row.show();
    shown = player.state.values;
  });
  return panel;
}
