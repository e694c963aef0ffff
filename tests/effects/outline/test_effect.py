import numpy as np
import pytest
from effects.measures import at, centre_of, change, lightness, part, picture
from lightrender import InputError, Renderer, build_scene
from lightrender.effects.outline.path import trace
from PIL import Image
from support import ROOT, frame, most_difference

LOGOS = ROOT / "tests/logos"
LINES_ONLY = {"glow": 0, "ground": "black", "colors": "white", "line_width": 0.02}


def outline(time, **settings):
    return picture("outline", time, **settings)


def test_tracing_finds_each_contour_to_a_fraction_of_a_pixel_with_holes_reversed():
    rows, columns = np.indices((80, 90)) + 0.5
    radii = np.hypot(columns - 45, rows - 40)
    contours = trace(np.rint(255 * np.clip(np.minimum(30 - radii, radii - 12) + 0.5, 0, 1)).astype(np.uint8))
    outer, inner = sorted((contour - (45 + 40j) for contour in contours), key=len, reverse=True)
    assert np.abs(outer) == pytest.approx(30, abs=0.15)
    assert np.abs(inner) == pytest.approx(12, abs=0.15)
    assert [round(np.angle(np.roll(one, -1) / one).sum() / (2 * np.pi)) for one in (outer, inner)] == [1, -1]


def test_contours_are_drawn_in_reading_order():
    settings = {"word": "I  I\nI  I", "draw_seconds": 4, "overlap": 0, "fill": 0, "base": 1, "trail": 0, **LINES_ONLY}
    for time, count in ((0, 0), (0.99, 1), (1.99, 2), (2.99, 3), (4, 4)):
        pixels = outline(time, **settings)
        quarters = [part(pixels, x=x, y=y).max() > 100 for y in ((0, 0.5), (0.5, 1)) for x in ((0, 0.5), (0.5, 1))]
        assert quarters == [index < count for index in range(4)]


@pytest.mark.parametrize(
    ("word", "order"),
    [
        ("\u05d5  \u05d5  \u05d5", [2, 1, 0]),
        ("\u0627  \u0627  \u0627", [2, 1, 0]),
        ("\u05d5  I  I", [2, 0, 1]),
        ("I  \u05d5  \u05d5", [0, 2, 1]),
        ("i  i  i", [0, 1, 2]),
    ],
    ids=["Hebrew", "Arabic", "Latin in Hebrew", "Hebrew in Latin", "dots above"],
)
def test_each_letter_is_drawn_whole_and_in_its_writing_direction(word, order):
    settings = {"word": word, "draw_seconds": 3, "overlap": 0, "fill": 0, "base": 1, "trail": 0, **LINES_ONLY}
    pictures = [outline(time, **settings) > 100 for time in np.linspace(0, 3, 25)]
    thirds = np.array([[part(one, x=x).any() for x in ((0, 0.43), (0.43, 0.57), (0.57, 1))] for one in pictures])
    begins = thirds.argmax(axis=0)
    assert begins.argsort().tolist() == order
    assert np.diff(np.sort(begins)).min() >= 6  # a third of the time is 8 pictures


@pytest.mark.parametrize(("word", "side"), [("HHHH", -1), ("\u05d4" * 4, 1)], ids=["Latin", "Hebrew"])
def test_the_fill_sweeps_in_the_writing_direction(word, side):
    half_filled = outline(0.5, word=word, draw_seconds=0, fill_seconds=1, base=0, trail=0, **LINES_ONLY)
    assert side * (centre_of(lightness(half_filled))[0] - 0.5) > 0.05


def test_a_logo_rests_in_its_exact_colours_with_no_light_left():
    settings = {"logo": LOGOS / "badge.svg", "ground": "#203040", "look": "siri"}
    rested = outline(3.2, **settings)
    assert at(rested, 0.5, 0.33).tolist() == [229, 52, 43]
    assert most_difference(part(rested, x=(0, 0.33)), (32, 48, 64)) == 0
    for other in (outline(500, **settings), outline(None, **settings), outline(0, **settings, reduced_motion=True)):
        assert most_difference(other, rested) == 0


@pytest.mark.parametrize("ground", ["black", "white"])
@pytest.mark.parametrize("subject", [{"word": "Hi"}, {"logo": LOGOS / "line.svg"}], ids=["word", "black logo"])
def test_the_light_and_the_fill_show_on_any_ground(ground, subject):
    empty, drawing, filled = (outline(time, **subject, ground=ground) for time in (0, 1.5, 4))
    assert np.ptp(empty) == 0
    assert change(empty, drawing).max() > 150
    assert change(empty, filled).max() > 150


def test_a_clip_shows_the_same_frames_as_stills_do_while_it_comes_to_rest():
    scene = build_scene("outline", word="I", size="64x36", fps=4, seconds=5, fill=0.5, cooling=3, message=[{"at": 4}])
    with Renderer(scene) as renderer:
        clip = list(renderer.frames())
    assert all(most_difference(clip[index], frame(scene, index / 4)) <= 1 for index in (11, 13, 15, 18))


def test_a_looping_mark_is_complete_before_it_fades_and_needs_no_cross_fade():
    scene = build_scene("outline", word="Hi", size="96x54", loop=True, seconds=2)
    with Renderer(scene) as renderer:
        assert not renderer.cross_fades
        assert most_difference(renderer.frame(1.6), frame(scene.replace(loop=False), 10)) == 0
        assert most_difference(renderer.frame(1.999), renderer.frame(0)) <= 1


def test_a_steady_light_goes_round_clockwise_and_its_trail_halves_on_time():
    settings = {"size": "180x180", "lights": 1, "lap_seconds": 4, "base": 0, **LINES_ONLY}
    places = [centre_of(lightness(outline(time, **settings, trail=0))) for time in (1, 2, 3)]
    assert np.array(places) == pytest.approx(np.array([(0.9, 0.5), (0.5, 0.9), (0.1, 0.5)]), abs=0.08)
    early, late = (
        part(outline(time, **settings, cooling=np.log(2)), x=(0.8, 1), y=(0.5, 0.51)).max() for time in (2, 3)
    )
    assert late == pytest.approx(early / 2, rel=0.03)


@pytest.mark.parametrize(("direction", "side"), [("right", 1), ("left", -1)])
def test_a_message_goes_round_once_and_then_the_border_is_at_rest(direction, side):
    settings = {
        "lap_seconds": 0,
        "base": 0,
        "message": [{"at": 1, "duration": 2, "direction": direction}],
        **LINES_ONLY,
    }
    assert side * (centre_of(lightness(outline(1.75, **settings)))[0] - 0.5) > 0.2
    passed = outline(3, **settings, cooling=0.1)
    assert min(passed[90].max(), passed[:90, 160].max(), passed[90:, 160].max()) > 100
    assert outline(0.99, **settings).max() == outline(9.1, **settings).max() == 0


def test_a_screenshot_keeps_its_exact_pixels_and_gets_round_corners(tmp_path):
    noise = np.random.default_rng(0).integers(1, 256, (144, 200, 3), np.uint8)
    Image.fromarray(noise).save(tmp_path / "ui.png")
    shown = outline(0, image=tmp_path / "ui.png", lap_seconds=0, base=0, ground="black", radius=0.05)[18:162, 60:260]
    assert most_difference(shown[10:-10], noise[10:-10]) == 0
    assert shown[0, 0].max() == 0


def test_as_a_layer_the_border_follows_the_box_and_its_radius():
    params = {"base": 1, "lap_seconds": 0, **LINES_ONLY, "line_width": 0.03}
    layer = {"effect": "outline", "width": 0.5, "height": 0.5, "radius": 0.3, "params": params}
    pixels = lightness(frame(build_scene("fill", color="black", layer=[layer], size="320x180"), 0))
    assert min(pixels[45, 160], pixels[90, 80], pixels[134, 160], pixels[53, 88]) > 150
    assert max(pixels[44, 160], pixels[46, 81], pixels[50, 160]) == 0


def test_an_image_together_with_a_mark_is_refused():
    with pytest.raises(InputError, match="either an image, or a word and logo"):
        build_scene("outline", image=LOGOS / "badge.svg", word="Hi")
