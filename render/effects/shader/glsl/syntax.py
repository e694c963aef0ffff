"""Finds the declarations in GLSL, without running its preprocessor or parsing its expressions.

This is enough because in GLSL, a type followed by a name is always a declaration.
"""

import re
from collections import Counter
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

WORD = re.compile(r"\b[A-Za-z_]\w*")
TOKEN = re.compile(r"^[ \t]*#.*|[\w.]+|\S", re.MULTILINE)
DEFINE = re.compile(r"\s*#\s*define\s+(\w+)(\([^)]*\))?")
VALUE_TYPE = re.compile(r"float|u?int|bool|[iub]?vec[234]|mat[234](x[234])?")
OTHER_TYPE = re.compile(r"void|[iu]?sampler\w+")
PRECISIONS = {"lowp", "mediump", "highp"}
STORAGE = {"const", "uniform", "varying", "in", "out", "inout"}
QUALIFIERS = {*STORAGE, *PRECISIONS, "flat", "smooth", "centroid", "invariant"}
OPENING, CLOSING = ("(", "[", "{"), (")", "]", "}")
BRACE_STEPS = {"{": 1, "}": -1}

Scope = Literal["global", "local", "field", "parameter"]


class Token(NamedTuple):
    text: str
    start: int
    end: int
    depth: int  # how many braces enclose it. Always 1 inside a macro


class Variable(NamedTuple):
    """A declared variable. Positions are offsets in the source text."""

    name: str
    type: str
    length: str | None  # the length of an array, as it is written
    qualifiers: frozenset[str]
    scope: Scope
    initialised: bool
    in_macro: bool
    start: int  # the start of the declaring statement
    type_start: int
    name_start: int
    end: int  # the end of the name, or of the [length] after it. For a parameter, the start of the function's body
    value_end: int = 0  # the comma or semicolon that ends this variable's part of the statement


class Function(NamedTuple):
    name: str
    type: str
    parameters: tuple[str, ...]  # the parameters' types
    is_global: bool  # declared at the top level, and not inside a macro
    start: int
    closing_brace: int  # its offset, or 0 if the preprocessor hides it or the function returns an array


class Tokens:
    """The code outside directives, or one macro's body. Indexing past either end gives an empty token."""

    def __init__(self, tokens: list[Token], macro_parameters: list[str] | None = None) -> None:
        self.macro_parameters = macro_parameters  # None outside macros
        self._tokens = tokens
        self._after: dict[int, int] = {}
        unclosed = []
        for at, token in enumerate(tokens):
            if token.text in OPENING:
                unclosed.append(at)
            elif token.text in CLOSING and unclosed:
                self._after[unclosed.pop()] = at + 1

    def __getitem__(self, at: int) -> Token:
        return self._tokens[at] if 0 <= at < len(self._tokens) else Token("", 0, 0, 0)

    def is_name(self, at: int) -> bool:
        return bool(WORD.fullmatch(self[at].text))

    def after_brackets(self, opening: int) -> int:
        return self._after.get(opening, len(self._tokens))

    def after_length(self, at: int) -> int:
        """Skips an array length such as `[3]`, if one starts here."""
        return self.after_brackets(at) if self[at].text == "[" else at

    def before_qualifiers(self, at: int) -> int:
        while self[at - 1].text in QUALIFIERS:
            at -= 1
        return at


class SymbolTable:
    """The variables, functions, macros and structs that a text declares, and how often each word occurs."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.counts = Counter(WORD.findall(text))
        self.words = set(self.counts)
        self.variables: list[Variable] = []
        self.functions: list[Function] = []
        self.prototypes: list[Function] = []
        self.macros: dict[str, list[str]] = {}  # the body of each definition
        self.macro_parameters: set[str] = set()
        self.structs: dict[str, list[Variable]] = {}
        self._struct_names = set(re.findall(r"\bstruct\s+(\w+)", text))
        for run in self._token_runs():
            self._scan(run)

    def globals(self, qualifier: str | None = None) -> list[Variable]:
        found = [variable for variable in self.variables if variable.scope == "global"]
        return [variable for variable in found if qualifier in variable.qualifiers] if qualifier else found

    @property
    def global_names(self) -> set[str]:
        return {
            *self.structs,
            *(function.name for function in self.functions),
            *(variable.name for variable in self.globals()),
        }

    @cached_property
    def constants(self) -> dict[str, set[str]]:
        """For each macro and `const`, the text of every value that it is defined as."""
        values = {name: set(bodies) for name, bodies in self.macros.items()}
        for declaration in re.findall(r"\bconst\s[^;{]*", self.text):
            for name, value in re.findall(r"\b(\w+)\s*=([^,]*)", declaration):
                values.setdefault(name, set()).add(f"({value})")
        return values

    def resolved(self, word: str) -> str:
        """Follows a chain of one-word macros to the word that it stands for."""
        for _ in range(8):  # bounded, because a macro may refer to itself
            if word not in self.macros:
                break
            word = self.macros[word][0]
        return word

    def _token_runs(self) -> list[Tokens]:
        """The code outside directives, followed by the body of each macro. Also records the macros."""
        code: list[Token] = []
        bodies = []
        depth = 0
        depths_at_if = []
        for match in TOKEN.finditer(self.text):
            text = match[0].lstrip()
            if not text.startswith("#"):
                depth += BRACE_STEPS.get(text, 0)
                code.append(Token(text, *match.span(), depth))
            elif define := DEFINE.match(self.text, *match.span()):
                self.macros.setdefault(define[1], []).append(self.text[define.end() : match.end()].strip())
                body = TOKEN.finditer(self.text, define.end(), match.end())
                parameters = WORD.findall(define[2] or "")
                self.macro_parameters.update(parameters)
                bodies.append(Tokens([Token(token[0], *token.span(), 1) for token in body], parameters))
            elif re.match(r"#\s*if", text):
                depths_at_if.append(depth)
            elif re.match(r"#\s*el", text) and depths_at_if:
                depth = depths_at_if[-1]  # each branch may open the same brace
            elif re.match(r"#\s*endif", text) and depths_at_if:
                depths_at_if.pop()
        return [Tokens(code), *bodies]

    def _declared_name(self, tokens: Tokens, at: int) -> int | None:
        """If a declaration starts at this token, returns the index of the declared name."""
        word = self.resolved(tokens[at].text)
        is_type = word in self._struct_names or VALUE_TYPE.fullmatch(word) or OTHER_TYPE.fullmatch(word)
        # A macro's parameter that begins a statement and is followed by a name is taken for a type.
        if not (is_type or (word in (tokens.macro_parameters or ()) and tokens[at - 1].text in ("", ";", "{", "("))):
            return None
        name = tokens.after_length(at + 1)
        return name if tokens.is_name(name) else None

    def _scan(self, tokens: Tokens) -> None:
        at = fields_end = 0
        fields: list[Variable] = []
        while tokens[at].text:
            name = self._declared_name(tokens, at)
            scope: Scope = "local" if tokens[at].depth > 0 else "global"
            if tokens[at].text == "struct" and tokens[at + 2].text == "{":
                fields = self.structs[tokens[at + 1].text] = []
                fields_end = tokens.after_brackets(at + 2)
                if tokens[at - 1].text not in QUALIFIERS:  # as in `struct Ray { ... } ray;`
                    self.variables += self._statement(tokens, at + 1, fields_end, scope)
            elif name and tokens[name + 1].text == "(":
                at = self._function(tokens, at, name)
                continue
            elif name and at < fields_end:
                declared = self._statement(tokens, at, name, "field")
                fields += declared
                self.variables += declared
            elif name:
                self.variables += self._statement(tokens, at, name, scope)
            at += 1

    def _function(self, tokens: Tokens, kind: int, name: int) -> int:
        """Records a function or prototype with its parameters. Returns the index of the token after the parameters."""
        body = tokens.after_brackets(name + 1)
        inside = range(name + 2, body)
        names = {at: declared for at in inside if (declared := self._declared_name(tokens, at))}
        # A prototype's parameters need no names.
        words = (self.resolved(tokens[at].text) for at in inside)
        kinds = tuple(word for word in words if VALUE_TYPE.fullmatch(word) or word.startswith("sampler"))
        start = tokens[tokens.before_qualifiers(kind)].start
        function = Function(tokens[name].text, tokens[kind].text, kinds, tokens[kind].depth == 0, start, 0)
        if tokens[body].text != "{":
            self.prototypes.append(function)
            return body
        returns_array = name > kind + 1
        self.functions.append(
            function._replace(closing_brace=0 if returns_array else self._closing_brace(tokens, body))
        )
        for at, declared in names.items():
            self.variables.append(self._variable(tokens, at, declared, "parameter")._replace(end=tokens[body].end))
        return body

    def _closing_brace(self, tokens: Tokens, opening: int) -> int:
        last = tokens[tokens.after_brackets(opening) - 1]
        if last.text != "}" or last.depth != tokens[opening].depth - 1:
            return 0
        conditions = re.findall(r"#\s*(if|endif)", self.text[tokens[opening].start : last.start])
        return last.start if conditions.count("if") == conditions.count("endif") else 0

    def _statement(self, tokens: Tokens, kind: int, name: int, scope: Scope) -> list[Variable]:
        """The variables that one statement declares. It must end in a semicolon, or it may be a macro's parameter list."""
        found = []
        while tokens.is_name(name):
            variable = self._variable(tokens, kind, name, scope)
            at = tokens.after_length(name + 1)
            if variable.initialised:
                at = self._after_expression(tokens, at)
            found.append(variable._replace(value_end=tokens[at].start))
            if tokens[at].text != ",":
                return found if tokens[at].text == ";" else []
            name = at + 1
        return []

    def _after_expression(self, tokens: Tokens, at: int) -> int:
        while tokens[at].text not in (",", ";", ")", "") and not self._declared_name(tokens, at):
            at = tokens.after_brackets(at) if tokens[at].text in ("(", "[") else at + 1
        return at

    def _variable(self, tokens: Tokens, kind: int, name: int, scope: Scope) -> Variable:
        first = tokens.before_qualifiers(kind)
        after = tokens.after_length(name + 1)
        length = None
        for bracket in (kind + 1, name + 1):
            if tokens[bracket].text == "[":
                closing = tokens[tokens.after_brackets(bracket) - 1]
                length = self.text[tokens[bracket].end : closing.start].strip()
        return Variable(
            name=tokens[name].text,
            type=tokens[kind].text,
            length=length,
            qualifiers=frozenset(tokens[at].text for at in range(first, kind)),
            scope=scope,
            initialised=tokens[after].text == "=",
            in_macro=tokens.macro_parameters is not None,
            start=tokens[first].start,
            type_start=tokens[kind].start,
            name_start=tokens[name].start,
            end=tokens[after - 1].end,
        )


@lru_cache(maxsize=64)
def symbols_of(text: str) -> SymbolTable:
    """The symbols that a text declares. The result is cached, because files are read again for every check and change."""
    return SymbolTable(text)
