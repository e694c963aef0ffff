"""Checks the installed lightrender end to end on Windows. `make wine` runs this under Wine."""

import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from pathlib import Path

import av
import numpy as np
from lightrender import Renderer, build_scene
from PIL import Image

FILM = """
size = "160x90"
fps = 10
seconds = 1
effect = "fill"
params = { color = "#0000ff" }

[[layer]]
effect = "picture"
params = { image = "footage é я.webm" }
"""
RED_SQUARE = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 160 90"><path d="M60 25h40v40H60z" fill="red"/></svg>'
)


def lightrender(*arguments: str) -> dict:
    command = [sys.executable, "-m", "lightrender", *arguments, "--json"]
    ran = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    assert ran.returncode == 0, f"{arguments} ended with status {ran.returncode}:\n{ran.stdout!r}\n{ran.stderr!r}"
    return json.loads(ran.stdout)


def decode(path: str, indexes: set[int]) -> tuple[int, dict[int, np.ndarray]]:
    """The number of frames in a video, and the requested frames as RGB."""
    with av.open(path) as container:
        frames = enumerate(container.decode(video=0))
        decoded = [
            frame.to_ndarray(format="rgb24").astype(int) if index in indexes else None for index, frame in frames
        ]
    return len(decoded), {index: decoded[index] for index in indexes}


def check_doctor() -> None:
    checks = lightrender("doctor")["checks"]
    assert all(check["ok"] for check in checks), checks
    print(f"  {checks[0]['detail']}")


def check_main_job() -> None:
    lightrender("fade-motion", "--seconds", "10", "-o", "out.mp4")
    scene = build_scene("fade-motion", seconds=10)
    count, frames = decode("out.mp4", {0, 150, 299})
    assert count == 10 * scene.fps, count
    with Renderer(scene) as renderer:
        for index, frame in frames.items():
            assert frame.max() > 200, f"frame {index} is blank"
            error = np.abs(frame - renderer.frame(index / scene.fps)).mean()
            assert error < 3, f"frame {index} differs from a direct render by {error:.1f} levels"


def check_film_with_transparent_footage() -> None:
    Path("square.svg").write_text(RED_SQUARE, encoding="utf-8")
    clip = ("--size", "160x90", "--fps", "10", "--seconds", "1")
    lightrender("picture", "--image", "square.svg", "--transparent", *clip, "-o", "footage é я.webm")
    Path("film.toml").write_text(FILM, encoding="utf-8")
    lightrender("run", "film.toml", "--at", "0.5", "-o", "film.mp4", "-o", "film.png")
    count, frames = decode("film.mp4", {5})
    assert count == 10, count
    with Image.open("film.png") as still:
        for frame in (frames[5], np.asarray(still.convert("RGB"), int)):
            assert np.abs(frame[45, 80] - (255, 0, 0)).max() < 8, f"the footage is missing: {frame[45, 80]}"
            assert np.abs(frame[10, 10] - (0, 0, 255)).max() < 8, f"the footage lost its alpha: {frame[10, 10]}"


def check_threads_on_one_renderer() -> None:
    scene = build_scene("fade-motion", size="160x90")
    times = [0.5, 1.0, 1.5, 2.0] * 3
    with Renderer(scene) as renderer:
        expected = [renderer.frame(time) for time in times]
        with ThreadPoolExecutor(2) as threads:
            assert np.array_equal(list(threads.map(renderer.frame, times)), expected)
        assert np.array_equal(renderer.frame(times[0]), expected[0])
    assert not np.array_equal(expected[0], expected[1])

    # A renderer also outlives the thread that created it.
    with ThreadPoolExecutor(1) as thread:
        renderer = thread.submit(Renderer, scene).result()
    with renderer:
        assert np.array_equal([renderer.frame(time) for time in times], expected)


def main() -> None:
    assert sys.platform == "win32", "run this with Windows Python"
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for check in (check_doctor, check_threads_on_one_renderer, check_film_with_transparent_footage, check_main_job):
            print(check.__name__, flush=True)
            check()
    print("All checks passed.")


if __name__ == "__main__":
    main()
