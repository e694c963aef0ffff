"""Each message crosses a card as a line of light, and leaves a smoky trail."""

from .. import Group, TransitionEffect

GROUP = Group.LIGHT


def _transition_params(seconds: float) -> dict[str, float]:
    """relay's parameters as a transition: light without a card, whose trail lasts in proportion to `seconds`."""
    return {"card": False, "cooling": min(max(4.5 / seconds, 0.1), 20), "glow": 1.5, "line": 1.3}


TRANSITION = TransitionEffect("light", _transition_params)
