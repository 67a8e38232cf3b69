// Turns the editor's text into a picture, errors and costs. An answer that a later edit has overtaken is dropped.

import { element } from "../player/dom.js";
import { hasHeadset } from "../player/headset.js";
import { messageOf } from "../player/player.js";
import { compile } from "./server.js";

/** @import { Plan } from "../player/plan.js" */
/** @import { Player, PlayerState } from "../player/player.js" */
/** @import { Editor } from "./editor.js" */

const TYPING_PAUSE = 30; // milliseconds
const PROFILE_PAUSE = 800;

export class Builder {
  /** @type {string[]} the other files that the scene reads */
  dependencies = [];
  #name = "";
  /** @type {((plan: Plan) => PlayerState) | null} until the file has had a picture */
  #opening = null;
  #turn = 0;
  #timer = 0;

  /**
   * @param {Player} player
   * @param {Editor} editor
   * @param {HTMLElement} problems
   * @param {HTMLElement} status
   */
  constructor(player, editor, problems, status) {
    this.player = player;
    this.editor = editor;
    this.problems = problems;
    this.status = status;
    /** The folder's path, which messages leave out. */
    this.folder = "";
  }

  /** @param {string} name @param {((plan: Plan) => PlayerState) | null} opening null keeps the view */
  open(name, opening) {
    this.#name = name;
    this.#opening = opening ?? this.#opening;
    this.schedule(0);
  }

  schedule(delay = TYPING_PAUSE) {
    const turn = ++this.#turn;
    clearTimeout(this.#timer);
    this.#setStatus("busy", "Compiling");
    this.#timer = window.setTimeout(() => this.#build(turn), delay);
  }

  /** The text as a page that opens on the present view. */
  async exportPage() {
    const { result, error } = await compile("page", this.#name, this.editor.text, this.#view());
    if (result === undefined) throw new Error(error);
    return result;
  }

  #view() {
    const { pose, time, isPlaying, values } = this.player.state;
    return { ...pose, time: isPlaying ? 0 : time, values: Object.fromEntries(values) };
  }

  /** @param {number} turn */
  async #build(turn) {
    try {
      const view = { hasHeadset: await hasHeadset() };
      const { result, error, notes, files } = await compile("plan", this.#name, this.editor.text, view);
      if (turn !== this.#turn) return;
      this.dependencies = files;
      if (result === undefined) throw new Error(error);
      const plan = JSON.parse(result);
      await this.player.load(plan, this.#opening?.(plan));
      if (turn !== this.#turn) return;
      this.#opening = null;
      this.#showMessages(notes);
      this.#setStatus("good", "Compiled");
      this.#timer = window.setTimeout(() => this.#profile(turn), PROFILE_PAUSE);
    } catch (error) {
      if (turn !== this.#turn) return;
      this.#showMessages(messageOf(error).split("\n"));
      this.#setStatus("bad", "Error");
    }
  }

  /** The costs are a nicety, so a failure leaves the gutter empty. @param {number} turn */
  async #profile(turn) {
    const answer = await compile("profile", this.#name, this.editor.text, this.#view()).catch(() => null);
    if (turn === this.#turn) this.editor.showCosts(answer?.result ?? []);
  }

  /** @param {string} state @param {string} text */
  #setStatus(state, text) {
    this.status.dataset.state = state;
    this.status.textContent = text;
  }

  /** @param {string[]} lines */
  #showMessages(lines) {
    const messages = lines.map((raw) => {
      const text = raw.replaceAll(`${this.folder}/`, "");
      const place =
        text.startsWith(`${this.#name}:`) && /^:(\d+): (?:error: )?(.*)/.exec(text.slice(this.#name.length));
      return { text, line: place ? Number(place[1]) : 0, message: place ? place[2] : text };
    });
    this.editor.showErrors(messages.filter(({ line }) => line));
    const rows = messages.map(({ text, line }) => {
      const className = text.includes(": note: ") ? "note" : "error";
      return line
        ? element("button", { className, onclick: () => this.editor.goTo(line) }, text)
        : element("div", { className }, text);
    });
    this.problems.replaceChildren(...rows);
  }
}
