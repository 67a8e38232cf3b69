// The profile's report, in Chromium.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { isomarch } from "../../bench/browser.js";
import { folder, openTab, write } from "../support/web.js";

const HOSTILE = `</code></script><script>document.title = 1</script><img src=x onerror="alert(1)">&amp;<!--`;
const LINES = [`// ${HOSTILE}`, `float sdf(vec3 p) { return 2.0 * length(p) - 1.0; } // ${HOSTILE}`];

test("the report shows the figures, needs nothing else, and keeps source text as text", async (context) => {
  const [scene, report] = [write(`<b onclick='1'>&lt;.glsl`, LINES.join("\n")), join(folder, "report.html")];
  const words = ["--device=cpu", "--size=48x32", "--plain", "--json"];
  const { counted } = JSON.parse(isomarch("profile", scene, "-o", report, ...words));
  // Its policy would hide a script that had got in.
  const page = await openTab(context, { bypassCSP: true });
  await page.goto(pathToFileURL(report).href);

  assert.equal(await page.title(), `${scene}: profile`);
  assert.equal(await page.locator("h1").textContent(), scene);
  assert.deepEqual(await page.locator(".source code").allTextContents(), LINES);
  assert.equal(await page.locator("script, b, [onerror]").count(), 0);
  assert.deepEqual(
    page.requested.filter((address) => !address.startsWith("data:")),
    [pathToFileURL(report).href],
  );

  const widths = await page.locator("img").evaluateAll((images) => images.map((image) => image.naturalWidth));
  assert.deepEqual(widths, [48, 48, 48, 48]);
  assert.equal(await page.locator(".legend").count(), 2);
  assert.equal(await page.locator("svg").count(), 4);
  const calls = await page.locator("#stages td:nth-child(2)").allTextContents();
  counted.stages.forEach((stage, i) => assert.ok(Math.abs(calls[i] - stage.calls) < 0.006, stage.name));

  await page.locator("#lines a").first().click();
  const row = await page.locator("tr:target").textContent();
  assert.ok(row.startsWith(`${(100 * counted.lines[0].self).toFixed(1)}%`), row);
  assert.match(row, /slope of up to 2,/);
});
