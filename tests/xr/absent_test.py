"""`isomarch vr` on a machine with no headset."""

from support.program import SPHERE, ProgramTest


class AbsentTest(ProgramTest):
    def test_the_message_says_what_to_install(self):
        self.environment["XR_RUNTIME_JSON"] = str(self.folder / "none.json")
        self.assert_refused(1, "(?s)error: .*Monado.*SteamVR", "vr", self.write(SPHERE))

    def test_the_cpu_is_refused(self):
        self.assert_refused(2, "view --stereo", "vr", self.write(SPHERE), "--device", "cpu")
