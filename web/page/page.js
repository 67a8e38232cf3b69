// An exported page: plays the plan that it carries.

import { stateFromAddress } from "../player/fragment.js";
import { mountPlayer } from "../player/interface.js";
import { messageOf } from "../player/player.js";

/** @param {HTMLElement} root */
async function openPage(root) {
  const player = mountPlayer(root);
  window.isomarch = player;
  try {
    const plan = JSON.parse(root.dataset.plan ?? "");
    delete root.dataset.plan;
    await player.load(plan, stateFromAddress(plan));
    if (window === window.top) player.canvas.focus();
  } catch (error) {
    player.report(messageOf(error));
  }
}

openPage(/** @type {HTMLElement} */ (document.querySelector("main")));
