"""A virtual X screen, and pictures of it."""

import contextlib
import os
import struct
import subprocess
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

WIDTH, HEIGHT = 320, 240
PATIENCE = 120  # seconds
QUEUED_FRAMES = 6
MARK = b"\x01\xfe\x03\x55"

# Rows of pixels, each as red, green and blue.
Picture = bytes


class Screen:
    def __init__(self, display: str, memory: Path) -> None:
        self.display, self.memory = display, memory

    def look(self) -> Picture:
        """The memory is an XWD file, which ends in the pixels as blue, green, red and a spare."""
        pixels = self.memory.read_bytes()[-4 * WIDTH * HEIGHT :]
        picture = bytearray(3 * WIDTH * HEIGHT)
        for channel in range(3):
            picture[channel::3] = pixels[2 - channel :: 4]
        return bytes(picture)

    def await_frame(self) -> None:
        """Marks the last pixel, and waits until the program has drawn over it."""
        with self.memory.open("r+b", buffering=0) as memory:
            place = memory.seek(-len(MARK), os.SEEK_END)
            memory.write(MARK)
            deadline = time.monotonic() + PATIENCE
            while os.pread(memory.fileno(), len(MARK), place) == MARK:
                assert time.monotonic() < deadline, "the program has stopped drawing"
                time.sleep(0.01)

    def look_afresh(self) -> Picture:
        """A picture that is newer than all frames that the program may have queued."""
        for _ in range(QUEUED_FRAMES + 1):
            self.await_frame()
        return self.look()

    def await_scene(self) -> None:
        """Waits until the screen shows something, and 99% of that lasts for a second."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            picture = self.look_afresh()
            time.sleep(1)
            if (
                any(picture)
                and len(differences(picture, self.look_afresh())) < WIDTH * HEIGHT / 100
            ):
                return
        raise AssertionError("the picture does not come to rest")


@contextlib.contextmanager
def open_screen(folder: Path) -> Iterator[Screen]:
    reader, writer = os.pipe()
    # RandR would report a refresh rate of 0, by which DXVK divides.
    command = f"Xvfb -displayfd {writer} -nolisten tcp -nocursor -extension RANDR"
    command += f" -screen 0 {WIDTH}x{HEIGHT}x24"
    with subprocess.Popen([*command.split(), "-fbdir", folder], pass_fds=[writer]) as server:
        os.close(writer)
        try:
            with open(reader, encoding="ascii") as number:
                yield Screen(":" + number.readline().strip(), folder / "Xvfb_screen0")
        finally:
            server.terminate()


def differences(one: Picture, other: Picture, tolerance: int = 8) -> set[int]:
    """The pixels in which a channel differs by more than rounding."""
    pairs = enumerate(zip(one, other, strict=True))
    return {index // 3 for index, (a, b) in pairs if abs(a - b) > tolerance}


def write_png(path: Path, picture: Picture) -> None:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = (b"\0" + picture[at : at + 3 * WIDTH] for at in range(0, len(picture), 3 * WIDTH))
    path.write_bytes(
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR" + struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8, 2, 0, 0, 0))
        + chunk(b"IDAT" + zlib.compress(b"".join(rows), 9))
        + chunk(b"IEND")
    )
