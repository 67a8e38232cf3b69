// What an emulated headset cannot show.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Rig } from "../../web/player/rig.js";

test("an eye's frustum may be asymmetric", () => {
  const [left, right, down, up] = [-1.5, 0.5, -1, 3];
  const projectionMatrix = Object.assign(Array(16).fill(0), {
    0: 2 / (right - left),
    5: 2 / (up - down),
    8: (right + left) / (right - left),
    9: (up + down) / (up - down),
  });
  const matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.5, 0, 0, 1];
  // A target 16 away makes a metre 2 units, and the room faces along -x.
  const rig = new Rig({ eye: [16, 0, 0], target: [0, 0, 0], up: [0, 1, 0] });
  const view = rig.viewOf({ transform: { matrix }, projectionMatrix });
  assert.deepEqual(view.window, [left, up, right - left, up - down]);
  assert.deepEqual(view.eye, [16, 0, -1]);
});
