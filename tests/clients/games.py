"""From a glitch in a real program to its shader, a cure and an edit, in one launch.

scripts/games installs the programs and calls this on Debian's stack. The test driver plants the
glitch. A launch without it shows which pixels are wrong, and every answer to `bisect` comes from
those pixels of a screenshot.
"""

import argparse
import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import support
from clients.screen import Picture, Screen, differences, open_screen, write_png

HERE = Path(__file__).resolve().parent
WITH_FAULT = support.SOURCE / "tests/planted/with-fault"
MOST_ANSWERS = 60


@dataclass
class Game:
    command: list[str]
    env: dict[str, str]
    fault: str
    cure: str


@contextlib.contextmanager
def neverball(folder: Path, installed: Path) -> Iterator[Game]:
    """The start of a level, where only the coins move. The fault turns the rails white."""
    del folder, installed
    settings = Path.home() / ".neverball/neverballrc"
    settings.parent.mkdir()
    settings.write_text("width 320\nheight 240\nfullscreen 0\nplayer Tester\nreflection 0\n")
    env = {"MESA_LOADER_DRIVER_OVERRIDE": "zink", "LIBGL_ALWAYS_SOFTWARE": "1"}
    env |= {"LIBGL_KOPPER_DRI2": "1", "SDL_AUDIODRIVER": "dummy"}
    command = ["/usr/games/neverball", "--level", "/usr/share/games/neverball/map-easy/easy.sol"]
    yield Game(command, env, "log2-below-one", "expand=GLSL.std.450.Log2")


@contextlib.contextmanager
def d3d11(folder: Path, installed: Path) -> Iterator[Game]:
    """d3d11-scene.c on DXVK. The fault makes the ground's left half one dark joint."""
    program, libraries = folder / "scene.exe", ("-ld3d11", "-ld3dcompiler", "-ldxguid")
    support.run("x86_64-w64-mingw32-gcc", HERE / "d3d11-scene.c", "-o", program, *libraries)
    for name in "d3d11.dll", "dxgi.dll":
        shutil.copy(installed / f"dxvk/usr/lib/dxvk/wine64/{name}.so", folder / name)
    driver = support.current(f"share/vulkan/icd.d/lvp_icd.{os.uname().machine}.json")
    env = {
        "WINEPREFIX": str(installed / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=;d3d11,dxgi=n",
        "DXVK_LOG_PATH": "none",
        "VK_DRIVER_FILES": str(driver),
    }
    try:
        # Wine's services would keep a pipe open for ever.
        quiet = subprocess.DEVNULL
        boot = "wine", "wineboot", "--init"
        subprocess.run(boot, env=os.environ | env, stdout=quiet, stderr=quiet, check=True)
        yield Game(["wine", str(program)], env, "floor-negative", "expand=GLSL.std.450.Floor")
    finally:
        support.run("wineserver", "--kill", env=env, status=None)


GAMES = {"neverball": neverball, "d3d11": d3d11}


@contextlib.contextmanager
def launch(game: Game, fault: str, env: dict[str, str], log: Path) -> Iterator[None]:
    with log.open("a") as output:
        process = subprocess.Popen(
            [WITH_FAULT, fault, *game.command],
            env=os.environ | game.env | env | {"TMPDIR": str(log.parent)},
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        yield
        assert process.poll() is None, "the program has ended"
    except AssertionError:
        print(*(line[:200] for line in log.read_text(errors="replace").splitlines()), sep="\n")
        raise
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def steady_picture(screen: Screen) -> tuple[Picture, set[int]]:
    """A picture, and the pixels that move."""
    screen.await_scene()
    picture, moving = screen.look_afresh(), set[int]()
    for _ in range(12):
        time.sleep(0.25)
        moving |= differences(picture, screen.look_afresh())
    return picture, moving


@dataclass
class Judge:
    screen: Screen
    right: Picture
    glitched: Picture
    wrong_pixels: set[int]

    def share_like(self, model: Picture, picture: Picture) -> float:
        return len(self.wrong_pixels - differences(model, picture)) / len(self.wrong_pixels)

    def shows_glitch(self, picture: Picture) -> bool:
        return self.share_like(self.glitched, picture) > 0.5

    def is_cured(self, picture: Picture) -> bool:
        return self.share_like(self.right, picture) > 0.97

    def bisect(self, is_good: Callable[[Picture], bool], *flags: str) -> support.Result:
        """Answers a session to its end."""
        start = time.monotonic()
        result = support.run(support.SHADERMEND, "bisect", "start", *flags)
        for answers in range(1, MOST_ANSWERS):
            assert "look at the running program" in result.stderr, result.stderr
            answer = "good" if is_good(self.screen.look_afresh()) else "bad"
            print(f"    {re.findall('run .*', result.stderr)[0]}: {answer}", flush=True)
            result = support.run(support.SHADERMEND, "bisect", answer)
            if result.stdout:
                print(f"  {answers} answers in {time.monotonic() - start:.0f} s")
                return result
        raise AssertionError("the search does not end")

    def await_picture(self, what: str, fits: Callable[[Picture], bool]) -> Picture:
        start = time.monotonic()
        while not fits(picture := self.screen.look()):
            assert time.monotonic() - start < 30, f"{what}: it does not show"
        print(f"  {what}: seen after {time.monotonic() - start:.1f} s")
        return picture


def source_without_red(source: str) -> str:
    colour = re.search(r"layout\(location = 0[^)]*\) out vec4 (\w+);", source)
    assert colour, source
    source = source.replace("void main()", "void original()")
    return f"{source}\nvoid main() {{ original(); {colour[1]}.r = 0; }}\n"


def without_red(picture: Picture) -> Picture:
    result = bytearray(picture)
    result[0::3] = bytes(len(picture) // 3)
    return bytes(result)


def mend(game: Game, judge: Judge, replacements: Path) -> dict[str, Picture]:
    """All that happens in the one launch. Returns the pictures along the way."""
    rules = Path.home() / ".config/shadermend/rules.d"

    which = judge.bisect(lambda picture: not judge.shows_glitch(picture), "--which")
    shader, stage = which.stdout.split()[:2]
    print(f"  the shader: {which.stdout.strip()}")

    # Its paint must cover the glitch, and spare the rest.
    rule = {"id": "painted", "match": {"shader": shader}, "passes": "paint"}
    (rules / "painted.json").write_text(json.dumps({"rules": [rule]}))
    judge.await_picture("painted", lambda picture: not judge.shows_glitch(picture))
    painted = judge.screen.look_afresh()
    drawn = differences(painted, judge.glitched)
    assert stage == "fragment" and len(drawn) < 0.6 * len(painted) / 3, "it draws everything"
    (rules / "painted.json").unlink()
    judge.await_picture("the glitch again", judge.shows_glitch)

    found = judge.bisect(judge.is_cured)
    (rule,) = json.loads(found.stdout)["rules"]
    print(f"  the cure: {rule['passes']} where {rule['match']}")
    assert rule["passes"] == [game.cure]
    judge.await_picture("the glitch again", judge.shows_glitch)
    support.run("sh", "-c", found.stderr.partition("to keep the cure, type: ")[2])
    judge.await_picture("cured", judge.is_cured)
    cured = judge.screen.look_afresh()

    # Where nothing lies over what the shader draws, its paint has left no green.
    expected = without_red(cured)
    uncovered = {pixel for pixel in drawn if not painted[3 * pixel + 1]}
    coloured = uncovered & differences(cured, expected, 32)
    assert len(coloured) > 100

    def matches(model: Picture) -> Callable[[Picture], bool]:
        return lambda picture: len(coloured & differences(model, picture, 16)) < len(coloured) / 2

    saved = re.search(r"shadermend show (\S+)", which.stderr)
    assert saved, which.stderr
    source = support.run(support.SHADERMEND, "show", saved[1]).stdout
    copy = replacements / f"{shader}.glsl"
    copy.write_text(source_without_red(source))
    judge.await_picture("edited", matches(expected))
    edited = judge.screen.look_afresh()
    copy.unlink()
    judge.await_picture("the edit undone", matches(cured))
    assert judge.is_cured(judge.screen.look_afresh())

    for file in rules.iterdir():
        file.unlink()
    return {"glitch": judge.glitched, "painted": painted, "cured": cured, "edited": edited}


def play(game: Game, screen: Screen, folder: Path) -> dict[str, Picture]:
    log, replacements = folder / "log", folder / "replacements"
    replacements.mkdir()
    with launch(game, "none", {}, log):
        right, moving = steady_picture(screen)

    live = {"SHADERMEND": "1", "SHADERMEND_LIVE": "1", "SHADERMEND_REPLACE": str(replacements)}
    with launch(game, game.fault, live, log):
        glitched, also_moving = steady_picture(screen)
        wrong_pixels = differences(right, glitched, 32) - moving - also_moving
        print(f"  {game.fault} spoils {len(wrong_pixels)} pixels")
        assert len(wrong_pixels) > 500
        pictures = mend(game, Judge(screen, right, glitched, wrong_pixels), replacements)
    complaints = re.findall("^shadermend: .*", log.read_text(errors="replace"), re.MULTILINE)
    assert not complaints, complaints
    return pictures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--installed", type=Path, required=True)
    parser.add_argument("--pictures", type=Path, default=support.BUILD / "pictures")
    parser.add_argument("games", nargs="*", metavar="|".join(GAMES))
    arguments = parser.parse_args()
    if unknown := set(arguments.games) - GAMES.keys():
        parser.error(f"there is no game {min(unknown)}")

    arguments.pictures.mkdir(parents=True, exist_ok=True)
    for name in arguments.games or GAMES:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as path, open_screen(Path(path)) as screen:
            os.environ["DISPLAY"] = screen.display
            with GAMES[name](Path(path), arguments.installed) as game:
                for step, picture in play(game, screen, Path(path)).items():
                    write_png(arguments.pictures / f"{name}-{step}.png", picture)
    print(f"The pictures are in {arguments.pictures}.")


if __name__ == "__main__":
    main()
