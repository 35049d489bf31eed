"""The search and its judges, on made-up faults: a shell script reads in the dump's index what the
layer has done to which shader, and fails unless that is what the test has asked for."""

import os
import re
import signal
import subprocess
import unittest

import support
from bisecting import (
    ABS,
    BOTH,
    GAME,
    NEGATE,
    SHADER,
    TestCase,
    count_runs,
    game,
    hash_of,
    ran,
    rule_of,
)

GAMES_COMPUTE = """#version 450
#extension GL_EXT_nonuniform_qualifier : enable
#extension GL_EXT_shader_explicit_arithmetic_types : enable
#extension GL_KHR_shader_subgroup_quad : enable
layout(local_size_x = 32) in;
layout(constant_id = 0) const float gain = 1;
layout(binding = 0) buffer Data { float v[]; };
layout(binding = 1) uniform samplerCube cubes[];
shared float s[32];
void main() {
    uint i = gl_LocalInvocationIndex;
    s[i] = v[i] = textureLod(cubes[i], vec3(1), v[i]).x;
    precise float x = s[31 - i] * v[31 - i] + gain;
    while (x < gl_SubgroupSize) x = max(x, float(float16_t(x) * float16_t(v[i])));
    v[i] = subgroupQuadBroadcast(fma(x, x, x), 1);
}
"""

GAMES_FRAGMENT = """#version 450
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    colour = textureGrad(image, uv, dFdx(uv), dFdy(uv));
    if (uv.x > 0.5) colour = texture(image, uv);
    gl_SampleMask[0] = 1;
}
"""

GAMES_CURES = """add-float-controls=signed-zero-inf-nan bound-loops bound-loops=256
clamp-array-index=resources:1000000+samplers:2048 clamp-cube-lod drop-output=sample-mask
explicit-lod=divergent freeze-spec-constants fuse-fma grad-to-bias hoist-derivatives
min-max-ignore-nan multiply-zero-wins no-contraction=fma promote-f16 robust-quad-broadcast
shared-store-barrier shared-store-barrier=buffers subgroup-size-override=1"""


class Search(TestCase):
    def test_two_passes_on_two_shaders(self):
        shaders = self.family(12, BOTH)
        check = f"{ran(ABS, shaders[2])} && {ran(NEGATE, shaders[9])}"
        rule = rule_of(self.bisect(*game(shaders, check)))
        self.assertEqual(set(rule["passes"]), {ABS, NEGATE})
        self.assertEqual(set(rule["match"]["shader"]), {hash_of(shaders[2]), hash_of(shaders[9])})

    def test_a_fault_in_every_shader_gets_a_rule_for_the_program(self):
        shaders = self.family(9, BOTH)
        check = " && ".join(ran(ABS, each) for each in shaders)
        result = self.bisect(*game(shaders, check, [GAME]))
        match = {"driver": "mesa_llvmpipe", "application": "Sky [[][*]] Game"}
        self.assertEqual(rule_of(result)["match"], match)
        self.assertEqual(len(self.mend(result.stdout, GAME, *shaders)), 9)

    def test_a_pass_outside_safe(self):
        shaders = [self.shader("sine", "sin(float(a[i]))")]
        result = self.bisect(*game(shaders, ran("trig-range-reduce")))
        self.assertEqual(rule_of(result)["passes"], ["trig-range-reduce"])
        self.assertIn("changes what a shader means", result.stderr)
        self.assertNotIn("f16-io", result.stderr)

    def tried_alone(self, *shaders):
        result = self.bisect(*game(list(shaders), "false"), status=1)
        return set(re.findall(r"run \d+: with (\S+)\n", result.stderr))

    def test_the_cures_for_games_are_tried_where_they_change_a_shader(self):
        tried = self.tried_alone(
            self.glsl("games.comp", GAMES_COMPUTE), self.glsl("games.frag", GAMES_FRAGMENT)
        )
        self.assertEqual(set(GAMES_CURES.split()) - tried, set())
        self.assertNotIn("add-float-controls=signed-zero-inf-nan32", tried)
        plain = self.tried_alone(self.shader("plain", "float(a[i])"))
        self.assertEqual(
            plain & set(GAMES_CURES.split()), {"add-float-controls=signed-zero-inf-nan"}
        )

    def test_a_cure_that_another_safe_pass_spoils(self):
        shaders = self.family(1, "-abs(unpackHalf2x16(a[i] % mark).y)")
        for cure in "scalarize-unpack-half", NEGATE:
            result = self.bisect(
                "--skip", "built-in", *game(shaders, f"{ran(cure)} && ! {ran(ABS)}")
            )
            self.assertEqual(rule_of(result)["passes"], [cure])

    def test_the_optimiser_comes_last(self):
        result = self.bisect(*game(self.family(1, BOTH), ran("spirv-opt=-O")))
        self.assertEqual(rule_of(result)["passes"], ["spirv-opt=-O"])

    def test_a_forced_pass_that_breaks_one_shader(self):
        shaders = self.family(6, BOTH)
        rule = rule_of(self.bisect("--passes", "safe", *game(shaders, f"! {ran(ABS, shaders[4])}")))
        self.assertEqual((rule["skip"], rule["match"]["shader"]), ([ABS], [hash_of(shaders[4])]))

    def test_what_has_no_answer(self):
        shaders = self.family(1, "float(a[i] % mark)")
        for_no_processor = self.write("foreign", b"\x7fELF".ljust(64, b"\0"))
        for_no_processor.chmod(0o755)
        for arguments, cause in (
            (("--", for_no_processor), "Exec format error"),
            (game(shaders, "true"), "nothing to find"),
            (game(shaders, "false"), "no pass makes the program succeed"),
            (game(shaders, "false"), "'shadermend audit dump -o found'"),
            (("--", "false"), "before any shader reached the layer"),
            (("--", self.folder / "missing"), "cannot run"),
        ):
            self.assertIn(cause, self.bisect(*arguments, status=1).stderr)

    def test_a_run_that_reaches_no_shader_is_no_answer(self):
        shaders = self.family(1, BOTH)
        for status in 127, 0:
            once = self.folder / f"ran-{status}"
            script = f'[ -e {once} ] && exit {status}; touch {once}; "$@"; exit 1'
            program = support.SHADERMEND, "rewrite", "-o", self.folder / "mended.spv", *shaders
            result = self.bisect("--", "sh", "-c", script, "sh", *program, status=1)
            self.assertIn(f"run 2 ended (exit status {status}) before any shader", result.stderr)
            self.assertEqual(count_runs(result), 2)

            once.unlink()
            command = "--ask", "--", "sh", "-c", script, "sh", *program
            result = self.bisect(*command, status=1, stdin="bad\ngood\nquit\n")
            self.assertIn("answer again or quit", result.stderr)
            self.assertEqual(count_runs(result), 2)

    def test_a_record_that_is_joined_to_a_torn_one(self):
        shaders = self.family(2, BOTH)
        join = """sed -i 's/^/{"hash": "01/' "$SHADERMEND_DUMP/index.jsonl" """
        rule = rule_of(self.bisect(*game(shaders, f"{join}; {ran(ABS, shaders[1])}")))
        self.assertEqual(rule["passes"], [ABS])

    def test_wrong_usage(self):
        for arguments in (
            ("vkcube",),
            ("--timeout", "soon", "--", "true"),
            ("--repeat", "0", "--", "true"),
            ("--skip", "safe", "start"),
            ("start", "now"),
        ):
            self.bisect(*arguments, status=2)


class Selectors(TestCase):
    def selector(self, guilty, *others):
        result = self.bisect(*game([guilty, *others], ran(ABS, guilty)))
        self.assertIn(hash_of(guilty), rule_of(result)["why"])
        self.assertEqual(self.mend(result.stdout, GAME, guilty, *others), [hash_of(guilty)])
        match = rule_of(result)["match"]
        return {key: match[key] for key in match.keys() - {"driver", "application"}}

    def test_an_instruction(self):
        guilty, other = self.shader("a", "abs(float(a[i]))"), self.shader("b", "float(a[i])")
        self.assertEqual(self.selector(guilty, other), {"instruction": "GLSL.std.450.FAbs"})

    def test_a_capability(self):
        guilty = self.shader("a", "abs(float(double(a[i]) / 3.0lf))")
        self.assertEqual(self.selector(guilty, *self.family(2, BOTH)), {"capability": "Float64"})

    def test_a_stage(self):
        source = "#version 450\nlayout(location = 0) out float o; void main() { o = abs(o); }"
        guilty = self.glsl("a.frag", source)
        self.assertEqual(self.selector(guilty, *self.family(2, BOTH)), {"stage": "fragment"})

    def test_a_source_name(self):
        guilty, other = (self.shader(name, "abs(float(a[i]))", "-g") for name in ('s"k*y', 's"key'))
        self.assertEqual(self.selector(guilty, other), {"source": f'{self.folder}/s"k[*]y.comp'})


class Judges(TestCase):
    def test_a_hang_is_a_failure(self):
        result = self.bisect(
            "--timeout",
            "2",
            *game(self.family(1, "abs(float(a[i] % mark))"), f"{ran(ABS)} || sleep 600"),
        )
        self.assertIn("run 1 is bad (timed out)", result.stderr)
        self.assertEqual(rule_of(result)["passes"], [ABS])

    def test_a_hang_gets_bounded_loops_early(self):
        source = SHADER.replace("o[i] = %s;", "while (o.length() > a[i]) o[i] = sin(float(i));")
        shaders = [self.glsl("endless.comp", source)]
        result = self.bisect(*game(shaders, f"{ran('bound-loops.*')} || timeout 0.01 sleep 9"))
        self.assertEqual(rule_of(result)["passes"], ["bound-loops"])
        self.assertNotIn("opaque", result.stderr)

    def test_a_fault_that_comes_and_goes(self):
        """Uncured, only every third run fails."""
        tally = self.folder / "tally"
        check = f"echo >> {tally}; {ran(ABS)} || [ $(($(wc -l < {tally}) % 3)) != 0 ]"
        result = self.bisect("--repeat", "3", *game(self.family(1, BOTH), check))
        self.assertEqual(rule_of(result)["passes"], [ABS])

    def test_the_commands_output_stays_off_standard_output(self):
        result = self.bisect(*game(self.family(1, BOTH), f"echo noise; {ran(ABS)}"))
        self.assertEqual(result.stderr.count("noise\n"), count_runs(result))
        self.assertEqual(rule_of(result)["passes"], [ABS])

    def start(self, *arguments):
        command = [str(word) for word in (support.SHADERMEND, "bisect", *arguments)]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return self.enterContext(subprocess.Popen(command, text=True, bufsize=1, **pipes))

    def test_a_person(self):
        """The exit status says nothing; the person sees the picture."""
        shaders = self.family(4, BOTH)
        look = f"{ran(NEGATE, shaders[1])} && echo PICTURE Good || echo PICTURE n"
        process = self.start("--ask", *game(shaders, look))
        hesitations = ["what?\nagain"]
        for line in process.stderr:
            if "PICTURE" in line:
                print(hesitations.pop() if hesitations else line.split()[-1], file=process.stdin)
        result = subprocess.CompletedProcess([], process.wait(), process.stdout.read())
        self.assertEqual(rule_of(result)["passes"], [NEGATE])
        self.assertEqual(rule_of(result)["match"]["shader"], [hash_of(shaders[1])])

    def test_a_person_who_leaves(self):
        for answers in "bad\nquit\n", "bad\n":
            arguments = "--ask", *game(self.family(1, BOTH), "true")
            self.assertIn("stopped", self.bisect(*arguments, stdin=answers, status=1).stderr)

    def test_an_interrupt_leaves_nothing(self):
        process = self.start(*game(self.family(1, BOTH), "echo WAITING $$; exec sleep 600"))
        child = next(int(line.split()[1]) for line in process.stderr if "WAITING" in line)
        process.send_signal(signal.SIGINT)
        self.assertEqual((process.wait(), process.stdout.read()), (1, ""))
        self.assertRaises(ProcessLookupError, os.kill, child, 0)
        self.assertEqual(list(self.temporary.iterdir()), [])
        self.assertEqual(list(self.folder.glob("home/**/*.json")), [])


if __name__ == "__main__":
    unittest.main()
