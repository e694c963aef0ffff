"""Finds the declarations in GLSL, without running its preprocessor or parsing its expressions.

That is enough because in GLSL a type followed by a name is always a declaration.
"""

import re
from typing import Literal, NamedTuple

WORD = re.compile(r"\b[A-Za-z_]\w*")
TOKEN = re.compile(r"^[ \t]*#.*|[\w.]+|\S", re.MULTILINE)
DEFINE = re.compile(r"\s*#\s*define\s+(\w+)(\([^)]*\))?")
VALUE_TYPE = re.compile(r"float|u?int|bool|[iub]?vec[234]|mat[234](x[234])?")
OTHER_TYPE = re.compile(r"void|[iu]?sampler\w+")
PRECISIONS = {"lowp", "mediump", "highp"}
QUALIFIERS = {
    "const",
    "uniform",
    "varying",
    "in",
    "out",
    "inout",
    "flat",
    "smooth",
    "centroid",
    "invariant",
} | PRECISIONS

Scope = Literal["global", "local", "field", "parameter"]


class Token(NamedTuple):
    text: str
    start: int
    end: int
    depth: int  # in braces; 1 inside a macro


class Variable(NamedTuple):
    """Places are offsets in the text."""

    name: str
    type: str
    length: str | None  # an array's, as written
    qualifiers: frozenset[str]
    scope: Scope
    initialised: bool
    start: int  # of its statement
    type_start: int
    name_start: int
    end: int  # of the name, or of the length after it; of a parameter, where the function's body starts


class Function(NamedTuple):
    name: str
    type: str
    start: int
    closing_brace: int  # 0 where the preprocessor hides it, or the result is an array


class Outline:
    def __init__(self, text: str) -> None:
        self.text = text
        self.words = set(WORD.findall(text))
        self.variables: list[Variable] = []
        self.functions: list[Function] = []
        self.macros: dict[str, list[str]] = {}  # each definition's body
        self.structs: dict[str, list[Variable]] = {}
        self._struct_names = set(re.findall(r"\bstruct\s+(\w+)", text))
        for tokens in self._token_runs():
            self._scan(tokens)

    def globals(self, qualifier: str | None = None) -> list[Variable]:
        return [one for one in self.variables if one.scope == "global" and qualifier in (None, *one.qualifiers)]

    @property
    def global_names(self) -> set[str]:
        return {*self.structs, *(one.name for one in self.functions), *(one.name for one in self.globals())}

    def resolved(self, word: str) -> str:
        """What a chain of one-word macros stands for."""
        for _ in range(8):  # a macro may name itself
            word = self.macros.get(word, [word])[0]
        return word

    def _token_runs(self) -> list[list[Token]]:
        """The code outside directives, and then the body of each macro."""
        runs: list[list[Token]] = [[]]
        depth, depths_at_if = 0, []
        for match in TOKEN.finditer(self.text):
            text = match[0].lstrip()
            if define := DEFINE.match(self.text, *match.span()):
                self.macros.setdefault(define[1], []).append(self.text[define.end() : match.end()].strip())
                body = TOKEN.finditer(self.text, define.end(), match.end())
                runs.append([Token(token[0], *token.span(), 1) for token in body])
            elif re.match(r"#\s*if", text):
                depths_at_if.append(depth)
            elif re.match(r"#\s*el", text) and depths_at_if:
                depth = depths_at_if[-1]  # each branch may open the same brace
            elif re.match(r"#\s*endif", text) and depths_at_if:
                depths_at_if.pop()
            elif not text.startswith("#"):
                depth += (text == "{") - (text == "}")
                runs[0].append(Token(text, *match.span(), depth))
        return runs

    def _is_type(self, word: str) -> bool:
        word = self.resolved(word)
        return word in self._struct_names or bool(VALUE_TYPE.fullmatch(word) or OTHER_TYPE.fullmatch(word))

    def _scan(self, tokens: list[Token]) -> None:
        tokens += [Token("", 0, 0, 0)] * 3  # so that looking ahead, or behind the first, needs no care
        at, fields, fields_end = 0, [], 0
        while tokens[at].text:
            if tokens[at].text == "struct" and tokens[at + 2].text == "{":
                fields = self.structs[tokens[at + 1].text] = []
                fields_end = _after_brackets(tokens, at + 2)
            elif self._is_type(tokens[at].text) and WORD.fullmatch(tokens[name := _after_length(tokens, at + 1)].text):
                if tokens[name + 1].text == "(":
                    at = self._function(tokens, at, name)
                    continue
                scope: Scope = "field" if at < fields_end else "local" if tokens[at].depth > 0 else "global"
                declared = self._statement(tokens, at, name, scope)
                self.variables += declared
                if scope == "field":
                    fields += declared
            at += 1

    def _function(self, tokens: list[Token], kind: int, name: int) -> int:
        body = _after_brackets(tokens, name + 1)
        if tokens[body].text == "{":
            closing_brace = self._closing_brace(tokens, body) if name == kind + 1 else 0
            self.functions.append(Function(tokens[name].text, tokens[kind].text, tokens[kind].start, closing_brace))
            for at in range(name + 2, body):
                if self._is_type(tokens[at].text) and WORD.fullmatch(tokens[own := _after_length(tokens, at + 1)].text):
                    self.variables.append(self._variable(tokens, at, own, "parameter")._replace(end=tokens[body].end))
        return body

    def _closing_brace(self, tokens: list[Token], opening: int) -> int:
        last = tokens[_after_brackets(tokens, opening) - 1]
        conditions = re.findall(r"#\s*(if|endif)", self.text[tokens[opening].start : last.start])
        balanced = conditions.count("if") == conditions.count("endif") and last.depth == tokens[opening].depth - 1
        return last.start if balanced and last.text == "}" else 0

    def _statement(self, tokens: list[Token], kind: int, name: int, scope: Scope) -> list[Variable]:
        """Nothing unless it ends in a semicolon: it may be a list of parameters in a macro."""
        found = []
        while WORD.fullmatch(tokens[name].text):
            found.append(self._variable(tokens, kind, name, scope))
            at = _after_length(tokens, name + 1)
            while found[-1].initialised and tokens[at].text not in (",", ";", ")", ""):
                at = _after_brackets(tokens, at) if tokens[at].text in "([" else at + 1
            if tokens[at].text != ",":
                return found if tokens[at].text == ";" else []
            name = at + 1
        return []

    def _variable(self, tokens: list[Token], kind: int, name: int, scope: Scope) -> Variable:
        first, after = kind, _after_length(tokens, name + 1)
        while tokens[first - 1].text in QUALIFIERS:
            first -= 1
        length = None
        for bracket in (kind + 1, name + 1):
            if tokens[bracket].text == "[":
                length = self.text[tokens[bracket].end : tokens[_after_brackets(tokens, bracket) - 1].start].strip()
        qualifiers = frozenset(token.text for token in tokens[first:kind])
        places = tokens[first].start, tokens[kind].start, tokens[name].start, tokens[after - 1].end
        return Variable(
            tokens[name].text, tokens[kind].text, length, qualifiers, scope, tokens[after].text == "=", *places
        )


def _after_length(tokens: list[Token], at: int) -> int:
    return _after_brackets(tokens, at) if tokens[at].text == "[" else at


def _after_brackets(tokens: list[Token], at: int) -> int:
    depth = 0
    while text := tokens[at].text:
        depth += (text in "([{") - (text in ")]}")
        at += 1
        if depth == 0:
            break
    return at
