import "codemirror/addon/edit/matchbrackets.js";

declare global {
  interface Window {
    /** For a script that embeds the page, or drives it. */
    isomarch: import("./player/player.js").Player;
  }
}
