import pytest
from batch_support import write
from film_support import fill, film
from support import frame, most_difference


@pytest.mark.parametrize("effect", ["box-shadows", "relay"])
def test_a_saturated_logo_keeps_its_colour_on_a_grey_of_the_same_luma(tmp_path, effect):
    logo = write(tmp_path / "a.svg", '<svg viewBox="0 0 9 9"><circle cx="4.5" cy="4.5" r="4" fill="#e4572e"/></svg>')
    params = {"logo": logo} | ({"card_color": "#727272"} if effect == "relay" else {})
    centre = frame(film(fill("#727272"), {"effect": effect, "params": params}, ghost=False), 0)[45, 80]
    assert most_difference(centre, (0xE4, 0x57, 0x2E)) <= 12
