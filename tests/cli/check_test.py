"""What check says about a sound scene. errors_test.py has the unsound ones."""

from support.program import SPHERE, ProgramTest


class CheckTest(ProgramTest):
    def test_names_the_distance_function_and_writes_nothing(self):
        scene = self.write("// A ball.\n" + SPHERE)
        before = self.contents()
        result = self.isomarch("check", scene)
        self.assertRegex(result.stderr, r"\Ascene\.glsl:2: note: the distance function is sdf, of \d+ operations\n\Z")
        self.assertEqual((result.stdout, self.contents()), ("", before))

    def test_lists_parameters_in_order_and_as_set_takes_them(self):
        scene = self.write("""
            uniform float radius = 0.5; // [0.1, 2]
            uniform vec3 tint = vec3(1, 0.5, 0); // [color]
            uniform int count = 3;
            uniform bool hollow = true;
            float sdf(vec3 p) { return length(p * tint) - (hollow ? radius : float(count)) - iTime; }""")
        first, *parameters = self.isomarch("check", scene, "--set", "count=4").stderr.splitlines()
        self.assertIn("moves with time", first)
        expected = ("radius=0.5 [0.1, 2]", "tint=1,0.5,0 [color]", "count=4", "hollow=true")
        self.assertEqual(parameters, [f"note: parameter {text}" for text in expected])

    def test_dump_ir_goes_alone_to_stdout(self):
        text = self.isomarch("check", self.write(SPHERE), "--dump-ir").stdout
        self.assertIn("sqrt", text)
        self.assertNotIn("note:", text)
