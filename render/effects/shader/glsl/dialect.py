"""Translates the GLSL that people write for Shadertoy and WebGL into desktop GLSL 3.30.

Our wrapper code comes first, where the user's macros cannot affect it, and all its names start with `PREFIX`. A name of
the user's that also starts with `PREFIX`, or that desktop compilers reserve, gets `USER_PREFIX` in front of it.
Every line keeps its file and line number, for error messages.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Literal

from ....errors import InputError
from ....gpu.source import JOINT, Line, generated, load, shader_folder, text_of
from .limits import check_expanded_size
from .overloads import overload_wrappers
from .syntax import VALUE_TYPE, WORD, SymbolTable, Variable, symbols_of
from .zeroing import Zeroing, zero_initialisers

PREFIX, USER_PREFIX = "lightrender_", "lightrender_user_"
GIVEN_PREFIX = "lightrender_given_"  # for a uniform that is hidden behind a variable that follows the pointer

# Names that are free in WebGL 1 or 2, but are keywords or built-in functions in GLSL 3.30 or in later versions.
DESKTOP_WORDS = re.compile(
    r"active|buffer|centroid|coherent|common|filter|noise[1-4]|noperspective|packed|partition|patch|precise|readonly"
    r"|resource|restrict|row_major|sample|shared|smooth|subroutine|writeonly|[iu]?image([123]D|Cube|Buffer)|dmat[234]"
)
# Code written for desktop hosts, such as ISF's, relies on the implicit conversions of later GLSL versions: int to
# uint, and int to float in `return`. A driver that lacks one of these extensions only warns.
CONVERSION_EXTENSIONS = ("GL_ARB_gpu_shader5", "GL_ARB_shading_language_420pack")
LOOP_CHECK_EXTENSION = "GL_ARB_shader_storage_buffer_object"
SHADERTOY_UNIFORMS = {
    "iResolution": "vec3",
    "iTime": "float",
    "iGlobalTime": "float",
    "iTimeDelta": "float",
    "iFrame": "int",
    "iFrameRate": "float",
    "iMouse": "vec4",
    "iDate": "vec4",
    "iSampleRate": "float",
    "iChannelTime": "float[4]",
    "iChannelResolution": "vec3[4]",
    **{f"iChannel{index}": "sampler2D" for index in range(4)},
}
# Macros that browsers predefine. Desktop compilers forbid defining these names, so their uses are renamed.
BROWSER_MACROS = ("GL_ES", "GL_OES_standard_derivatives", "GL_EXT_shader_texture_lod", "__VERSION__")
RENAMED = {
    "gl_FragCoord": f"{PREFIX}frag_coord()",
    "gl_FragColor": f"{PREFIX}color",
    **{name: PREFIX + name.strip("_") for name in BROWSER_MACROS},
}
# A discarded pixel never reaches the loop check at the end of main().
CHECKED_DISCARD = f"do {{ {PREFIX}check_loops(); discard; }} while (false)"
DROPPED = re.compile(r"^[ \t]*#[ \t]*(version|extension|line)\b.*|\bprecision\s+\w+\s+\w+\s*;", re.MULTILINE)
# Mesa takes such a character for the end of the text and reports no line. It is replaced by $, whose line Mesa reports.
NON_ASCII = re.compile(r"[^\t\n\v\f -~]")
EXTENSION = re.compile(r"^[ \t]*#[ \t]*extension\s+(GL_\w+)\s*:\s*(?:enable|require)", re.MULTILINE)
VERSION = re.compile(r"^[ \t]*#[ \t]*version\s+(\d{1,4})\b", re.MULTILINE)
LOCATION = re.compile(r"\blayout\s*\(\s*location\s*=\s*\w+\s*\)")
LAYOUT_AS_A_NAME = re.compile(r"\blayout\b(?!\s*\()")  # `layout` is not a keyword in WebGL 1
FRAG_DATA = re.compile(r"\bgl_FragData\s*\[\s*0\s*\]")
# A single + or -. The other alternatives skip the text of an #error, a number's exponent, and longer operators.
SIGN = re.compile(
    r"^[ \t]*#[ \t]*error.*|(?<![\w.])(?:\d+\.?\d*|\.\d+)[eE][-+]\d|[-+][-+=]+|(?P<single>[-+])", re.MULTILINE
)

# Stands for `PREFIX` in inserted code until the user's names have been renamed.
PLACEHOLDER = "\N{OBJECT REPLACEMENT CHARACTER}"
Finish = Literal["buffer", "image", "dithered"]  # how the user's colour is written: see shaders/shader/finish_*.glsl
# A "fullscreen" fragment shader covers its target. "vertex" and "fragment" stages are drawn as a pair.
Stage = Literal["fullscreen", "vertex", "fragment"]
STAGE_WORDS: dict[Stage, dict[str, str]] = {
    "fullscreen": {},
    "vertex": {"varying": "out", "attribute": "in", "texture2D": "texture", "texture2DLod": "textureLod"},
    "fragment": {"varying": "in"},
}
MAX_ZEROING_CHARACTERS = 10_000_000
Edit = tuple[int, int, str]  # the start and end of the text to replace, and its replacement, where JOINT breaks a line


class UserSource:
    """One stage of one pass as its author wrote it, together with the Common code and the includes."""

    def __init__(self, lines: Sequence[Line], file: str, stage: Stage = "fullscreen") -> None:
        self.file = file
        self.lines = lines
        self.stage = stage
        library = str(shader_folder() / "lib")
        self._library_lines = [line for line in lines if line.file.startswith(library)]
        self._user_lines = [line for line in lines if not line.file.startswith(library)]
        self.symbols = symbols = checked_symbols(tuple(self._user_lines))
        self.uniforms = {variable.name: variable for variable in symbols.globals("uniform")}
        self.samplers = {
            name: uniform.type for name, uniform in self.uniforms.items() if uniform.type.startswith("sampler")
        }
        self.varyings = [variable for variable in symbols.globals() if variable.qualifiers & {"in", "varying"}]
        if not symbols.words & {"mainImage", "main"}:
            raise InputError(f"{file}: has neither mainImage(out vec4, in vec2) nor main(), so it draws nothing")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UserSource) and (self.lines, self.stage) == (other.lines, other.stage)

    @property
    def has_loops(self) -> bool:
        return bool(self.symbols.words & {"for", "while"})

    def reads(self, uniform: str) -> bool:
        """Whether the uniform is named anywhere outside its declaration."""
        declarations = 1 if uniform in self.uniforms else 0
        is_known = uniform in self.uniforms or uniform in SHADERTOY_UNIFORMS
        return is_known and self.symbols.counts[uniform] > declarations

    def where(self, offset: int) -> str:
        """The `file:line` of an offset in `symbols.text`."""
        line = self._user_lines[bisect_right(self._line_starts, offset)]
        return f"{line.file}:{line.number}"

    @cached_property
    def _line_starts(self) -> list[int]:
        return [match.end() for match in re.finditer("\n", self.symbols.text)]

    def translated(
        self, finish: Finish, followed: Mapping[str, str], *, zeroing: Zeroing = "all", check_loops: bool = False
    ) -> list[Line]:
        """The complete desktop shader, except for its #version. `check_loops` adds shaders/shader/loop_check.glsl.

        `followed` has an expression for each uniform whose value comes from the pointer.
        """
        wrapper, offered = self._wrapper(finish)
        if followed:
            wrapper += load(shader_folder() / "shader/mouse.glsl")
        names = {name: PREFIX + name for name in offered - self.symbols.global_names}
        names |= RENAMED | STAGE_WORDS[self.stage] | {"main": f"{USER_PREFIX}main"}
        extensions = [*CONVERSION_EXTENSIONS, *EXTENSION.findall(self.symbols.text)]
        if check_loops:
            wrapper = [*load(shader_folder() / "shader/loop_check.glsl"), *wrapper]
            names["discard"] = CHECKED_DISCARD
            extensions.append(LOOP_CHECK_EXTENSION)

        text = apply_edits(
            self.symbols.text, [*self._edits(), *self._following_edits(followed), *self._zeroing_edits(zeroing)]
        )
        text = WORD.sub(lambda word: names.get(word[0]) or _safe_name(word[0]), text).replace(PLACEHOLDER, PREFIX)
        if self.symbols.macros:
            # Mesa expands `NEG(-y)` to `--y`, where browsers keep two separate signs. Spaces keep them apart.
            text = SIGN.sub(lambda match: f" {match[0]} " if match["single"] else match[0], text)
        body = lines_of(text, self._user_lines)
        declarations = generated(code.replace(PLACEHOLDER, PREFIX) for code in self._declarations(followed))
        # Extensions must precede all code. WebGL's extensions are part of GLSL 3.30, so none is marked as required.
        head = generated(f"#extension {name} : enable" for name in extensions if name not in BROWSER_MACROS)
        return [*head, *wrapper, *declarations, *body, *self._epilogue()]

    def _wrapper(self, finish: Finish) -> tuple[list[Line], set[str]]:
        """Our prefixed code, and the names in it that the user's code may use: included files and built-in functions."""
        folder = shader_folder()
        offered = _global_names(self._library_lines)
        if self.stage == "vertex":
            return [*_prefixed(self._library_lines), *load(folder / "shader/prologue.vert")], offered
        included = {(folder / line.file).resolve() for line in self._library_lines}
        lines = _prefixed([*self._library_lines, *load(folder / f"shader/finish_{finish}.glsl", included)])
        lines += load(folder / "shader/prologue.glsl")
        # These files spell out the prefix themselves, because most of their functions call a built-in of the same name.
        for file in ("shader/built_ins.glsl", "shader/packing.glsl"):
            extra = load(folder / file)
            used = {name.removeprefix(PREFIX) for name in _global_names(extra)} & self.symbols.words
            if used:
                lines += extra
                offered |= used
        return lines, offered

    def _epilogue(self) -> list[Line]:
        """The code that follows the user's. Its errors, such as an unclosed brace, are reported at the user's last line."""
        last = next(line for line in reversed(self._user_lines) if line.code.strip())
        epilogue = [] if self.stage == "vertex" else load(shader_folder() / "shader/epilogue.glsl")
        return [last._replace(code=line.code) for line in epilogue]

    def _zeroing_edits(self, zeroing: Zeroing) -> Iterator[Edit]:
        written = 0
        for at, text in zero_initialisers(self.symbols, zeroing):
            written += len(text)
            if written > MAX_ZEROING_CHARACTERS:
                raise InputError(f"{self.where(at)}: has too many uninitialised arrays to zero them, as WebGL does")
            yield at, at, text

    def _declarations(self, followed: Mapping[str, str]) -> Iterator[str]:
        """The macros and uniforms that a browser and Shadertoy would provide."""
        symbols = self.symbols
        version = self._version()
        yield f"#define {RENAMED['__VERSION__']} {version}"
        if version in (100, 300, 310, 320):
            yield from (f"#define {RENAMED[name]} 1" for name in BROWSER_MACROS if name.startswith("GL_"))
        # A macro called mainImage either wraps the function of that name or, in very short shaders, replaces it.
        if re.search(r"\bvoid\s+mainImage\b", symbols.text):
            yield f"#define {PREFIX}HAS_MAIN_IMAGE"
        if "HW_PERFORMANCE" not in symbols.macros:
            yield "#define HW_PERFORMANCE 1"
        redefined = {variable.name for variable in symbols.globals() if not _is_shadertoy_uniform(variable)}
        for name, kind in SHADERTOY_UNIFORMS.items():
            if name not in symbols.words or name in redefined:
                continue
            if name in followed:
                yield from (f"uniform {kind} {GIVEN_PREFIX}{name};", _following(kind, name, followed[name]))
            else:
                yield f"uniform {kind} {name};"

    def _following_edits(self, followed: Mapping[str, str]) -> Iterator[Edit]:
        for uniform in self.symbols.globals("uniform"):
            is_plain = uniform.length is None and VALUE_TYPE.fullmatch(self.symbols.resolved(uniform.type))
            if uniform.name in followed and is_plain and not _is_shadertoy_uniform(uniform):
                yield uniform.name_start, uniform.name_start, f"{PLACEHOLDER}given_"
                after = self.symbols.text.index(";", uniform.value_end) + 1
                yield after, after, JOINT + _following(uniform.type, uniform.name, followed[uniform.name])

    def _version(self) -> int:
        if stated := VERSION.search(self.symbols.text):
            return int(stated[1])
        is_webgl_1 = self.stage == "vertex" or "gl_FragColor" in self.symbols.words
        return 100 if is_webgl_1 else 300

    def _edits(self) -> Iterator[Edit]:
        symbols = self.symbols
        for pattern, replacement in ((DROPPED, ""), (LOCATION, ""), (FRAG_DATA, "gl_FragColor")):
            for match in pattern.finditer(symbols.text):
                yield match.start(), match.end(), replacement
        user_prefix = PLACEHOLDER + USER_PREFIX.removeprefix(PREFIX)
        for at, text in overload_wrappers(symbols, user_prefix):
            yield at, at, text
        for match in LAYOUT_AS_A_NAME.finditer(symbols.text):
            yield match.start(), match.start(), user_prefix
        # main() and the output are announced with macros, so that they count only if the preprocessor keeps them.
        for function in symbols.functions:
            if function.name == "main":
                yield function.start, function.start, f"{JOINT}#define {PLACEHOLDER}HAS_MAIN{JOINT}"
        for variable in symbols.globals():
            if _is_shadertoy_uniform(variable):
                # Our declaration replaces the user's, which may be inside an #ifdef.
                yield variable.name_start, variable.name_start, f"{PLACEHOLDER}unused_{variable.name_start}_"
            elif self.stage != "vertex" and "out" in variable.qualifiers and variable.type == "vec4":
                yield variable.start, variable.type_start, f"{JOINT}#define {PLACEHOLDER}OUTPUT {variable.name}{JOINT}"
                yield variable.end, variable.end, " = vec4(0)"
        for varying in self.varyings:
            if self.stage == "fullscreen" and varying.type == "vec2" and varying.length is None:
                yield varying.start, varying.type_start, ""
                yield varying.end, varying.end, f" = {PLACEHOLDER}uv()"


@lru_cache(maxsize=64)
def checked_symbols(lines: tuple[Line, ...]) -> SymbolTable:
    """The symbols of a user's code, after checking that the code is small enough for the driver."""
    check_expanded_size(lines)
    return symbols_of(NON_ASCII.sub("$", text_of(lines)))


def _following(kind: str, name: str, expression: str) -> str:
    """Declares a variable in place of a uniform. A draw can switch it back to the uniform, as a keyframe may ask."""
    switch = f"{PLACEHOLDER}is_set_{name}"
    return f"uniform bool {switch}; {kind} {name} = {switch} ? {PLACEHOLDER}given_{name} : {kind}({expression});"


def lines_of(text: str, origins: Sequence[Line]) -> list[Line]:
    """Splits edited text into lines, each with the file and line number that it came from."""
    pairs = zip(origins, text.split("\n"), strict=True)
    return [line._replace(code=part) for line, code in pairs for part in code.split(JOINT)]


def _prefixed(lines: list[Line]) -> list[Line]:
    """Our code, with `PREFIX` in front of each of its global names."""
    declared = _global_names(lines)

    def renamed(word: re.Match[str]) -> str:
        return PREFIX + word[0] if word[0] in declared else word[0]

    return [line._replace(code=WORD.sub(renamed, line.code)) for line in lines]


def _safe_name(name: str) -> str:
    return USER_PREFIX + name if name.startswith(PREFIX) or DESKTOP_WORDS.fullmatch(name) else name


def _is_shadertoy_uniform(variable: Variable) -> bool:
    kind = variable.type + (f"[{variable.length}]" if variable.length else "")
    return "uniform" in variable.qualifiers and SHADERTOY_UNIFORMS.get(variable.name) == kind


def _global_names(lines: Sequence[Line]) -> set[str]:
    symbols = symbols_of(text_of(lines))
    return symbols.global_names | symbols.macros.keys()


def apply_edits(text: str, edits: Sequence[Edit]) -> str:
    """Applies edits to a text, and keeps its number of line breaks. If two edits overlap, only the first is applied."""
    parts = []
    reached = 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        if start >= reached:
            parts += [text[reached:start], new, "\n" * text.count("\n", start, end)]
            reached = end
    return "".join([*parts, text[reached:]])
