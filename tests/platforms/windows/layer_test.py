"""The DLL in a Windows program: cures, Windows's folders and paths, the log, and live mode."""

import json
import os
import shutil
import subprocess
import time
import unittest

import support
from faults.reproducers import ALL
from platforms.windows import wine
from platforms.windows.wine import CURED, FAULTY
from support import shaders

FAULTS = "bitcast-u64-constant", "broadcast-first-float", "smod-negative", "unpack-half-constant"
PIXEL = "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() {{ c = vec4({}); }}\n"


class Layer(wine.TestCase):
    def setUp(self):
        super().setUp()
        self.install()

    def test_real_faults_show_and_are_cured(self):
        for reproducer in (ALL[name] for name in FAULTS):
            _, *arguments = reproducer.build(self.folder)
            for width in wine.WIDTHS:
                without, mended = (
                    wine.run(
                        wine.test_program("run_spirv", width),
                        *arguments,
                        status=None,
                        SHADERMEND=on,
                    )
                    for on in (0, 1)
                )
                expected = [f"0x{word:08x}" for word in reproducer.expected]
                # 1 is run_spirv's own failure; any other status is the driver's crash.
                self.assertNotEqual(without.returncode, 1, without.stderr)
                self.assertNotEqual(without.stdout.split(), expected, reproducer.name)
                self.assertEqual(mended.stdout.split(), expected, reproducer.name)

    def test_the_cure_is_this_dlls(self):
        """No other layer could match these rules, or find them in %APPDATA%."""
        self.save_rules(
            *(
                {
                    "id": f"for-{bits}",
                    "match": {"os": "windows", "process_bits": bits, "executable": "RUN_spirv.exe"},
                    "passes": ["scalarize-unpack-half"],
                }
                for bits in (64, 32)
            )
        )
        for width in wine.WIDTHS:
            ours, other = f"for-{width}", f"for-{96 - width}"
            self.assertEqual(self.play(width, SHADERMEND=1, SHADERMEND_ONLY=other), FAULTY)
            self.assertEqual(self.play(width, SHADERMEND=1, SHADERMEND_ONLY=ours), CURED)
            self.assertRegex(self.shadermend("doctor", "--last"), f"(?s)run_spirv.exe.*{ours}")
            self.assertTrue(any((wine.STATE / "runs").iterdir()))

    def test_what_it_hands_down_is_valid(self):
        variables = {"SHADERMEND_PASSES": "safe", "VK_INSTANCE_LAYERS": support.VALIDATION_LAYER}
        result = wine.run(*self.game(), SHADERMEND=1, VK_LOADER_DEBUG="layer", **variables)
        self.assertIn(f'Insert instance layer "{support.VALIDATION_LAYER}"', result.stderr)
        self.assertNotIn("libVkLayer_shadermend", result.stderr.partition("Insert instance")[2])
        self.assertEqual(result.stdout.strip(), CURED)

    def test_windows_rules_are_chosen_for_a_windows_driver(self):
        variables = {"SHADERMEND_AS_DRIVER": "driver=amd_proprietary", "SHADERMEND_LOG": "info"}
        result = wine.run(*self.game(), SHADERMEND=1, **variables)
        self.assertIn("amd-windows-subgroup-min-max", result.stderr)

    def test_paths_of_every_kind(self):
        deep = self.folder.joinpath(*["長い名前 " * 8 + "x"] * 7)
        self.assertGreater(len(wine.spelt(deep)), 260)
        text = json.dumps({"rules": [{"id": "cure", "passes": ["scalarize-unpack-half"]}]})
        saved = self.write(f"{deep}/règle.json", f"\ufeff{text}\r\n")
        self.write("other.json", '{"rules": []}')
        for width in wine.WIDTHS:
            dump = deep / f"dümp-{width}"
            database = f".\\other.json;{wine.spelt(saved)};{wine.spelt(self.folder)}/OTHER.JSON"
            result = wine.run(
                *self.game(width),
                SHADERMEND=1,
                SHADERMEND_ONLY="cure",
                SHADERMEND_DATABASE=database,
                SHADERMEND_DUMP=dump,
            )
            self.assertEqual((result.stdout.strip(), result.stderr), (CURED, ""))
            (entry,) = shaders.index_of(dump)
            self.assertEqual(entry["hash"], self.hash_of(self.fault))
            self.assertEqual((dump / f"{entry['hash']}.spv").read_bytes(), self.fault.read_bytes())

    def test_the_log_reaches_a_file(self):
        log = self.write("журнал.txt", "a torn line")
        self.play(SHADERMEND=1, SHADERMEND_LOG="info", SHADERMEND_LOG_FILE=log)
        self.assertRegex(log.read_text(), r"^a torn line\nshadermend: info: ")

    def test_the_log_of_a_game_without_a_console_reaches_the_debugger(self):
        self.write(str(wine.RULES / "bröken.json"), "{")
        for width in wine.WIDTHS:
            debugger = wine.test_program("puppet", width), "debug"
            result = wine.run(*debugger, *self.game(width), SHADERMEND=1)
            self.assertRegex(
                result.stdout, r"shadermend: warn: C:\\users\\.*\\rules\.d\\br.*json:1"
            )

    def test_the_companions(self):
        self.need_companions()
        self.write(f"edits/{self.hash_of(self.module)}.glsl", shaders.compute("x * 21.0"))
        _, *arguments = shaders.run_command(self.module)
        for width in wine.WIDTHS:
            result = wine.run(
                *(wine.test_program("run_spirv", width), *arguments),
                SHADERMEND=1,
                SHADERMEND_REPLACE="edits",
                SHADERMEND_PASSES="spirv-opt=-O,glsl-roundtrip",
                SHADERMEND_VALIDATE=1,
            )
            self.assertEqual((float(result.stdout), result.stderr), (42, ""))

    def test_a_missing_companion_costs_one_warning(self):
        for companion in wine.STATE.rglob("shadermend-*.dll"):
            companion.write_text("damaged")
        result = wine.run(*self.game(), SHADERMEND=1, SHADERMEND_PASSES="spirv-opt=-O")
        self.assertEqual(result.stdout.strip(), CURED)
        self.assertRegex(result.stderr, r"^shadermend: warn: .*shadermend-spirv-tools\.dll.*\n$")

    def wait_for(self, program, picture, colour):
        deadline = time.monotonic() + 120
        while not (picture.exists() and colour in picture.read_text().split()[1:]):
            self.assertIsNone(program.poll())
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    def launch_live(self, width):
        blit = PIXEL.format("texelFetch(row, ivec2(gl_FragCoord), 0)").replace(
            "void", "layout(binding = 0) uniform sampler2D row;\nvoid"
        )
        self.tile = self.glsl("tile.frag", PIXEL.format(0.2))
        stages = (
            self.glsl("t.vert", (support.SOURCE / "tests/faults/triangle.vert").read_text()),
            self.glsl("blit.frag", blit),
        )
        picture = self.write("screen/picture", "")
        program = subprocess.Popen(
            wine.command(
                wine.test_program("scene", width),
                "--loop",
                "screen\\picture",
                *stages,
                "tile.frag.spv",
            ),
            env=os.environ | {"SHADERMEND": "1", "SHADERMEND_LIVE": "1"},
        )
        self.addCleanup(program.kill)
        self.wait_for(program, picture, "333333")
        return program, picture

    def quit(self, program, picture):
        shutil.rmtree(picture.parent.rename(self.folder / "gone"))
        self.assertEqual(program.wait(60), 0)

    def test_live_mode(self):
        for width in wine.WIDTHS:
            running = self.launch_live(width)
            match = {"shader": self.hash_of(self.tile)}
            rules = self.save_rules({"id": "pink", "match": match, "passes": ["paint"]})
            self.wait_for(*running, "ff00ff")
            self.assertRegex(
                self.shadermend("doctor", "--last"), "(?s)reloaded.*pink|pink.*reloaded"
            )
            rules.unlink()
            self.wait_for(*running, "333333")
            self.quit(*running)
            self.assertEqual(list(wine.STATE.rglob("*.tmp")), [])

    def test_bisect_finds_a_shader_in_one_launch(self):
        self.shadermend("bisect", "start", "--which")
        program, picture = running = self.launch_live(64)
        for _ in range(10):
            frame = int(picture.read_text().split()[0])
            while int((seen := picture.read_text().split())[0]) < frame + 2:
                time.sleep(0.02)
            result = wine.run(
                wine.binary("shadermend.exe"), "bisect", "bad" if seen[1] == "333333" else "good"
            )
            if result.stdout:
                break
            self.assertIn("look at the running program", result.stderr)
        self.assertIsNone(program.poll())
        self.assertIn(self.hash_of(self.tile), result.stdout)
        self.quit(*running)
        self.shadermend("bisect", "reset")

    def test_an_update_while_a_game_runs(self):
        running = self.launch_live(64)
        self.assertIn("Installed", self.shadermend("install"))
        self.assertEqual(self.play(SHADERMEND=1), CURED)
        self.assertIn("close any game", self.shadermend("uninstall", status=1))
        self.quit(*running)
        self.shadermend("uninstall")
        self.assertFalse(wine.STATE.exists())


if __name__ == "__main__":
    unittest.main()
