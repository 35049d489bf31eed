"""Each folder includes only what the architecture allows it."""

import re
import unittest

from support import SOURCE

# A folder may use those before it.
ORDER = ["base", "ir", "wgsl", "passes", "config", "mend", "logging", "vk", "layer", "cli"]
STRANGERS = {("passes", "wgsl")}
VULKAN_USERS = {"vk", "layer", "cli"}
SYSTEM_USERS = ("base/os.h", "base/os/")

# The headers of C11, and of the libraries that exist on every platform.
PORTABLE = re.compile(
    r"(assert|ctype|errno|fenv|float|inttypes|limits|locale|math|setjmp|signal|stdalign|stdarg"
    r"|stdatomic|stdbool|stddef|stdint|stdio|stdlib|string|time|xxhash)\.h"
    r"|(cjson|sanitizer|spirv|spirv-tools|vulkan|shadermend)/.*|\w+"
)


def folder_of(path):
    return max((name for name in ORDER if path.startswith(name + "/")), key=len, default=None)


def complaint(path, bracket, header):
    user = folder_of(path)
    if bracket == "<":
        if header.startswith("vulkan/") and user not in VULKAN_USERS:
            return "only vk/, layer/ and cli/ know Vulkan"
        if not PORTABLE.fullmatch(header) and not path.startswith(SYSTEM_USERS):
            return "only base/os.h and base/os/ know the operating system"
        return None
    used = folder_of(header)
    if used is None:
        is_generated = not any(SOURCE.glob(header)) and not any(SOURCE.glob(f"{user}/**/{header}"))
        return None if is_generated else "a header of the product goes by its path from the root"
    if ORDER.index(used) > ORDER.index(user) or (user, used) in STRANGERS:
        return f"{user}/ may not use {used}/"
    return None


def includes():
    for top in {name.split("/")[0] for name in ORDER}:
        for file in (SOURCE / top).rglob("*"):
            if file.suffix in (".c", ".h", ".cpp", ".inc"):
                text = file.read_text(encoding="utf-8")
                for bracket, header in re.findall(r'^\s*#\s*include ([<"])(.*?)[>"]', text, re.M):
                    yield str(file.relative_to(SOURCE)), bracket, header


class Includes(unittest.TestCase):
    def test_the_tree_keeps_the_order(self):
        found = list(includes())
        wrong = [f"{row[0]}: {row[2]}: {why}" for row in found if (why := complaint(*row))]
        self.assertGreater(len(found), 100)
        self.assertEqual(wrong, [], "\n" + "\n".join(wrong))

    def test_each_kind_of_breach_is_noticed(self):
        for breach in [
            ("ir/lift.c", '"', "passes/pass.h"),
            ("passes/walk.c", '"', "wgsl/wgsl.h"),
            ("wgsl/wgsl.c", '"', "passes/pass.h"),
            ("mend/mend.c", '"', "layer/device.h"),
            ("mend/mend.c", "<", "vulkan/vulkan.h"),
            ("cli/commands/run.c", "<", "unistd.h"),
            ("base/job.c", '"', "job.h"),
            ("base/job.c", '"', "tests/unit.h"),
        ]:
            with self.subTest(breach):
                self.assertIsNotNone(complaint(*breach))


if __name__ == "__main__":
    unittest.main()
