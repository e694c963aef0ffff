"""Runs the named benchmarks in bench/parts, or all of them: `python -m bench [PART...]`. Use an idle machine."""

import compileall
import os
import pkgutil
import platform
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from lightrender.gpu.context import Gpu

known = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent / "parts")])]
asked = [name.replace("-", "_") for name in sys.argv[1:]] or known
if unknown := set(asked) - set(known):
    sys.exit(f"no part {unknown.pop()!r}. There are: {', '.join(known)}")

# Compile the bytecode first, as pip does for an installed copy and did for the other tools.
compileall.compile_dir(Path(__file__).parent.parent / "render", quiet=1)
gpu = Gpu()
print(f"{gpu.name}; {os.cpu_count()} cores, {platform.machine()}; Python {platform.python_version()}")
gpu.close()
for name in asked:
    print(f"\n## {name}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        import_module(f"bench.parts.{name}").run(Path(scratch))
