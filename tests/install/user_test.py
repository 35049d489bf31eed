"""`shadermend install` and `uninstall`, and that the loader and the doctor agree with them."""

import shutil
import unittest

import installed
import support
from support import run

STEAM = "com.valvesoftware.Steam"
MANIFEST = "vulkan/implicit_layer.d/VkLayer_shadermend_64.json"
RULES = '{"format": 1, "rules": []}'


class User(installed.TestCase):
    def setUp(self):
        super().setUp()
        self.data = self.home / ".local/share"

    def files(self):
        return sorted(path for path in self.home.rglob("*") if path.is_file())

    def test_the_copy_outlives_its_source(self):
        self.shadermend("doctor", status=1)
        self.shadermend("install")
        self.assertIn(str(self.data / MANIFEST), self.shadermend("doctor"))
        shutil.rmtree(self.prefix)
        self.assertFalse(self.is_mended())
        self.assertTrue(self.is_mended(SHADERMEND="1"))
        self.assertTrue(self.is_mended(VK_INSTANCE_LAYERS=support.LAYER))

    def test_the_explicit_manifest_is_only_for_a_loader_that_needs_it(self):
        explicit = self.data / MANIFEST.replace("implicit", "explicit")
        self.shadermend("install")
        self.assertEqual(explicit.exists(), support.STACK == "debian")

        explicit.parent.mkdir(exist_ok=True)
        shutil.copy(self.data / MANIFEST, explicit)
        self.shadermend("install")
        self.assertEqual(explicit.exists(), support.STACK == "debian")

    def test_uninstall_leaves_exactly_what_was_the_users(self):
        for name in [
            ".config/shadermend/rules.d/mine.json",
            ".local/share/shadermend/rules.d/mine.json",
            ".local/share/vulkan/shadermend/share/shadermend/rules.d/mine.json",
            ".local/share/vulkan/explicit_layer.d/other.json",
        ]:
            self.write(f"{self.home}/{name}", RULES)
        before = self.files()
        self.shadermend("install")
        self.shadermend("install")
        self.assertIn("Removed", self.shadermend("uninstall"))
        self.assertEqual(self.files(), before)
        self.assertIn("manifest not found", self.shadermend("doctor", status=1))
        self.assertIn("Nothing to remove", self.shadermend("uninstall"))

    def test_xdg_data_home_and_a_linked_folder_of_manifests(self):
        self.env["XDG_DATA_HOME"] = str(self.folder / "data")
        (self.folder / "dotfiles/layers").mkdir(parents=True)
        (self.folder / "data/vulkan").mkdir(parents=True)
        (self.folder / "data/vulkan/implicit_layer.d").symlink_to(self.folder / "dotfiles/layers")
        self.shadermend("install")
        self.assertEqual(self.files(), [])
        self.assertTrue(self.is_mended(SHADERMEND="1"))
        self.assertTrue(self.is_mended(VK_INSTANCE_LAYERS=support.LAYER))

    def test_a_prefix_that_is_the_users_own_is_left_alone(self):
        self.command = self.prefix.rename(self.home / ".local") / "bin/shadermend"
        before = self.files()
        self.assertIn("already finds", self.shadermend("install"))
        self.assertIn("Kept", self.shadermend("uninstall"))
        self.assertEqual(self.files(), before)

    def test_flatpak(self):
        for application, data in (STEAM, ".local/share"), ("net.lutris.Lutris", "data"):
            flag = f"--flatpak={application}"
            folder = self.home / ".var/app" / application
            folder.mkdir(parents=True)
            self.shadermend("doctor", flag, status=1)
            self.assertNotIn("never run", self.shadermend("install", flag))
            self.assertIn(str(folder / data / MANIFEST), self.shadermend("doctor", flag))
            self.assertFalse(self.is_mended(SHADERMEND="1"))
            self.assertTrue(self.is_mended(SHADERMEND="1", XDG_DATA_HOME=str(folder / data)))

            # Of the host's libraries, the sandbox has only glibc's.
            (library,) = folder.rglob("libVkLayer_shadermend.so")
            self.assertNotIn("cjson", run("ldd", library).stdout)
            self.assertEqual(list(folder.rglob("libcjson*")), [])

            # Version 0.1.0 left this.
            library.with_name("libcjson.so.1").touch()

            self.shadermend("uninstall", flag)
            self.assertEqual([path for path in folder.rglob("*") if path.is_file()], [])
            self.shadermend("doctor", flag, status=1)

    def test_a_doubtful_flatpak_id(self):
        for command in "install", "uninstall", "doctor":
            for wrong in "Steam", "..", "a.b/../../c", "":
                self.assertIn(STEAM, self.shadermend(command, f"--flatpak={wrong}", status=2))
        self.assertEqual(self.files(), [])
        self.assertIn("never run", self.shadermend("install", "--flatpak", "org.example.Typo"))

    def test_a_failure_names_its_cause_and_leaves_no_manifest(self):
        (self.prefix / "lib/libVkLayer_shadermend.so").unlink()
        self.assertRegex(self.shadermend("install", status=1), "cannot read .*libVkLayer")
        self.assertFalse((self.data / MANIFEST).exists())

        (self.prefix / "share" / MANIFEST).unlink()
        self.assertIn("manifest is missing", self.shadermend("install", status=1))
        self.write(f"{self.prefix}/share/{MANIFEST}", "{")
        self.assertIn("damaged", self.shadermend("install", status=1))

        self.command = support.SHADERMEND
        self.env["HOME"] = str(self.module)
        self.assertRegex(self.shadermend("install", status=1), "cannot write .*Not a directory")
        self.env["HOME"] = ""
        self.assertIn("HOME", self.shadermend("install", status=1))


if __name__ == "__main__":
    unittest.main()
