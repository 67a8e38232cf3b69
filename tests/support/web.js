// What the browser tests share: a scratch folder, one Chromium, and `render` as the judge of a picture.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { PNG } from "pngjs";
import { decibels, isomarch, launchBrowser } from "../../bench/browser.js";

export const folder = mkdtempSync(join(tmpdir(), "isomarch-test-"));
const browser = await launchBrowser();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export function write(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** A tab that records its requests, and fails its test at an exception that nothing catches. */
export async function openTab(test, options) {
  const page = await browser.newPage(options);
  const [requests, exceptions] = [[], []];
  page.setDefaultTimeout(60_000);
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => exceptions.push(error));
  test.after(async () => {
    await page.close();
    assert.deepEqual(exceptions, []);
  });
  return Object.assign(page, { requested: requests });
}

export function render(scene, { width, height }, ...words) {
  const path = join(folder, "render.png");
  isomarch("render", scene, "-o", path, "--device=cpu", `--size=${width}x${height}`, ...words);
  return PNG.sync.read(readFileSync(path));
}

export function assertAlike(found, wanted, least = 40) {
  const likeness = decibels(found, wanted);
  assert.ok(likeness >= least, `the pictures are ${likeness.toFixed(1)} dB apart`);
}

export function assertNear(found, wanted, tolerance = 1e-4) {
  assert.ok(
    found.length === wanted.length && found.every((value, i) => Math.abs(value - wanted[i]) <= tolerance),
    `${found} is not ${wanted}`,
  );
}
