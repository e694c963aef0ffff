import gc
import random
import shutil
import threading

import numpy as np
import psutil
import pytest
from clips import H264, SIZE, VP9, encode, ffmpeg, footage_of, number_of, numbered
from lightrender import Renderer, build_scene
from lightrender.errors import InputError, LightrenderError
from PIL import Image
from support import FILM

COUNT = 60
B_FRAMES = f"{H264} -g 12 -bf 3 -b_strategy 0 -sc_threshold 0"
OPEN_HEVC = "-c:v libx265 -preset ultrafast -pix_fmt yuv420p -x265-params keyint=12:scenecut=0:log-level=none"
HLG = "-vf setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=arib-std-b67"
STEADY = {
    "b-frames.mp4": (B_FRAMES, 30),
    "ntsc.mp4": (B_FRAMES, 30000 / 1001),
    "ntsc-in-600ths.mov": (f"{B_FRAMES} -video_track_timescale 600", 30000 / 1001),
    "open-gop.mp4": (f"{B_FRAMES} -x264-params open-gop=1", 24),
    "open-gop.mov": (OPEN_HEVC, 25),
    "intra-refresh.mp4": (f"{H264} -g 12 -intra-refresh 1", 30),
    "fragmented.mp4": (f"{B_FRAMES} -movflags frag_keyframe+empty_moov", 30),
    "late.mp4": (f"{B_FRAMES} -output_ts_offset 7.3", 30),
    "late.webm": (f"{VP9} -pix_fmt yuv420p -g 12 -output_ts_offset 7.3", 30),
    "no-index.webm": (f"{VP9} -pix_fmt yuv420p -g 12 -live 1", 60),
    "with-opus.webm": (f"-f lavfi -i sine=d=2 {VP9} -pix_fmt yuv420p -g 12", 30),
    "b-frames.mkv": (f"-f lavfi -i sine=d=2 {B_FRAMES} -c:a aac", 30),
    "camcorder.mts": (f"-f lavfi -i sine=d=2:r=48000 {B_FRAMES} -c:a ac3", 25),
    "open-gop.ts": (OPEN_HEVC, 25),
    "h264.avi": (B_FRAMES, 25),
    "mpeg4.avi": ("-c:v mpeg4 -g 12 -bf 2 -q 2", 25),
    "h264.flv": (B_FRAMES, 30),
    "sorenson.flv": ("-g 12 -q 2", 30),
    "mpeg1.mpg": ("-g 12 -q 2", 25),
    "mpeg2.mpg": ("-c:v mpeg2video -g 12 -bf 2 -q 2", 25),
    "mpeg2.mxf": ("-c:v mpeg2video -g 12 -bf 2 -q 2", 25),
    "wmv2.wmv": ("-c:v wmv2 -q 6 -s 256x128", 25),
    "prores.mov": ("-c:v prores_ks", 24),
    "10-bit-hlg.mov": (f"{HLG} {OPEN_HEVC.replace('yuv420p', 'yuv420p10le')}", 30),
}


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return encode(tmp_path_factory.mktemp("clip") / "clip.mp4", numbered(240), f"{B_FRAMES} -movflags faststart")


def shown(footage, times, repeat=False):
    with footage.reader(SIZE) as reader:
        return [number_of(reader.frame(footage.index_at(time, repeat))) for time in times]


def decoders():
    return {thread for thread in threading.enumerate() if thread.name.startswith("footage")}


def is_open(path):
    return any(file.path == str(path) for file in psutil.Process().open_files())


@pytest.fixture(autouse=True)
def _without_readers_of_other_tests():
    gc.collect()
    for thread in decoders():
        thread.join(5)


@pytest.mark.parametrize("name", STEADY)
def test_every_frame_shows_at_its_time_in_any_order(tmp_path, name):
    options, rate = STEADY[name]
    footage = footage_of(encode(tmp_path / name, numbered(COUNT), options, rate))
    order = [*range(COUNT), 35, 36, 23, 12, 11, 59, 47, 0]
    assert shown(footage, [index / rate for index in order]) == order
    assert [footage.index_at((index + 0.9) / rate) for index in range(COUNT)] == list(range(COUNT))
    assert footage.seconds == pytest.approx(COUNT / rate, abs=0.002)
    assert footage.has_sound == ("sine" in options)
    assert not footage.has_alpha


@pytest.mark.parametrize(("name", "options"), [("a.mp4", B_FRAMES), ("a.webm", f"{VP9} -pix_fmt yuv420p -g 12")])
def test_a_variable_frame_rate_follows_the_timestamps(tmp_path, name, options):
    uneven = "-vf settb=1/1000,setpts=N*N+7*N -fps_mode passthrough -enc_time_base 1/1000"
    footage = footage_of(encode(tmp_path / name, numbered(40), f"{uneven} {options}"))
    starts = [(index * index + 7 * index) / 1000 for index in range(40)]
    order = random.Random(1).sample(range(1, 40), 12)
    assert shown(footage, [starts[index] for index in order]) == order
    assert [footage.index_at(start - 0.001) for start in starts[1:]] == list(range(39))


def test_an_edit_list_hides_the_frames_that_were_trimmed(clip, tmp_path):
    ffmpeg("-ss 0.5 -i", clip, "-c copy", tmp_path / "trimmed.mp4")  # between two key frames
    footage = footage_of(tmp_path / "trimmed.mp4")
    order = [0, 1, 100, 8, 9, 224, 3]
    assert shown(footage, [index / 30 for index in order]) == [15 + index for index in order]
    assert footage.seconds == pytest.approx(7.5)


def test_a_picture_that_starts_after_its_sound_waits_for_it(clip, tmp_path):
    ffmpeg("-itsoffset 0.5 -i", clip, "-f lavfi -i sine=d=1 -c:v copy", tmp_path / "late.mp4")
    assert shown(footage_of(tmp_path / "late.mp4"), [0, 0.5, 1]) == [0, 0, 15]


def test_footage_holds_its_last_frame_or_repeats(tmp_path):
    footage = footage_of(encode(tmp_path / "a.webm", numbered(20), VP9))  # 666.7 ms, which WebM rounds
    assert shown(footage, [-1, 20 / 30, 1000]) == [0, 19, 19]
    frames = range(-40, 18000, 7)
    assert [footage.index_at(frame / 30, repeat=True) for frame in frames] == [frame % 20 for frame in frames]


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_rotated_anamorphic_video_is_upright_with_square_pixels(tmp_path, turns):
    picture = np.zeros((32, 32, 3), np.uint8)
    picture[:16, :16] = 255
    encode(tmp_path / "wide.mp4", [picture], f"-vf setsar=2 {H264}")
    ffmpeg(f"-display_rotation {90 * turns} -i", tmp_path / "wide.mp4", "-c copy", tmp_path / "turned.mp4")
    expected = np.rot90(picture.repeat(2, axis=1), turns)[..., 0]
    footage = footage_of(tmp_path / "turned.mp4")
    assert footage.size == expected.shape[::-1]
    assert np.array_equal(footage.reader(footage.size).frame(0)[..., 0] > 127, expected > 127)


@pytest.mark.parametrize(("options", "axis"), [("-display_hflip", 1), ("-display_vflip", 0)])
def test_a_mirrored_video_is_flipped(tmp_path, options, axis):
    picture = np.zeros((32, 64, 3), np.uint8)
    picture[:16, :16] = 255
    ffmpeg(options, "-i", encode(tmp_path / "a.mp4", [picture]), "-c copy", tmp_path / "flipped.mp4")
    pixels = footage_of(tmp_path / "flipped.mp4").reader(SIZE).frame(0)
    assert np.array_equal(pixels[..., :3] > 127, np.flip(picture, axis) > 127)


@pytest.mark.parametrize("size", [(33, 17), (101, 50)])
def test_odd_sides_keep_their_last_row_and_column(tmp_path, size):
    picture = np.full((17, 33, 3), 40, np.uint8)
    picture[-1], picture[:, -1] = 200, 200
    footage = footage_of(encode(tmp_path / "odd.webm", [picture], f"{VP9} -pix_fmt yuv420p -lossless 1"))
    pixels = footage.reader(size).frame(0)
    assert footage.size == (33, 17)
    assert footage.reader((1, 1)).frame(0).shape == (1, 1, 4)
    assert pixels.shape == (size[1], size[0], 4)
    assert pixels[..., :3].mean() == pytest.approx(picture.mean(), abs=2)
    if size == footage.size:
        assert np.abs(pixels[..., :3].astype(int) - picture).max() <= 2


def test_a_recording_may_change_its_size_midway(tmp_path):
    encode(tmp_path / "a.webm", numbered(10), f"{VP9} -pix_fmt yuv420p")
    encode(tmp_path / "b.webm", numbered(20, (97, 41))[10:], f"{VP9} -pix_fmt yuv420p")
    (tmp_path / "list").write_text("file a.webm\nfile b.webm\n")
    ffmpeg("-f concat -i", tmp_path / "list", "-c copy", tmp_path / "both.webm")
    with footage_of(tmp_path / "both.webm").reader(SIZE) as reader:
        order = [*range(20), 2]
        assert [number_of(reader.frame(index)) for index in order] == order


@pytest.mark.parametrize(("later", "expected"), [((32, 64), (16, 32)), ((128, 32), (64, 16)), ((32, 16), (64, 32))])
def test_a_frame_of_another_shape_is_letterboxed_instead_of_stretched(tmp_path, later, expected):
    for name, (width, height) in (("a", SIZE), ("b", later)):
        encode(tmp_path / f"{name}.webm", np.full((2, height, width, 3), 255), f"{VP9} -pix_fmt yuv420p")
    (tmp_path / "list").write_text("file a.webm\nfile b.webm\n")
    ffmpeg("-f concat -i", tmp_path / "list", "-c copy", tmp_path / "both.webm")
    pixels = footage_of(tmp_path / "both.webm").reader(SIZE).frame(3)
    is_white = pixels[..., 0] > 127
    assert (is_white.any(axis=0).sum(), is_white.any(axis=1).sum()) == expected
    assert np.array_equal(is_white, is_white[::-1, ::-1])
    assert (pixels[..., 3] == 255).all()


def test_reading_on_and_small_steps_back_reuse_the_decoder_and_a_jump_seeks(clip):
    with footage_of(clip).reader((640, 320)) as reader:
        assert not decoders()
        reader.frame(0)
        first = decoders()
        for index in [1, 2, 5, 3, 2, 9, 14, 12]:
            assert number_of(reader.frame(index)) == index
        assert decoders() == first
        reader.frame(150)
        both = decoders()
        assert len(both - first) == 1
        for index in [15, 151, 16, 152, 17]:  # as in the cross-fade of a loop
            assert number_of(reader.frame(index)) == index
        assert decoders() == both
        for index in range(18, 90):
            reader.frame(index)
        assert decoders() == first
    assert not decoders()


def test_a_reader_that_is_dropped_closes_its_file(clip):
    reader = footage_of(clip).reader((640, 320))
    reader.frame(0)
    (thread,) = decoders()
    assert is_open(clip)
    del reader
    thread.join(30)
    assert not is_open(clip)


def test_memory_does_not_grow_while_a_long_video_plays(tmp_path):
    path = encode(tmp_path / "a.mp4", numbered(400))
    memory = []
    with footage_of(path).reader((640, 360)) as reader:
        for index in range(360):
            reader.frame(index)
            memory.append(psutil.Process().memory_info().rss)
    assert max(memory) - memory[30] < 20 * 640 * 360 * 4


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", H264),
        ("fast.mp4", f"{H264} -movflags faststart"),
        ("a.webm", VP9),
        ("a.mts", H264),
        ("a.avi", "-c:v mjpeg"),
    ],
)
def test_a_cut_file_is_refused_at_opening(tmp_path, name, options):
    whole = encode(tmp_path / name, numbered(COUNT), options).read_bytes()
    for share in (0.02, 0.8, 0.95):
        path = tmp_path / f"cut-{name}"
        path.write_bytes(whole[: int(share * len(whole))])
        with pytest.raises(InputError, match=rf"cut-{name}: .*cut short"):
            footage_of(path)


def test_damage_inside_a_file_is_an_error_when_it_is_reached(clip, tmp_path):
    data = bytearray(clip.read_bytes())
    data[-900:-600] = bytes([255]) * 300
    (tmp_path / "damaged.mp4").write_bytes(data)
    with pytest.raises(InputError, match=r"damaged\.mp4: is damaged"):
        shown(footage_of(tmp_path / "damaged.mp4"), np.arange(240) / 30)
    assert not decoders()


def test_a_file_without_a_picture_is_refused_with_the_reason(clip, tmp_path):
    ffmpeg("-f lavfi -i sine=d=0.1", tmp_path / "sound.mp4")
    (tmp_path / "notes.mp4").write_text("Not a video")
    for name, cause in [
        ("sound.mp4", "has sound but no"),
        ("notes.mp4", "is not an image"),
        ("gone.mp4", "No such file"),
    ]:
        with pytest.raises(InputError, match=f"{name}: {cause}"):
            footage_of(tmp_path / name)


@pytest.mark.parametrize("replace", [shutil.copyfile, shutil.move])
@pytest.mark.parametrize(("name", "options"), [("a.mp4", H264), ("a.gif", "")])
def test_a_file_that_changes_while_it_plays_is_an_error(tmp_path, name, options, replace):
    path = encode(tmp_path / name, numbered(COUNT), options)
    with footage_of(path).reader(SIZE) as reader:
        reader.frame(0)
        replace(encode(tmp_path / f"new-{name}", numbered(200)[100:], options), path)
        with pytest.raises(InputError, match="changed while"):
            reader.frame(10)


def test_the_default_video_track_is_played(tmp_path):
    first, second = (encode(tmp_path / f"{number}.mp4", [numbered(10)[number]] * 2) for number in (3, 7))
    both = "-map 0 -map 1 -c copy -disposition:v:0 0 -disposition:v:1 default"
    for name in ("both.mp4", "both.mkv"):
        ffmpeg("-i", first, "-i", second, both, tmp_path / name)
        assert shown(footage_of(tmp_path / name), [0]) == [7]


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264 -qp 1"), ("a.mpg", "mpeg2video -q 1 -bf 2")])
@pytest.mark.parametrize("order", ["tff", "bff"])
def test_each_field_of_interlaced_video_becomes_a_whole_frame(tmp_path, name, codec, order):
    fields = np.zeros((48, 32, 256, 3), np.uint8)
    for index, field in enumerate(fields):
        field[:, 4 * index + 8 : 4 * index + 32] = 255
    options = f"-vf interlace=scan={order}:lowpass=off -flags +ildct+ilme -c:v {codec} -g 6 -pix_fmt yuv420p"
    footage = footage_of(encode(tmp_path / name, fields, options, rate=50))
    assert footage.seconds == pytest.approx(48 / 50)
    with footage.reader(footage.size) as reader:
        frames = [reader.frame(footage.index_at(index / 50)) for index in range(48)]
    # The first and last frames lack a neighbour.
    assert np.array_equal(np.array(frames)[2:-2, ..., :3] > 127, fields[2:-2] > 127)
    for index in (12, 13, 14, 25, 26, 36, 41, 47):
        with footage.reader(footage.size) as reader:
            assert np.array_equal(reader.frame(index), frames[index])


def test_a_transparent_webm_can_be_read_in_any_order(tmp_path):
    frames = np.full((40, 32, 64, 4), 255, np.uint8)
    frames[..., 3] = numbered(40)[..., 0]
    footage = footage_of(encode(tmp_path / "a.webm", frames, f"{VP9} -pix_fmt yuva420p -g 8"))
    for index in (39, 0, 17, 24):
        with footage.reader(SIZE) as reader:
            assert number_of(reader.frame(index)[..., [3, 3]]) == index


def test_a_changed_file_is_opened_again_whatever_its_name(tmp_path):
    path = tmp_path / "-a: b%d é.png"
    for count in (10, 20):
        encode(tmp_path / "new.mp4", numbered(count)).replace(path)
        assert shown(footage_of(path), [99]) == [count - 1]


def test_closing_a_films_renderer_ends_its_decoders():
    with Renderer(build_scene(**FILM, size="64x36")) as renderer:
        renderer.frame(2.5)
        assert decoders()
    assert not decoders()


@pytest.mark.parametrize(
    "keys",
    [
        {"scale": 0.5},
        {"rotate": 20},
        {"enter": "zoom"},
        {"keyframe": [{"at": 1, "x": 0.7}]},
        {"mask": {"effect": "text"}},
    ],
    ids=lambda keys: next(iter(keys)),
)
def test_a_transformed_video_looks_like_the_same_still(tmp_path, keys):
    picture = np.random.default_rng(0).integers(0, 256, (4, 8, 3), np.uint8).repeat(8, axis=0).repeat(8, axis=1)
    Image.fromarray(picture).save(tmp_path / "a.png")
    encode(tmp_path / "a.mov", [picture], "-c:v png")
    frames = []
    for name in ("a.png", "a.mov"):
        layer = {"effect": "picture", "params": {"image": tmp_path / name}, **keys}
        with Renderer(build_scene("fill", size=SIZE, seconds=1, layer=[layer])) as renderer:
            frames.append(renderer.frame(0.3).astype(int))
    assert frames[0].std() > 10
    assert np.abs(frames[0] - frames[1]).mean() < 2


def test_a_renderer_never_mixes_two_versions_of_a_file(tmp_path):
    path = encode(tmp_path / "a.mp4", numbered(10))
    shot = {"effect": "picture", "params": {"image": path}, "seconds": 1}
    with Renderer(build_scene(shot=[shot, {"effect": "fill", "seconds": 1}, shot], size=SIZE)) as renderer:
        assert number_of(renderer.frame(0)) == 0
        encode(tmp_path / "b.mp4", numbered(60)[50:]).replace(path)
        with pytest.raises(LightrenderError, match="changed while"):
            renderer.frame(2)
