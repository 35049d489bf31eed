"""`bisect --which`, with a judge that tests only for the glitch: a pixel of one grey."""

import os
import re
import unittest

import support
from bisecting import GAME, SCENE, TestCase, count_runs, game, hash_of, ran

GLITCH = "0.6"


def while_glitch_shows(*shaders):
    return "--", "sh", "-c", '! "$@" | grep -q 999999', "sh", SCENE, *shaders


class Which(TestCase):
    def setUp(self):
        super().setUp()
        # Lavapipe's compiler would take most of the time.
        os.environ.update(MESA_SHADER_CACHE_DISABLE="false", GALLIVM_PERF="nopt")
        self.vertex, self.blit = self.stage()

    def test_one_of_many_behind_a_blit(self):
        tiles = [self.tile(column, GLITCH if column == 5 else "0.2") for column in range(8)]
        result = self.bisect("--which", *while_glitch_shows(self.vertex, self.blit, *tiles))
        source = self.folder / "tile-5.frag"
        self.assertEqual(result.stdout, f"{hash_of(tiles[5])} fragment {source}\n")
        self.assertLessEqual(count_runs(result), 8)

        shown, edit = re.findall(r"type: (.*)", result.stderr)
        env = {"PATH": f"{support.SHADERMEND.parent}:/usr/bin:/bin"}
        self.assertIn("discard", support.run("sh", "-c", shown, env=env).stdout)
        support.run("sh", "-c", edit, env=env)
        (copy,) = self.folder.glob("home/.config/shadermend/rules.d/*.glsl")
        copy.write_text(re.sub(r"0\.6\d*", "1.0", copy.read_text()))
        seen = support.run(SCENE, self.vertex, self.blit, *tiles, env={"SHADERMEND": "1"})
        self.assertEqual((seen.stdout.split()[6], seen.stderr), ("ffffff", ""))

    def test_a_glitch_of_the_blit_itself(self):
        blit = self.fragment("grade", f"colour = x == 0 ? vec4({GLITCH}) : texture(row, vec2(0))")
        result = self.bisect("--which", *while_glitch_shows(self.vertex, blit, self.tile(0)))
        self.assertIn(hash_of(blit), result.stdout)
        self.assertIn("or passes through", result.stderr)

    def test_a_black_glitch_behind_a_filter(self):
        """Blanking the tile leaves its pixel black. A picture that is all black has no glitch."""
        grade = self.fragment("grade", "colour = 1.5 * texelFetch(row, ivec2(x, 0), 0)")
        tiles = self.tile(0), self.tile(1, "0.0")
        judge = "sh", "-c", '! "$@" | grep 000000 | grep -q " 0*[1-9a-f]"', "sh", SCENE
        result = self.bisect("--which", "--", *judge, self.vertex, grade, *tiles)
        self.assertIn(hash_of(tiles[1]), result.stdout)
        self.assertIn(f"also goes with the shader {hash_of(grade)}", result.stderr)

    def test_a_glitch_that_shows_through_an_overlay(self):
        blend = f"vec4 t = texelFetch(row, ivec2(x, 0), 0); colour = t + {GLITCH} * (1 - t.a)"
        sprite, overlay = self.fragment("sprite", blend), self.tile(0, "0.0")
        result = self.bisect("--which", *while_glitch_shows(self.vertex, sprite, overlay))
        self.assertIn(hash_of(sprite), result.stdout)
        self.assertIn(f"also goes with the shader {hash_of(overlay)}", result.stderr)

    def test_two_shaders_that_both_draw_it(self):
        tiles = self.tile(0, GLITCH), self.tile(1), self.tile(2, GLITCH)
        result = self.bisect("--which", *while_glitch_shows(self.vertex, self.blit, *tiles))
        self.assertIn(hash_of(tiles[0]), result.stdout)
        self.assertIn(f"also goes with the shader {hash_of(tiles[2])}", result.stderr)

    def test_the_search_for_a_cure_goes_on_to_it(self):
        tiles = [self.tile(0), self.tile(1)]
        result = self.bisect(*game(tiles, ran(r"\(paint\|blank\)", tiles[1])), status=1)
        self.assertIn(f"drawn by the shader {hash_of(tiles[1])} fragment", result.stderr)
        self.assertIn("no pass makes the program succeed", result.stderr)

    def test_a_compute_shader(self):
        others, guilty = self.family(3, "float(a[i] % mark)"), self.shader("one", "1.0")
        command = "sh", "-c", '! "$@"', "sh", GAME, *others, f"{guilty}=0x3f800000"
        self.assertEqual(
            self.bisect("--which", "--", *command).stdout, f"{hash_of(guilty)} compute\n"
        )

    def test_a_glitch_that_no_shader_draws(self):
        command = "sh", "-c", '"$@"; false', "sh", SCENE, self.vertex, self.blit
        self.assertIn("the glitch stays", self.bisect("--which", "--", *command, status=1).stderr)

    def test_a_flatpaks_command_gets_a_folder_that_it_can_see(self):
        folder = self.folder / "home/.var/app/org.example.Game"
        folder.mkdir(parents=True)
        check = f'case $SHADERMEND_DUMP/$XDG_DATA_HOME in {folder}/*/) exec "$@";; esac'
        tile = self.tile(0, GLITCH)
        _, *command = while_glitch_shows(self.vertex, self.blit, tile)
        flags = "--which", "--flatpak", folder.name, "--"
        self.assertIn(hash_of(tile), self.bisect(*flags, "sh", "-c", check, "sh", *command).stdout)

    def test_each_wrong_answer(self):
        tiles = self.tile(0), self.tile(1, GLITCH), self.tile(2)
        _, *command = while_glitch_shows(self.vertex, self.blit, *tiles)
        for run in range(2, count_runs(self.bisect("--which", "--", *command)) + 1):
            with self.subTest(run=run):
                lying = "--which", "--", "sh", "-c", self.wrong_at(run, '"$@"'), "sh", *command
                result = support.run(support.SHADERMEND, "bisect", *lying, status=None)
                if result.returncode:
                    self.assertRegex(result.stderr, f"contradict each other: .*run {run} ")
                else:
                    self.assertIn(hash_of(tiles[1]), result.stdout)

    def test_a_wrong_bad_does_not_pass_the_blame_to_the_vertex_shader(self):
        surface = self.fragment("surface", f"colour = vec4({GLITCH})")
        _, *command = while_glitch_shows(self.vertex, surface, self.tile(0))
        lying = "--which", "--", "sh", "-c", self.wrong_at(2, '"$@"'), "sh", *command
        self.assertRegex(self.bisect(*lying, status=1).stderr, "contradict each other: .*run 2 ")

    def answer(self, *shaders):
        picture = support.run(SCENE, *shaders, env={"SHADERMEND": "1"}).stdout
        answer = "bad" if "999999" in picture else "good"
        return support.run(support.SHADERMEND, "bisect", answer, status=None)

    def answer_to_the_end(self, *shaders):
        return next(result for _ in range(20) if (result := self.answer(*shaders)).stdout).stdout

    def test_a_session_without_a_cure_goes_on_to_it(self):
        tile = self.tile(0, GLITCH)
        self.bisect("start")
        while not (result := self.answer(self.vertex, self.blit, tile)).returncode:
            self.assertEqual(result.stdout, "")
        self.assertIn(f"drawn by the shader {hash_of(tile)} fragment", result.stderr)

    def test_a_session_offers_the_next(self):
        tiles = self.tile(0), self.tile(1, GLITCH)
        self.bisect("--which")
        self.bisect("reset")
        self.bisect("start", "--which")
        self.assertIn(hash_of(tiles[1]), self.answer_to_the_end(self.vertex, self.blit, *tiles))
        self.bisect("skip")
        self.assertIn(hash_of(self.blit), self.answer_to_the_end(self.vertex, self.blit, *tiles))


if __name__ == "__main__":
    unittest.main()
