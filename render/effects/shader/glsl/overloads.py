"""Lets a shader overload built-in functions, as WebGL 1 does.

In WebGL 1, a shader may define its own `round` or `sign` and still call the built-in one with other argument types.
On the desktop, such a function hides all the built-in overloads, or is refused. So the user's function is renamed, and
wrappers with the new name forward the remaining signatures to the built-in function.
"""

from collections.abc import Iterator

from ....gpu.source import JOINT
from .syntax import SymbolTable

# A signature lists the result type and then the argument types. T, I and M each stand for any one type of a family.
FAMILIES = {
    "T": ("float", "vec2", "vec3", "vec4"),
    "I": ("int", "ivec2", "ivec3", "ivec4"),
    "M": ("mat2", "mat3", "mat4"),
}
UNARY_FUNCTIONS = (
    "radians degrees sin cos tan asin acos sinh cosh tanh asinh acosh atanh exp log exp2 log2 sqrt inversesqrt "
    "floor ceil trunc round roundEven fract normalize"
)
SIGNATURES = {
    **{name: ["T T"] for name in UNARY_FUNCTIONS.split()},
    **{name: ["T T", "I I"] for name in ("abs", "sign")},
    **{name: ["T T T", "T T float", "I I I"] for name in ("min", "max")},
    "atan": ["T T", "T T T"],
    "pow": ["T T T"],
    "mod": ["T T T", "T T float"],
    "clamp": ["T T T T", "T T float float", "I I I I"],
    "mix": ["T T T T", "T T T float"],
    "step": ["T T T", "T float T"],
    "smoothstep": ["T T T T", "T float float T"],
    "length": ["float T"],
    "distance": ["float T T"],
    "dot": ["float T T"],
    "cross": ["vec3 vec3 vec3"],
    "reflect": ["T T T"],
    "refract": ["T T T float"],
    "transpose": ["M M"],
    "inverse": ["M M"],
    "determinant": ["float M"],
    "texture": ["vec4 sampler2D vec2"],
}


def overload_wrappers(symbols: SymbolTable, prefix: str) -> Iterator[tuple[int, str]]:
    """Yields each offset in the source at which to insert code, with that code.

    The renaming is done by a macro, so that it applies only if the preprocessor keeps the user's function.
    """
    declared = (*symbols.prototypes, *symbols.functions)
    overloads = [function for function in declared if function.name in SIGNATURES and function.is_global]
    defined = {(function.name, function.parameters) for function in overloads}
    for function in overloads:
        name = function.name
        kept = [(result, kinds) for result, kinds in _signatures(name) if (name, kinds) not in defined]
        wrappers = " ".join(_wrapper(prefix, name, result, kinds) for result, kinds in kept)
        yield (
            function.start,
            JOINT.join(["", f"#ifndef {name}", wrappers, f"#define {name} {prefix}{name}", "#endif", ""]),
        )


def _signatures(name: str) -> list[tuple[str, tuple[str, ...]]]:
    found = []
    for signature in SIGNATURES[name]:
        words = signature.split()
        family = next((word for word in words if word in FAMILIES), "")
        for member in FAMILIES.get(family, ("",)):
            result, *kinds = (member if word == family else word for word in words)
            found.append((result, tuple(kinds)))
    return list(dict.fromkeys(found))


def _wrapper(prefix: str, name: str, result: str, kinds: tuple[str, ...]) -> str:
    names = [f"{prefix}argument{index}" for index in range(len(kinds))]
    parameters = ", ".join(f"{kind} {argument}" for kind, argument in zip(kinds, names, strict=True))
    return f"{result} {prefix}{name}({parameters}) {{ return {name}({', '.join(names)}); }}"
