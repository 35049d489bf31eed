"""The installed man page and completion say what --help says."""

import re
import unittest

import installed
from support import SHADERMEND, run, shaders

# Calls the function as bash does, with the last word being completed.
COMPLETE = """. "$0"
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_shadermend "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
echo "${COMPREPLY[@]}"
"""

OVERVIEW = run(SHADERMEND, "--help").stdout
HELP = {
    command: run(SHADERMEND, command, "--help").stdout
    for command in re.findall(r"^  (\w+) ", OVERVIEW, re.MULTILINE)
}


def flags_of(command):
    return re.findall(r"^  (?:-., )?(--[a-z-]+) ", HELP[command].split("Flags:")[1], re.MULTILINE)


class Help(installed.TestCase):
    def complete(self, *words):
        script = self.prefix / "share/bash-completion/completions/shadermend"
        result = run("bash", "-c", COMPLETE, script, self.command, *words, env=self.env)
        self.assertEqual(result.stderr, "")
        return result.stdout.split()

    def test_the_man_page_has_every_line_of_help(self):
        page = self.prefix / "share/man/man1/shadermend.1"
        result = run("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=2000n", page)
        self.assertEqual(result.stderr, "")
        sections = " ".join(result.stdout.split())
        self.assertIn("install", HELP)
        for command, text in HELP.items():
            for line in text.splitlines()[1:]:
                words = " ".join(line.replace("Usage:", "").replace("Flags:", "").split())
                self.assertIn(words, sections, command)
        self.assertIn("SHADERMEND_LOG_FILE=FILE (--log-file)", sections)

    def test_completing_commands_and_flags(self):
        self.assertEqual(self.complete(""), ["--help", "--version", *HELP])
        for command in HELP:
            self.assertEqual(self.complete(command, "--"), flags_of(command))

    def test_completing_values(self):
        start = shaders.NEGATE_PASS[:-1]
        self.assertEqual(self.complete("run", "--passes", start), [shaders.NEGATE_PASS])
        self.assertEqual(
            self.complete("run", "--skip", "=", f"safe,{start}"), [f"safe,{shaders.NEGATE_PASS}"]
        )
        (self.home / ".var/app/net.lutris.Lutris").mkdir(parents=True)
        self.assertEqual(self.complete("install", "--flatpak", ""), ["net.lutris.Lutris"])
        self.assertIn("bash", self.complete("run", "--", "bas"))
        self.assertEqual(self.complete("run", "--", "bash", "--"), [])
        self.assertEqual(self.complete("no-such-command", "--"), [])

    def test_completing_log_levels(self):
        listed = re.search(r"--log LEVEL +(.*)", HELP["run"])[1].replace("(the default)", "")
        levels = [word for word in re.findall(r"\w+", listed) if word != "or"]
        self.assertEqual(self.complete("run", "--log", ""), levels)


if __name__ == "__main__":
    unittest.main()
