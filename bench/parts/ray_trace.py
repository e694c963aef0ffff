"""Times the default clip, measures the gain from light sampling, and compares with Mitsuba 3 at equal error."""

import os
import shutil
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from lightrender.effects.ray_trace.accumulator import Accumulator, Tracer, TraceView
from lightrender.effects.ray_trace.camera import CameraPose
from lightrender.effects.ray_trace.program import compile_world
from lightrender.effects.ray_trace.world import BUILT_IN, World, load_world
from lightrender.gpu.context import Gpu
from lightrender.gpu.target import Box
from lightrender.scene.units import Size

from ..harness import ROUNDS, ours, peer, show, show_clip, timed

PACKAGES, LLVM = Path(sys.prefix, "peers", "mitsuba"), Path(sys.prefix, "peers", "llvm")
VARIANTS = ("llvm_ad_rgb", "scalar_rgb")  # fastest first
SIZE, BOUNCES = Size(320, 180), 3
CONVERGED_SAMPLES = 2048
SAMPLE_COUNTS = [round(4 * 2 ** (step / 4)) for step in range(33)]  # 4 to 1024, each a fifth more than the last
NO_ROULETTE = BOUNCES + 2
# Mitsuba's low-discrepancy samplers, each with a sample count that it supports.
SAMPLERS = {"multijitter": 64, "ldsampler": 64, "orthogonal": 49}


class Traced(NamedTuple):
    radiance: Any
    seconds: float


def trace(gpu: Gpu, world: World, samples: int, lighting: str = "sampled", seed: int = 0) -> Traced:
    """Traces a world without denoising. The time does not include compiling the shader."""
    program = compile_world(gpu, world, lighting, sharp_caustics=False, transparent=False)
    sums = Accumulator(gpu, Tracer(program, world, BOUNCES, seed), one_sample_per_draw=False)
    sums.trace(TraceView(CameraPose(1, 0, 1), SIZE, Box(0, 0, *SIZE), 1), 1)
    began = time.perf_counter()
    sums.trace(TraceView(CameraPose(0, 0, 1), SIZE, Box(0, 0, *SIZE), samples), samples)
    return Traced(sums.light.read()[..., :3] / samples, time.perf_counter() - began)


def error(radiance: Any, truth: Any) -> float:
    """The mean squared error relative to each pixel's brightness. An absolute error would be dominated by the lights."""
    return float(np.mean(((radiance - truth) / (truth + 0.1)) ** 2))


def samples_to_reach(gpu: Gpu, world: World, truth: Any, most_error: float) -> int:
    for samples in SAMPLE_COUNTS:
        if error(trace(gpu, world, samples).radiance, truth) <= most_error:
            return samples
    sys.exit(f"{SAMPLE_COUNTS[-1]} samples do not reach an error of {most_error:.2g}")


def show_gain(gpu: Gpu, name: str) -> None:
    """Times the fewest samples at which `sampled` lighting has no more error than `plain` lighting has at 1024."""
    world = load_world(name)
    truth = trace(gpu, world, CONVERGED_SAMPLES, seed=1).radiance
    plain = trace(gpu, world, 1024, "plain")
    samples = samples_to_reach(gpu, world, truth, error(plain.radiance, truth))
    share = trace(gpu, world, samples).seconds / plain.seconds
    show(f"{name}: sampled's time to plain's error", f"{share:.3f} ({samples} samples for 1024)")


def matte(world: World) -> World:
    """A version of the world that both renderers draw alike.

    It has no sky, which would take half of Mitsuba's shadow rays.
    """
    table = world.model_dump() | {"ambient": (0, 0, 0), "horizon": None}
    # Our panels shine both ways and Mitsuba's one way, so each gets a black back.
    backs = [
        panel.model_dump()
        | {"position": np.subtract(panel.position, np.multiply(0.002, panel.normal)).tolist()}
        | {"material": {"color": (0, 0, 0)}}
        for panel in world.planes
        if any(panel.material.emission)
    ]
    # A panel may lie flush with a wall, but Mitsuba would then hit either one at random.
    for plane, own in zip(table["planes"], world.planes, strict=True):
        if any(own.material.emission):
            plane["position"] = np.add(own.position, np.multiply(0.0002, own.normal)).tolist()
    table["planes"] = [*table["planes"], *backs]
    for shape in (*table["spheres"], *table["planes"]):
        shape["material"]["smoothness"] = 0
    return World.model_validate(table)


def show_beside_mitsuba(gpu: Gpu, name: str, scratch: Path) -> None:
    """Times Mitsuba with its best sampler and Russian roulette, and ours with enough samples to match its error."""
    world, file = matte(load_world(name)), scratch / f"{name}.json"
    file.write_text(world.model_dump_json())
    truth = trace(gpu, world, CONVERGED_SAMPLES, seed=1).radiance
    variant = fastest_variant(file)

    def by_mitsuba(sampler: str, roulette_depth: int) -> Traced:
        settings = SAMPLERS[sampler], BOUNCES, sampler, roulette_depth
        run = timed(peer("with_mitsuba.py", PACKAGES, variant, file, SIZE, *settings))
        return Traced(np.load(file.with_suffix(".npy")), run.result["seconds"])

    first_try = cache(by_mitsuba)

    def cost(sampler: str, roulette_depth: int) -> float:
        traced = first_try(sampler, roulette_depth)
        return traced.seconds * error(traced.radiance, truth)

    sampler = min(SAMPLERS, key=lambda sampler: cost(sampler, NO_ROULETTE))
    depth = min((1, 2, NO_ROULETTE), key=lambda depth: cost(sampler, depth))
    theirs = first_try(sampler, depth).radiance
    samples = samples_to_reach(gpu, world, truth, error(theirs, truth))
    ahead = median(by_mitsuba(sampler, depth).seconds / trace(gpu, world, samples).seconds for _ in range(ROUNDS))
    show(
        f"{name}: Mitsuba's time to an equal error / ours",
        f"{ahead:.2f} ({SAMPLERS[sampler]} samples for our {samples})",
    )
    show(f"{name}: Mitsuba's best", f"{variant}, {sampler}, rr_depth {depth}; error {error(theirs, truth):.2e}")
    show(f"{name}: mean radiance", f"{truth.mean():.4f}; Mitsuba {theirs.mean():.4f}")


def install_mitsuba() -> None:
    """Installs Mitsuba. Its fast variant needs a newer LLVM than Debian 12 has, so micromamba, if present, fetches one."""
    if not PACKAGES.exists():
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", str(PACKAGES), "mitsuba==3.9.1"]
        subprocess.run(install, check=True)
    if not LLVM.exists() and shutil.which("micromamba"):
        create = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(LLVM), "-c", "conda-forge", "libllvm19"]
        subprocess.run(create, check=True)
    for library in sorted(LLVM.glob("lib/libLLVM*"))[:1]:
        os.environ.setdefault("DRJIT_LIBLLVM_PATH", str(library))


def fastest_variant(file: Path) -> str:
    """The fastest of Mitsuba's variants that can render on this machine."""
    for variant in VARIANTS:
        trial = peer("with_mitsuba.py", PACKAGES, variant, file, "8x8", 1, BOUNCES, "independent", NO_ROULETTE)
        if not subprocess.run(list(map(str, trial)), capture_output=True, check=False).returncode:
            break
    return variant


def run(scratch: Path) -> None:
    orbit = timed(ours("ray-trace", "-o", scratch / "orbit.mp4"))
    show("ray-trace, the default orbit", f"{orbit.seconds:.1f} s")
    show_clip([orbit])
    install_mitsuba()
    gpu = Gpu("cpu")
    with gpu:
        for name in ("night", "room"):
            show_gain(gpu, name)
        for name in BUILT_IN:
            show_beside_mitsuba(gpu, name, scratch)
    gpu.close()
