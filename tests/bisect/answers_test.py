"""Answers that are wrong, skipped or taken back, on the made-up faults of search_test.py."""

import re
import subprocess
import unittest

import support
from bisecting import ABS, BOTH, NEGATE, TestCase, count_runs, game, hash_of, ran, rule_of


class Answers(TestCase):
    def assert_cures(self, result, right, flags, command):
        """A wrong `bad` may lead to another cure of the same shader, but only to a true one."""
        self.assertEqual(rule_of(result)["match"], rule_of(right)["match"])
        if rule_of(result) != rule_of(right):
            self.assertTrue(flags)
            rules, dump = self.write("found.json", result.stdout), self.folder / "dump"
            support.run(
                support.SHADERMEND, "run", *flags, "--database", rules, "--dump", dump, *command
            )

    def assert_survives_each_wrong_answer(self, shaders, check, *flags):
        right = self.bisect(*flags, *game(shaders, check))
        contradictions = 0
        # A wrong first answer ends the search before there is another to contradict it.
        for run in range(2, count_runs(right) + 1):
            with self.subTest(run=run):
                arguments = *flags, *game(shaders, self.wrong_at(run, check))
                result = support.run(support.SHADERMEND, "bisect", *arguments, status=None)
                if result.returncode == 0:
                    self.assert_cures(result, right, flags, game(shaders, check))
                    continue
                named = re.search(r"contradict each other: run (\d+) .* run (\d+) ", result.stderr)
                self.assertIsNotNone(named, result.stderr)
                self.assertEqual((result.returncode, result.stdout), (1, ""))
                self.assertIn(str(run), named.groups())
                contradictions += 1
        self.assertGreater(contradictions, 0)

    def test_a_safe_pass_on_one_shader(self):
        shaders = self.family(5, BOTH)
        for guilty in shaders[0], shaders[2]:
            self.assert_survives_each_wrong_answer(shaders, ran(NEGATE, guilty))

    def test_an_expansion(self):
        shaders = self.family(3, "log2(float(a[i] % mark))")
        self.assert_survives_each_wrong_answer(shaders, ran('expand=[^"]*Log2[^"]*', shaders[1]))

    def test_a_pass_outside_safe(self):
        shaders = self.family(1, "sin(float(a[i] % mark))")
        self.assert_survives_each_wrong_answer(shaders, ran("trig-range-reduce"))

    def test_a_harmful_pass(self):
        shaders = self.family(3, BOTH)
        self.assert_survives_each_wrong_answer(
            shaders, f"! {ran(ABS, shaders[1])}", "--passes", "safe"
        )

    def ask(self, shaders, check, reply):
        """`reply` gets the run's number and phrase, and the true answer."""
        look = f"{check} && echo PICTURE good || echo PICTURE bad"
        command = [
            str(word) for word in (support.SHADERMEND, "bisect", "--ask", *game(shaders, look))
        ]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = self.enterContext(subprocess.Popen(command, text=True, bufsize=1, **pipes))
        for line in process.stderr:
            if found := re.search(r"bisect: run (\d+): (.*)", line):
                number, phrase = int(found[1]), found[2]
            elif "PICTURE" in line:
                print(reply(number, phrase, line.split()[-1]), file=process.stdin)
        return subprocess.CompletedProcess([], process.wait(), process.stdout.read()), number

    def test_each_skip(self):
        shaders = self.family(5, BOTH)
        check = ran(ABS, shaders[2])
        right, runs = self.ask(shaders, check, lambda number, phrase, truth: truth)
        self.assertEqual(rule_of(right)["match"]["shader"], [hash_of(shaders[2])])
        for run in range(1, runs + 1):
            with self.subTest(run=run):
                result, _ = self.ask(
                    shaders, check, lambda n, _, truth, run=run: "skip" if n == run else truth
                )
                self.assertEqual(rule_of(result), rule_of(right))

    def test_undo(self):
        shaders = self.family(2, BOTH)
        slips = {2: ["bad"], 3: ["undo"]}

        def reply(number, _, truth):
            return slips[number].pop() if slips.get(number) else truth

        result, _ = self.ask(shaders, ran(ABS, shaders[1]), reply)
        self.assertEqual(slips, {2: [], 3: []})
        self.assertEqual(rule_of(result)["passes"], [ABS])


if __name__ == "__main__":
    unittest.main()
