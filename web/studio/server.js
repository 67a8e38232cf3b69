// Requests to app/serve/routes.c. Addresses are relative, since the page's own begins with the token.

/**
 * @typedef {object} Listing
 * @property {string} [folder]
 * @property {string} scene the one that the command named, or ""
 * @property {string[]} files
 * @property {string[]} examples
 */

/**
 * @template Result
 * @typedef {object} Answer
 * @property {string[]} files that the compile read
 * @property {string[]} notes
 * @property {Result} [result]
 * @property {string} [error]
 */

/** @typedef {{plan: string, page: string, profile: import("./editor.js").LineCost[]}} Results */

/** @typedef {{eye?: number[], target?: number[], time?: number, hasHeadset?: boolean, values?: Record<string, number[]>}} StudioView */

const NO_SERVER = "The server does not answer. Your text is still here: copy it before you close this page.";
const TAB_ID = Math.random().toString(36).slice(2);

/** @param {string} address @param {RequestInit} options @param {number[]} expected statuses that are no failure */
async function ask(address, options = {}, expected = []) {
  const response = await fetch(address, options).catch(() => Promise.reject(new Error(NO_SERVER)));
  if (response.ok || expected.includes(response.status)) return response;
  throw new Error(await response.text());
}

/** @returns {Promise<Listing>} */
export async function fetchListing() {
  return (await ask("listing")).json();
}

/** @param {string} name */
export async function fetchExample(name) {
  return (await ask(`examples/${encodeURIComponent(name)}`)).text();
}

/** Null if there is no such file. @param {string} name */
export async function fetchFile(name) {
  const response = await ask(`file?${new URLSearchParams({ name })}`, {}, [404]);
  return response.ok ? { bytes: await response.arrayBuffer(), stamp: response.headers.get("ETag") ?? "" } : null;
}

/**
 * Returns the new stamp, or null if the file is not the one expected.
 * @param {string} name
 * @param {string} body
 * @param {string} stamp "" for a new file
 */
export async function putFile(name, body, stamp) {
  const headers = new Headers(stamp ? { "If-Match": stamp } : {});
  const response = await ask(`file?${new URLSearchParams({ name })}`, { method: "PUT", body, headers }, [412]);
  return response.ok ? response.text() : null;
}

/** @param {string[]} paths @returns {Promise<string[]>} */
export async function fetchStamps(paths) {
  return (await ask("stamps", { method: "POST", body: JSON.stringify(paths) })).json();
}

/**
 * The server abandons this tab's last request of the same kind.
 * @template {keyof Results} Kind
 * @param {Kind} kind
 * @param {string} name
 * @param {string} source
 * @param {StudioView} [view]
 * @returns {Promise<Answer<Results[Kind]>>}
 */
export async function compile(kind, name, source, view) {
  const query = new URLSearchParams({ name, lane: `${kind}-${TAB_ID}` });
  return (await ask(`${kind}?${query}`, { method: "POST", body: JSON.stringify({ source, view }) })).json();
}
