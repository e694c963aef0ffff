"""Each recipe of the manual, at its full length in a small frame, gives the files that it promises."""

import io
import json
from pathlib import Path

import numpy as np
import pikepdf
import pytest
from lightrender.media.ffmpeg import run_ffmpeg
from manual import BLOCK, commands_after_saving, write_users_files
from PIL import Image
from support import ROOT, decode, most_difference

SMALL = ("--size", "320x180", "--fps", 10)


def section_of(title):
    sections = (ROOT / "docs/recipes.md").read_text(encoding="utf-8").split("\n## ")
    [section] = [section for section in sections if section.startswith(title)]
    return section


@pytest.fixture
def follow(cli):
    write_users_files()

    def run(title, *flags, status=0):
        [arguments] = commands_after_saving(section_of(title))
        ran = cli(*arguments, *flags, "--json")
        assert ran.status == status, ran.err
        return ran.json

    return run


def test_the_logo_is_drawn_and_then_swings_past_its_final_size(follow):
    follow("A logo that draws", *SMALL)
    frames = decode("sting.mp4").frames
    widths = [np.ptp(np.flatnonzero((frame.max(axis=2) > 128).any(axis=0))) for frame in frames[24:]]
    assert frames[0].max() < 64
    assert widths[0] < widths[-1] - 10
    assert max(widths) > widths[-1] + 2


def test_the_demo_zooms_in_on_both_clicks(follow):
    run_ffmpeg(["-y", "-f", "lavfi", "-i", "color=red:size=160x100:rate=1:duration=9", "demo.mp4"])
    follow("A product demo", "--size", "320x180", "--fps", 1)
    frames = decode("demo-window.mp4").frames.astype(int)
    red = (frames[..., 0] - frames[..., 1:].max(axis=3) > 150).mean(axis=(1, 2))
    assert len(red) == 9
    assert np.flatnonzero(red > 1.15 * red[0]).tolist() == [3, 4, 6, 7]


def test_the_podcasts_light_waveform_and_captions_follow_the_voice(follow):
    run_ffmpeg(["-f", "lavfi", "-i", "anoisesrc=color=pink:amplitude=0.5:duration=1,adelay=1s", "episode.mp3"])
    Path("episode.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHello there\n")
    follow("A podcast clip", "--size", "180x320", "--fps", 2)
    silent, _, _, loud = decode("podcast.mp4").frames[:4, ..., 0].astype(int)
    beside_cover, waveform, captions = np.s_[90:115, 22:30], np.s_[190:220, 60:120], np.s_[236:256, 50:130]
    assert all((loud - silent)[part].mean() > 15 for part in (beside_cover, waveform, captions))


def test_the_landing_page_shows_the_same_picture_before_and_after_its_script_runs(follow, browser):
    follow("A landing page", "--size", "320x180")
    [html] = [code for _, language, code in BLOCK.findall(section_of("A landing page")) if language == "html"]
    Path("index.html").write_text(
        html + "<script>onload = () => document.querySelector('light-render').pause()</script>"
    )
    pictures = []
    for has_script in (False, True):
        with browser.new_context(java_script_enabled=has_script, viewport={"width": 400, "height": 600}) as context:
            page = context.new_page()
            page.goto(Path("index.html").absolute().as_uri())
            if has_script:
                assert page.evaluate("document.querySelector('light-render').ready")
                page.evaluate("document.querySelector('light-render').seek(0)")
            pictures.append(np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), int))
    assert np.abs(pictures[0] - pictures[1]).mean() < 2


def test_each_speaker_gets_two_shapes_in_the_brands_colours(follow):
    follow("Speaker cards")
    for name in ("mei-tanaka", "zoë-o-neil"):
        for shape, size in (("og", (1200, 630)), ("story", (1080, 1920))):
            card = Image.open(f"speakers/{name}-{shape}.png")
            assert card.size == size
            assert most_difference(card.getpixel((0, size[1] - 1))[:3], (0x07, 0x19, 0x1C)) <= 2


def test_each_release_gets_a_card_and_a_clip_and_only_a_new_release_is_drawn(follow, cli):
    commands_after_saving(section_of("Speaker cards"))  # for the brand kit
    small = ("--size", "300x158", "--fps", 1)
    follow("A card for each release", *small)
    assert np.asarray(Image.open("releases/v2-4-0.png"))[50:110, :, 0].max() > 230  # the title has entered
    releases = json.loads(Path("releases.json").read_text())
    Path("releases.json").write_text(
        json.dumps([releases[0] | {"tag_name": "v2.5.0", "name": "New", "id": 7}, *releases])
    )
    ran = cli("batch", "releases.toml", "--out", "releases", *small, "--json")
    assert [job["status"] for job in ran.json["jobs"]] == ["drawn", "skipped", "skipped"]
    assert decode("releases/v2-5-0.mp4").seconds == 5


def test_the_check_passes_until_the_trails_time_changes(follow):
    assert follow("From the lab", *SMALL)["jobs"][0]["timing"]["ok"]
    assert 'failures="0"' in Path("site/junit.xml").read_text()
    assert follow("From the lab", *SMALL, "--speed", 5, status=1)["jobs"][0]["failed_checks"]


def test_one_design_gives_twelve_pictures(follow):
    follow("One design")
    sizes = {"1080p": (1920, 1080), "square": (1080, 1080), "story": (1080, 1920), "og": (1200, 630)}
    for name, size in sizes.items():
        pictures = [Image.open(f"launch/{language}/{name}.png") for language in ("ja", "ar", "fr")]
        assert {picture.size for picture in pictures} == {size}
        assert len({picture.tobytes() for picture in pictures}) == 3


def test_the_poster_is_a2_in_cmyk_with_its_bleed(follow):
    follow("An A2 poster", "--dpi", 20)
    with pikepdf.open("poster.pdf") as pdf:
        [page] = pdf.pages
        millimetres = np.array([list(page.TrimBox), list(page.BleedBox)], float) * 25.4 / 72
        assert millimetres == pytest.approx(np.array([[3, 3, 423, 597], [0, 0, 426, 600]]), abs=0.01)
        assert pdf.Root.OutputIntents[0].DestOutputProfile.N == 4


def test_the_hero_has_alpha_for_both_browsers_within_its_budget(follow):
    assert follow("A transparent hero", *SMALL, "--seconds", 2, "--max-size", "60kB")["seam"]
    poster = np.asarray(Image.open("hero.png"), int)
    assert (poster[..., 3].min(), poster[..., 3].max()) == (0, 255)
    for name, decoder in (("hero.mov", ()), ("hero.webm", ("-c:v", "libvpx-vp9"))):
        assert Path(name).stat().st_size <= 60_000
        first = decode(name, alpha=True, decoder=decoder).frames[0]
        assert np.abs(first[..., 3] - poster[..., 3]).mean() < 2
