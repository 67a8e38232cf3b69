// CodeMirror, with errors under their lines and costs in the gutter.

import { element } from "../player/dom.js";

/** @typedef {{line: number, total: number, self: number}} LineCost shares of the frame's work */

const COST_GUTTER = "costs";

export class Editor {
  /** @type {(() => void)[]} */
  #erasers = [];

  /** @param {HTMLElement} parent @param {() => void} onChange */
  constructor(parent, onChange) {
    this.view = CodeMirror(parent, {
      mode: "x-shader/x-fragment",
      theme: "isomarch",
      lineNumbers: true,
      lineWrapping: true,
      gutters: [COST_GUTTER, "CodeMirror-linenumbers"],
      indentUnit: 4,
      matchBrackets: true,
      screenReaderLabel: "The scene's source",
      extraKeys: {
        Tab: (view) => view.execCommand(view.somethingSelected() ? "indentMore" : "insertSoftTab"),
        "Shift-Tab": "indentLess",
        "Ctrl-/": "toggleComment",
        "Cmd-/": "toggleComment",
        Esc: () => document.querySelector("canvas")?.focus(),
      },
    });
    this.view.on("changes", onChange);
    new ResizeObserver(() => this.view.refresh()).observe(parent);
  }

  get text() {
    return this.view.getValue();
  }

  /** Another file, with no history. @param {string} text */
  open(text) {
    this.view.setValue(text);
    this.view.clearHistory();
    this.showCosts([]);
  }

  /** A new version of the same file, which can be undone. @param {string} text */
  replace(text) {
    const { view } = this;
    const [cursor, { left, top }] = [view.getCursor(), view.getScrollInfo()];
    view.setValue(text);
    view.setCursor(cursor);
    view.scrollTo(left, top);
  }

  /** @param {number} line from 1 */
  goTo(line) {
    this.view.setCursor(line - 1, 0);
    this.view.focus();
  }

  /** @param {{line: number, message: string}[]} errors */
  showErrors(errors) {
    const { view } = this;
    view.operation(() => {
      for (const erase of this.#erasers.splice(0)) erase();
      for (const { line, message } of errors) {
        const handle = view.addLineClass(Math.min(line, view.lineCount()) - 1, "wrap", "has-error");
        const widget = view.addLineWidget(handle, element("div", { className: "line-error" }, message));
        this.#erasers.push(() => {
          widget.clear();
          view.removeLineClass(handle, "wrap", "has-error");
        });
      }
    });
  }

  /** @param {LineCost[]} costs */
  showCosts(costs) {
    const percent = (/** @type {number} */ share) => `${Math.round(100 * share)}%`;
    this.view.operation(() => {
      this.view.clearGutter(COST_GUTTER);
      for (const { line, total, self } of costs.filter((cost) => cost.total >= 0.005)) {
        const title = `${percent(total)} of the frame's work with what this line calls, and ${percent(self)} without`;
        const marker = element("div", { className: "cost", title }, percent(total));
        marker.style.setProperty("--share", percent(total));
        this.view.setGutterMarker(line - 1, COST_GUTTER, marker);
      }
    });
  }
}
