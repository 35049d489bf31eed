"""Each folder includes only what the architecture allows it."""

import re
import unittest

from support import SOURCE

# A folder may use itself and the rows above its own.
ROWS = [
    ["base"],
    ["ir"],
    ["wgsl", "passes"],
    ["config"],
    ["mend"],
    ["logging"],
    ["include"],
    ["library"],
    ["vk"],
    ["layer"],
    ["audit"],
    ["cli"],
]
ROW_OF = {folder: number for number, row in enumerate(ROWS) for folder in row}

# Headers from outside the tree enter the table at a folder, as if they were its own.
HOME_OF = {"vulkan": "include", "shadermend": "include", "spirv": "ir"}
HOME_OF |= dict.fromkeys(["spirv-tools", "spirv_cross", "glslang"], "mend")
SYSTEM_FOLDER = "base/os/"
NOT_THE_PRODUCT = ("tests", "docs", "build", ".")

# The headers of C11 and C++, and of the libraries that exist on every platform.
PORTABLE = re.compile(
    r"(assert|ctype|errno|fenv|float|inttypes|limits|locale|math|setjmp|signal|stdalign|stdarg"
    r"|stdatomic|stdbool|stddef|stdint|stdio|stdlib|string|time|xxhash)\.h"
    r"|(cjson|sanitizer)/.*|\w+"
)


def top_of(path):
    return path.partition("/")[0]


def complaint(path, bracket, header):
    user = top_of(path)
    used = HOME_OF.get(top_of(header)) if bracket == "<" else top_of(header)
    if used is None:
        is_allowed = PORTABLE.fullmatch(header) or path.startswith(SYSTEM_FOLDER)
        return None if is_allowed else f"only {SYSTEM_FOLDER} knows the operating system"
    if used not in ROW_OF:
        return "a header of the product goes by its path from the root"
    if used != user and ROW_OF[used] >= ROW_OF[user]:
        return f"{user}/ may not use {used}/"
    return None


def sources():
    for top in SOURCE.iterdir():
        if not top.name.startswith(NOT_THE_PRODUCT):
            files = [top, *top.rglob("*")]
            yield from (
                file for file in files if file.suffix in (".c", ".h", ".cpp", ".hpp", ".inc")
            )


def includes():
    for file in sources():
        text = file.read_text(encoding="utf-8")
        for bracket, header in re.findall(r'^\s*#\s*include ([<"])(.*?)[>"]', text, re.M):
            yield str(file.relative_to(SOURCE)), bracket, header


class Includes(unittest.TestCase):
    def test_no_folder_is_left_out(self):
        folders = {file.relative_to(SOURCE).parts[0] for file in sources()}
        self.assertEqual(folders - set(ROW_OF), set())

    def test_the_tree_keeps_the_order(self):
        found = list(includes())
        wrong = [f"{row[0]}: {row[2]}: {why}" for row in found if (why := complaint(*row))]
        self.assertGreater(len(found), 100)
        self.assertEqual(wrong, [], "\n" + "\n".join(wrong))

    def test_each_kind_of_breach_is_noticed(self):
        for breach in [
            ("ir/emit.c", '"', "passes/pass.h"),
            ("passes/walk.c", '"', "wgsl/wgsl.h"),
            ("wgsl/wgsl.c", '"', "passes/pass.h"),
            ("mend/mend.c", '"', "layer/device.h"),
            ("mend/mend.c", "<", "vulkan/vulkan.h"),
            ("cli/commands/run.c", "<", "unistd.h"),
            ("base/os.h", "<", "pthread.h"),
            ("config/settings.c", "<", "shadermend/wgsl.h"),
            ("base/job.c", '"', "job.h"),
            ("base/job.c", '"', "tests/unit.h"),
        ]:
            with self.subTest(breach):
                self.assertIsNotNone(complaint(*breach))


if __name__ == "__main__":
    unittest.main()
