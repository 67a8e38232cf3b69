// The studio: wires the toolbar, the editor and the player together.

import { element } from "../player/dom.js";
import { stateFromAddress } from "../player/fragment.js";
import { mountPlayer } from "../player/interface.js";
import { Builder } from "./builder.js";
import { Editor } from "./editor.js";
import { Workspace } from "./workspace.js";

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

const player = mountPlayer(part("picture"));
const editor = new Editor(part("editor"), () => {
  builder.schedule();
  showFile();
});
const builder = new Builder(player, editor, part("problems"), part("status"));
const workspace = new Workspace(editor, builder, part("banner"));
const chooser = /** @type {HTMLSelectElement} */ (part("chooser"));
window.isomarch = player;

function showFile() {
  const { file, isEdited } = workspace;
  document.title = `${isEdited ? "• " : ""}${file.name} – isomarch`;
  part("save").classList.toggle("primary", isEdited);
}

let listed = "";

function showListing() {
  const { file, listing } = workspace;
  const state = JSON.stringify([file.name, Boolean(file.stamp), listing]);
  if (state === listed) return;
  listed = state;
  /** @type {(label: string, kind: string, names: string[]) => HTMLElement} */
  const group = (label, kind, names) =>
    element(
      "optgroup",
      { label, hidden: !names.length },
      ...names.map((name) => element("option", { value: `${kind}/${name}` }, name)),
    );
  const current = element("option", { value: "", hidden: true }, file.stamp ? file.name : `${file.name} (not saved)`);
  chooser.replaceChildren(
    current,
    group("This folder", "file", listing.files),
    group("Examples", "example", listing.examples),
  );
  chooser.value = "";
  // A reload comes back to the same file.
  history.replaceState(
    null,
    "",
    `${file.stamp ? `?${new URLSearchParams({ file: file.name })}` : "./"}${location.hash}`,
  );
}

function openChosen() {
  const [kind, name] = chooser.value.split("/");
  chooser.value = "";
  if (workspace.isEdited && !confirm(`Discard your edits to ${workspace.file.name}?`)) return;
  workspace.run(() => (kind === "file" ? workspace.openFile(name) : workspace.openExample(name)));
}

async function downloadPage() {
  const href = URL.createObjectURL(new Blob([await builder.exportPage()], { type: "text/html" }));
  element("a", { href, download: workspace.file.name.replace(/(\.[^.]*)?$/, ".html") }).click();
  URL.revokeObjectURL(href);
}

/** @param {PointerEvent} event */
function dragDivider(event) {
  if (!part("divider").hasPointerCapture(event.pointerId)) return;
  document.body.style.setProperty("--split", `${Math.min(Math.max((100 * event.clientX) / innerWidth, 20), 80)}%`);
}

async function openFirst() {
  await workspace.list();
  const name = new URLSearchParams(location.search).get("file") ?? workspace.listing.scene;
  await (name ? workspace.openFile(name, stateFromAddress) : workspace.openExample("first.glsl"));
}

chooser.onchange = openChosen;
chooser.onpointerenter = chooser.onfocus = () => workspace.run(() => workspace.list());
part("save").onclick = () => workspace.run(() => workspace.save());
part("save-as").onclick = () => workspace.run(() => workspace.saveAs());
part("export").onclick = () => workspace.run(downloadPage);
part("divider").onpointerdown = (event) => part("divider").setPointerCapture(event.pointerId);
part("divider").onpointermove = dragDivider;
workspace.addEventListener("change", showFile);
workspace.addEventListener("change", showListing);
addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "s") return;
  event.preventDefault();
  part(event.shiftKey ? "save-as" : "save").click();
});
addEventListener("beforeunload", (event) => workspace.isEdited && event.preventDefault());
workspace.run(openFirst);
workspace.follow();
