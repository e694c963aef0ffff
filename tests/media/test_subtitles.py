"""Subtitle files as real tools save them, and damaged ones."""

import json
from itertools import count, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lightrender.errors import InputError
from lightrender.media.subtitles import read_subtitles

SRT = "1\n00:00:01,000 --> 00:00:02,000\nTom & Jo\n\n2\n00:01:02,500 --> 00:01:04,000\n42\n"
VTT = """WEBVTT - a title
Kind: captions

STYLE
::cue { color: red }

NOTE a comment
00:00.000 --> 00:09.000
not a cue

intro
00:01.000 --> 00:02.000 align:start position:10%
<v.loud Ann>Tom</v> &amp;
<c.blue><ruby>Jo<rt>joe</rt></ruby></c>

00:01:02.500 --> 00:01:04.000
42

NOTE the end
"""
ROLLING = """WEBVTT

00:00:00.000 --> 00:00:01.990 align:start position:0%
\x20
so<00:00:00.500><c> we</c><00:00:01.000><c> go</c>

00:00:01.990 --> 00:00:02.000 align:start position:0%
so we go
\x20

00:00:02.000 --> 00:00:03.990 align:start position:0%
so we go
so<00:00:02.500><c> we</c><00:00:03.000><c> go</c>

00:00:03.990 --> 00:00:04.000 align:start position:0%
so we go
\x20

00:00:04.000 --> 00:00:05.000 align:start position:0%
so we go
home
"""


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder, numbers = tmp_path_factory.mktemp("subtitles"), count()

    def cues_of(content, suffix=".srt"):
        if isinstance(content, dict | list):
            content, suffix = json.dumps(content), ".json"
        path = folder / f"{next(numbers)}{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_subtitles(path).cues

    return cues_of


def texts(cues):
    return [(cue.start, cue.end, "".join(word.text for word in cue.words)) for cue in cues]


def words(cues):
    return [(word.text.strip(), round(word.start, 3), round(word.end, 3)) for cue in cues for word in cue.words]


def srt(*cues):
    return "".join(f"1\n00:00:{start:06.3f} --> 00:00:{end:06.3f}\n{text}\n\n" for start, end, text in cues)


SAVED_FORMS = {
    "plain": SRT,
    "BOM and CRLF": "\ufeff" + SRT.replace("\n", "\r\n"),
    "UTF-16": SRT.encode("utf-16"),
    "double-spaced": SRT.replace("\n", "\r\r\n"),
    "trailing spaces": "\n" + SRT.replace("\n", " \t\n") + "\x1a",
    "no blank lines": SRT.replace("\n\n", "\n"),
    "no numbers": SRT.replace("1\n", "").replace("\n2\n", "\n"),
    "tags": SRT.replace("Tom & Jo", '{\\an8}<font color="#ff0"><I>Tom</I></font> &amp;\n<b>Jo</b>'),
    "a blank line in the text": SRT.replace("& ", "&\n\n"),
    "loose times": SRT.replace("00:00:01,000 --> 00:00:02,000", "0:0:1-->0:00:02.0  X1:40 X2:600"),
    "out of order, with an empty cue": "\n\n".join(["9\n00:00:03,000 --> 00:00:04,000", *SRT.split("\n\n")[::-1]]),
    "WebVTT": VTT,
    "WebVTT with spaces on its blank lines": VTT.replace("\n\n", "\n \n"),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_every_way_of_saving_gives_the_same_cues(read, form):
    assert texts(read(SAVED_FORMS[form])) == [(1, 2, "Tom & Jo"), (62.5, 64, "42")]


@pytest.mark.parametrize(
    "text", ["a --> b", "1 < 2 > 0 <3", "R&D&notes", "NOTE this", "10:30 - lunch", "{{ name }} **a**"]
)
def test_text_that_only_resembles_syntax_is_kept(read, text):
    assert texts(read(srt((1, 2, text)))) == [(1, 2, text)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SRT.replace("500 -->", "500 ->"), "line 6: .* is not a cue's timing"),
        (SRT.replace("01:04", "01:O4"), "line 6: .* is not a cue's timing"),
        (SRT.replace("01:04", "01:64"), "line 6: .* is not a cue's timing"),
        (SRT[: SRT.index(" --> 00:01")], "line 6: .* is not a cue's timing"),
        (SRT.replace("01:04", "01:01"), "line 6: ends at 61 s, before it starts at 62.5 s"),
        (SRT.replace("00:01:02,500 --> 00:01:04,000\n", ""), "line 5: '2' belongs to no cue"),
        (SRT.replace("42", "4\x002"), "line 6: .* control character U\\+0000"),
        (SRT.replace("42", "a <00:99:1.0> b"), "line 7: <00:99:1.0> is not a time"),
        (SRT.replace("42", "a" * 201), "line 6: .* longer than the limit"),
        (VTT.replace("00:01:02.500 --> 00:01:04.000\n42", "Hello"), "line 16: 'Hello' belongs to no cue"),
        ("Just a transcript.", "line 1: .* belongs to no cue"),
        ("WEBVTT\n", "has no captions"),
        ({"text": "a"}, "is not Whisper's JSON"),
        ({"segments": [{"start": 0, "end": 1, "words": [{"start": "x"}]}]}, "segments.1.words.1.start: "),
        ({"segments": [{"text": "a"}]}, "segments.1: needs a start and an end"),
    ],
)
def test_a_damaged_file_is_an_error_with_its_place(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_without_word_times_the_letters_share_the_time(read):
    assert words(read(srt((1, 9, "- a bbb !\n- « cccc »")))) == [("- a", 1, 2), ("bbb !", 2, 5), ("- « cccc »", 5, 9)]
    assert [word for word, _, _ in words(read(srt((0, 1, "ประเทศไทยยินดี"))))] == ["ประเทศไทย", "ยินดี"]


def test_inline_timestamps_are_word_times(read):
    cues = read('WEBVTT\n\n00:01.000 --> 00:09.000\n<00:02.000>a <00:03.000>"b" ccc<00:07.000> d')
    assert words(cues) == [("a", 2, 3), ('"b"', 3, 4), ("ccc", 4, 7), ("d", 7, 9)]


def test_youtubes_rolling_cues_show_each_line_once(read):
    assert texts(read(ROLLING)) == [(0, 2, "so we go"), (2, 4, "so we go"), (4, 5, "home")]
    assert [start for _, start, _ in words(read(ROLLING))] == [0, 0.5, 1, 2, 2.5, 3, 4]


@pytest.mark.parametrize(
    ("spans", "ends"),
    [([(0, 2.1), (2, 4)], [2, 4]), ([(0, 3), (2, 4)], [3, 4]), ([(0, 4), (2, 6), (4, 8), (6, 9)], [2, 4, 6, 9])],
    ids=["sloppy timing", "two speakers", "YouTube's SRT"],
)
def test_cues_overlap_only_if_they_are_meant_to(read, spans, ends):
    assert [cue.end for cue in read(srt(*((*span, f"cue {span}") for span in spans)))] == ends


def timed(key, *names):
    spans = [(1, 1.6), (1.5, 1.9), (3, 3.9)]
    return [{key: name, "start": start, "end": end} for name, (start, end) in zip(names, spans, strict=True)]


SEGMENT = {"start": 1, "end": 4, "text": ' Well, "it" works.'}


@pytest.mark.parametrize(
    "document",
    [
        {"segments": [SEGMENT | {"words": timed("word", " Well,", ' "it"', " works.")}]},
        {"segments": [SEGMENT | {"words": timed("text", "Well,", '"it"', "works.")}]},
        {"segments": [SEGMENT], "words": timed("word", "Well", "it", "works")},
        {"text": SEGMENT["text"], "words": [*timed("word", "Well", "it", "works"), {"word": "", "end": 4}]},
        {"segments": [{"end": 4, "words": timed("word", "Well,", '"it"', "works.")}]},
    ],
    ids=["Whisper", "whisper-timestamped", "API", "API without segments", "no text"],
)
def test_whispers_word_times_and_pauses_are_kept(read, document):
    assert words(read(document)) == [("Well,", 1, 1.5), ('"it"', 1.5, 1.9), ("works.", 3, 4)]


def test_whispers_words_are_kept_in_a_script_without_spaces(read):
    document = {"segments": [SEGMENT | {"text": "你好世界。", "words": timed("word", "你", "好世", "界。")}]}
    assert [word[:2] for word in words(read(document))] == [("你", 1), ("好世", 1.5), ("界。", 3)]


def assert_is_sound_or_refused(read, content):
    try:
        cues = read(content)
    except InputError:
        return
    for cue in cues:
        times = [cue.start, *(time for word in cue.words for time in (word.start, word.end)), cue.end]
        assert all(early <= late + 1e-9 for early, late in pairwise(times))
        assert all(word.text.strip() for word in cue.words)


PARTS = [*"\n\n 1a-<>&語\u0301\u200f", "WEBVTT", "NOTE", "-->", "<00:01.5>", "<00:09>", "&#0;", "\n00:01 --> 00:03\n"]


@settings(max_examples=300, deadline=None)
@given(
    st.sampled_from(["", SRT, VTT, ROLLING]), st.integers(0, 300), st.integers(0, 9), st.lists(st.sampled_from(PARTS))
)
def test_any_edit_gives_ordered_words_or_an_input_error(read, original, place, removed, parts):
    assert_is_sound_or_refused(read, original[:place] + "".join(parts) + original[place + removed :])


TIMES = st.none() | st.floats(0, 9)
FIELDS = {"text": st.text(" ab語,\n\u0301", max_size=6), "start": TIMES, "end": TIMES}
WORDS = st.lists(st.fixed_dictionaries(FIELDS), max_size=4)


@settings(max_examples=150, deadline=None)
@given(st.lists(st.fixed_dictionaries(FIELDS | {"words": WORDS}), max_size=3), WORDS)
def test_any_transcript_gives_ordered_words_or_an_input_error(read, segments, loose_words):
    assert_is_sound_or_refused(read, {"segments": segments, "words": loose_words})
