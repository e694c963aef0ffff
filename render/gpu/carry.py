"""Uniforms carried to the fragment stage as flat varyings.

llvmpipe checks and loads every uniform again for each few pixels, at about 0.3 ms a float for a 720p frame; a flat
varying costs far less. Shaders are written with plain uniforms, and rewritten here for software renderers only.
"""

import re
from collections.abc import Sequence

from .source import Line, generated, text_of

PREFIX = "lightrender_carried_"
STRUCT = re.compile(r"^struct\s+(\w+)\s*\{[\w\s,;]*\}\s*;", re.MULTILINE)
UNIFORM = re.compile(r"\s*uniform\s+(\w+)\s+(\w+(?:\s*,\s*\w+)*)\s*;\s*")
PLAIN_TYPE = re.compile(r"float|u?int|[iu]?vec[234]|mat[234]")


def carry_uniforms(vertex: Sequence[Line], fragment: Sequence[Line]) -> tuple[list[Line], list[Line]]:
    """Both stages, rewritten. Arrays, samplers and bools stay uniforms."""
    structs = {match[1]: match[0] for match in STRUCT.finditer(text_of(fragment))}
    rewritten, declarations, copies = [], list(structs.values()), []
    for line in fragment:
        if (match := UNIFORM.fullmatch(line.code)) and (match[1] in structs or PLAIN_TYPE.fullmatch(match[1])):
            line = line._replace(code=f"flat in {match[1]} {match[2]};")
            for name in re.findall(r"\w+", match[2]):
                declarations.append(f"uniform {match[1]} {PREFIX}{name}; flat out {match[1]} {name};")
                copies.append(f"{name} = {PREFIX}{name};")
        rewritten.append(line)
    ending = ["#undef main", *declarations, "void main() {", f"{PREFIX}main();", *copies, "}"]
    return [*generated([f"#define main {PREFIX}main"]), *vertex, *generated(ending)], rewritten
