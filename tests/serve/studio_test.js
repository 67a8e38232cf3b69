// The studio in Chromium, as someone at a keyboard uses it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { settledPicture, startServer } from "../../bench/browser.js";
import { assertAlike, folder, openTab, render, write } from "../support/web.js";

const VIEW = ["--eye=0,0,3", "--target=0,0,0", "--samples=1", "--plain"];
const NAME = "<img src=x onerror=alert(1)>.glsl";
const LINES = [
  '#include "size.glsl"',
  "float sdf(vec3 p) {",
  "    float ripple = 0.01 * sin(9.0 * p.x) * sin(9.0 * p.y) * sin(9.0 * p.z);",
  "    return length(p) - SIZE + ripple;",
  "}",
];
const onWindows = (lines) => `\uFEFF${lines.join("\r\n")}`;

test("the studio", async (t) => {
  write("size.glsl", "#define SIZE 0.5\n");
  const scene = write(NAME, onWindows(LINES));
  const server = await startServer(scene, ...VIEW);
  t.after(server.stop);
  const page = await openTab(t, { viewport: { width: 440, height: 160 } });
  const editorText = () => page.locator(".CodeMirror").evaluate((node) => node.CodeMirror.getValue());
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const typeAtEnd = async (text) => {
    await page.locator(".CodeMirror textarea").focus();
    await page.keyboard.press("Control+End");
    await page.keyboard.type(text);
  };
  /** Does something, and waits for the picture that follows from it. */
  const rebuilt = async (action) => {
    const old = await page.evaluateHandle(() => window.isomarch?.scene);
    await action();
    await page.waitForFunction((before) => window.isomarch.scene !== before, old);
    await page.locator("#status[data-state=good]").waitFor({ state: "attached" });
    return settledPicture(page);
  };
  const assertShowsDisk = (picture) => assertAlike(picture, render(scene, picture, ...VIEW));
  await page.goto(server.address);

  await t.test("draws the scene, and shows what its lines cost", async () => {
    assertShowsDisk(await settledPicture(page));
    assert.equal(await page.title(), `${NAME} – isomarch`);
    await page.locator(".cost").first().waitFor({ state: "attached" });
    const costs = await page
      .locator(".CodeMirror")
      .evaluate(({ CodeMirror: view }) =>
        [0, 2, 3].map((line) => parseInt(view.lineInfo(line).gutterMarkers?.costs.textContent ?? 0)),
      );
    assert.ok(costs[0] === 0 && costs[1] > costs[2] && costs[2] > 0, String(costs));
  });

  await t.test("marks an error on its line, as text, and keeps the last good picture", async () => {
    await typeAtEnd("\n#error <img src=x>");
    await page.locator(".line-error", { hasText: /img src ?= ?x ?>/ }).waitFor({ state: "attached" });
    assert.equal(await page.locator(".has-error .CodeMirror-linenumber").textContent(), "6");
    assert.equal(await page.locator("img").count(), 0);
    assertShowsDisk(await settledPicture(page));
  });

  await t.test("recompiles as one types, and saves with the file's own line ends", async () => {
    await page.keyboard.press("Shift+Home");
    await page.keyboard.type("// saved");
    await page.keyboard.press("Control+Home");
    await page.keyboard.press("End");
    const picture = await rebuilt(() => page.keyboard.type("\n#define length(p) abs(p.y)"));
    assert.equal(await page.locator(".has-error").count(), 0);
    await page.keyboard.press("Control+s");
    await page.waitForFunction(() => !document.title.startsWith("•"));
    const saved = [LINES[0], "#define length(p) abs(p.y)", ...LINES.slice(1), "// saved"];
    assert.equal(readFileSync(scene, "utf8"), onWindows(saved));
    assertShowsDisk(picture);
  });

  await t.test("follows another editor, in the scene and in what it includes", async () => {
    await rebuilt(() => write(NAME, LINES.join("\n")));
    assert.equal(await editorText(), LINES.join("\n"));
    assertShowsDisk(await rebuilt(() => write("size.glsl", "#define SIZE 0.9\n")));
  });

  await t.test("loses neither side when both have changed", async () => {
    await typeAtEnd(" // mine");
    const theirs = `${LINES.join("\n")} // theirs`;
    write(NAME, theirs);
    await page.keyboard.press("Control+s");
    await page.getByText("has changed on disk, and you have edits here").waitFor();
    page.once("dialog", (dialog) => dialog.accept("mine"));
    await page.getByRole("button", { name: "Save mine as…" }).dispatchEvent("click");
    await page.waitForFunction(() => document.title.startsWith("mine.glsl"));
    assert.equal(readFileSync(scene, "utf8"), theirs);
    assert.equal(readFileSync(join(folder, "mine.glsl"), "utf8"), `${LINES.join("\n")} // mine`);
  });

  await t.test("downloads a page", async () => {
    const [download] = await Promise.all([page.waitForEvent("download"), press("Export")]);
    assert.equal(download.suggestedFilename(), "mine.html");
    assert.match(readFileSync(await download.path(), "utf8"), /<title>mine\.glsl<\/title>/);
  });

  await t.test("offers the examples, and asks nothing of any other server", async () => {
    await page.locator("#chooser").selectOption("example/first.glsl");
    await page.waitForFunction(() => document.title.startsWith("first.glsl"));
    assert.equal(await editorText(), readFileSync(new URL("../../examples/first.glsl", import.meta.url), "utf8"));
    assert.deepEqual(
      page.requested.filter((address) => !address.startsWith(server.address)),
      [],
    );
  });
});
