// The file in the editor, as it was last seen on disk. A save keeps its line ends and its byte-order mark.

import { fetchFile, putFile } from "./server.js";

const BYTE_ORDER_MARK = "\uFEFF";

/** @param {ArrayBuffer} bytes */
function decode(bytes) {
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  if (text.includes("\0")) throw new Error("This file is not UTF-8 text: it is binary, or was saved as UTF-16.");
  // Old Fragmentarium files have comments in Latin-1, which a save would otherwise turn into question marks.
  const isUtf8 = new TextEncoder().encode(text).length === bytes.byteLength;
  return isUtf8 ? text : new TextDecoder("windows-1252").decode(bytes);
}

export class SceneFile {
  /** "" if it is not on disk. */
  stamp = "";
  #opening = "";
  #lineEnd = "\n";

  /** @param {string} name @param {string} text with \n for line ends */
  constructor(name, text) {
    this.name = name;
    this.text = text;
  }

  /** Null if there is none. @param {string} name */
  static async read(name) {
    const found = await fetchFile(name);
    if (!found) return null;
    const text = decode(found.bytes);
    const opening = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
    const file = new SceneFile(name, text.slice(opening.length).replace(/\r\n?/g, "\n"));
    file.stamp = found.stamp;
    file.#opening = opening;
    file.#lineEnd = text.match(/\r\n?|\n/)?.[0] ?? "\n";
    return file;
  }

  /** Returns false, and writes nothing, if the file on disk is no longer this one. @param {string} text */
  async write(text) {
    const stamp = await putFile(this.name, this.#opening + text.replaceAll("\n", this.#lineEnd), this.stamp);
    if (stamp) Object.assign(this, { stamp, text });
    return Boolean(stamp);
  }
}
