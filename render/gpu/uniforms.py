"""Reads and rewrites the uniform declarations in GLSL source."""

import re
from collections.abc import Sequence

from .source import Line, generated, text_of

PREFIX = "lightrender_carried_"  # for the vertex stage's copy of a uniform that became a varying

STRUCT = re.compile(r"\bstruct\s+(\w+)\s*\{([^}]*)\}")
UNIFORM = re.compile(r"\buniform\s+(\w+)\s+([^;]*);")
MEMBER = re.compile(r"\w+\s+([^;]*);")
NAME = re.compile(r"(\w+)\s*(?:\[\w*\])?")

# Only these simple forms can become varyings. They have no arrays and no initial values.
SIMPLE_STRUCT = re.compile(r"^struct\s+(\w+)\s*\{[\w\s,;]*\}\s*;", re.MULTILINE)
SIMPLE_UNIFORM = re.compile(r"\s*uniform\s+(\w+)\s+(\w+(?:\s*,\s*\w+)*)\s*;\s*")
NUMERIC_TYPE = re.compile(r"float|u?int|[iu]?vec[234]|mat[234]")


def declared_uniforms(lines: Sequence[Line]) -> set[str]:
    """The names of the uniforms in one of our own shaders. A struct is listed as its members, such as `light.color`."""
    text = text_of(lines)
    members = {name: NAME.findall(",".join(MEMBER.findall(body))) for name, body in STRUCT.findall(text)}
    declared: set[str] = set()
    for kind, names in UNIFORM.findall(text):
        for name in NAME.findall(names):
            if kind in members:
                declared.update(f"{name}.{member}" for member in members[kind])
            else:
                declared.add(name)
    return declared


def uniforms_to_varyings(vertex: Sequence[Line], fragment: Sequence[Line]) -> tuple[list[Line], list[Line]]:
    """Rewrites both stages so that the vertex stage passes the fragment stage's uniforms on as flat varyings.

    This is an optimisation for software renderers. llvmpipe checks and reloads every uniform for each small block of
    pixels, which costs about 0.3 ms per float in a 720p frame, and a flat varying costs far less. Arrays, samplers and
    bools remain uniforms.
    """
    vertex_text, in_vertex = text_of(vertex), declared_uniforms(vertex)
    structs = {match[1]: match[0] for match in SIMPLE_STRUCT.finditer(text_of(fragment))}
    declarations = [struct for struct in structs.values() if struct not in vertex_text]
    rewritten, copies, renamed = [], [], ["main"]
    for line in fragment:
        match = SIMPLE_UNIFORM.fullmatch(line.code)
        if match and (match[1] in structs or NUMERIC_TYPE.fullmatch(match[1])):
            line = line._replace(code=f"flat in {match[1]} {match[2]};")
            for name in re.findall(r"\w+", match[2]):
                if name in in_vertex:
                    renamed.append(name)
                else:
                    declarations.append(f"uniform {match[1]} {PREFIX}{name};")
                declarations.append(f"flat out {match[1]} {name};")
                copies.append(f"{name} = {PREFIX}{name};")
        rewritten.append(line)
    opening = [f"#define {name} {PREFIX}{name}" for name in renamed]
    ending = [*(f"#undef {name}" for name in renamed), *declarations, "void main() {", f"{PREFIX}main();", *copies, "}"]
    return [*generated(opening), *vertex, *generated(ending)], rewritten
