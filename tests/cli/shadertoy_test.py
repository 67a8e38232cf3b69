"""Shadertoy shaders, against answers worked out from OpenGL's rules."""

import json
import struct

import numpy as np
from PIL import Image

from support.program import ProgramTest

EXPORT_IDS = {257: "4dXGR8", 258: "XsXGR8"}


def main(body):
    return f"void mainImage(out vec4 color, vec2 at) {{ vec2 uv = at / iResolution.xy; {body} }}\n"


def channel(number, kind, identity=0, source="", **sampler):
    sampler = {"filter": "linear", "wrap": "clamp", "vflip": "true", "srgb": "false"} | sampler
    return {"channel": number, "ctype": kind, "id": identity, "src": source, "sampler": sampler}


def stage(kind, code, *inputs, output=37):
    return {"type": kind, "name": "renamed", "code": code, "inputs": list(inputs), "outputs": [{"id": output}]}


def exported(passes):
    """The same passes in the dialect of the site's export button."""
    for each in passes:
        each["outputs"] = [{"id": EXPORT_IDS.get(each["outputs"][0]["id"], "4dfGRr")}]
        for item in each["inputs"]:
            item |= {"type": item.pop("ctype"), "filepath": item.pop("src"), "id": EXPORT_IDS[item["id"]]}
    return json.dumps([{"renderpass": passes}])


def counter():
    """Buffer A counts frames. B runs first, so it sees the count of the frame before."""
    return [
        stage(
            "image",
            main("color = vec4(COUNT(iChannel0), COUNT(iChannel1), iFrame, 0) / 255.0;"),
            channel(0, "buffer", 257),
            channel(1, "buffer", 258),
        ),
        stage("common", "#define COUNT(buffer) texture(buffer, uv).x"),
        stage("buffer", main("color.x = COUNT(iChannel0);"), channel(0, "buffer", 257), output=258),
        stage("buffer", main("color.x = COUNT(iChannel0) + 1.0;"), channel(0, "buffer", 257), output=257),
    ]


class ShadertoyTest(ProgramTest):
    def toy(self, *passes):
        return self.write(json.dumps({"Shader": {"renderpass": passes}}), "toy.json")

    def draw(self, scene, size, *words):
        """Bytes, with the bottom row first."""
        self.messages = self.isomarch("render", scene, "-o", "out.png", "--size", size, *words).stderr
        return np.asarray(Image.open(self.folder / "out.png").convert("RGB"), int)[::-1]

    def picture(self, name, rows):
        (self.folder / name).parent.mkdir(exist_ok=True)
        Image.fromarray(np.array(rows, np.uint8)).save(self.folder / name)
        return name

    def assert_near(self, found, wanted):
        np.testing.assert_allclose(found, np.broadcast_to(wanted, np.shape(found)), atol=1)

    def test_coordinates_time_and_discard(self):
        scene = self.write(main("if (at.x > 6.0) discard; color = vec4(floor(gl_FragCoord.xy), iTime, 0) / 255.0;"))
        y, x = np.mgrid[:5, :7]
        wanted = np.dstack([x, y, 0 * x + 9]) * (x < 6)[..., None]
        np.testing.assert_array_equal(self.draw(scene, "7x5", "--time", 9), wanted)
        self.assertAlmostEqual(self.render(scene, "--size=7x5", "--time=127.5")[0, 0, 2], 0.21404, places=4)

    def test_a_file_has_a_fixed_date(self):
        scene = self.write(main("color.rgb = (iDate.yzw - vec3(0, 0, 36600)) / 255.0;"))
        np.testing.assert_array_equal(self.draw(scene, "1x1", "--time", 9)[0, 0], [1, 1, 9])

    def test_derivatives_are_taken_over_quads_from_the_bottom_left(self):
        scene = self.write(
            main("vec2 p = floor(at); color.rgb = vec3(dFdx(p.x * p.x), dFdy(p.x * p.y), fwidth(p.y * p.y)) / 255.0;")
        )
        y, x = np.mgrid[:11, :19]
        np.testing.assert_array_equal(self.draw(scene, "19x11"), np.dstack([x // 2 * 4 + 1, x, y // 2 * 4 + 1]))

    def test_buffers_feed_back_in_file_order_in_both_dialects(self):
        for scene in self.toy(*counter()), self.write("\ufeff" + exported(counter()), "export.json"):
            np.testing.assert_array_equal(self.draw(scene, "3x3", "--time", 0.5)[1, 1], [31, 30, 30])

    def test_a_video_has_the_frames_that_stills_do(self):
        self.isomarch("video", self.toy(*counter()), "-o", "f%d.png", "--duration=1", "--fps=3", "--size=2x2")
        frames = sorted(self.folder.glob("f*.png"))
        self.assertEqual([Image.open(path).getpixel((0, 0))[0] for path in frames], [1, 21, 41])

    def test_filters_wraps_and_flips(self):
        self.picture("media/ramp.png", [[0, 100], [200, 200]])
        inputs = [
            channel(0, "texture", source="/media/a/ramp.png", filter="nearest", vflip="false"),
            channel(1, "texture", source="/media/a/ramp.png"),
            channel(2, "texture", source="/media/a/ramp.png", wrap="repeat", vflip="false"),
        ]
        code = "#define READ(from, v) texture(from, vec2(uv.x, v)).x\n" + main(
            "color.rgb = vec3(READ(iChannel0, .25), READ(iChannel1, .75), READ(iChannel2, 1.25));"
        )
        found = self.draw(self.toy(stage("image", code, *inputs)), "4x1", "--media", "media")[0].T
        self.assert_near(found, [[0, 0, 100, 100], [0, 25, 75, 100], [25, 25, 75, 75]])
        self.assertEqual(self.messages, "")

    def test_mipmaps_follow_the_footprint(self):
        y, x = np.mgrid[:12, :16]
        self.picture("checks.png", (x + y) % 2 * 200)
        body = """float read(sampler2D from, vec2 at) { return texture(from, at / iChannelResolution[0].xy).x; }"""
        body += main("""color.rgb = vec3(read(iChannel0, at), read(iChannel0, 3.0 * at),
                                         textureLod(iChannel0, at / vec2(textureSize(iChannel0, 0)), 0.5).x);""")
        found = self.draw(self.write(body), "2x2", "--channel0", "checks.png")
        self.assert_near(found[0], [[200, 100, 150], [0, 100, 50]])

    def test_the_last_mipmap_of_a_buffer_is_its_mean(self):
        image = main("color = vec4(textureLod(iChannel0, uv, 99.0).xy, texelFetch(iChannel0, ivec2(-1), 0).x, 0);")
        scene = self.toy(
            stage("image", image, channel(0, "buffer", 257, filter="mipmap")),
            stage("buffer", main("color.xy = uv * vec2(0.4, 0.8);"), output=257),
        )
        self.assert_near(self.draw(scene, "16x8"), [51, 102, 0])

    def test_a_cube_pass_gives_back_its_directions(self):
        cube = "void mainCubemap(out vec4 color, vec2 at, vec3 origin, vec3 direction) { color.rgb = direction; }"
        image = main("""vec3 ray = normalize(vec3(cos(at.x), 3.0 * uv.y - 1.5, sin(at.x)));
                        color.rgb = 0.5 + 10.0 * (texture(iChannel0, ray).rgb - ray);""")
        scene = self.toy(stage("image", image, channel(0, "cubemap", 41)), stage("cubemap", cube, output=41))
        self.assert_near(self.draw(scene, "16x8"), 127.5)

    def test_a_pasted_shader_can_read_a_cube_or_a_volume(self):
        for face, suffix in enumerate(["", "_1", "_2", "_3", "_4", "_5"]):
            self.picture(f"sky{suffix}.png", np.full((4, 4), 10 * face))
        scene = self.write(main("int i = int(at.x); color = texture(iChannel1, mat3(1 - i % 2 * 2)[i / 2]);"))
        self.assert_near(self.draw(scene, "6x1", "--channel1", "sky.png")[0, :, 0], [0, 10, 20, 30, 40, 50])
        (self.folder / "solid.bin").write_bytes(struct.pack("<4s3IBBH2B", b"BIN\n", 1, 1, 2, 1, 0, 0, 0, 100))
        scene = self.write(main("color = texelFetch(iChannel0, ivec3(0, 0, 1), 0) + texture(iChannel0, vec3(0.5));"))
        self.assert_near(self.draw(scene, "1x1", "--channel0", "solid.bin")[0, 0], [150, 0, 0])

    def test_missing_media_gets_a_stand_in_and_a_note(self):
        code = main("""ivec2 p = ivec2(at); color.r = texelFetch(iChannel0, p, 0).r;
                       color.g = texelFetch(iChannel0, p + ivec2(37, 17), 0).g + 0.0 * texture(iChannel1, uv).x;""")
        noise = channel(0, "texture", source="/media/a/f735bee5b6.png", vflip="false")
        found = self.draw(self.toy(stage("image", code, noise, channel(1, "music")), stage("sound", "")), "32x32")
        np.testing.assert_array_equal(found[..., 0], found[..., 1])
        self.assertGreater(found[..., 0].std(), 60)
        for words in "stand-in (colour noise)", "iChannel1 is sound, which is not supported", "Sound pass":
            self.assertIn(words, self.messages)

    def test_a_function_that_stays_a_call_keeps_its_effects(self):
        steps = "x = fract(x * 2.0 + 0.25) * weights[1];" * 60
        calls = "".join(f"sum += work({i}.0 / 4.0, {i % 2}, seen);" for i in range(20))
        code = f"""float total, weights[] = float[](0.0, 1.0);
            float work(float x, int odd, inout float seen) {{ {steps} total += 1.0; seen += float(odd); return x; }}"""
        code += main(f"float sum, seen = floor(at.x); {calls} color.rgb = vec3(sum, total, seen) / 255.0;")
        np.testing.assert_array_equal(self.draw(self.write(code), "2x1")[0], [[15, 20, 10], [15, 20, 11]])

    def test_main_image_may_be_a_macro(self):
        golfed = "#define mainImage(color, at) color += 0.2"
        wrapped = "#define mainImage inner(out vec4 c, vec2 at);"
        wrapped += "void mainImage(out vec4 c, vec2 at) { inner(c, at); c /= 5.0; } void inner\n"
        for code in golfed, wrapped + main("\n#ifdef GL_ES\ncolor = vec4(HW_PERFORMANCE);\n#endif\n"):
            self.assert_near(self.draw(self.write(code), "1x1"), 51)

    def test_minified_macros_and_stray_semicolons(self):
        code = "#define A.4\n#define N(a)a-A\n#define B(a,b)N(a)b\n"
        code += ";struct S{float x;};;float f(){return S(B(,)).x;};" + main("color.rgb=vec3(.6+f());")
        self.assert_near(self.draw(self.write(code), "1x1"), 51)

    def test_main_vr_looks_through_the_camera(self):
        code = (
            main("")
            + "void mainVR(out vec4 color, vec2 at, vec3 origin, vec3 ray) { color.rgb = vec3(origin.y, ray.xy); }"
        )
        found = self.draw(self.write(code), "1x2", "--entry=mainVR", "--eye=0,0.2,0", "--target=1,0.2,0", "--fov=90")
        self.assert_near(found[1, 0], 255 * np.array([0.2, 2 / 5**0.5, 1 / 5**0.5]))

    def test_a_lifted_function_keeps_what_the_shader_set_up(self):
        march = """float radius;
            vec2 odd_name(vec3 p, float lift) {
                return vec2(7, length(p) - radius - lift * texture(iChannel0, p.xy).x);
            }
            float fog(vec3 p) { return p.y; }""" + main("""
            for (int sample = 0; sample < 2; sample++) {
                radius = iTime + float(sample);
                for (int i = 0; i < 99; i++) color.x += odd_name(color.xyz, 0.5).y;
            }""")
        self.picture("flat.png", [[51]])
        scene = self.toy(
            stage("image", main("")), stage("buffer", march, channel(0, "texture", source="flat.png"), output=257)
        )
        np.testing.assert_allclose(self.evaluate(scene, [[3.0, 0, 0]], "--time", 2), [0.9], atol=1e-6)
        depth = self.render(
            scene, "--lift", "--pass=depth", "--size=201x201", "--time=1", "--eye=0,0,3", "--target=0,0,0"
        )
        self.assertAlmostEqual(depth[100, 100].item(), 1.9, delta=0.01)

    def test_the_distance_is_the_part_that_the_marcher_reads(self):
        code = """struct Hit { vec3 local; float gap; };
            Hit world(vec3 p) { return Hit(p, 0.25 * (length(p) - 1.0)); }"""
        march = "for (int i = 0; i < 99; i++) { Hit hit = world(color.xyz); color.x += hit.gap; }"
        self.assertAlmostEqual(self.evaluate(self.write(code + main(march)), [[0, 5.0, 0]])[0], 1)
        bounce = "vec3 getNormal(vec3 p) { return p; }" + main("while (color.x < 1.0) color.xyz += getNormal(at.xyy);")
        self.assert_refused(1, "no function of a vec3", "check", self.write(bounce), "--lift")

    def test_bad_files_are_refused_by_name(self):
        def refused(message, scene, *words):
            self.assert_refused(1, message, "render", scene, "-o", "out.png", "--device", self.device, *words)

        refused(r"bad.json:2: error: malformed JSON", self.write('{"Shader":\n[,', "bad.json"))
        refused("only an error from Shadertoy", self.write('{"Error": "Shader not found"}', "bad.json"))
        refused("not a Shadertoy shader", self.write("[1]", "bad.json"))
        refused("must be from 0 to 3", self.toy(stage("image", main(""), channel(4, "keyboard"))))
        refused(
            r"toy.json \(Buffer B\):2: error: 'oops'",
            self.toy(stage("image", main("")), stage("buffer", "\n" + main("oops;"), output=258)),
        )
        refused(
            "scene.glsl:1: error: this loop does not end",
            self.write(main("while (color.x < at.x) color.y++;")),
            "--size=2x2",
        )
        refused("--lift", self.write(main("")), "--pass=depth")
        refused("no function of a vec3", self.write(main("")), "--lift")
        scene = self.write(main("color = texture(iChannel0, uv);"))
        for name in "cut.png", "cut.jpg":
            path = self.folder / self.picture(name, np.random.default_rng(1).integers(0, 255, (64, 64)))
            path.write_bytes(path.read_bytes()[:1500])
            refused(f"{name}: error: the image is damaged", scene, "--channel0", name)

    def test_a_shader_reads_nothing_outside_its_folder(self):
        self.picture("secret.png", [[77]])
        self.write("float secret;", "secret.glsl")
        (self.folder / "toys").mkdir()
        (self.folder / "toys/link.png").symlink_to("../secret.png")
        for source in "../secret.png", str(self.folder / "secret.png"), "link.png":
            passes = [stage("image", main("color = texture(iChannel0, uv);"), channel(0, "texture", source=source))]
            self.draw(self.write(json.dumps({"renderpass": passes}), "toys/toy.json"), "1x1")
            self.assertIn("stand-in", self.messages)
        scene = self.write('#include "../secret.glsl"\n' + main(""), "toys/toy.glsl")
        self.assert_refused(1, "outside the scene's folder", "check", scene)


class ShadertoyGpuTest(ShadertoyTest):
    """Those that bear on a device."""

    device = "gpu"
    test_a_video_has_the_frames_that_stills_do = test_missing_media_gets_a_stand_in_and_a_note = None
    test_a_cube_pass_gives_back_its_directions = test_main_image_may_be_a_macro = None
    test_a_function_that_stays_a_call_keeps_its_effects = test_a_lifted_function_keeps_what_the_shader_set_up = None
    test_minified_macros_and_stray_semicolons = test_the_distance_is_the_part_that_the_marcher_reads = None
    test_a_file_has_a_fixed_date = None
    test_bad_files_are_refused_by_name = test_a_shader_reads_nothing_outside_its_folder = None
