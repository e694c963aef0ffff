import numpy as np
import pytest
from film_support import fill, ink_box
from lightrender import InputError, Renderer, build_scene
from lightrender.effects.captions.pages import Pager
from lightrender.live.script import check_live
from lightrender.media.subtitles import read_subtitles
from lightrender.media.type import paragraph_set
from lightrender.scene.type import TypeStyle
from support import ROOT, frame, frames, most_difference

SPEECH = "We built it in a year. It draws light and it is fast enough for any clip that you would want to make today"


@pytest.fixture
def vtt(tmp_path):
    def write(*cues):
        def time(seconds):
            return f"{seconds // 60:02.0f}:{seconds % 60:06.3f}"

        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.vtt"
        body = "".join(f"\n{time(start)} --> {time(end)}\n{text}\n" for start, end, text in cues)
        path.write_text(f"WEBVTT\n{body}", encoding="utf-8")
        return path

    return write


def captions(file, **settings):
    return build_scene(
        "captions", **{"file": file, "size": "240x90", "font_size": 0.25, "highlight": "lime"} | settings
    )


def lit_columns(pixels):
    return np.flatnonzero(((pixels[..., 1] > 200) & (pixels[..., 0] < 60)).any(axis=0))


@pytest.mark.parametrize("fps", [10, 24])
def test_the_highlight_moves_on_the_first_frame_at_or_after_a_words_time(vtt, fps):
    file = vtt((0.1, 0.9, "HH <00:00.300>HH <00:00.710>HH"))
    thirds = [
        int(np.digitize(columns.mean(), (100, 140))) if len(columns := lit_columns(pixels)) else None
        for pixels in frames(captions(file, fps=fps, seconds=1))
    ]
    assert thirds == [[None, 0, 1, 2, None][np.digitize(i / fps, (0.1, 0.3, 0.71, 0.9))] for i in range(fps)]


def test_right_to_left_words_are_lit_from_the_right_even_after_a_latin_name(vtt):
    with Renderer(captions(vtt((0, 3, "Jo <00:01.000>مرحبا <00:02.000>بالعالم")))) as renderer:
        first, second, third = (lit_columns(renderer.frame(time)) for time in (0.5, 1.5, 2.5))
    assert first.min() > second.max() > second.min() > third.max()


@pytest.mark.parametrize(
    "words", [SPEECH, SPEECH * 9, "今日はとても良い天気ですね。" * 6], ids=["long", "huge", "Japanese"]
)
@pytest.mark.parametrize(("width", "lines"), [(12, 2), (8, 1)])
def test_a_long_cue_is_split_into_pages_that_fit_and_lose_nothing(vtt, words, width, lines):
    subtitles = read_subtitles(vtt((0, 60, words)))
    pager, seen = Pager(subtitles, TypeStyle(), width, lines), []
    for word in subtitles.cues[0].words:
        [page] = pager.pages_at(word.start)
        assert len(page.text.lines) <= lines
        assert page.text.size[0] <= width
        seen.append(page.words[page.word_at(word.start)].text)
    assert "".join(seen) == words


def test_a_page_prefers_to_end_with_a_sentence(vtt):
    [page] = Pager(read_subtitles(vtt((0, 9, SPEECH))), TypeStyle(), 10, 2).pages_at(0)
    assert " ".join(page.text.lines) == "We built it in a year."


def test_overlapping_cues_are_stacked(vtt):
    with Renderer(captions(vtt((0, 3, "HHHH"), (1, 2, "HH")))) as renderer:
        alone, both = ink_box(renderer.frame(0.5)), ink_box(renderer.frame(1.5))
    assert both[1] == pytest.approx(alone[1] - 1.2 * 0.25 * 90, abs=1)
    assert both[3] == alone[3]


def test_a_word_that_is_too_wide_shrinks_instead_of_being_cut(vtt):
    left, _, right, _ = ink_box(frame(captions(vtt((0, 2, "H" * 40)), margin=0.1), 1))
    assert (left, right) == pytest.approx((24, 216), abs=2)


@pytest.mark.parametrize(("ground", "params"), [("white", {}), ("#ffd60a", {}), ("black", {"color": "black"})])
def test_captions_stand_out_from_a_backdrop_of_their_own_colour(vtt, ground, params):
    layer = {"effect": "captions", "params": {"file": vtt((0, 2, "HH HH")), "font_size": 0.4, **params}}
    pixels = frame(build_scene(size="240x90", layer=[fill(ground), layer]), 0.5)
    for half in np.split(pixels.mean(axis=2), 2, axis=1):
        assert (np.abs(half - half[0, 0]) > 150).sum() > 300


@pytest.mark.parametrize("color", ["white", "gold", "black"])
def test_the_automatic_highlight_differs_from_the_text(vtt, color):
    with Renderer(captions(vtt((0, 2, "HH HH")), color=color, highlight="auto")) as renderer:
        assert most_difference(renderer.frame(0.5), renderer.frame(1.5)) > 200


def test_a_greatly_enlarged_layer_is_drawn(vtt):
    layer = {"effect": "captions", "params": {"file": vtt((0, 2, "I")), "valign": "middle"}, "scale": 100}
    assert frame(build_scene("fill", size="160x90", layer=[layer]), 1)[45, 80].tolist() == [255, 214, 10]


def test_an_hour_of_captions_lays_out_only_the_cue_on_screen(vtt, monkeypatch):
    cues = [(start, start + 3, f"cue number {start}") for start in range(0, 3594, 3)]
    layouts, original = [], paragraph_set.TextLayout
    monkeypatch.setattr(paragraph_set, "TextLayout", lambda *arguments: layouts.append(1) or original(*arguments))
    late = frame(captions(vtt(*cues)), 3001)
    assert len(layouts) <= 4
    assert most_difference(late, frame(captions(vtt(cues[1000])), 3001)) == 0


def test_captions_set_the_length_unless_footage_does(vtt):
    file = vtt((0, 12.5, "a"))
    layer = {"effect": "captions", "params": {"file": file}}
    footage = {"effect": "picture", "params": {"image": ROOT / "presets/relay/recording.mp4"}}
    assert captions(file).seconds == build_scene("fill", layer=[layer]).seconds == 12.5
    assert build_scene(layer=[footage, layer]).seconds == build_scene(layer=[footage]).seconds < 12.5


def test_a_character_that_no_font_has_is_refused_before_the_first_frame(vtt):
    with pytest.raises(InputError, match="U\\+E123"):
        frame(captions(vtt((0, 1, "a"), (50, 51, "\ue123"))), 0)


def test_long_captions_cannot_run_live(vtt):
    with pytest.raises(InputError, match="captions that end after 15 s cannot run live"):
        check_live(captions(vtt((0, 16, "a"))))
