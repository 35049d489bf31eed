import os
import shutil
import subprocess
import unittest

from support import SHADERMEND, run, shaders

NEGATE = ["--passes", shaders.NEGATE_PASS]


class Dump(shaders.TestCase):
    def setUp(self):
        super().setUp()
        self.dump = self.folder / "a dump/папка"
        self.hash = self.hash_of(self.module)

    def run_layer(self, *options):
        command = shaders.run_command(self.module, *options)
        result = run(SHADERMEND, "run", *NEGATE, "--dump", self.dump, "--", *command)
        self.assertEqual(float(result.stdout), -2)
        return [line for line in result.stderr.splitlines() if line.startswith("shadermend")]

    def test_holds_both_modules_and_their_story(self):
        self.assertEqual(self.run_layer("--application", "game", "--engine", "motor"), [])
        self.rewrite(*NEGATE)
        self.assertEqual((self.dump / f"{self.hash}.spv").read_bytes(), self.module.read_bytes())
        self.assertEqual(
            (self.dump / f"{self.hash}.mended.spv").read_bytes(), self.out.read_bytes()
        )
        [entry] = shaders.index_of(self.dump)
        self.assertEqual(entry["hash"], self.hash)
        self.assertEqual(entry["mended"], self.hash_of(self.out))
        self.assertEqual(entry["stage"], "compute")
        self.assertEqual(entry["entry_points"], [{"name": "main", "stage": "compute"}])
        self.assertEqual(entry["passes"], [shaders.NEGATE_PASS])
        self.assertEqual(entry["device"]["driver"], "mesa_llvmpipe")
        names = [entry["program"][key] for key in ["executable", "application", "engine"]]
        self.assertEqual(names, ["run_spirv", "game", "motor"])

    def test_unchanged_and_malformed_modules_are_dumped_too(self):
        self.rewrite("--dump", self.dump)
        self.module.write_bytes(self.module.read_bytes()[:70])
        self.rewrite("--dump", self.dump, status=1)
        first, second = shaders.index_of(self.dump)
        self.assertEqual([first["status"], second["status"]], ["unchanged", "given up"])
        self.assertRegex(second["why"], r"^word \d+")
        expected = {f"{self.hash}.spv", f"{self.hash_of(self.module)}.spv", "index.jsonl"}
        self.assertEqual({path.name for path in self.dump.iterdir()}, expected)

    def test_an_edit_in_the_folder_stays(self):
        self.dump.mkdir(parents=True)
        (self.dump / f"{self.hash}.spv").write_text("my edit")
        self.run_layer()
        self.assertEqual((self.dump / f"{self.hash}.spv").read_text(), "my edit")

    def test_names_stay_text(self):
        name = '"},\n../\\ \x1b[2J é😀'
        self.module.write_bytes(self.module.read_bytes().replace(b"main", b'"\n\xff\\'))
        self.rewrite("--dump", self.dump)
        self.module = self.glsl("negate.comp", shaders.compute())
        self.run_layer("--application", name, "--engine", os.fsdecode(b"\xed\xa0\x80\xc0\xaf\xe2"))
        offline, online = shaders.index_of(self.dump)
        self.assertEqual(offline["entry_points"][0]["name"], '"\n\ufffd\\')
        self.assertEqual(online["program"]["application"], name)
        self.assertEqual(online["program"]["engine"], "\ufffd" * 6)

    def test_a_folder_that_cannot_be_written_costs_one_warning(self):
        self.dump.mkdir(0o555, parents=True)
        # Permissions do not bind root, but nobody can write to /proc or under a file.
        folders = ["/proc/self", self.module / "dump"] + ([self.dump] if os.getuid() else [])
        for folder in folders:
            self.dump = folder
            [warning] = self.run_layer()
            self.assertIn(f"cannot dump it to {self.dump}", warning)

    def test_a_full_disk_costs_one_warning(self):
        self.dump.mkdir(parents=True)
        for name in ["index.jsonl", f"{self.hash}.mended.spv"]:
            (self.dump / name).symlink_to("/dev/full")
        [warning] = self.run_layer()
        self.assertIn("No space left", warning)

    def test_a_size_limit_leaves_no_torn_file_and_does_not_kill(self):
        command = [SHADERMEND, "diff", *NEGATE, "--dump", self.dump, self.module]
        result = run("prlimit", "--fsize=100", *command, status=1)
        self.assertIn("File too large", result.stderr)
        self.assertIn("OpFNegate", result.stdout)
        self.assertEqual([path for path in self.dump.iterdir() if path.stat().st_size], [])

    def test_processes_share_a_folder(self):
        inputs = [shutil.copy(self.module, self.folder / f"{i}.spv") for i in range(100)]
        command = [SHADERMEND, "rewrite", *NEGATE, "--dump", self.dump, *inputs, "-o"]
        processes = [subprocess.Popen([*command, self.folder / f"out{i}"]) for i in range(3)]
        self.assertEqual([process.wait() for process in processes], [0, 0, 0])
        self.assertEqual(
            [entry["hash"] for entry in shaders.index_of(self.dump)], [self.hash] * 300
        )
        self.assertEqual(len(list(self.dump.iterdir())), 3)
        mended = (self.dump / f"{self.hash}.mended.spv").read_bytes()
        self.assertEqual(mended, (self.folder / "out0/0.spv").read_bytes())


if __name__ == "__main__":
    unittest.main()
