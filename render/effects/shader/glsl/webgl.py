"""Rewrites a translated shader for a live page, because GLSL ES 3.00 lacks two kinds of initialiser that the desktop has."""

import re
from collections.abc import Sequence

from ....gpu.source import JOINT, Line, generated, text_of
from .dialect import PREFIX, USER_PREFIX, Edit, apply_edits, lines_of
from .syntax import WORD, symbols_of

MAIN = re.compile(r"\bvoid main\(\) \{")  # the wrapper's. The user's has been renamed


def for_webgl(lines: Sequence[Line]) -> list[Line]:
    """Drops the initialisers of uniforms, whose values every draw supplies, and defers those that are not constant.

    `float a = iTime;` becomes `float a; void initialise_7() { a = iTime; }`, and main() calls these functions in order.
    """
    # Any texture2D that is left is the user's own function, which Mesa would take for a built-in one.
    symbols = symbols_of(re.sub(r"\btexture2D\b", f"{USER_PREFIX}texture2D", text_of(lines)))
    text, variables = symbols.text, symbols.globals()
    constants = {variable.name for variable in variables if "const" in variable.qualifiers}
    varying = (symbols.global_names - constants - symbols.structs.keys()) | symbols.macros.keys()
    edits: list[Edit] = []
    calls: list[str] = []
    for variable in variables:
        if not variable.initialised or "const" in variable.qualifiers:
            continue
        if "uniform" in variable.qualifiers:
            edits.append((variable.end, variable.value_end, ""))
            continue
        words = WORD.findall(text, variable.end, variable.value_end)
        if variable.length != "" and any(word in varying or word.startswith("gl_") for word in words):
            # The macro announces the function, so that it is called only if the preprocessor keeps it.
            function, macro = f"{PREFIX}initialise_{len(calls)}", f"{PREFIX}INITIALISES_{len(calls)}"
            opening = f";{JOINT}#define {macro}{JOINT}void {function}() {{ {variable.name}"
            closing = f"; }} {variable.type} " if text[variable.value_end] == "," else "; }"
            edits += [(variable.end, variable.end, opening), (variable.value_end, variable.value_end + 1, closing)]
            calls += [f"#ifdef {macro}", f"{function}();", "#endif"]
    main = MAIN.search(text)
    assert main
    edits.append((main.start(), main.end(), f"void {PREFIX}initialise(); {main[0]} {PREFIX}initialise();"))
    return [*lines_of(apply_edits(text, edits), lines), *generated([f"void {PREFIX}initialise() {{", *calls, "}"])]
