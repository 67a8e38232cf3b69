// usage: node bench/web.js match|speed|typing [--driver swiftshader|egl|gpu] [--size WxH] SCENE... [-- OPTION...]
//
// match   how near each exported page comes to `render`, and its size
// speed   a frame of each page, against its own --plain export
// typing  from a keystroke in the studio to the new picture
//
// The options go to isomarch.

import { copyFileSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { PNG } from "pngjs";
import { decibels, isomarch, launchBrowser, settle, settledPicture, startServer } from "./browser.js";

/** @import { Page } from "playwright-core" */

const split = [...process.argv, "--"].indexOf("--");
const options = process.argv.slice(split + 1);
const { values, positionals } = parseArgs({
  args: process.argv.slice(2, split),
  options: { driver: { type: "string" }, size: { type: "string" } },
  allowPositionals: true,
});
const [mode, ...scenes] = positionals;
const size = values.size ?? "640x360";
const [width, height] = size.split("x").map(Number);
const folder = mkdtempSync(join(tmpdir(), "isomarch-web-"));
const browser = await launchBrowser(values.driver);

/** @param {number[]} numbers */
const median = (numbers) => [...numbers].sort((a, b) => a - b)[numbers.length >> 1];

/** @param {Page} page @param {string} scene @param {string[]} words */
async function openExport(page, scene, ...words) {
  const path = join(folder, "page.html");
  isomarch("export", scene, "-o", path, ...words, ...options);
  await page.goto(pathToFileURL(path).href);
  return statSync(path).size;
}

/** @param {Page} page @param {string} scene */
async function match(page, scene) {
  const still = ["--time", "1", "--samples", "2"];
  const path = join(folder, "render.png");
  const bytes = await openExport(page, scene, ...still);
  const picture = await settledPicture(page);
  isomarch("render", scene, "-o", path, "--size", size, ...still, ...options);
  return { decibels: Math.min(decibels(picture, PNG.sync.read(readFileSync(path))), 99), kilobytes: bytes / 1000 };
}

/** The seconds that a software driver has used, which other work on the machine hardly changes. */
async function driverSeconds() {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  return processInfo.find(({ type }) => type === "GPU")?.cpuTime ?? NaN;
}

/** As `isomarch bench` does, each frame is 1/60 s later and half a degree further round. @param {Page} page */
async function timeFrames(page) {
  const FRAMES = 2;
  await settle(page);
  const drawFrames = (/** @type {number} */ count) =>
    page.evaluate(
      async ([frames, ...pixels]) => {
        const { isomarch: player } = window;
        const { painter, scene } = player;
        if (!painter || !scene) return [];
        const frameSize = /** @type {[number, number]} */ (pixels);
        const times = [];
        for (let frame = 0; frame < frames; frame++) {
          const own = player.moment(scene);
          const camera = own.cameraAt(own.time, frameSize);
          const [x, y, z] = camera.eye.map((value, i) => value - camera.target[i]);
          const [cos, sin] = [Math.cos, Math.sin].map((f) => f((frame * Math.PI) / 360));
          const eye = [x * cos + z * sin, y, z * cos - x * sin].map((value, i) => value + camera.target[i]);
          const moment = { ...own, time: own.time + frame / 60, cameraAt: () => ({ ...camera, eye }) };
          const started = performance.now();
          Array.from(painter.sampler.draw(moment, frameSize, 0));
          painter.device.show(scene.plan.passes.color, frameSize);
          await painter.screen.finished();
          times.push(performance.now() - started);
        }
        return times;
      },
      [count, width, height],
    );
  await drawFrames(1);
  const before = await driverSeconds();
  const milliseconds = median(await drawFrames(FRAMES));
  return [milliseconds, (1000 * ((await driverSeconds()) - before)) / FRAMES];
}

/** @param {Page} page @param {string} scene */
async function speed(page, scene) {
  await page.setViewportSize({ width: 16, height: 9 }); // the timed frames have their own size
  await openExport(page, scene, "--time", "1", "--samples", "1");
  const [ms, driverMs] = await timeFrames(page);
  await openExport(page, scene, "--time", "1", "--samples", "1", "--plain");
  const [plainMs, plainDriverMs] = await timeFrames(page);
  return { ms, plainMs, gain: plainMs / ms, driverGain: plainDriverMs / driverMs };
}

/** The browser's compile is the wait in Painter.prepare, which includes a first tiny draw. @param {Page} page */
async function timeKeystroke(page) {
  const timing = await page.evaluateHandle(() => {
    const { isomarch: player } = window;
    const prototype = Object.getPrototypeOf(player.painter);
    const { prepare } = prototype;
    let [pressed, compiling] = [0, 0];
    addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true, capture: true });
    prototype.prepare = async function (/** @type {unknown} */ moment) {
      const started = performance.now();
      prototype.prepare = prepare;
      await prepare.call(this, moment);
      compiling = performance.now() - started;
    };
    const next = (/** @type {string} */ type) =>
      new Promise((resolve) => player.addEventListener(type, resolve, { once: true }));
    const shown = async () => {
      await next("plan");
      while (!player.painter?.shown.samples) await next("frame");
      return [performance.now() - pressed - compiling, compiling];
    };
    return { done: shown() };
  });
  await page.keyboard.press("Space");
  return timing.evaluate(({ done }) => done);
}

/** @param {Page} page @param {string} scene */
async function typing(page, scene) {
  const copy = join(folder, basename(scene));
  copyFileSync(scene, copy);
  const server = await startServer(copy, "--time", "1", "--samples", "1", ...options);
  const times = [];
  try {
    await page.goto(server.address);
    await page.locator(".CodeMirror textarea").focus();
    for (let stroke = 0; stroke < 3; stroke++) {
      await settle(page);
      times.push(await timeKeystroke(page));
    }
  } finally {
    await server.stop();
  }
  return { ms: median(times.map(([own]) => own)), browserCompileMs: median(times.map(([, compiling]) => compiling)) };
}

/** @type {Record<string, (page: Page, scene: string) => Promise<Record<string, number>>>} */
const MODES = { match, speed, typing };

/** @type {Record<string, number>[]} */
const rows = [];
/** @type {(name: string, row: Record<string, number>) => void} */
const print = (name, row) =>
  console.log(
    name.padEnd(32),
    Object.entries(row)
      .map(([key, value]) => `${key} ${value.toFixed(2)}`)
      .join("  "),
  );

try {
  for (const scene of scenes) {
    const page = await browser.newPage({ viewport: { width, height } });
    try {
      rows.push(await MODES[mode](page, scene));
      print(basename(scene), rows[rows.length - 1]);
    } catch (error) {
      console.log(basename(scene).padEnd(32), String(error).split("\n")[0]);
      process.exitCode = 1;
    }
    await page.close();
  }
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}

/** @type {Record<string, (numbers: number[]) => number>} */
const SUMMARIES = {
  least: (numbers) => Math.min(...numbers),
  median,
  "geometric mean": (numbers) => Math.exp(numbers.reduce((sum, value) => sum + Math.log(value), 0) / numbers.length),
  most: (numbers) => Math.max(...numbers),
};
for (const [name, summarise] of Object.entries(SUMMARIES))
  print(
    name,
    Object.fromEntries(Object.keys(rows[0] ?? {}).map((key) => [key, summarise(rows.map((row) => row[key]))])),
  );
