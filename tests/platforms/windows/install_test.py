"""`install`, `enable`, `doctor` and `uninstall` from the unpacked zip, as the loader sees them."""

import re
import shutil
import unittest

import support
from platforms import target
from platforms.windows import wine
from platforms.windows.wine import CURED, FAULTY

ADMINISTRATOR = {"SHADERMEND_TEST_ADMINISTRATOR": 1}


def widths_in(values):
    return sorted(re.search(r"_(\d+)\.json$", value)[1] for value in values)


class Install(wine.TestCase):
    def everything(self):
        folders = wine.USER, wine.DRIVE / "Program Files", wine.DRIVE / "ProgramData"
        keys = (
            wine.run("reg", "query", f"{root}\\Software\\Khronos", "/s", status=None).stdout
            for root in ("HKCU", "HKLM")
        )
        return {path for folder in folders for path in folder.rglob("*")}, *keys

    def assert_cured(self, **env):
        for width in wine.WIDTHS:
            self.assertEqual(self.play(width, **env), FAULTY)
            self.assertEqual(self.play(width, SHADERMEND=1, **env), CURED)

    def test_from_install_to_uninstall(self):
        self.save_rules()
        before = self.everything()
        self.assertRegex(self.shadermend("doctor", status=1), r"not found in HKLM\\.*HKCU\\")

        self.install()
        self.install()
        self.assertEqual(widths_in(wine.registered("HKCU")), ["32", "64"])
        report = self.shadermend("doctor")
        for phrase in "64-bit programs", "32-bit programs", "as administrator", "The layer loads":
            self.assertIn(phrase, report)
        self.assert_cured()
        self.shadermend("enable", self.game()[0])

        self.shadermend("run", "--dump", "dump", "--", *self.game())
        if not target.IS_QUICK:
            report = self.shadermend("audit", "dump", "--only=", "-o", "found", status=1)
            self.assertIn("The driver gets 1 shader wrong", report)

        self.shadermend("bisect", "start")
        self.play(SHADERMEND=1)

        self.assertIn("Removed", self.shadermend("uninstall"))
        self.assertEqual(self.everything(), before)
        self.assertEqual(self.play(SHADERMEND=1), FAULTY)
        self.assertIn("Nothing to remove", self.shadermend("uninstall"))

    def test_the_copy_outlives_its_source(self):
        moved = shutil.copytree(wine.unpacked(), self.folder / "moved")
        self.addCleanup(self.shadermend, "uninstall")
        wine.run(moved / "bin/shadermend.exe", "install")
        shutil.rmtree(moved)
        self.assertEqual(self.play(SHADERMEND=1), CURED)

    def test_an_administrator_needs_the_installation_for_all(self):
        before = self.everything()
        self.install()
        self.assertEqual(self.play(SHADERMEND=1, **ADMINISTRATOR), FAULTY)
        report = self.shadermend("doctor", status=1, **ADMINISTRATOR)
        self.assertRegex(report, "(?s)this prompt runs as administrator.*install --all-users")
        self.shadermend("uninstall")

        self.assertIn("C:\\Program Files\\shadermend", self.install("--all-users"))
        self.assertEqual(widths_in(wine.registered("HKLM", 64)), ["64"])
        if 32 in wine.WIDTHS:
            self.assertEqual(widths_in(wine.registered("HKLM", 32)), ["32"])
        self.assert_cured(**ADMINISTRATOR)
        self.assertNotIn("administrator", self.shadermend("doctor", **ADMINISTRATOR))
        self.shadermend("uninstall", "--all-users")
        self.assertEqual(self.everything(), before)

    def test_each_command_does_the_same_and_keeps_the_two_installations_apart(self):
        before = self.everything()
        for width in wine.WIDTHS:
            self.shadermend("install", width=width)
            self.assertIn(
                "Files\\shadermend", self.shadermend("install", "--all-users", width=width)
            )
            self.shadermend("enable", "--all-users", self.game()[0], width=width)
            self.assertIn("for all users", self.shadermend("doctor", width=width))
            self.assertEqual(self.play(**ADMINISTRATOR), CURED)
            self.shadermend("disable", "--all-users", self.game()[0], width=width)
            self.assert_cured(**ADMINISTRATOR)

            report = self.shadermend("uninstall", "--all-users", width=width)
            self.assertIn("still installed for this user", report)
            self.assertIn("run_spirv.exe", self.shadermend("doctor", "--last", width=width))
            self.shadermend("uninstall", width=width)
            self.assertEqual(self.everything(), before)

    def test_doctor_reads_the_registry(self):
        self.install()
        key = f"HKCU\\{wine.LAYERS_KEY}"
        for value in wine.registered("HKCU"):
            wine.run("reg", "add", key, "/v", value, "/t", "REG_DWORD", "/d", 1, "/f")
        self.assertIn("its value in the registry is not 0", self.shadermend("doctor", status=1))
        self.install()
        self.shadermend("doctor")

        libraries = wine.STATE / "vulkan/shadermend"
        shutil.copy(libraries / "bin32/VkLayer_shadermend.dll", libraries / "bin")
        self.assertRegex(self.shadermend("doctor", status=1), '(?s)wrong width.*del "?C:')

    def test_uninstall_clears_the_registry_of_a_folder_that_was_deleted(self):
        self.install()
        shutil.rmtree(wine.STATE)
        self.shadermend("uninstall")
        self.assertEqual(wine.registered("HKCU"), [])

    def test_one_game_is_enabled(self):
        self.install()
        for width in wine.WIDTHS:
            program, *arguments = self.game(width)
            game = self.write(f"gäme {width}.exe", program.read_bytes())
            self.shadermend("enable", game.name)
            report = self.shadermend("doctor")
            self.assertEqual(re.findall("enabled for (.*)", report), [wine.spelt(game)])
            for spelling in wine.spelt(game).replace("C:", "c:"), wine.spelt(game).lower():
                self.assertEqual(wine.run(spelling, *arguments).stdout.strip(), CURED)
            self.assertEqual(wine.run(game, *arguments).stdout.strip(), CURED)
            self.assertEqual(
                wine.run(game, *arguments, SHADERMEND_DISABLE=1).stdout.strip(), FAULTY
            )

            other = wine.run(program, *arguments, WINEDEBUG="+loaddll")
            self.assertEqual(other.stdout.strip(), FAULTY)
            self.assertIn("vulkan-1.dll", other.stderr)
            self.assertNotIn("VkLayer_shadermend", other.stderr)

            self.shadermend("disable", game.name.upper().replace("Ä", "ä"))
            self.assertEqual(wine.run(game, *arguments).stdout.strip(), FAULTY)

    def test_the_walk_through(self):
        """Each block for Windows, typed at a prompt. The launch option runs as in Steam."""
        self.need_companions()
        page = (support.SOURCE / "docs/install.md").read_text()
        blocks = re.findall(r"^```(bat|text)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)
        game = self.write("Skyfall.exe", self.game()[0].read_bytes())
        launch = f'"{wine.spelt(game)}" --print float fault.comp.spv 0x38003c00'
        # The audit is to meet a fault that no rule knows.
        self.save_rules({"id": "lavapipe-unpack-half", "enabled": False})
        self.addCleanup(self.shadermend, "uninstall")

        output = ""
        for line in "".join(text for _, text in blocks).splitlines():
            line = line.replace(r"C:\Games\Skyfall", wine.spelt(self.folder))
            line = line.replace(r"C:\shadermend", wine.spelt(wine.unpacked()))
            line = line.replace("%command%", launch)
            path = wine.spelt(wine.binary(""))
            result = wine.run(
                wine.test_program("puppet"), "prompt", LINE=line, WINEPATH=path, status=None
            )
            self.assertEqual(result.returncode, int(" audit " in line), f"{line}\n{result}")
            output += result.stdout
            if "uninstall" not in line and "copy" in line:
                output += wine.run(game, *self.game()[1:]).stdout
        self.assertRegex(output, f"(?s)The layer loads.*{FAULTY}.*Skyfall.exe.*{CURED}.*Removed")


if __name__ == "__main__":
    unittest.main()
