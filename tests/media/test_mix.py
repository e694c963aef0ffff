import struct
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from clips import H264, VP9, encode, ffmpeg, numbered
from lightrender.errors import InputError
from lightrender.media.identify import identify
from lightrender.media.mix import RATE, Track, mix
from lightrender.media.sound_file import BLOCK_SAMPLES, CACHED_BLOCKS, SoundDecoder, open_sound, sound_seconds
from lightrender.scene.paths import confined_to


def wav(path, samples, rate=RATE, speakers=0):
    """`speakers` is the WAV channel mask. 0 means that the layout is not stated."""
    data = np.asarray(samples, "<f4").reshape(len(samples), -1)
    channels = data.shape[1]
    floats = bytes.fromhex("0300000000001000800000aa00389b71")
    layout = struct.pack("<2H2I4HI", 0xFFFE, channels, rate, 4 * channels * rate, 4 * channels, 32, 22, 32, speakers)
    content = b"WAVEfmt \x28\0\0\0" + layout + floats + b"data" + struct.pack("<I", data.nbytes) + data.tobytes()
    path.write_bytes(b"RIFF" + struct.pack("<I", len(content)) + content)
    return path


def tone(hertz, seconds, level=0.5):
    return level * np.sin(2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE)


def beeps(seconds, times, rate=44100, width=0.001, hertz=1000):
    samples = np.zeros(round(seconds * rate))
    around = np.arange(-round(4 * width * rate), round(4 * width * rate))
    for time in times:
        samples[round(time * rate) + around] = np.exp(-((around / rate / width) ** 2)) * np.cos(
            2 * np.pi * hertz * around / rate
        )
    return 0.8 * samples


def heard_at(sound):
    """The time of the sound's centre of energy, in seconds."""
    energy = sound[:, 0].astype(float) ** 2
    return np.average(np.arange(len(sound)), weights=energy) / RATE


@pytest.fixture
def mixed(tmp_path):
    def run(tracks, seconds):
        path = tmp_path / "mix.wav"
        mix(tracks, seconds, path)
        sound = np.frombuffer(ffmpeg("-i", path, "-f f32le -"), "<f4").reshape(-1, 2)
        path.unlink()
        assert len(sound) == round(seconds * RATE)
        return sound

    return run


@pytest.fixture
def noise():
    return np.random.default_rng(0).uniform(-1, 1, (3 * RATE, 2)).astype(np.float32)


def test_one_track_is_placed_to_the_sample_and_otherwise_untouched(tmp_path, mixed, noise):
    file = wav(tmp_path / "a: b.wav", noise)
    expected = np.zeros((round(2.3456 * RATE), 2), np.float32)
    expected[12000:72000] = noise[108000 - 48000 : 120000]
    assert np.array_equal(mixed([Track(file, at=0.25, start=1.25, seconds=1.25)], 2.3456), expected)
    late = mixed([Track(file, at=-2, start=0.5)], 1)
    assert np.array_equal(late[:24000], noise[120000:])
    assert not late[24000:].any()


def test_tracks_outside_the_clip_or_their_file_are_silent(tmp_path, mixed, noise):
    file = wav(tmp_path / "a.wav", noise)
    tracks = [Track(file, start=50), Track(file, start=-50), Track(file, speed=0), Track(tmp_path / "unopened", at=2)]
    assert not mixed(tracks, 1).any()


def test_tracks_add_up_under_their_envelopes(tmp_path, mixed):
    file = wav(tmp_path / "a.wav", np.full(2 * RATE, 0.4))
    fade, half = ((0.5, 0), (1.5, 1)), ((0, 0.5),)
    sound = mixed([Track(file, gains=(fade, half)), Track(file, at=1.25)], 2)
    times = np.array([0.25, 0.75, 1, 1.25, 1.75])
    np.testing.assert_allclose(sound[(times * RATE).astype(int)].T, [[0, 0.05, 0.1, 0.55, 0.6]] * 2, atol=1e-6)


@pytest.mark.parametrize("length", [7, 11111, 70001])
def test_a_file_repeats_sample_for_sample(tmp_path, mixed, noise, length):
    sound = mixed([Track(wav(tmp_path / "a.wav", noise[:length]), start=1.3, repeat=True)], 2)
    assert np.array_equal(sound, noise[(62400 + np.arange(len(sound))) % length])


@pytest.mark.parametrize(("rate", "speed"), [(44100, 1), (8000, 1), (96000, 1), (22051, 1), (44100, 1.37)])
def test_a_repeat_equals_the_file_joined_to_itself_at_any_rate(tmp_path, mixed, noise, rate, speed):
    loop = noise[:11111] / 3
    joined = mixed([Track(wav(tmp_path / "joined.wav", np.tile(loop, (20, 1)), rate), speed=speed)], 2)
    assert np.array_equal(mixed([Track(wav(tmp_path / "a.wav", loop, rate), speed=speed, repeat=True)], 2), joined)


@pytest.mark.parametrize(
    "encoding",
    ["a.m4a", "a.mp3", "a.webm", "-c:a libvorbis a.webm", "a.opus", "a.ogg", "a.flac", "-c:a alac a.m4a", "a.aiff"],
)
def test_a_compressed_file_repeats_with_its_exact_length(tmp_path, mixed, encoding):
    """The file holds whole cycles of a tone, so the repeats join into one steady tone."""
    *options, name = encoding.split()
    ffmpeg("-i", wav(tmp_path / "source.wav", tone(400, 0.51)), *options, tmp_path / name)
    sound = mixed([Track(tmp_path / name, repeat=True)], 3)[:, 0]
    error = (sound - tone(400, 3)).reshape(-1, 240)
    assert np.sqrt((error**2).mean(axis=1)).max() < 0.1
    assert sound_seconds(tmp_path / name) == pytest.approx(0.51, abs=1e-6)


@pytest.mark.parametrize(
    "encoding", ["a.aac", "-write_xing 0 a.mp3", "-c:a aac a.mka", "-movflags frag_keyframe+empty_moov a.m4a", "a.ac3"]
)
def test_a_file_that_does_not_state_its_padding_repeats_with_no_gap(tmp_path, mixed, encoding):
    *options, name = encoding.split()
    ffmpeg("-i", wav(tmp_path / "source.wav", tone(400, 0.51)), *options, tmp_path / name)
    sound = mixed([Track(tmp_path / name, repeat=True)], 2)[:, 0]
    assert np.abs(sound).reshape(-1, 120).max(axis=1).min() > 0.2


def test_the_length_in_apples_tag_is_used(tmp_path):
    tag = f"iTunSMPB=00000000 00000400 00000240 {23500:016X}"
    source = wav(tmp_path / "source.wav", tone(400, 0.5))
    ffmpeg("-i", source, "-movflags use_metadata_tags -metadata", Path(tag), tmp_path / "a.m4a")  # a Path is not split
    assert sound_seconds(tmp_path / "a.m4a") == 23500 / RATE


def test_the_default_track_plays(tmp_path, mixed):
    inputs = ["-i", wav(tmp_path / "a.wav", tone(400, 1)), "-i", wav(tmp_path / "b.wav", tone(900, 1))]
    file = encode(tmp_path / "picture.mp4", numbered(30))
    ffmpeg(*inputs, "-i", file, "-map 2 -map 0 -map 1 -disposition:a:0 0 -disposition:a:1 default", tmp_path / "a.mp4")
    assert np.abs(np.fft.rfft(mixed([Track(tmp_path / "a.mp4")], 1)[:, 0])).argmax() == 900


def test_a_file_is_read_in_any_order(tmp_path):
    length = (CACHED_BLOCKS + 30) * BLOCK_SAMPLES
    ramp = np.linspace(-1, 1, length, dtype=np.float32)
    decoder = SoundDecoder(open_sound(wav(tmp_path / "a.wav", ramp)))
    for first in [length - 50000, 100, *range(0, length - 50000, 50000), 7]:
        assert np.array_equal(decoder.read(first, 50000)[:, 1], ramp[first : first + 50000])


def test_a_stream_whose_rate_and_layout_change_keeps_its_pitch(tmp_path, mixed):
    source = wav(tmp_path / "a.wav", tone(900, 1))
    parts = (ffmpeg("-i", source, options, "-f adts -") for options in ("-ar 48000", "-ar 32000 -ac 2"))
    (tmp_path / "a.aac").write_bytes(b"".join(parts))
    sound = mixed([Track(tmp_path / "a.aac")], 2)[:, 0]
    assert [np.abs(np.fft.rfft(half)).argmax() for half in np.split(sound, 2)] == [900, 900]


@pytest.mark.parametrize(
    "encoding",
    [
        *("a.wav", "-rf64 always a.wav", "a.mp3", "-q:a 4 a.mp3", "a.flac", "a.aiff", "a.caf", "a.w64", "a.webm"),
        "-movflags faststart a.m4a",
    ],
)
def test_a_cut_file_is_refused(tmp_path, noise, encoding):
    *options, name = encoding.split()
    ffmpeg("-i", wav(tmp_path / "source.wav", noise / 2), *options, file := tmp_path / name)
    open_sound(file)
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 9 // 10])
    with pytest.raises(InputError, match=f"{name}: is cut short"):
        open_sound(file)


@pytest.mark.parametrize("placeholder", [0, 0x7FFFF000, 0xFFFFFFFF])
def test_a_streamed_wav_with_placeholder_sizes_plays(tmp_path, placeholder):
    content = bytearray(ffmpeg("-i", wav(tmp_path / "source.wav", tone(400, 0.5)), "-f wav -"))
    for offset in (4, content.index(b"data") + 4):
        content[offset : offset + 4] = struct.pack("<I", placeholder)
    (tmp_path / "a.wav").write_bytes(content)
    assert sound_seconds(tmp_path / "a.wav") == 0.5


def test_mp3s_with_a_misleading_header_or_stray_tags_play(tmp_path, mixed, noise):
    source = wav(tmp_path / "source.wav", np.r_[np.zeros((RATE, 2)), noise[:RATE] / 2])
    ffmpeg("-i", source, tmp_path / "whole.mp3")
    whole = (tmp_path / "whole.mp3").read_bytes()
    files = {
        "variable-rate-with-no-header.mp3": (ffmpeg("-i", source, "-q:a 2 -f mp3 -"), 2),
        "joined.mp3": (whole + whole, 4),
        "tagged.mp3": (whole + b"APETAGEX" + bytes(20000), 2),
    }
    for name, (content, seconds) in files.items():
        (tmp_path / name).write_bytes(content)
        assert sound_seconds(tmp_path / name) == pytest.approx(seconds, abs=0.12)
        assert mixed([Track(tmp_path / name, start=seconds - 0.5)], 0.4).std() > 0.1


def earlier(track, seconds):
    gains = tuple(tuple((time - seconds, gain) for time, gain in envelope) for envelope in track.gains)
    return replace(track, at=track.at - seconds, gains=gains)


@pytest.mark.parametrize("seed", range(4))
def test_any_stretch_of_a_clipping_mix_equals_that_stretch_of_the_whole(tmp_path, mixed, noise, seed):
    random = np.random.default_rng(seed)
    ffmpeg("-i", wav(tmp_path / "source.wav", noise / 2, 44100), tmp_path / "a.m4a")
    files = [tmp_path / "a.m4a", wav(tmp_path / "a.wav", tone(61, 0.7, 0.9)), wav(tmp_path / "b.wav", tone(440, 9))]
    tracks = [
        Track(
            file,
            at=random.uniform(0, 3),
            speed=random.choice([1, 0.83, 2.1]),
            repeat=True,
            gains=(tuple(zip(np.sort(random.uniform(0, 9, 4)), random.uniform(0, 3, 4) ** 2, strict=True)),),
        )
        for file in files[seed % 3 :]
    ]
    whole = mixed(tracks, 9)
    assert 0.99 < np.abs(whole).max() <= 1
    for first in random.integers(0, 8 * RATE, 3):
        stretch = mixed([earlier(track, first / RATE) for track in tracks], 1)
        np.testing.assert_allclose(stretch, whole[first : first + RATE], atol=1e-6)


@pytest.mark.parametrize("suffix", [".mp3", ".m4a", ".opus", ".ogg", ".flac", ".webm"])
def test_encoder_priming_and_padding_are_left_out(tmp_path, mixed, suffix):
    file = tmp_path / f"a{suffix}"
    ffmpeg("-i", wav(tmp_path / "a.wav", beeps(3, [2.5]), 44100), file)
    assert heard_at(mixed([Track(file, at=0.1, start=2.2)], 0.6)) == pytest.approx(0.4, abs=0.001)
    assert sound_seconds(file) == pytest.approx(3, abs=1e-6)


@pytest.mark.parametrize("speed", [0.001, 0.0123456, 0.999, 1, 1.00001, 7.654321, 99.9])
def test_no_speed_drifts_by_10_ms_in_ten_minutes(tmp_path, mixed, speed):
    """Played for a hundredth of that time, and held to a hundredth of that error."""
    rate = int(np.clip(8000 / speed, 200, 192000))
    beep = round(6 * speed * rate) / rate
    samples = beeps(7 * speed, [beep], rate, width=0.05 * speed, hertz=0)
    sound = mixed([Track(wav(tmp_path / "a.wav", samples, rate), speed=speed)], 6.5)
    assert heard_at(sound) == pytest.approx(beep / speed, abs=0.0001)


def test_ten_minutes_of_repeats_stay_on_time(tmp_path, mixed):
    """The sound of footage repeats with its picture, whose length is no whole number of samples."""
    sound = wav(tmp_path / "a.wav", beeps(1, [0.5]), 44100)
    picture = encode(tmp_path / "picture.mp4", numbered(31), rate="30000/1001")
    ffmpeg("-i", picture, "-i", sound, "-c copy", tmp_path / "a.mov")
    track = Track(tmp_path / "a.mov", at=-598, repeat=True)
    assert heard_at(mixed([track], 2)[RATE:]) == pytest.approx(579 * 31 * 1001 / 30000 + 0.5 - 599, abs=0.001)


def test_memory_does_not_grow_with_length_or_the_number_of_tracks(tmp_path):
    def peak(seconds, count):
        file = wav(tmp_path / "a.wav", tone(100, seconds, 0.6))
        tracemalloc.start()
        mix([Track(file)] * count, seconds, tmp_path / "mix.wav")
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(100, 3) < 1.1 * peak(50, 2)


@pytest.mark.parametrize("speed", [0.5, 1.37, 3])
def test_speed_changes_the_pitch_cleanly(tmp_path, mixed, speed):
    too_high = tone(19999, 2, 0.3) if speed == 3 else 0  # unfiltered, this would alias into the audible range
    sound = mixed([Track(wav(tmp_path / "a.wav", tone(1000, 2) + too_high), speed=speed)], 0.5)
    np.testing.assert_allclose(sound[500:, 0], tone(1000 * speed, 0.5)[500:], atol=0.002)


@pytest.mark.parametrize(
    ("name", "codec", "picture_delay", "sound_delay"),
    [("a.mp4", H264, 0, 0.4), ("a.mov", H264, 0.04, 0), ("a.webm", VP9, 0.4, 0), ("a.mkv", f"{H264} -c:a aac", 0, 0)],
)
def test_the_sound_of_footage_is_in_sync_with_its_picture(tmp_path, mixed, name, codec, picture_delay, sound_delay):
    """Frames 5 and 60 each begin with a beep."""
    picture = encode(tmp_path / "picture.mp4", numbered(65), rate=5)
    sound = wav(tmp_path / "a.wav", beeps(13, np.array([1, 12]) + picture_delay - sound_delay, 8000), 8000)
    inputs = [f"-itsoffset {picture_delay} -i", picture, f"-itsoffset {sound_delay} -i", sound]
    ffmpeg(*inputs, codec, "-g 5 -fps_mode passthrough -enc_time_base:v 1/1000 -output_ts_offset 3", tmp_path / name)
    footage = identify(tmp_path / name).footage
    for start, frame in [(0, 5), (11, 60)]:
        time = start + heard_at(mixed([Track(tmp_path / name, start=start)], 2))
        assert [footage.index_at(time + off) for off in (-0.003, 0.003)] == [frame - 1, frame]


HALF = 0.5**0.5


@pytest.mark.parametrize(
    ("speakers", "left", "right"),
    [
        (0, [1], [1]),
        (0x1, [1], [1]),  # one channel, which is called the left
        (0x3F, [1, 0, HALF, 0, HALF, 0], [0, 1, HALF, 0, 0, HALF]),  # 5.1
        (0x25, [1, HALF, 0], [0, HALF, HALF]),  # left, centre and back right
        (0, [1, 0, HALF, 0, HALF, 0], [0, 1, HALF, 0, 0, HALF]),  # six channels with no layout are 5.1
        (0x63F, [1, 0, HALF, 0, HALF, 0, HALF, 0], [0, 1, HALF, 0, 0, HALF, 0, HALF]),  # 7.1
        (0, [0.2, 0] * 4 + [0.2], [0, 0.25] * 4 + [0]),
    ],
)
def test_any_layout_becomes_stereo(tmp_path, mixed, speakers, left, right):
    one_after_another = np.eye(len(left)).repeat(480, axis=0) / 2
    file = wav(tmp_path / "a.wav", one_after_another, speakers=speakers)
    np.testing.assert_allclose(2 * mixed([Track(file)], len(left) / 100)[240::480].T, [left, right], atol=1e-4)


def test_a_sum_that_would_clip_is_turned_down_without_distortion(tmp_path, mixed):
    file = wav(tmp_path / "a.wav", tone(100, 3, 0.9))
    sound = mixed([Track(file), Track(file, at=1, seconds=0.5)], 3)[:, 0]
    alone = tone(100, 3, 0.9).astype(np.float32)
    assert np.abs(sound).max() <= 1
    np.testing.assert_allclose(sound[RATE + 480 : RATE + 23000], tone(100, 3, 1)[480:23000], atol=0.01)
    assert np.abs(np.diff(sound)).max() < 1.1 * np.abs(np.diff(tone(100, 1, 1))).max()
    assert np.array_equal(sound[: RATE - 2400], alone[: RATE - 2400])
    assert np.array_equal(sound[2 * RATE :], alone[2 * RATE :])


def test_a_file_without_sound_is_refused_by_name(tmp_path):
    encode(tmp_path / "silent.mp4", numbered(2))
    wav(tmp_path / "a.wav", tone(100, 0.1))
    (tmp_path / "text.mp3").write_text("not sound")
    (tmp_path / "list.mp3").write_text("ffconcat version 1.0\nfile a.wav\n")
    for name in ("silent.mp4", "text.mp3", "list.mp3", "gone.mp3"):
        with pytest.raises(InputError, match=name):
            open_sound(tmp_path / name)


@pytest.mark.parametrize("opening", [open_sound, identify])
def test_a_file_outside_the_root_is_refused_even_if_it_was_opened_before(tmp_path, opening):
    file = encode(tmp_path / "a.mp4", numbered(2), f"-f lavfi -i sine=d=0.1 {H264}")
    (tmp_path / "root").mkdir()
    opening(file)
    with confined_to(tmp_path / "root"), pytest.raises(InputError, match="outside"):
        opening(file)
