// An exported page: plays the plan that it carries.

import { stateFromAddress } from "../player/fragment.js";
import { mountPlayer } from "../player/interface.js";
import { decodeBase64 } from "../player/plan.js";
import { messageOf } from "../player/player.js";

/** @param {string} packed @returns {Promise<import("../player/plan.js").Plan>} */
function unpackPlan(packed) {
  return new Response(new Blob([decodeBase64(packed)]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/** @param {HTMLElement} root */
async function openPage(root) {
  const player = mountPlayer(root);
  window.isomarch = player;
  try {
    const plan = await unpackPlan(root.dataset.plan ?? "");
    await player.load(plan, stateFromAddress(plan));
    if (window === window.top) player.canvas.focus();
  } catch (error) {
    player.report(messageOf(error));
  }
}

openPage(/** @type {HTMLElement} */ (document.querySelector("main")));
