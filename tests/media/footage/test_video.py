import gc
import random
import subprocess
import sys
import time
import tracemalloc

import numpy as np
import psutil
import pytest
from clips import H264, SIZE, VP9, encode, ffmpeg, number_of, numbered
from lightrender import Renderer, build_scene
from lightrender.errors import InputError
from lightrender.media.footage import Footage, is_footage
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
    return {child.pid for child in psutil.Process().children() if "ffmpeg" in child.name()}


@pytest.mark.parametrize("name", STEADY)
def test_every_frame_shows_at_its_time_in_any_order(tmp_path, name):
    options, rate = STEADY[name]
    footage = Footage(encode(tmp_path / name, numbered(COUNT), options, rate))
    order = [*range(COUNT), 35, 36, 23, 12, 11, 59, 47, 0]
    assert shown(footage, [index / rate for index in order]) == order
    assert [footage.index_at((index + 0.9) / rate) for index in range(COUNT)] == list(range(COUNT))
    assert footage.seconds == pytest.approx(COUNT / rate, abs=0.002)
    assert footage.has_sound == ("sine" in options)
    assert not footage.has_alpha


@pytest.mark.parametrize(("name", "options"), [("a.mp4", B_FRAMES), ("a.webm", f"{VP9} -pix_fmt yuv420p -g 12")])
def test_a_variable_rate_goes_by_the_timestamps(tmp_path, name, options):
    uneven = "-vf settb=1/1000,setpts=N*N+7*N -fps_mode passthrough -enc_time_base 1/1000"
    footage = Footage(encode(tmp_path / name, numbered(40), f"{uneven} {options}"))
    starts = [(index * index + 7 * index) / 1000 for index in range(40)]
    order = random.Random(1).sample(range(1, 40), 12)
    assert shown(footage, [starts[index] for index in order]) == order
    assert [footage.index_at(start - 0.001) for start in starts[1:]] == list(range(39))


def test_an_edit_list_hides_the_frames_that_were_trimmed(clip, tmp_path):
    ffmpeg("-ss 0.5 -i", clip, "-c copy", tmp_path / "trimmed.mp4")  # between two key frames
    footage = Footage(tmp_path / "trimmed.mp4")
    order = [0, 1, 100, 8, 9, 224, 3]
    assert shown(footage, [index / 30 for index in order]) == [15 + index for index in order]
    assert footage.seconds == pytest.approx(7.5)


def test_a_picture_that_starts_after_its_sound_waits_for_it(clip, tmp_path):
    ffmpeg("-itsoffset 0.5 -i", clip, "-f lavfi -i sine=d=1 -c:v copy", tmp_path / "late.mp4")
    assert shown(Footage(tmp_path / "late.mp4"), [0, 0.5, 1]) == [0, 0, 15]


def test_it_holds_or_repeats_after_its_end(tmp_path):
    footage = Footage(encode(tmp_path / "a.webm", numbered(20), VP9))  # 666.7 ms, which WebM rounds
    assert shown(footage, [-1, 20 / 30, 1000]) == [0, 19, 19]
    frames = range(-40, 18000, 7)
    assert [footage.index_at(frame / 30, repeat=True) for frame in frames] == [frame % 20 for frame in frames]


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_it_is_upright_and_has_square_pixels(tmp_path, turns):
    picture = np.zeros((32, 32, 3), np.uint8)
    picture[:16, :16] = 255
    encode(tmp_path / "wide.mp4", [picture], f"-vf setsar=2 {H264}")
    ffmpeg(f"-display_rotation {90 * turns} -i", tmp_path / "wide.mp4", "-c copy", tmp_path / "turned.mp4")
    expected = np.rot90(picture.repeat(2, axis=1), turns)[..., 0]
    footage = Footage(tmp_path / "turned.mp4")
    assert footage.size == expected.shape[::-1]
    assert np.array_equal(footage.reader(footage.size).frame(0)[..., 0] > 127, expected > 127)


@pytest.mark.parametrize("size", [(33, 17), (101, 50)])
def test_odd_sides_keep_their_last_row_and_column(tmp_path, size):
    picture = np.full((17, 33, 3), 40, np.uint8)
    picture[-1], picture[:, -1] = 200, 200
    footage = Footage(encode(tmp_path / "odd.webm", [picture], f"{VP9} -pix_fmt yuv420p -lossless 1"))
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
    with Footage(tmp_path / "both.webm").reader(SIZE) as reader:
        order = [*range(20), 2]
        assert [number_of(reader.frame(index)) for index in order] == order


def test_going_on_and_small_steps_back_use_one_decoder_and_a_jump_seeks(clip):
    with Footage(clip).reader((640, 320)) as reader:
        assert not decoders()
        reader.frame(0)
        first = decoders()
        for index in [1, 2, 5, 3, 2, 9, 14, 12]:
            assert number_of(reader.frame(index)) == index
        assert decoders() == first
        reader.frame(200)
        assert len(decoders() - first) == len(decoders()) == 1
    assert not decoders()


def test_no_decoder_outlives_its_reader_or_the_program(clip):
    reader = Footage(clip).reader((640, 320))
    reader.frame(0)
    del reader
    gc.collect()
    assert not decoders()
    program = (
        "import sys, pathlib, psutil; from lightrender.media.footage import Footage;"
        "reader = Footage(pathlib.Path(sys.argv[1])).reader((640, 320)); reader.frame(0);"
        "print(psutil.Process().children()[0].pid)"
    )
    assert not psutil.pid_exists(int(subprocess.check_output([sys.executable, "-c", program, clip])))


def settled_memory(process):
    """A decoder reads ahead, and grows until its queues are full."""
    earlier = None
    while (now := process.memory_info().rss) != earlier:
        earlier = now
        time.sleep(0.3)
    return now


def test_ten_times_the_length_takes_no_more_memory(tmp_path):
    def peak(count):
        path = encode(tmp_path / f"{count}.mp4", numbered(count + 40))
        tracemalloc.start()
        with Footage(path).reader((640, 360)) as reader:
            for index in range(count):
                reader.frame(index)
            ours = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            return ours + settled_memory(psutil.Process(*decoders()))

    assert peak(300) < 1.1 * peak(30)


@pytest.mark.parametrize(
    ("name", "options"), [("a.mp4", H264), ("fast.mp4", f"{H264} -movflags faststart"), ("a.webm", VP9)]
)
def test_a_cut_file_is_refused_at_opening(tmp_path, name, options):
    whole = encode(tmp_path / name, numbered(COUNT), options).read_bytes()
    for share in (0.02, 0.8, 0.95):
        path = tmp_path / f"cut-{name}"
        path.write_bytes(whole[: int(share * len(whole))])
        assert is_footage(path)
        with pytest.raises(InputError, match=rf"cut-{name}: .*cut short"):
            Footage(path)


def test_damage_inside_a_file_is_an_error_when_it_is_reached(clip, tmp_path):
    data = bytearray(clip.read_bytes())
    data[-900:-600] = bytes([255]) * 300
    (tmp_path / "damaged.mp4").write_bytes(data)
    with pytest.raises(InputError, match=r"damaged\.mp4: is damaged"):
        shown(Footage(tmp_path / "damaged.mp4"), np.arange(240) / 30)
    assert not decoders()


def test_other_files_are_refused_by_name(clip, tmp_path):
    ffmpeg("-f lavfi -i sine=d=0.1", tmp_path / "sound.mp4")
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile clip.mp4\n")
    (tmp_path / "clip.mp4").write_bytes(clip.read_bytes())
    for name, cause in [("sound.mp4", "has no picture"), ("list.mp4", "is not footage"), ("gone.mp4", "No such file")]:
        with pytest.raises(InputError, match=f"{name}: {cause}"):
            Footage(tmp_path / name)


def test_a_changed_file_is_opened_again_whatever_its_name(tmp_path):
    path = tmp_path / "-a: b%d é.png"
    for count in (10, 20):
        encode(tmp_path / "new.mp4", numbered(count)).replace(path)
        assert is_footage(path)
        assert shown(Footage(path), [99]) == [count - 1]


def test_closing_a_films_renderer_ends_its_decoders():
    with Renderer(build_scene(**FILM, size="64x36")) as renderer:
        renderer.frame(2.5)
        assert decoders()
    assert not decoders()
