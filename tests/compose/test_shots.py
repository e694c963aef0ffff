import gc
from contextlib import nullcontext

import numpy as np
import psutil
import pytest
from film_support import fill, film, picture, text
from lightrender import InputError, Renderer, render
from support import SWIRL, decode, frame, frames, most_difference, peak_megabytes, schema_validator

RED, BLUE, BLACK = (255, 0, 0), (0, 0, 255), (0, 0, 0)


def two_shots(transition, **settings):
    return film(
        shot=[fill("red", seconds=2), fill("blue", seconds=2, transition=transition, transition_seconds=1)], **settings
    )


@pytest.mark.parametrize(("fps", "counts"), [(24, [3, 5, 9, 14]), ("29.97", [3, 6, 12, 18]), (60, [6, 12, 24, 36])])
def test_shots_add_up_to_the_exact_frame_count(fps, counts):
    """They end at 0.1, 0.3, 0.7 and 1.3 s, none of which floats add up to."""
    shots = [fill(f"rgb({index} 0 0)", seconds=seconds) for index, seconds in enumerate([0.1, 0.2, 0.4, 0.6])]
    assert np.bincount([one[0, 0, 0] for one in frames(film(shot=shots, fps=fps, size="2x2"))]).tolist() == counts


def test_a_transition_shortens_the_film_and_the_result_gives_each_shots_times(cli, tmp_path):
    (tmp_path / "a.toml").write_text(
        '[[shot]]\neffect = "fill"\nseconds = 0.5\n[[shot]]\neffect = "text"\nseconds = 0.4\n'
        'transition = "fade"\ntransition_seconds = 0.2\n'
    )
    ran = cli("run", "a.toml", "--size", "32x18", "--json")
    assert ran.json["frames"] == len(decode(tmp_path / "out/film.mp4").frames) == 21
    assert [(shot["at"], shot["end"]) for shot in ran.json["shots"]] == [(0, 0.5), (0.3, 0.7)]
    assert "shot 2  0.3 to 0.7 s  text" in ran.err
    assert cli("run", "a.toml", "--size", "32x18", "--start", 0.5, "--json").json["frames"] == 6


@pytest.mark.parametrize(
    ("transition", "time", "left", "right"),
    [
        ("fade", 1.25, (191, 0, 64), (191, 0, 64)),
        ("dip", 1.5, BLACK, BLACK),
        ("dip", 1.75, (0, 0, 128), (0, 0, 128)),
        ("wipe", 1.5, BLUE, RED),
        ("push", 1.5, RED, BLUE),
    ],
)
def test_the_usual_transitions(transition, time, left, right):
    assert most_difference(frame(two_shots(transition), time)[45, [70, 90]], [left, right]) <= 1


@pytest.mark.parametrize("transition", ["fade", "dip", "wipe", "push", "relay"])
def test_a_transition_has_pure_ends_and_no_seams(transition):
    scene = two_shots(transition)
    with Renderer(scene) as renderer:
        assert most_difference(renderer.frame(1), RED) <= 1
        assert most_difference(renderer.frame(1.99999), BLUE) <= 1
        assert most_difference(renderer.frame(1.4), frame(scene, 1.4, tile=(48, 50))) <= 1


def test_relays_front_leaves_the_next_shot_behind_it():
    row = frame(two_shots("relay"), 1.5)[45].astype(int)
    assert abs(row[:, 1].argmax() - 80) <= 3
    assert row[:, 1].max() > 150
    assert row[20, 2] > row[20, 0] + 100
    assert most_difference(row[-1], RED) <= 1


def test_relays_transition_takes_relays_parameters():
    assert (frame(two_shots({"effect": "relay"}), 1.5) == frame(two_shots("relay"), 1.5)).all()
    shots = [fill("black", seconds=2), fill("black", seconds=2, transition_seconds=1)]
    shots[1]["transition"] = {"effect": "relay", "colors": "{{ brand }}"}
    red, green, blue = frame(film(shot=shots, vars={"brand": "lime"}), 1.5).sum(axis=(0, 1))
    assert green > 10 * max(red, blue)


@pytest.mark.parametrize(
    ("transition", "problem"),
    [
        ({"effect": "relay", "colors": ["red", "gold"], "glow": "{{ 1 + 1 }}"}, None),
        ({"effect": "relya"}, r"transition.effect: 'relya' is not a choice.*relay"),
        ({"effect": "relay", "colours": "red"}, r"transition.colours: unknown key.*colors"),
        ({"effect": "relay", "glow": 9}, "transition.glow: must be a number from 0 to 4"),
    ],
)
def test_the_schema_and_the_builder_agree_on_a_transitions_parameters(transition, problem):
    table = {"shot": [fill("red", seconds=2, transition=transition)]}
    assert schema_validator().is_valid(table) == (problem is None)
    with pytest.raises(InputError, match=problem) if problem else nullcontext():
        film(**table)


def test_a_push_moves_both_pictures():
    shots = [text("A", seconds=2), text("B", seconds=2, transition="push", transition_seconds=1)]
    with Renderer(film(shot=shots)) as renderer:
        first, half, second = (renderer.frame(time) for time in (0, 1.5, 2.5))
    assert most_difference(half, np.hstack([first[:, 80:], second[:, :80]])) <= 2


def test_shots_lie_over_the_effect_and_under_the_layers():
    shots = [fill("red", width=0.5, seconds=1), fill("blue", width=0.5, transition="fade")]
    scene = film(fill("white", width=0.1), effect="fill", color="lime", shot=shots)
    assert most_difference(frame(scene, 0.75)[45, [0, 50, 80]], [(0, 255, 0), (128, 0, 128), (255, 255, 255)]) <= 1


def test_the_first_shot_may_fade_in_and_a_longer_clip_ends_on_nothing():
    scene = film(shot=[fill("red", seconds=1, transition="fade")], seconds=2)
    with Renderer(scene) as renderer:
        assert [renderer.frame(time)[0, 0, 0] for time in (0, 0.125, 0.9, 1.1)] == [0, 64, 255, 0]


def test_a_stretch_of_a_film_shows_what_the_whole_does():
    layers, shots = [text("Hi", exit="fade", exit_seconds=1)], [fill("navy", seconds=3)]
    whole = frames(film(*layers, shot=shots, fps=10))
    assert np.array_equal(frames(film(*layers, shot=shots, fps=10, start=1.5, seconds=1)), whole[15:25])
    assert whole[24].sum() < whole[15].sum()


def test_motion_blur_does_not_see_across_a_cut():
    inner = {"shot": [fill("blue", seconds=0.4), fill("lime", seconds=1)], "speed": 2}
    scene = film(shot=[fill("red", seconds=0.2), inner], seconds=0.5, fps=10, motion_blur=4, shutter=360, size="2x2")
    assert [tuple(one[0, 0]) for one in frames(scene)] == [RED, RED, BLUE, BLUE, (0, 255, 0)]


def test_a_still_is_from_the_longest_shot():
    shots = [fill("red", seconds=1), fill("blue", seconds=3, transition="fade"), fill("lime", seconds=1)]
    assert most_difference(frame(film(shot=shots)), BLUE) == 0


def test_only_the_shots_on_screen_hold_a_decoder():
    def decoders():
        return len([file for file in psutil.Process().open_files() if file.path.endswith(SWIRL.name)])

    gc.collect()
    before = decoders()
    with Renderer(film(shot=[picture(SWIRL, seconds=1)] * 6)) as renderer:
        for time in range(6):
            renderer.frame(time + 0.5)
            assert decoders() - before == 1
    assert decoders() == before


def test_fifty_shots_take_the_memory_of_five(tmp_path):
    def megabytes(count):
        shot = '[[shot]]\nseconds = 0.2\neffect = "relay"\nparams = {{ word = "Shot number {}" }}\n'
        caption = '[[shot.layer]]\neffect = "text"\nparams = {{ word = "Caption {}" }}\ny = 0.9\nheight = 0.1\n'
        (path := tmp_path / f"{count}.toml").write_text("".join((shot + caption).format(n, n) for n in range(count)))
        return peak_megabytes("run", path, "--size", "640x360", "--fps", 5, "-o", tmp_path / "a.gif")

    assert megabytes(50) < 1.3 * megabytes(5)


def test_a_film_fits_a_budget(tmp_path):
    shots = [picture(SWIRL, seconds=1), picture(SWIRL, start=4, seconds=1, transition="wipe")]
    [written] = render(film(shot=shots, size="96x72", max_size="9kB"), tmp_path / "a.mp4").outputs
    assert written.traded
    assert written.bytes <= 9000
