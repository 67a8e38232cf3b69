"""What the studio's server refuses, and what it survives."""

import http.client
import json
import os
import signal
import subprocess
import time
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from support.program import PROGRAM, SPHERE, ProgramTest

SECRET = "float secret_outside_the_folder;\n"


class GuardsTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write(SPHERE, "studio/scene.glsl")
        self.write(SECRET, "secret.glsl")
        self.write(SECRET, "studio-2/secret.glsl")
        self.studio = self.folder / "studio"
        (self.studio / "link.glsl").symlink_to("../secret.glsl")
        (self.studio / "dangling.glsl").symlink_to("../new.glsl")
        (self.studio / "up").symlink_to("..")
        self.server, self.address = self.start()

    def start(self):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
        server = subprocess.Popen([PROGRAM, "serve", "scene.glsl"], cwd=self.studio, env=self.environment, **pipes)
        self.addCleanup(self.stop, server)
        return server, urlsplit(server.stdout.readline().strip())

    def stop(self, server):
        server.terminate()
        server.communicate()
        self.assertEqual(server.returncode, 0)

    def send(self, method, route, body=None, headers=None, prefix=None, **query):
        connection = http.client.HTTPConnection(self.address.netloc, timeout=120)
        self.addCleanup(connection.close)
        connection.request(method, f"{prefix or self.address.path}{route}?{urlencode(query)}", body, headers or {})
        return connection

    def ask(self, *words, **options):
        response = self.send(*words, **options).getresponse()
        return response.status, response.read().decode()

    def compile(self, source):
        status, text = self.ask("POST", "plan", json.dumps({"source": source}), name="scene.glsl")
        self.assertEqual(status, 200)
        return json.loads(text)

    def test_it_listens_on_loopback_alone(self):
        rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{self.address.port:04X}")]
        self.assertEqual(listening, [f"0100007F:{self.address.port:04X}"])

    def test_a_taken_port_is_an_error(self):
        self.assert_refused(1, "cannot listen on port", "serve", "--port", self.address.port)

    def test_it_needs_its_own_token_host_and_origin(self):
        before = self.contents()
        own = self.address.netloc
        strangers = [{"prefix": prefix} for prefix in ("/", self.start()[1].path, self.address.path[:-2] + "/")]
        strangers += [{"headers": {"Host": host}} for host in ("other.test", "localhost.other.test", f"{own}.test")]
        origins = ("http://other.test", "null", "http://127.0.0.1:1", f"https://{own}", f"http://{own}.test")
        strangers += [{"headers": {"Origin": origin}} for origin in origins]
        for stranger in strangers:
            with self.subTest(stranger):
                self.assertEqual(self.ask("GET", "", **stranger)[0], 403)
                self.assertEqual(self.ask("GET", "file", name="scene.glsl", **stranger)[0], 403)
                self.assertEqual(self.ask("PUT", "file", "x", name="new.glsl", **stranger)[0], 403)
        self.assertEqual(self.contents(), before)
        tunnel = {"Host": "localhost:9", "Origin": "http://localhost:9"}
        self.assertEqual(self.ask("GET", "file", headers=tunnel, name="scene.glsl"), (200, SPHERE))

    def test_names_stay_inside_the_folder(self):
        before = self.contents()
        outside = ["../secret.glsl", str(self.folder / "secret.glsl"), "../studio-2/secret.glsl", "link.glsl"]
        outside += ["dangling.glsl", "up/secret.glsl", "up/new.glsl", "up/studio-2/secret.glsl"]
        for name in [*outside, ".hidden.glsl", "run.sh", "run.sh\0.glsl", "", "x" * 5000 + ".glsl"]:
            with self.subTest(name[:40]):
                for method, route in ("GET", "file"), ("PUT", "file"), ("POST", "plan"):
                    self.assertEqual(self.ask(method, route, "{}", name=name)[0], 403)
        self.assertEqual(self.contents(), before)
        self.assertEqual(self.ask("GET", "../secret.glsl")[0], 404)
        self.assertEqual(json.loads(self.ask("GET", "listing")[1])["files"], ["scene.glsl"])
        self.assertEqual(self.ask("POST", "stamps", json.dumps([str(self.studio / "link.glsl")])), (200, '[""]'))

    def test_includes_stay_inside_the_folder(self):
        for name in "../secret.glsl", self.folder / "secret.glsl", "link.glsl", "up/secret.glsl":
            answer = self.compile(f'#include "{name}"\n{SPHERE}')
            self.assertRegex(answer["error"], r"scene.glsl:1: error: .*outside the scene's folder")

    def test_a_body_must_have_a_modest_length(self):
        for headers, status in ({"Content-Length": str(17 << 20)}, 413), ({"Transfer-Encoding": "chunked"}, 411):
            self.assertEqual(self.ask("PUT", "file", headers=headers, name="new.glsl")[0], status)
        for body in "", "[", '{"source": 1}':
            self.assertIn("no source text", self.ask("POST", "plan", body, name="scene.glsl")[1])

    def test_a_save_replaces_only_the_file_that_was_read(self):
        scene = self.studio / "scene.glsl"
        scene.chmod(0o640)
        stamp = {"If-Match": self.send("GET", "file", name="scene.glsl").getresponse().getheader("ETag")}
        self.assertEqual(self.ask("PUT", "file", "unread", name="scene.glsl")[0], 412)
        self.assertEqual(self.ask("PUT", "file", "first", stamp, name="scene.glsl")[0], 200)
        self.assertEqual(self.ask("PUT", "file", "stale", stamp, name="scene.glsl")[0], 412)
        self.assertEqual((scene.read_text(), scene.stat().st_mode & 0o777), ("first", 0o640))
        self.assertEqual(list(self.studio.glob(".*")), [])

    def test_it_outlives_a_scene_that_crashes_the_compiler(self):
        self.assertIn("error", self.compile(f"float sdf(vec3 p) {{ return p.x{' + p.y' * 200_000}; }}"))
        self.assertIn("result", self.compile(SPHERE))

    def start_stuck_worker(self, route):
        os.mkfifo(self.studio / "stuck.glsl")
        waiting = self.send("POST", route, json.dumps({"source": '#include "stuck.glsl"'}), name="scene.glsl")
        children = Path(f"/proc/{self.server.pid}/task/{self.server.pid}/children")
        while not children.read_text():
            time.sleep(0.01)
        return waiting, int(children.read_text())

    def test_an_edit_ends_a_profile(self):
        waiting, _ = self.start_stuck_worker("profile")
        self.assertIn("result", self.compile(SPHERE))
        self.assertIn("by a newer request", json.load(waiting.getresponse())["error"])

    def test_it_outlives_a_worker_that_dies(self):
        waiting, worker = self.start_stuck_worker("plan")
        self.assertIn("result", self.compile(SPHERE))
        os.kill(worker, signal.SIGTRAP)
        self.assertIn("the compiler crashed", json.load(waiting.getresponse())["error"])
        self.assertIn("result", self.compile(SPHERE))
