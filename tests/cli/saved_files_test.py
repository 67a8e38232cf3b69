"""Scenes and JSON as editors, shells and web pages leave them: the same result, or a message naming the cause."""

import json

import numpy as np

from support.program import ProgramTest

SCENE = """// Une sphère à demi
#include "voilà.glsl"
#define HALF(x) \\
    (0.5 * (x))
uniform float radius = 1.0; // [0.25, 2]
float map(vec3 p) {
    return length(p) - HALF(radius) * ONE; /* ça suffit */
}
"""
SHADER = SCENE + "void mainImage(out vec4 color, vec2 at) { for (int i = 0; i < 9; i++) color += map(color.xyz); }"
EXPORT = {"renderpass": [{"type": "image", "code": SHADER}]}
ALIKE = {
    "clean": SCENE.encode(),
    "Notepad": SCENE.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac": SCENE.replace("\n", "\r").encode(),
    "line ends converted twice": SCENE.replace("\n", "\r\r\n").encode(),
    "DOS's end of file": SCENE.encode() + b"\x1a",
    "no last line end": SCENE.rstrip().encode(),
    "blanks at line ends": SCENE.replace("\n", " \t\n").encode(),
    "form feed": SCENE.replace("uniform", "\f\nuniform").encode(),
    "Latin-1": SCENE.replace("    ", "\xa0\xa0").encode("latin-1").replace(b"voil\xe0", "voilà".encode()),
    "Chinese input": SCENE.replace("    ", "\u3000").replace("Une", "球体").encode(),
    "a web page": SCENE.replace(" ", "\xa0").replace("length", "\u200blength").encode(),
    "files joined": SCENE.replace("float map", "\ufefffloat map").encode("utf-8-sig"),
    "Markdown": f"```glsl\n{SCENE}```\n".encode(),
    "JSON": json.dumps(EXPORT).encode(),
    "JSON from Notepad": json.dumps([EXPORT], indent=2, ensure_ascii=False).replace("\n", "\r\n").encode("utf-8-sig"),
    "JSON with CRLF in its code": json.dumps(EXPORT).replace("\\n", "\\r\\n").encode(),
}
REFUSED = {
    "saved as UTF-16": SCENE.encode("utf-16"),
    ":7: error: .*typographic minus": SCENE.replace(" - ", " \u2212 ").encode(),
    ": error: .*rich text": b"{\\rtf1\\ansi float sdf(vec3 p) \\{ return 1.0; \\}}",
    ": error: .*web page": b"\n<!DOCTYPE html>\n<html><pre>" + SCENE.encode(),
    ":1: error: malformed JSON": json.dumps(EXPORT)[:-9].encode(),
    "malformed JSON.*decode byte 0xe8": json.dumps(EXPORT, ensure_ascii=False).encode("latin-1"),
}


class SavedFilesTest(ProgramTest):
    def save(self, contents):
        self.write("#define ONE 1.0", "voilà.glsl")
        (self.folder / "my scene.txt").write_bytes(contents)
        return "my scene.txt"

    def test_the_result_is_that_of_a_clean_file(self):
        for name, contents in ALIKE.items():
            with self.subTest(name):
                self.assertEqual(self.evaluate(self.save(contents), np.float32([[0, 0, 2]])), [1.5])

    def test_the_cause_is_named(self):
        for message, contents in REFUSED.items():
            with self.subTest(message):
                self.assert_refused(1, message, "check", self.save(contents), "--device", self.device)
