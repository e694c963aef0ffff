"""Times whole commands, taking turns in several rounds.

Absolute times drift with the machine's load, so two commands are compared by the median of their ratio in each round. A
"peer" is another tool that does the same job.
"""

import compileall
import json
import os
import re
import subprocess
import sys
import time
import tomllib
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

COMMAND = (sys.executable, "-m", "lightrender")
PEERS = Path(__file__).parent / "peers"
ROUNDS = int(os.environ.get("ROUNDS", "3"))

Command = Sequence[object]


class Run(NamedTuple):
    seconds: float
    output: str

    @property
    def result(self) -> Any:
        return json.loads(self.output)


def ours(*arguments: object) -> Command:
    return [*COMMAND, *arguments, "--json", "--quiet"]


def peer(script: str, *arguments: object) -> Command:
    return [sys.executable, PEERS / script, *arguments]


def timed(command: Command) -> Run:
    began = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr[-2000:]}")
    return Run(time.perf_counter() - began, done.stdout)


def race(commands: Mapping[str, Command]) -> dict[str, list[Run]]:
    runs: dict[str, list[Run]] = {name: [] for name in commands}
    for _ in range(ROUNDS):
        for name, command in commands.items():
            runs[name].append(timed(command))
    for name, own in runs.items():
        show(name, f"{seconds(own):.2f} s")
    return runs


def seconds(runs: Sequence[Run]) -> float:
    return median(run.seconds for run in runs)


def ratio(above: Sequence[Run], below: Sequence[Run]) -> float:
    return median(a.seconds / b.seconds for a, b in zip(above, below, strict=True))


def show(label: str, figure: str) -> None:
    print(f"{label:52}{figure}", flush=True)


def show_clip(runs: Sequence[Run]) -> None:
    """Prints a render's time relative to the length of its clip, and the time of each stage."""
    result = runs[0].result
    show("time taken / length of the clip", f"{seconds(runs) / result['seconds']:.2f}")
    stages = {stage: median(run.result["stage_seconds"][stage] for run in runs) for stage in result["stage_seconds"]}
    split = ", ".join(f"{stage} {1000 * spent / result['frames']:.1f}" for stage, spent in stages.items())
    show("ms a frame", split)


def at_commit(commit: str, scratch: Path) -> Command:
    """Extracts a commit of this repository, and returns the prefix that makes a command use that version."""
    folder, git = scratch / commit, ["git", "-C", Path(__file__).parent.parent]
    folder.mkdir()
    project = tomllib.loads(timed([*git, "show", f"{commit}:pyproject.toml"]).output)
    for package, source in project["tool"]["setuptools"]["package-dir"].items():
        prefix = f"--prefix={package.replace('.', '/')}/"
        timed([*git, "archive", "-o", folder / "part.tar", prefix, f"{commit}:{source}"])
        timed(["tar", "-xf", folder / "part.tar", "-C", folder])
    for requirement in project["project"]["dependencies"]:
        if not any(metadata.distributions(name=re.split(r"[^\w.-]", requirement)[0])):  # dropped since that commit
            timed([sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, requirement])
    compileall.compile_dir(folder / "lightrender", quiet=1)
    return ["env", f"PYTHONPATH={folder}"]


def own_environment(*packages: str) -> Path:
    """Installs these packages in a virtual environment of their own, at first use, and returns its Python."""
    folder = Path(sys.prefix) / "peers" / "-".join(packages).replace("==", "-")
    python = folder / "bin" / "python"
    if not (folder / "installed").exists():
        print(f"Installing {' '.join(packages)} in {folder}", flush=True)
        timed([sys.executable, "-m", "venv", folder])
        timed([python, "-m", "pip", "install", "--quiet", *packages])
        (folder / "installed").touch()
    return python
