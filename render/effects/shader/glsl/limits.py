"""Refuses code that would exhaust the driver's memory, before the driver sees it.

A driver expands every macro and inlines every call with no limit, so thirty lines that each use the previous one twice
fill all memory and crash the process. A limit on the file's size cannot catch that, and a memory limit is no help in
a program that uses the Python API, because the driver runs in that program's own process.
"""

import re
from collections import Counter
from collections.abc import Sequence

from ....errors import InputError
from ....gpu.source import Line
from .syntax import DEFINE

MAX_EXPANDED_TOKENS = 1_000_000
TOKENS_PER_MACRO_USE = 8  # charged in addition to the macro's body, so that empty macros count too
MAX_MACRO_DEPTH = 100
MAX_INLINED_TOKENS = 3_000_000  # in all functions together
TOKEN = re.compile(r"\w+|##|\S")
DIRECTIVE = re.compile(r"\s*#\s*(\w*)\s*(\w*)")
NO_MACROS: frozenset[str] = frozenset()
CONTROL_KEYWORDS = {"if", "for", "while", "switch"}

Signature = tuple[str, int]  # a function's name, and the number of commas between its arguments
# A token's text, the line where it appears after expansion, and the macros that produced it and so cannot apply again.
# It is a plain tuple because a million may be made.
MacroToken = tuple[str, Line, frozenset[str]]


def check_expanded_size(lines: Sequence[Line]) -> None:
    """Raises `InputError` if expanding the macros or inlining the calls would pass a limit."""
    if lines:
        _check_inlining(_MacroExpander().run(lines), lines[-1].file)


class _MacroExpander:
    """Expands macros in order to measure the code's size.

    Takes every branch of each #if, and expands all definitions of a macro together, so it never counts too few.
    """

    def __init__(self) -> None:
        self._macros: dict[str, list[tuple[list[str] | None, list[str]]]] = {}  # each definition's parameters and body
        self._count = 0

    def run(self, lines: Sequence[Line]) -> list[str]:
        result: list[MacroToken] = []
        pending: list[MacroToken] = []
        open_conditions = 0
        for line in lines:
            tokens = [(text, line, NO_MACROS) for text in TOKEN.findall(line.code)]
            if not (directive := DIRECTIVE.match(line.code)):
                pending += tokens
                continue
            result += self._expand(pending, 0)
            pending = []
            keyword, name = directive.groups()
            if define := DEFINE.match(line.code):
                parameters = re.findall(r"\w+", define[2]) if define[2] else None
                self._macros.setdefault(name, []).append((parameters, TOKEN.findall(line.code, define.end())))
            elif keyword == "undef" and not open_conditions:
                self._macros.pop(name, None)
            elif keyword in ("if", "elif"):
                self._expand(tokens, 0)
            open_conditions += keyword.startswith("if") - (keyword == "endif")
        return [text for text, _, _ in result + self._expand(pending, 0)]

    def _expand(self, tokens: list[MacroToken], depth: int) -> list[MacroToken]:
        result, stack = [], tokens[::-1]
        while stack:
            name, line, inside = token = stack.pop()
            if name not in self._macros or name in inside:
                result.append(token)
                continue
            has_parameters = [parameters is not None for parameters, _ in self._macros[name]]
            arguments: list[list[MacroToken]] = []
            if any(has_parameters) and stack and stack[-1][0] == "(":
                arguments, (_, _, inside_at_end) = _pop_arguments(stack)
                inside &= inside_at_end
                self._charge(sum(map(len, arguments)) // 4, line)  # reading is quicker than expanding
            elif all(has_parameters):
                result.append(token)
                continue
            inside |= {name}
            if max(depth, len(inside)) > MAX_MACRO_DEPTH:
                raise InputError(f"{line.file}:{line.number}: macros are nested over {MAX_MACRO_DEPTH} deep")
            for parameters, body in reversed(self._macros[name]):
                texts = self._substitute(body, dict(zip(parameters or (), arguments, strict=False)), line, depth)
                stack += [(text, line, inside) for text in reversed(texts)]
        return result

    def _substitute(self, body: list[str], arguments: dict[str, list[MacroToken]], line: Line, depth: int) -> list[str]:
        self._charge(len(body) + TOKENS_PER_MACRO_USE, line)
        result: list[str] = []
        for before, text, after in zip(["", *body], body, [*body[1:], ""], strict=False):
            texts = [] if text == "##" else [text]
            if (argument := arguments.get(text)) is not None:
                self._charge(len(argument), line)
                is_pasted = "##" in (before, after)
                texts = [token[0] for token in (argument if is_pasted else self._expand(argument, depth + 1))]
            if before == "##" and result and texts:
                texts[0] = result.pop() + texts[0]
                self._charge(len(texts[0]), line)  # a pasted name can double in length too
            result += texts
        return result

    def _charge(self, tokens: int, line: Line) -> None:
        self._count += tokens
        if self._count > MAX_EXPANDED_TOKENS:
            where = f"{line.file}:{line.number}"
            raise InputError(f"{where}: macros expand to over {MAX_EXPANDED_TOKENS:,} tokens, which is the limit")


def _pop_arguments(stack: list[MacroToken]) -> tuple[list[list[MacroToken]], MacroToken]:
    """Removes a macro's argument list from the top of the stack. Returns the arguments and the closing bracket."""
    arguments: list[list[MacroToken]] = [[]]
    token, open_brackets = stack.pop(), 1
    while stack:
        text, _, _ = token = stack.pop()
        open_brackets += (text == "(") - (text == ")")
        if open_brackets == 0:
            break
        if text == "," and open_brackets == 1:
            arguments.append([])
        else:
            arguments[-1].append(token)
    return arguments, token


def _check_inlining(tokens: list[str], file: str) -> None:
    """Raises `InputError` if the code would be too large once every call is inlined.

    Types are not resolved: a call goes to the first overload with as many arguments, which is usually the smallest. A
    function is taken to last until the next one, because the branches of an #if may leave braces unpaired.
    """
    # Each function's calls, with its own size in tokens under the key None.
    functions: list[tuple[Signature, Counter[Signature | None]]] = []
    current: Counter[Signature | None] = Counter()
    open_calls: list[Signature] = []
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        current[None] += 1
        if token == "(":
            open_calls.append((before, 0))
        elif token == "," and open_calls:
            open_calls[-1] = open_calls[-1][0], open_calls[-1][1] + 1
        elif token == ")" and open_calls:
            signature = open_calls.pop()
            if after == "{" and signature[0] not in CONTROL_KEYWORDS:
                functions.append((signature, current := Counter()))
            else:
                current[signature] += 1

    unsized = dict(reversed(functions))
    sizes: dict[Signature | None, int] = {None: 1}

    def inlined_size(calls: Counter[Signature | None]) -> int:
        for callee in calls:
            if callee and callee in unsized:  # removed first, so that a call back to the caller counts as nothing
                sizes[callee] = inlined_size(unsized.pop(callee))
        return sum(count * sizes.get(callee, 0) for callee, count in calls.items())

    total = 0
    for (name, _), calls in functions:
        try:
            total += inlined_size(calls)
        except RecursionError:
            raise InputError(f"{file}: the calls in {name}() are nested too deeply") from None
        if total > MAX_INLINED_TOKENS:
            raise InputError(
                f"{file}: with every call inlined, the functions up to {name}() have over "
                f"{MAX_INLINED_TOKENS:,} tokens, which is the limit. Make repeated calls in a loop"
            )
