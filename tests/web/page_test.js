// Exported pages and shaders in Chromium, against `render`.

import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { PNG } from "pngjs";
import { decibels, isomarch, settle, settledPicture } from "../../bench/browser.js";
import { assertAlike, assertNear, folder, openTab, render, write } from "../support/web.js";

const VIEWPORT = { width: 240, height: 160 };
const VIEW = ["--eye=0,0,3", "--target=0,0,0", "--samples=1", "--time=1"];
const HOSTILE = `<img src=x onerror="alert(1)">'{{plan}}&amp;`;
const SCENE = write(
  `${HOSTILE}.glsl`,
  `// </script><script>alert(2)</script>
   uniform float radius = 0.5; // [0.1, 1] </script><img src=x onerror=alert(3)>
   uniform bool __proto = true;
   float sdf(vec3 p) { return min(length(p - vec3(0.3 * iTime, 0, 0)) - radius, __proto ? p.y + 0.8 : 9.0); }`,
);

function exportPage(scene, ...words) {
  const path = join(folder, "page.html");
  isomarch("export", scene, "-o", path, ...words);
  return pathToFileURL(path).href;
}

async function openExport(t, scene, ...words) {
  const page = await openTab(t, { viewport: VIEWPORT });
  await page.goto(exportPage(scene, ...words));
  return page;
}

const poseOf = (page) => page.evaluate(() => window.isomarch.state.pose);

/** An emulated headset, whose layer is given a framebuffer of its own, as a real one's has. */
async function installHeadset(page) {
  await page.addInitScript({ path: fileURLToPath(import.meta.resolve("../../node_modules/iwer/build/iwer.min.js")) });
  await page.addInitScript(() => {
    window.headset = new IWER.XRDevice(IWER.metaQuest3, { stereoEnabled: true, fovy: Math.PI / 3, ipd: 0.2 });
    headset.installRuntime({ forceInstall: true });
    Object.defineProperty(XRWebGLLayer.prototype, "framebuffer", { get: () => window.layerFramebuffer });
  });
}

/** Both eyes, a few frames from now. */
async function headsetPicture(page) {
  const bytes = await page.evaluate(async ({ width, height }) => {
    const { gl } = window.isomarch;
    for (const end = window.drawn + 3; window.drawn < end;) await new Promise((resolve) => setTimeout(resolve, 10));
    const pixels = new Uint8Array(4 * width * height);
    gl.bindFramebuffer(gl.FRAMEBUFFER, layerFramebuffer);
    for (let y = 0; y < height; y++)
      gl.readPixels(0, height - 1 - y, width, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixels, 4 * width * y);
    return pixels.toBase64();
  }, VIEWPORT);
  return { ...VIEWPORT, data: Buffer.from(bytes, "base64") };
}

test("a page", async (t) => {
  const page = await openTab(t, { viewport: VIEWPORT, hasTouch: true });
  const address = exportPage(SCENE, ...VIEW);
  const assertShows = async (...words) =>
    assertAlike(await settledPicture(page), render(SCENE, VIEWPORT, ...VIEW, ...words));
  page.on("dialog", () => assert.fail("the scene's text ran as a script"));
  await installHeadset(page);
  await page.goto(address);

  await t.test("is small, asks for nothing, and shows what render does", async () => {
    await assertShows();
    assert.ok(statSync(fileURLToPath(address)).size < 150_000);
    assert.deepEqual(page.requested, [address]);
    assert.match(await page.locator(".frame-time").textContent(), /^[\d.]+ ms at 240×160$/);
  });

  await t.test("sets every uniform of the renderer that can change", async () => {
    const CONSTANT = ["near", "region_origin", "sideways", "step_limit"];
    const scripts = await page.locator("script").last().textContent();
    const names = await page.evaluate(() => Object.keys(window.isomarch.scene.plan.uniforms.renderer));
    assert.deepEqual(
      names.filter((name) => !CONSTANT.includes(name) && !scripts.includes(`${name}:`)),
      [],
    );
  });

  await t.test("keeps hostile text as text", async () => {
    assert.equal(await page.title(), `${HOSTILE}.glsl`);
    assert.equal(await page.locator("img").count(), 0);
  });

  await t.test("keeps a drag and a slider in its address", async () => {
    await page.mouse.move(100, 50);
    await page.mouse.down();
    await page.mouse.move(180, 50); // half the shorter side, which is a quarter turn
    await page.mouse.up();
    await page.getByRole("button", { name: "Parameters" }).click();
    await page.getByRole("slider", { name: "radius" }).fill("0.75");
    await page.getByRole("button", { name: "Parameters" }).click();
    await page.waitForURL(/#eye=-3,.*&time=1&set\.radius=0\.75$/);
    await assertShows("--eye=-3,0,0", "--set=radius=0.75");
  });

  await t.test("follows its address, and ignores what does not fit", async () => {
    await page.goto(`${address}#eye=1,1,2&target=0,0,0&time=2&set.radius=<b>&set.__proto=0&view=constructor`);
    await page.waitForFunction(() => window.isomarch.state.time === 2);
    await assertShows("--eye=1,1,2", "--time=2", "--set=__proto=false");
    await page.goto(`${address}#time=1`);
    await page.waitForFunction(() => window.isomarch.state.time === 1);
  });

  await t.test("zooms by a pinch and by the wheel, and flies by the keys", async () => {
    const session = await page.context().newCDPSession(page);
    const touch = (type, ...places) =>
      session.send("Input.dispatchTouchEvent", { type, touchPoints: places.map((x, id) => ({ x, y: 50, id })) });
    const distance = async () => {
      const { eye, target } = await poseOf(page);
      return Math.hypot(...eye.map((value, i) => value - target[i]));
    };
    await touch("touchStart", 100, 140);
    await touch("touchMove", 80, 160);
    await touch("touchEnd");
    await settle(page);
    assertNear([await distance()], [1.5]);
    await page.mouse.move(100, 50);
    await page.mouse.wheel(0, 700);
    await page.waitForFunction(() => window.isomarch.state.pose.eye[2] > 2);
    assertNear([await distance()], [1.5 * Math.E]);
    await page.keyboard.press("Home");
    assert.equal(await poseOf(page), null);
    await page.keyboard.down("KeyW");
    await page.waitForFunction(() => window.isomarch.state.pose?.eye[2] < 2.9);
    await page.keyboard.up("KeyW");
    assertNear((await poseOf(page)).eye.slice(0, 2), [0, 0]);
    await page.keyboard.press("Home");
  });

  await t.test("plays at a size that it can afford, and is sharp at rest", async () => {
    await page.evaluate(() => (window.isomarch.painter.resolution.budget = 1e-6));
    await page.keyboard.press("Space");
    await page.waitForFunction(() => window.isomarch.state.time > 1.1 && window.isomarch.canvas.width === 30);
    await page.getByRole("slider", { name: "Time" }).fill("3");
    await assertShows("--time=3");
    await page.getByRole("slider", { name: "Time" }).fill("1");
  });

  await t.test("shows the steps, and fills the screen", async () => {
    await page.getByRole("button", { name: "Steps along each ray" }).click();
    await assertShows("--pass=steps");
    await page.keyboard.press("Digit4");
    await page.getByRole("button", { name: "Full screen" }).click();
    await page.waitForFunction(() => document.fullscreenElement?.contains(window.isomarch.canvas));
    await page.evaluate(() => document.exitFullscreen());
  });

  await t.test("recovers from a lost context", async () => {
    const loser = await page.evaluateHandle(() => window.isomarch.gl.getExtension("WEBGL_lose_context"));
    await loser.evaluate((extension) => extension.loseContext());
    await page.getByText("The browser has reset its graphics").waitFor();
    await loser.evaluate((extension) => extension.restoreContext());
    await page.getByRole("alert").waitFor({ state: "hidden" });
    await assertShows();
  });

  await t.test("draws two foveated eyes in a headset, and flies by its controllers", async () => {
    await page.evaluate(({ width, height }) => {
      const { gl, painter } = window.isomarch;
      const colors = gl.createRenderbuffer();
      gl.bindRenderbuffer(gl.RENDERBUFFER, colors);
      gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, width, height);
      gl.bindFramebuffer(gl.FRAMEBUFFER, (window.layerFramebuffer = gl.createFramebuffer()));
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, colors);
      // Frames that seem to take no time are drawn at full size.
      const measure = painter.screen.measure.bind(painter.screen);
      window.drawn = 0;
      painter.screen.measure = async (work) => {
        measure(work);
        window.drawn++;
        return 0;
      };
    }, VIEWPORT);
    await page.getByRole("button", { name: "Enter VR" }).click();
    const eye = { width: VIEWPORT.width / 2, height: VIEWPORT.height };
    const stereo = (...words) => render(SCENE, eye, ...VIEW, "--stereo", "--ipd=0.2", "--fov=60", ...words);
    const foveated = await headsetPicture(page);
    assertAlike(foveated, stereo("--foveate"), Math.max(40, decibels(foveated, stereo()) + 3));

    const renderer = (name) =>
      page.evaluate((key) => {
        const { floats, plan } = window.isomarch.scene;
        const [slot, size] = plan.uniforms.renderer[key];
        return [...floats.slice(slot, slot + size)];
      }, name);
    await page.evaluate(() => headset.controllers.left.updateAxes("thumbstick", 0, -1));
    await headsetPicture(page);
    await page.evaluate(() => headset.controllers.left.updateAxes("thumbstick", 0, 0));
    const [x, y, z] = (await renderer("camera_to_world")).slice(12);
    assertNear([x, y], [0.1, 0]);
    assert.ok(z < 3);
    await page.evaluate(() => headset.controllers.right.updateAxes("thumbstick", 1, 0));
    await headsetPicture(page);
    assertNear(await renderer("gaze"), [0.5, 0, -Math.sqrt(0.75)]);

    await page.evaluate(() => headset.activeSession.end());
    await page.waitForFunction(() => !window.isomarch.isSuspended);
    await assertShows();
  });
});

test("a page explains itself where WebGL2 is missing", async (t) => {
  const page = await openTab(t, { viewport: VIEWPORT });
  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await page.goto(pathToFileURL(join(folder, "page.html")).href);
  await page.getByText("This page draws with WebGL2").waitFor();
});

test("a flat scene shows its slice", async (t) => {
  const scene = write("flat.glsl", "float sdf(vec2 p) { return length(p) - 0.5; }");
  const page = await openExport(t, scene, "--samples=1");
  await settle(page);
  await page.mouse.move(100, 50);
  await page.mouse.wheel(0, 700);
  await page.waitForFunction(() => window.isomarch.state.pose);
  const { eye, target } = await poseOf(page);
  const wanted = render(scene, VIEWPORT, "--samples=1", `--eye=${eye}`, `--target=${target}`);
  assertAlike(await settledPicture(page), wanted);
});

test("a Shadertoy shader keeps its buffers, textures and mouse", async (t) => {
  const sampler = { filter: "mipmap", wrap: "repeat", vflip: "true", srgb: "false" };
  const input = (channel, ctype, id, src = "") => ({ channel, ctype, id, src, sampler });
  const pass = (type, id, body, ...inputs) => ({
    type,
    name: type,
    code: `void mainImage(out vec4 color, vec2 at) { vec2 uv = at / iResolution.xy; ${body} }`,
    inputs,
    outputs: [{ id }],
  });
  const buffer = input(0, "buffer", 257);
  const tiles = new PNG({ width: 8, height: 8 });
  tiles.data.set(tiles.data.map((_, at) => (at % 4 === 3 ? 255 : 37 * at)));
  write("tiles.png", PNG.sync.write(tiles));
  const image = "color = vec4(texture(iChannel0, uv).x, texture(iChannel1, 3.0 * uv).y, iMouse.x / 255.0, 1);";
  const renderpass = [
    pass("image", 37, image, buffer, input(1, "texture", 1, "tiles.png")),
    pass("buffer", 257, "color = texelFetch(iChannel0, ivec2(at), 0) + 0.1 * uv.y;", buffer),
  ];
  const scene = write("toy.json", JSON.stringify({ Shader: { renderpass } }));
  const page = await openExport(t, scene, "--time=0.1");
  assertAlike(await settledPicture(page), render(scene, VIEWPORT, "--time=0.1"));
  await page.mouse.click(100, 50);
  assert.equal((await settledPicture(page)).data[2], 100);
});

test("a loop that never ends is an error with its line", async (t) => {
  const source = `void mainImage(out vec4 color, vec2 at) {
    for (; color.x < at.x; color.y++) color.x *= 2.0;
  }`;
  const page = await openExport(t, write("endless.glsl", source));
  await page.getByText("endless.glsl:2: error: this loop does not end").waitFor();
});

test("a shader export is the plain picture, in bare WebGL2", async (t) => {
  const path = join(folder, "shader.glsl");
  isomarch("export", SCENE, "-o", path, ...VIEW, "--set=radius=0.8");
  const page = await openTab(t, {});
  const address = await page.evaluate(
    ([shader, size]) => {
      const gl = Object.assign(document.createElement("canvas"), size).getContext("webgl2", { antialias: false });
      const program = gl.createProgram();
      const sources = {
        VERTEX_SHADER:
          "void main() { gl_Position = vec4(4 * (gl_VertexID & 1) - 1, 2 * (gl_VertexID & 2) - 1, 0, 1); }",
        FRAGMENT_SHADER: `precision highp float; precision highp int;
          uniform vec3 iResolution; uniform vec4 iMouse; uniform float iTime;\n${shader}
          out vec4 shown; void main() { mainImage(shown, gl_FragCoord.xy); }`,
      };
      for (const [kind, source] of Object.entries(sources)) {
        const stage = gl.createShader(gl[kind]);
        gl.shaderSource(stage, `#version 300 es\n${source}`);
        gl.compileShader(stage);
        if (!gl.getShaderParameter(stage, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(stage));
        gl.attachShader(program, stage);
      }
      gl.linkProgram(program);
      gl.useProgram(program);
      gl.uniform3f(gl.getUniformLocation(program, "iResolution"), size.width, size.height, 1);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      return gl.canvas.toDataURL();
    },
    [readFileSync(path, "utf8"), VIEWPORT],
  );
  const picture = PNG.sync.read(Buffer.from(address.split(",")[1], "base64"));
  assertAlike(picture, render(SCENE, VIEWPORT, ...VIEW, "--set=radius=0.8", "--plain"));
});
