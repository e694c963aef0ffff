import pickle

import pytest
from lightrender import InputError, build_scene

A2, LETTER = ((420, 594), (4961, 7016)), ((215.9, 279.4), (2550, 3300))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((typed, A2) for typed in ("420x594mm", "42cm x 59.4cm", "42 X 59,4 cm", "420mm by 59.4cm", "DIN A2")),
        *((typed, A2) for typed in ("420 \N{MULTIPLICATION SIGN} 594\N{NO-BREAK SPACE}mm", "594x420mm portrait")),
        *((typed, LETTER) for typed in ("8.5x11in", '8.5" x 11"', "8 1/2 x 11 inches", "612x792pt", "US Letter")),
        *((typed, ((594, 420), (7016, 4961))) for typed in ("a2-landscape", "A2 landscape", "420x594mm, landscape")),
    ],
)
def test_sizes_as_people_type_them(typed, meant):
    scene = build_scene("fill", size=typed)
    assert (scene.delivery.paper, scene.size, scene.dpi) == (*meant, 300)


@pytest.mark.parametrize("typed", ["42x59yd", "420px x 594mm", "8.5x11", "a9", "0x10mm", "1,189x841mm", "1/0x2in"])
def test_invalid_sizes_are_refused(typed):
    with pytest.raises(InputError, match=r"size: .*(is not a size|each side must be)"):
        build_scene("fill", size=typed)


def test_a_paper_size_survives_a_change_of_dpi_and_pickling():
    scene = pickle.loads(pickle.dumps(build_scene("fill", size="5x7cm").replace(seed=1))).replace(dpi=254)
    assert (scene.delivery.paper, scene.size) == ((50, 70), (500, 700))
    assert scene.replace(size="500x700").delivery.paper is None


@pytest.mark.parametrize(
    ("typed", "pixels"), [("3mm", 36), (3, 36), ("0,3 cm", 36), ("1/8in", 38), ('0.125"', 38), ("0.1in", 30), (0, 0)]
)
def test_a_bleed_is_never_less_than_was_asked_for(typed, pixels):
    assert build_scene("fill", size="100x100", bleed=typed).delivery.still_size == (100 + 2 * pixels,) * 2


@pytest.mark.parametrize("typed", ["3px", "-1mm", "3in", "1/8"])
def test_invalid_bleeds_are_refused(typed):
    with pytest.raises(InputError, match="bleed: must be a number from 0 to 50 mm"):
        build_scene("fill", bleed=typed)
