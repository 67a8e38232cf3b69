// What the web benchmark and the web tests share: headless Chromium, the program, and comparing pictures.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

/** @import { Page } from "playwright-core" */

export const PROGRAM = process.env.ISOMARCH ?? fileURLToPath(new URL("../build/isomarch", import.meta.url));

/** @type {Record<string, string[]>} Chromium's own software driver, Mesa's, and whatever the machine has */
const DRIVERS = {
  swiftshader: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  egl: ["--use-angle=gl-egl", "--ignore-gpu-blocklist"],
  gpu: ["--enable-gpu"],
};

export function launchBrowser(driver = "swiftshader") {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: [...DRIVERS[driver], "--disable-quic"] });
}

/** @param {string[]} words */
export function isomarch(...words) {
  return execFileSync(PROGRAM, words, { encoding: "utf8", stdio: "pipe" });
}

/** @param {string[]} words */
export async function startServer(...words) {
  const server = spawn(PROGRAM, ["serve", ...words], { stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(server, "exit");
  const failed = exited.then(() => Promise.reject(new Error("the server has ended")));
  const [line] = await Promise.race([once(server.stdout, "data"), failed]);
  return { address: String(line).trim(), stop: () => (server.kill(), exited) };
}

/** Waits until the picture has all its samples. @param {Page} page */
export async function settle(page) {
  await page.waitForFunction(() => window.isomarch, null, { timeout: 0 });
  await page.evaluate(() => window.isomarch.settled());
}

/** The canvas, once it has all its samples. @param {Page} page */
export async function settledPicture(page) {
  await settle(page);
  const address = await page.evaluate(() => window.isomarch.canvas.toDataURL());
  return PNG.sync.read(Buffer.from(address.split(",")[1], "base64"));
}

/** Peak signal to noise, over red, green and blue. @param {PNG} first @param {PNG} second */
export function decibels(first, second) {
  if (first.width !== second.width || first.height !== second.height) return 0;
  const squares = first.data.reduce((sum, byte, at) => sum + (at % 4 === 3 ? 0 : (byte - second.data[at]) ** 2), 0);
  return 10 * Math.log10((255 ** 2 * 0.75 * first.data.length) / squares);
}
