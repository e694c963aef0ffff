"""Installs lightrender with the oldest release of each dependency that pyproject.toml allows, and exercises them all."""

import re
import subprocess
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).parent.parent
TINY = "--size 64x36 --seconds 0.1 --quiet"
CLIPS = "-o a.mp4 -o a.webm -o a.mov -o a.gif -o a.webp -o a.apng"
COMMANDS = [
    "--help",
    "doctor",
    "schema",
    f"fade-motion {TINY} --word Façade --font sans --palette rgb(255,80,0) {CLIPS} -o a.png -o a.jpg",
    "relay --size a6 --dpi 20 --bleed 3mm --transparent --quiet -o a.pdf -o a.tiff",
    f"box-shadows {TINY} -o a.html",
    *(f"particles {TINY} --image {name} -o b.png" for name in ("a.jpg", "a.webp", "a.avif")),
    "timing a.mp4 --plot plot.png --quiet",
    f"batch {TINY} --no-expect --junit junit.xml",  # every built-in preset
]
AVIF = "from PIL import Image; Image.open('a.png').save('a.avif')"
CLUSTER = f"""
from distributed import LocalCluster
from lightrender.cli.main import run

with LocalCluster(n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address="127.0.0.1:0") as local:
    raise SystemExit(run(f"batch relay/warm --out far {TINY} --no-expect --cluster {{local.scheduler_address}}".split()))
"""


def lowest_releases() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needed = project["dependencies"] + project["optional-dependencies"]["cluster"]
    return [re.sub(r">=([\w.]+)[^;]*", r"==\1", requirement) for requirement in needed]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:

        def run(program: str, *arguments: str) -> None:
            print(program, *arguments, flush=True)
            command = [Path(folder, "venv/bin", program), *arguments]
            done = subprocess.run(command, cwd=folder, check=False, stdout=subprocess.PIPE, text=True)
            if done.returncode:
                raise SystemExit(
                    f"{done.stdout}The command failed. Raise the lower bound of the package that caused the failure."
                )

        venv.create(Path(folder, "venv"), with_pip=True)
        run("pip", "install", "--no-compile", "--editable", str(ROOT), *lowest_releases())
        for command in COMMANDS:
            if "a.avif" in command:
                run("python", "-c", AVIF)
            run("lightrender", *command.split())
        run("python", "-c", CLUSTER)
    print("The lower bounds work.")


if __name__ == "__main__":
    main()
