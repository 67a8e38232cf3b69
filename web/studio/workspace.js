// Keeps the editor and the disk together: opening, saving, and following another editor. Text is never lost on
// either side without the user's say.

import { element } from "../player/dom.js";
import { messageOf, openingState } from "../player/player.js";
import { SceneFile } from "./file.js";
import { fetchExample, fetchListing, fetchStamps } from "./server.js";

/** @import { Builder } from "./builder.js" */
/** @import { Editor } from "./editor.js" */

const FOLLOW_PERIOD = 400; // milliseconds

/** It sends "change" when the file, or the folder's list, does. */
export class Workspace extends EventTarget {
  file = new SceneFile("", "");
  /** @type {import("./server.js").Listing} */
  listing = { scene: "", files: [], examples: [] };
  /** @type {Map<string, string>} by path, as last seen */
  #stamps = new Map();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {Editor} editor @param {Builder} builder @param {HTMLElement} banner */
  constructor(editor, builder, banner) {
    super();
    this.editor = editor;
    this.builder = builder;
    this.banner = banner;
  }

  get isEdited() {
    return this.editor.text !== this.file.text;
  }

  /** Runs one action at a time, so that a save and a look at the disk never cross. @param {() => Promise<unknown>} action */
  run(action) {
    const finish = () => this.dispatchEvent(new Event("change"));
    return (this.#queue = this.#queue
      .then(action)
      .catch((error) => this.#announce(messageOf(error)))
      .then(finish));
  }

  async list() {
    this.listing = await fetchListing();
    this.builder.folder = this.listing.folder ?? "";
  }

  /** @param {string} name */
  async openFile(name, opening = openingState) {
    const file = await SceneFile.read(name);
    if (!file) throw new Error(`There is no ${name} in the folder.`);
    this.#open(file, opening);
  }

  /** As a new file, with a name that the folder does not have. @param {string} example */
  async openExample(example, opening = openingState) {
    const [text] = await Promise.all([fetchExample(example), this.list()]);
    let name = example;
    for (let copy = 2; this.listing.files.includes(name); copy++) name = example.replace(".glsl", `-${copy}.glsl`);
    this.#open(new SceneFile(name, text), opening);
  }

  /** @param {SceneFile} file @param {typeof openingState} opening */
  #open(file, opening) {
    this.file = file;
    this.#announce("");
    this.editor.open(file.text);
    this.builder.open(file.name, opening);
  }

  async save() {
    if (!this.file.stamp) return this.saveAs();
    if (await this.file.write(this.editor.text)) return this.#announce("");
    // It may only have been touched.
    if ((await this.#reconcile()) && (await this.file.write(this.editor.text))) this.#announce("");
  }

  async saveAs() {
    const typed = prompt("Save in the studio's folder as:", this.file.name);
    if (!typed) return;
    const file = new SceneFile(typed.includes(".") ? typed : `${typed}.glsl`, "");
    if (!(await file.write(this.editor.text)))
      throw new Error(`${file.name} exists, and is left as it is. Save under another name.`);
    this.file = file;
    this.#announce("");
    this.builder.open(file.name, null);
    await this.list();
  }

  /** Takes in what is on disk, or asks if that would lose an edit. Returns whether the disk's text is unchanged. */
  async #reconcile() {
    const disk = await SceneFile.read(this.file.name);
    if (!disk) return true;
    const isSame = disk.text === this.file.text;
    const takeTheirs = async () => {
      this.file = disk;
      this.#announce("");
      if (this.editor.text !== disk.text) this.editor.replace(disk.text);
    };
    const keepMine = async () => {
      this.file = disk;
      await this.save();
    };
    if (isSame) this.file = disk;
    else if (!this.isEdited || this.editor.text === disk.text) await takeTheirs();
    else
      this.#announce(`${disk.name} has changed on disk, and you have edits here.`, {
        "Load the file": takeTheirs,
        "Save mine as…": () => this.saveAs(),
        "Overwrite it": keepMine,
      });
    return isSame;
  }

  /** Looks at the disk a few times a second, which works on any file system. */
  async follow() {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, FOLLOW_PERIOD));
      if (!document.hidden) await this.run(() => this.#lookAtDisk());
    }
  }

  async #lookAtDisk() {
    const paths = [`${this.listing.folder}/${this.file.name}`, ...this.builder.dependencies];
    const stamps = await fetchStamps(paths);
    const changed = paths.map((path, i) => (this.#stamps.get(path) ?? stamps[i]) !== stamps[i]);
    const isNews = this.#stamps.get(paths[0]) !== stamps[0];
    this.#stamps = new Map(paths.map((path, i) => [path, stamps[i]]));
    if (changed.slice(1).includes(true)) this.builder.schedule();
    if (isNews && this.file.stamp && stamps[0] !== this.file.stamp) await this.#reconcile();
  }

  /** @param {string} text "" hides the banner @param {Record<string, () => Promise<unknown>>} choices */
  #announce(text, choices = {}) {
    const buttons = Object.entries(choices).map(([label, action]) =>
      element("button", { onclick: () => this.run(action) }, label),
    );
    if (this.banner.textContent !== text)
      this.banner.replaceChildren(...(text ? [element("span", {}, text), ...buttons] : []));
  }
}
