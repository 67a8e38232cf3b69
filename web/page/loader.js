// The only script that an exported page carries as plain text. It unpacks the plan and the player, and starts them.

/** @param {string} packed deflated, in base 64 */
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

const holder = /** @type {HTMLElement} */ (document.querySelector("main"));
try {
  const [plan, player] = await Promise.all([holder.dataset.plan ?? "", holder.dataset.player ?? ""].map(unpack));
  holder.dataset.plan = plan;
  document.body.append(Object.assign(document.createElement("script"), { type: "module", textContent: player }));
} catch {
  holder.textContent = "This page cannot be unpacked: it is damaged, or the browser is from before 2023.";
}
