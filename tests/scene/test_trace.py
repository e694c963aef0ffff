"""Recorded traces, as recorders and spreadsheets save them."""

import pytest
from lightrender import InputError, build_scene

POINTS = [(0, 0.1, 0.25), (0.5, 0.5, 0.5), (1.25, 0.875, 0.75)]
CLEAN = "t,x,y\n0,0.1,0.25\n0.5,0.5,0.5\n1.25,0.875,0.75\n"
PIXELS = "t_ms,x,y\n0,128,180\n500,640,360\n1250,1120,540\n"
WINDOW = {"trace_size": "1280x720"}


@pytest.fixture
def read(tmp_path):
    def keys(text, **options):
        (tmp_path / "trace.csv").write_bytes(text.encode())
        return build_scene("relay", timeline=tmp_path / "trace.csv", **options).pointer

    return keys


AS_SAVED = {
    "clean": CLEAN,
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "letter case and spaces": CLEAN.replace("t,x,y", "Time, X , Y"),
    "units in the header": CLEAN.replace("t,", '"Time (s)",'),
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "title and comments": "My trace\n# " + CLEAN + "# end\n",
    "columns and rows in another order": "y,id,t,x\n0.75,a,1.25,0.875\n0.25,b,0,0.1\n0.5,c,0.5,0.5",
    "repeated times": CLEAN.replace("\n0.5,", "\n0.5,0.4,0.4\n0.5,"),
    "a stray point": CLEAN + "0.7,-32000,-32000\n",
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "a stated delimiter": "sep=|\n" + CLEAN.replace(",", "|"),
    "a comment with a quote": CLEAN.replace("\n0.5,", '\n# left,"right\n0.5,'),
    "tabs": CLEAN.replace(",", "\t"),
    "dates in seconds": "timestamp,x,y\n1750000000,0.1,0.25\n1750000000.5,0.5,0.5\n1750000001.25,0.875,0.75",
    "dates": "t_ms,x,y\n1750000000000,0.1,0.25\n1750000000500,0.5,0.5\n1750000001250,0.875,0.75",
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_trace_gives_the_same_points_however_it_was_saved(read, form):
    assert [(key.at, key.x, key.y) for key in read(AS_SAVED[form])] == POINTS


@pytest.mark.parametrize(
    "text",
    [
        PIXELS,
        PIXELS.replace("y\n", "y\n[ms],px,px\n"),
        PIXELS.replace("1250,1120", "1\u00a0250 ms,1 120px"),
        "timeStamp,screenX,screenY,clientX,clientY\n12840.3,0,0,128,180\n13340.3,0,0,640,360\n14090.3,0,0,1120,540",
        PIXELS.replace("t_ms,x,y", "Time (ms),X [px],Y [px]"),
        PIXELS.replace(",", ",000;").replace("t_ms,000;x,000", "t_ms;x"),
    ],
)
def test_pixels_are_divided_by_the_window_size(read, text):
    assert [(key.at, key.x, key.y) for key in read(text, **WINDOW)] == POINTS


def test_fractions_of_a_millisecond_are_not_taken_for_thousands(read):
    assert [key.at for key in read("t_ms,x,y\n0,0,0\n16.667,0,0\n50,0,0")] == [0, 0.016667, 0.05]


def test_presses_are_read(read):
    keys = read("t,x,y,down\n0,0,0,0\n1,0,0,TRUE\n2,0,0,1.0\n3,0,0,\n")
    assert [key.down for key in keys] == [False, True, True, False]
    assert [key.down for key in read("t,x,y,buttons\n0,0,0,0\n1,0,0,1\n2,0,0,2\n3,0,0,3")] == [False, True, False, True]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "no line names the columns x and y"),
        ("t,x,y\n", {}, "has a header but no points"),
        (CLEAN.replace("t,", "tim,"), {}, "line 1 must name one time column: t_s for seconds, or t_ms"),
        (CLEAN.replace(".", ","), {}, "line 2: 5 values under 3 columns. Decimal commas need semicolons"),
        (CLEAN.replace("1.25", "-1.25"), {}, "line 4: t is negative"),
        (CLEAN.replace("0.875", "NaN"), {}, "line 4: x is not a number: 'NaN'"),
        (CLEAN.replace("1.25", "#DIV/0!"), {}, "line 4: t is not a number: '#DIV/0!'"),
        (CLEAN.replace("1.25", "#N/A"), {}, "line 4: t is not a number: '#N/A'"),
        ("t,x,y\n" + "".join(f"{t},0,0\n" for t in range(99)), {}, "t rises by about 1 a row, which looks like milli"),
        (CLEAN.replace("t,", "timestamp,"), {}, "timestamp may be in seconds"),
        ("time_s,x,y\n1750000000000,0,0", {}, "time_s 1750000000000 is a date in milliseconds"),
        (CLEAN, WINDOW, "x and y are already fractions"),
        (PIXELS, {}, "x and y look like pixels. Give --trace-size"),
        (PIXELS, {"trace_size": "100x100"}, "most points are far outside 100x100"),
        (PIXELS.replace("t_ms", "t"), WINDOW, "t rises by about 625 a row, which looks like milliseconds"),
        (PIXELS.replace("1250", '"1,250"'), WINDOW, "t_ms '1,250' may hold a decimal or a thousands separator"),
        (PIXELS.replace("1120", '"1,120"'), WINDOW, "x '1,120' may hold a decimal or a thousands separator"),
        (PIXELS.replace(",", ";").replace("1120", "1.120"), WINDOW, "x '1.120' may hold a decimal or a thousands"),
    ],
)
def test_a_wrong_or_ambiguous_trace_is_refused_with_the_cause(read, text, options, message):
    with pytest.raises(InputError, match=f"trace.csv: {message}"):
        read(text, **options)
