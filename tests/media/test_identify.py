import subprocess
import sys

import numpy as np
import pytest
from clips import H264, encode, ffmpeg, numbered
from lightrender import InputError, Renderer, build_scene
from lightrender.media.identify import identify
from PIL import ExifTags, Image


def test_a_file_is_identified_by_its_content_whatever_its_name(tmp_path):
    path = tmp_path / "misnamed.mp4"
    for kind in ("GIF", "WEBP", "PNG", "JPEG", "AVIF", "TIFF", "BMP"):
        Image.new("RGB", (8, 6)).save(still := tmp_path / f"{kind}.mp4", kind)
        assert (identify(still).kind, identify(still).size) == ("still", (8, 6))
    for content, kind in [(b"", "unknown"), (b"<svg/>", "vector"), (b"\0\0\0\x14ftypqt  \0\0\0\0qt  ", "unknown")]:
        path.write_bytes(content)
        assert identify(path).kind == kind
    video = identify(encode(path, numbered(15)).replace(tmp_path / "video.png"))
    assert (video.kind, video.size, video.footage.seconds, video.has_sound) == ("footage", (64, 32), 0.5, False)


def test_the_size_of_a_still_is_its_upright_size(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    for suffix in ("jpg", "png", "tiff", "webp", "avif"):
        Image.new("RGB", (8, 6)).save(path := tmp_path / f"a.{suffix}", exif=exif)
        assert identify(path).size == (6, 8)


@pytest.mark.parametrize("name", ["a.m4a", "a.webm", "a.mp4", "a.wav", "a.ogg"])
def test_a_file_without_video_is_sound(tmp_path, name):
    ffmpeg("-f lavfi -i sine=d=0.2", tmp_path / name)
    assert (identify(tmp_path / name).kind, identify(tmp_path / name).footage) == ("sound", None)


def test_cover_art_is_not_video(tmp_path):
    Image.new("RGB", (8, 8)).save(tmp_path / "cover.png")
    cover = "-map 0 -map 1 -c:v copy -disposition:v attached_pic"
    ffmpeg("-f lavfi -i sine=d=0.2 -i", tmp_path / "cover.png", cover, tmp_path / "a.m4a")
    assert identify(tmp_path / "a.m4a").kind == "sound"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.mp4", "ffconcat version 1.0\nfile clip.ts\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{clip}\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_is_not_followed(tmp_path, monkeypatch, name, text):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text(text.format(clip=encode(tmp_path / "clip.ts", numbered(5))))
    assert identify(tmp_path / name).kind == "unknown"


def test_an_image_does_not_load_av(tmp_path):
    Image.new("RGB", (8, 8)).save(tmp_path / "a.png")
    program = (
        "import sys, pathlib; from lightrender.media.material import read_still_or_footage;"
        "read_still_or_footage(pathlib.Path(sys.argv[1])); sys.exit('av' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path / "a.png"], check=True)


@pytest.mark.parametrize(
    ("effect", "parameter"),
    [("fade-motion", "logo"), ("raking-light", "relief"), ("particles", "image"), ("box-shadows", "image")],
)
def test_a_parameter_that_takes_only_stills_says_so(tmp_path, effect, parameter):
    video = encode(tmp_path / "a.avi", np.full((2, 32, 64, 3), 200), H264)
    with pytest.raises(InputError, match=r"a\.avi: is a video, but only a still image"):
        Renderer(build_scene(effect, size="64x36", **{parameter: video})).frame(0)
