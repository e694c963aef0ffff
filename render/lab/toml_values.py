"""Writes the text of one TOML value, or changes existing text as little as possible."""

import json
import re
import tomllib
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .tables import KeyPath, Table, value_at

# Starting with a plain set of characters makes the search ten times faster. Closing quotes are optional, so that the
# search never backtracks.
STRING_OR_COMMENT = re.compile(
    r"""( ["'\#]
        (?: (?<=") "{2} (?: [^"\\]++ | \\. | "(?!"") )*+ "{0,5}
          | (?<=') '{2} (?: [^']++ | '(?!'') )*+ '{0,5}
          | (?<=") (?: [^"\\\n]++ | \\. )*+ "?
          | (?<=') [^'\n]*+ '?
          | [^\n]*+
        ))""",
    re.VERBOSE | re.DOTALL,
)
BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
BRACKET_STEPS = {"[": 1, "{": 1, "]": -1, "}": -1}
INDENT = "  "
MAX_COMPARISONS = 10_000  # between the old and the new entries of a list


class TextRange(NamedTuple):
    start: int
    end: int


def masked(text: str) -> str:
    """The text with each character of a string replaced by `s`, and of a comment by `#`, leaving only structure."""
    return STRING_OR_COMMENT.sub(lambda found: ("#" if found[0][0] == "#" else "s") * len(found[0]), text)


def separators(mask: str, mark: str) -> Iterator[int]:
    """The positions of `mark` outside all brackets."""
    depth = 0
    for found in re.finditer(r"[][{}]|" + mark, mask):
        depth += BRACKET_STEPS.get(found[0], 0)
        if found[0] == mark and depth == 0:
            yield found.start()


def code_span(mask: str, start: int, end: int) -> TextRange:
    """The range from `start` to `end`, without leading and trailing whitespace and comments."""
    part = mask[start:end]
    first = end - len(part.lstrip("# \t\n"))
    return TextRange(first, max(first, start + len(part.rstrip("# \t\n"))))


def path_of(key: str) -> KeyPath:
    """Parses a key as written, which may have dots and quotes."""
    path, inner = [], tomllib.loads(f"{key} = 0")
    while isinstance(inner, dict):
        [(name, inner)] = inner.items()
        path.append(name)
    return tuple(path)


def key_text(path: KeyPath) -> str:
    """Formats a key. Indexes are left out, because a TOML header does not name list entries."""
    return ".".join(key if BARE_KEY.fullmatch(key) else value_text(key) for key in path if isinstance(key, str))


def value_text(value: Any, *, one_line: bool = True) -> str:
    if isinstance(value, dict):
        return _table_text([f"{key_text((key,))} = {value_text(item)}" for key, item in value.items()])
    if isinstance(value, list):
        if one_line or not any(isinstance(item, dict) for item in value):
            return f"[{', '.join(map(value_text, value))}]"
        return "[\n" + "".join(f"{INDENT}{value_text(item)},\n" for item in value) + "]"
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
    return str(value)  # Python writes numbers and dates as TOML does


def changed_pair(text: str, before: Any, after: Any) -> str:
    """Changes the value in `text`, which is `key = value` with an optional comment."""
    mask = masked(text)
    start, end = code_span(mask, mask.index("=") + 1, len(mask))
    return text[:start] + _changed(text[start:end], before, after) + text[end:]


def sources_of(before: Sequence[Any], after: Sequence[Any]) -> list[int | None]:
    """For each entry of a changed list, its index in the old list, or None if the entry is new."""
    sources: list[int | None] = [
        index if index < len(before) and before[index] == entry else None for index, entry in enumerate(after)
    ]
    unused = set(range(len(before))) - set(sources)
    by_value: dict[str, deque[int]] = defaultdict(deque)
    for index in sorted(unused):
        by_value[repr(before[index])].append(index)
    for index, entry in enumerate(after):
        if sources[index] is None and (same := by_value[repr(entry)]):
            sources[index] = same.popleft()
    unused -= set(sources)

    # The remaining entries were edited. If there are too many to compare, as after a long take, pair them in order.
    edited = [index for index, source in enumerate(sources) if source is None]
    if len(unused) * len(edited) > MAX_COMPARISONS:
        for old, new in zip(sorted(unused), edited, strict=False):
            sources[new] = old
        return sources

    # Pair the most similar entries first, and break ties by distance.
    pairs = [(-_likeness(before[old], after[new]), abs(old - new), old, new) for old in unused for new in edited]
    for *_, old, new in sorted(pairs):
        if old in unused and sources[new] is None:
            sources[new] = old
            unused.remove(old)
    return sources


def _likeness(one: Any, other: Any) -> int:
    if isinstance(one, dict) and isinstance(other, dict):
        return sum(_likeness(one[key], other[key]) for key in one.keys() & other.keys())
    return 1 if one == other else 0


def _changed(text: str, before: Any, after: Any) -> str:
    if before == after:
        return text
    if isinstance(before, dict) and isinstance(after, dict):
        return _changed_table(text, before, after)
    if isinstance(before, list) and isinstance(after, list):
        return _changed_list(text, before, after)
    return value_text(after)


def _items(text: str) -> list[TextRange]:
    """The ranges of the items of an inline list or table."""
    mask = masked(text)
    commas = [at + 1 for at in separators(mask[1:-1], ",")]
    spans = (code_span(mask, start + 1, end) for start, end in zip([0, *commas], [*commas, len(text) - 1], strict=True))
    return [span for span in spans if span.start < span.end]


def _in_place(text: str, spans: list[TextRange], items: list[str]) -> str:
    ends = [0, *(span.end for span in spans)]
    return (
        "".join(text[end : span.start] + item for end, span, item in zip(ends, spans, items, strict=False))
        + text[ends[-1] :]
    )


def _table_text(pairs: list[str]) -> str:
    return "{ " + ", ".join(pairs) + " }" if pairs else "{}"


def _changed_table(text: str, before: Table, after: Table) -> str:
    spans, kept = _items(text), {}
    for start, end in spans:
        pair = text[start:end]
        path = path_of(pair[: masked(pair).index("=")])
        if (value := value_at(after, path)) is not None:
            kept[path] = changed_pair(pair, value_at(before, path), value)
    added = list(_other_pairs(after, (), list(kept)))
    if len(kept) == len(spans) and not added:
        return _in_place(text, spans, list(kept.values()))
    return _table_text([*kept.values(), *added])


def _other_pairs(table: Table, within: KeyPath, written: list[KeyPath]) -> Iterator[str]:
    """The pairs that are not yet `written`. A table that was begun with dotted keys must be continued with them."""
    for key, value in table.items():
        path = (*within, key)
        if not any(one[: len(path)] == path for one in written):
            yield f"{key_text(path)} = {value_text(value)}"
        elif path not in written:
            yield from _other_pairs(value, path, written)


def _changed_list(text: str, before: list[Any], after: list[Any]) -> str:
    spans, sources = _items(text), sources_of(before, after)
    items = [
        value_text(entry) if old is None else _changed(text[slice(*spans[old])], before[old], entry)
        for old, entry in zip(sources, after, strict=True)
    ]
    if sources == list(range(len(before))):
        return _in_place(text, spans, items)
    # The text before each item, and before the closing bracket.
    starts, ends = [1, *(span.end for span in spans)], [*(span.start for span in spans), len(text) - 1]
    gaps = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    if not any("\n" in gap for gap in gaps):
        return f"[{', '.join(items)}]"
    return _one_per_line(items, sources, gaps)


def _one_per_line(items: list[str], sources: list[int | None], gaps: list[str]) -> str:
    """Writes one item per line, with its comments. Comments above a removed item pass to the next item."""
    beside, above = [], []
    for gap in gaps:
        first, *others = gap.split("\n")
        beside.append(first.replace(",", "", 1) if "," in first.partition("#")[0] else first)
        above.append([line[line.index("#") :] for line in others if "#" in line])
    for removed in sorted(set(range(len(gaps) - 1)) - set(sources)):
        above[removed + 1][:0] = above[removed]
    indent = gaps[0].rpartition("\n")[2] if "\n" in gaps[0] and len(gaps) > 1 else INDENT

    lines = []
    for item, old in zip(items, sources, strict=True):
        lines += [f"{item},"] if old is None else [*above[old], f"{item},{beside[old + 1].rstrip()}"]
    return f"[{beside[0].rstrip()}\n" + "".join(f"{indent}{line}\n" for line in [*lines, *above[-1]]) + "]"
