"""The features that the pair tests cross. They are read from the declarations, so a new one joins automatically."""

import itertools
import json
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, get_args, get_origin

from film_support import fill, text
from lightrender.effects import effect_names, params_class, transition_effects
from lightrender.scene.describe import describe
from lightrender.scene.entrance import STAGGERED, EntranceKind
from lightrender.scene.fields import range_of
from lightrender.scene.film import PLAIN_TRANSITIONS, LayerSettings, own_keys

SECONDS, TIME = 3, 1.5  # the film's length, and the moment that is compared
SLOW = 2.4  # an entrance, exit or transition of this length is in progress at TIME
GROUND = fill("linear-gradient(#345, #987)")


@dataclass
class Subject:
    """The layer under test, with the groups and shots that features have put around it."""

    layer: dict
    folder: Path
    random: random.Random
    wrappers: list[Callable[[dict], dict]] = field(default_factory=list)
    options: dict = field(default_factory=dict)
    delay: float = 0  # the wrappers make the layer's parent begin this much later than the film

    def film(self):
        content = self.layer
        for wrap in self.wrappers:
            content = wrap(content)
        return {
            **GROUND,
            "layer": [content],
            "size": "64x48",
            "fps": 2,
            "seconds": SECONDS,
            "quality": "draft",
        } | self.options

    def own_time(self, time):
        """Worked out from the manual's formula, not by the product."""
        since = 0 if self.layer.get("reduced_motion") else time - self.delay - self.layer.get("at", 0)
        return self.layer.get("start", 0) + since * self.layer.get("speed", 1)


def generated_value(name, generator):
    """A value that differs moderately from the key's default, or None if the declaration does not suggest one."""
    declared = LayerSettings.model_fields[name]
    literals = [kind for kind in (declared.annotation, *get_args(declared.annotation)) if get_origin(kind) is Literal]
    if literals:
        return generator.choice([choice for choice in get_args(literals[0]) if choice != declared.default])
    if declared.annotation in (bool, bool | None):
        return not declared.default if declared.default is not None else generator.random() < 0.5
    if (bounds := range_of(declared)) and declared.default is not None:
        step = generator.uniform(0.1, 0.25) * (200 if name == "rotate" else 1)
        return generator.choice(
            [one for one in (declared.default - step, declared.default + step) if bounds[0] <= one <= bounds[1]]
        )
    return None


def timeline_file(subject):
    (path := subject.folder / "timeline.json").write_text(json.dumps({"tap": [{"at": 0.5}], "message": [{"at": 0.5}]}))
    return {"timeline": str(path)}


# The keys for which no value can be generated. None marks a key that has no picture of its own to check.
GIVEN_VALUES = {
    "seconds": lambda subject: {"seconds": 2.5},
    "seed": lambda subject: {"seed": subject.random.randrange(1000)},
    "dots": lambda subject: {"dots": 16},
    "loop_seconds": lambda subject: {"loop_seconds": 2.7},
    "mask": lambda subject: {
        "mask": subject.random.choice([text("O", {"font": "sans-bold"}), fill("white", radius=0.5)])
    },
    "aspect": lambda subject: {"aspect": subject.random.choice([1, "16/9"])},
    "anchor": lambda subject: {"anchor": "left", "x": "3px"},
    "origin": lambda subject: {"origin": subject.random.choice(["top-left", "pointer"]), "scale": 1.2},
    "background": lambda subject: {"background": "linear-gradient(#a338, teal)"},
    "border": lambda subject: {"border": "2px solid gold"},
    "shadow": lambda subject: {"shadow": "1px 2px 4vmin #000a"},
    "padding": lambda subject: {"padding": "3px 5px"},
    "stack": lambda subject: {"stack": "row", "layer": [fill("red", width="4px", aspect=1)] * 2},
    "timeline": timeline_file,
    "trace_size": None,
    "sound": None,
    "hidden": None,
    "enter": None,
    "exit": None,
}


def layer_features():
    features = {}
    for described in describe(LayerSettings):
        name = described.name
        if name not in own_keys("layer") or name in ("enter_seconds", "exit_seconds"):
            continue
        if name in GIVEN_VALUES:
            if values := GIVEN_VALUES[name]:
                features[name] = lambda subject, values=values: subject.layer.update(values(subject))
            continue
        assert generated_value(name, random.Random()) is not None, f"add the key {name} to GIVEN_VALUES"
        features[name] = lambda subject, name=name: subject.layer.update({name: generated_value(name, subject.random)})
        if described.use.keyframes:
            features[f"keyframed {name}"] = lambda subject, name=name: subject.layer.setdefault("keyframe", []).append(
                {"at": 2, name: generated_value(name, subject.random)}
            )
            features[f"expression for {name}"] = lambda subject, name=name: subject.layer.update(
                {name: f"{{{{ {generated_value(name, subject.random)} * (1 - 0.1 * sin(t) ** 2) }}}}"}
            )
    for key, kind in itertools.product(("enter", "exit"), get_args(EntranceKind)):
        if kind not in STAGGERED:  # those are only for text, which takes no material
            keys = {key: kind, f"{key}_seconds": SLOW}
            features[f"{key} {kind}"] = lambda subject, keys=keys: subject.layer.update(keys)
    return features


def transition_features():
    lights = [name for name, effect in transition_effects().items() if effect.kind == "light"]

    def into_shot(subject, name):
        transition = name
        if name == "shader":
            transition = str(subject.folder / "mix.glsl")
            Path(transition).write_text(
                "vec4 transition(vec2 p) { return mix(getFromColor(p), getToColor(p), progress); }"
            )
        first = fill("#642", seconds=0.2 if name == "cut" else 2)
        keys = {"seconds": SECONDS, "transition": transition, "transition_seconds": 1.8}
        subject.wrappers.append(lambda content: {"shot": [first, {"layer": [content], **keys}]})
        subject.delay += 0.2

    names = (*PLAIN_TRANSITIONS, *lights, "shader")
    return {f"transition {name}": lambda subject, name=name: into_shot(subject, name) for name in names}


def as_preset(subject):
    def wrap(content):
        (path := subject.folder / "nested.json").write_text(json.dumps({"layer": [content]}))
        return {"preset": str(path)}

    subject.wrappers.append(wrap)


def wrapped(wrap):
    return lambda subject: subject.wrappers.append(wrap)


NESTINGS = {
    "in a group": wrapped(
        lambda content: {"layer": [content, text("i", {"color": "white"}, width=0.2, height=0.2)], "opacity": 0.9}
    ),
    "in a transformed parent": wrapped(lambda content: {"layer": [content], "scale": 0.9, "rotate": 12}),
    "in a moving parent": wrapped(
        lambda content: {"layer": [content], "keyframe": [{"at": 3, "x": 0.6, "scale": 1.3}]}
    ),
    "in a masked parent": wrapped(lambda content: {"layer": [content], "mask": fill("white", radius=0.4)}),
    "under a filter": wrapped(lambda content: {"layer": [content, {"effect": "grain"}]}),
    "in a stacking parent": wrapped(
        lambda content: {"stack": "column", "gap": "2px", "layer": [content, text("i", height="6px")]}
    ),
    "in a nested preset": as_preset,
    "in a parent with variables": wrapped(
        lambda content: {"vars": {"shift": 0.03}, "layer": [content], "x": "{{ 0.5 + shift * noise(t) }}"}
    ),
    "supersampled": lambda subject: subject.options.update(supersample=2),
}

FEATURES = layer_features() | transition_features() | NESTINGS


def are_compatible(first, second):
    """A layer has one entrance and one exit, and one transition is enough to hide most of it."""
    kinds = first.split()[0], second.split()[0]
    if "click_zoom" in kinds and any(name.endswith((" scale", " origin")) for name in (first, second)):
        return False  # click_zoom moves those two itself
    return first != second and not (kinds[0] == kinds[1] in ("enter", "exit", "transition"))


class Slot(NamedTuple):
    """A parameter of an effect that takes a picture."""

    effect: str
    parameter: str

    @property
    def plays_footage(self):
        return self.parameter in params_class(self.effect).played

    def __str__(self):
        return f"{self.effect}.{self.parameter}"


def picture_slots():
    for effect in effect_names():
        for described in describe(params_class(effect)):
            if described.name in ("image", "channel0") or described.use.metavar == "IMAGE":
                yield Slot(effect, described.name)


def covering_cases(groups, fits, seed, features_per_case=3):
    """Cases in which every two features, and every feature with every member of each group, occur together.

    A case is a member of each group followed by some features. `fits` says whether members of the groups go together.
    """
    generator = random.Random(seed)
    members = [one for one in itertools.product(*groups) if fits(*one)]
    names = list(FEATURES)

    def pairs_of(case):
        return {frozenset(pair) for pair in itertools.combinations(case, 2)}

    uncovered = {pair for one in members for pair in pairs_of(one)}
    uncovered |= {frozenset((member, name)) for one in members for member in one for name in names}
    if len(groups) > 1:
        uncovered |= {frozenset(pair) for pair in itertools.combinations(names, 2) if are_compatible(*pair)}
    cases = []
    for wanted in sorted(uncovered, key=lambda pair: sorted(map(str, pair))):
        if wanted not in uncovered:
            continue
        features = sorted(wanted & FEATURES.keys())
        allowed = [one for one in members if wanted - FEATURES.keys() <= set(one)]
        candidates = []
        for _ in range(12):
            chosen = list(features)
            for name in generator.sample(names, 8):
                if len(chosen) < features_per_case and all(are_compatible(name, other) for other in chosen):
                    chosen.append(name)
            candidates.append((*generator.choice(allowed), *chosen))
        cases.append(max(candidates, key=lambda case: len(pairs_of(case) & uncovered)))
        uncovered -= pairs_of(cases[-1])
    return cases
