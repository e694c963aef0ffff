"""The contents of channels (words, logos, footage, cube maps, volumes and sound), and their generated stand-ins."""

import json
import struct
import wave
from pathlib import Path

import numpy as np
import pytest
from clips import encode, number_of, numbered
from lightrender import Renderer
from lightrender.effects import effect_class
from lightrender.effects.shader.inputs.analyser import READS_PER_SECOND, SAMPLE_RATE
from lightrender.media.ffmpeg import run_ffmpeg, url_of
from PIL import Image
from shader_support import SHOW, SIZE, assert_same, export, image, photo, refusal, shader, write
from support import decode, most_difference
from webgl import data_url

LOGO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M1 1h4v2h-2v2h-2z" fill="#f00"/></svg>'
DIRECTION = """vec2 angles = (P / iResolution.xy - 0.5) * vec2(6.283, 3.141);
    vec3 direction = vec3(sin(angles.x) * cos(angles.y), sin(angles.y), -cos(angles.x) * cos(angles.y));"""
PANORAMA = image(DIRECTION + "O = textureLod(iChannel0, direction, 0.0);")
SLICES = image("O = textureLod(iChannel0, vec3(1.3 * P / iResolution.xy, P.x / 40.0), 0.0);")


def showing(**settings):
    return shader(write("show.frag", SHOW), **settings)


def exported(code, kind, path="", sampler=None, **settings):
    entry = {"channel": 0, "type": kind, "filepath": path, "sampler": sampler or {}}
    return shader(export({"code": code, "inputs": [entry]}), **settings)


def input_names(scene):
    return sorted(path.name for path in effect_class("shader").input_files(scene.tree()))


def write_sound(name, samples):
    with wave.open(name, "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(np.rint(32767 * samples).astype("<i2").tobytes())


def heard(path):
    data, _ = run_ffmpeg(["-i", url_of(Path(path)), "-ar", str(SAMPLE_RATE), "-f", "f32le", "-"])
    return np.frombuffer(data, "<f4").reshape(-1, 2)


def test_a_logo_is_centred_upright_and_white_or_its_own_colour(draw):
    settings = {"logo": write("logo.svg", LOGO), "mark_size": 0.5, "size": "40x40", "transparent": True}
    pixels = draw(showing(channel0="logo", **settings))
    rows, columns = np.nonzero(pixels[..., 3] > 127)
    assert (rows.min(), rows.max(), columns.min(), columns.max()) == (10, 29, 10, 29)
    assert pixels[[14, 25], 25].tolist() == [[255, 255, 255, 255], [0, 0, 0, 0]]
    assert draw(showing(logo_colors=True, **settings))[14, 25].tolist() == [255, 0, 0, 255]
    assert input_names(showing(**settings)) == ["logo.svg", "show.frag"]


def test_a_word_and_a_logo_can_have_separate_channels_or_share_one(draw):
    code = image("vec2 uv = P / iResolution.xy; O = vec4(texture(iChannel0, uv).a, texture(iChannel1, uv).a, 0, 1);")
    material = {"word": "Hi", "logo": write("logo.svg", LOGO)}
    apart = draw(shader(write("a.frag", code), channel0="word", channel1="logo", **material))
    assert np.array_equal(apart[..., 0], draw(showing(word="Hi"))[..., 0])
    assert np.array_equal(apart[..., 1], draw(showing(logo="logo.svg"))[..., 0])
    lock_up = draw(showing(**material))[..., 0]
    assert lock_up.max() == 255
    assert min(most_difference(lock_up, apart[..., side]) for side in (0, 1)) > 200


def test_an_image_is_fitted_to_the_frame(draw):
    pixels = photo(size=(96, 36))
    assert np.array_equal(draw(showing(image="photo.png")), pixels[:, 16:80])
    assert np.array_equal(draw(showing(image="photo.png", channel0="image", focus=1)), pixels[:, 32:])
    contained = draw(showing(image="photo.png", fit="contain", transparent=True))
    assert np.flatnonzero(contained[:, 0, 3]).tolist() == list(range(6, 30))


def test_missing_artwork_is_refused_and_unused_artwork_gets_a_notice(cli, draw, caplog):
    assert "Give it with --logo" in refusal(cli, write("a.frag", SHOW), "--channel0", "logo")
    draw(shader(write("b.frag", image("O = vec4(1);")), word="Hi"))
    assert "no free channel for the word" in caplog.text


def test_footage_plays_by_the_scenes_time(draw):
    encode(Path("clip.mp4"), numbered(20), rate=10)
    for settings in ({"channel0": "clip.mp4"}, {"image": "clip.mp4", "size": "64x32"}):
        assert [number_of(draw(showing(**settings), time)) for time in (1.25, 0.3, 9)] == [12, 3, 19]
        assert number_of(draw(showing(repeat=True, **settings), 2.5)) == 5
        assert not effect_class("shader").closes_loop(showing(**settings).tree())
    code = image("O = vec4(iChannelTime[0] * 100.0, iChannelResolution[0].xy, 255) / 255.0;")
    assert draw(shader(write("a.frag", code), channel0="clip.mp4", repeat=True), 2.5)[0, 0].tolist() == [50, 64, 32]


@pytest.fixture
def faces():
    names = ["sky.png", *(f"sky_{index}.png" for index in range(1, 6))]
    y, x = np.mgrid[:16, :16]
    for index, name in enumerate(names):
        Image.fromarray(np.dstack([12 * x, 12 * y, 0 * x + 40 * index]).astype(np.uint8)).save(name)
    return names


def test_a_cube_maps_faces_match_webgl(draw, webgl, faces):
    channel = {"faces": [data_url(name) for name in faces], "filter": "linear"}
    reference = webgl.frame([{"code": PANORAMA, "channels": {0: channel}}], SIZE, [{}])
    made = shader(write("a.frag", PANORAMA), channel0="sky.png,kind=cube")
    assert_same(draw(made), reference)
    assert input_names(made) == ["a.frag", *faces]
    assert_same(draw(exported(PANORAMA, "cubemap", "/media/a/sky.png", {"vflip": "false"}, media=".")), reference)
    Image.fromarray(np.hstack([Image.open(name) for name in faces])).save("strip.png")
    assert_same(
        draw(shader(write("a.frag", "uniform samplerCube iChannel0;" + PANORAMA), channel0="strip.png")), reference
    )
    assert_same(draw(exported(PANORAMA, "cubemap", "sky.png", {"vflip": "true"}, media="."))[::-1], reference)


def test_a_panorama_becomes_a_cube_map(draw):
    y, x = np.mgrid[:144, :256]
    across, down = 2 * np.pi * (x + 0.5) / 256, np.pi * (y + 0.5) / 144
    smooth = 127.5 + 120 * np.dstack([np.sin(across) * np.sin(down), np.cos(down), np.cos(across) * np.sin(down)])
    Image.fromarray(np.rint(smooth).astype(np.uint8)).save("round.png")
    assert_same(draw(shader(write("a.frag", PANORAMA), channel0="round.png,kind=cube", size="256x144")), smooth)


def test_a_volume_matches_webgl(draw, webgl):
    voxels = np.random.default_rng(0).integers(64, 192, (3, 4, 5, 4), np.uint8)
    Path("noise.bin").write_bytes(struct.pack("<4s3IBBH", b"BIN\0", 5, 4, 3, 4, 0, 0) + voxels.tobytes())
    channel = {"voxels": voxels.ravel().tolist(), "size": [5, 4, 3], "filter": "linear", "wrap": "repeat"}
    reference = webgl.frame([{"code": SLICES, "channels": {0: channel}}], SIZE, [{}])
    assert_same(draw(shader(write("a.frag", SLICES), channel0="noise.bin")), reference)


def test_a_column_of_slices_becomes_a_volume(draw):
    slices = np.arange(24, dtype=np.uint8).reshape(2, 2, 2, 3)
    Image.fromarray(np.vstack(slices)).save("slices.png")
    code = image("O = texelFetch(iChannel0, ivec3(0, 1, 1), 0);")
    assert draw(shader(write("a.frag", code), channel0="slices.png,kind=volume"))[0, 0].tolist() == [18, 19, 20]


def test_incomplete_or_oversized_cube_maps_and_volumes_are_refused(cli, faces):
    Path("sky_3.png").unlink()
    assert "sky_3.png: no such file" in refusal(cli, write("a.frag", PANORAMA), "--channel0", "sky.png,kind=cube")
    Path("cut.bin").write_bytes(struct.pack("<4s3IBBH", b"BIN\0", 5, 4, 3, 4, 0, 0) + b"abc")
    assert "cut short" in refusal(cli, write("a.frag", SLICES), "--channel0", "cut.bin")
    Path("vast.bin").write_bytes(struct.pack("<4s3IBBH", b"BIN\0", 2**31, 4, 3, 4, 0, 0))
    assert "the limit is 256" in refusal(cli, "a.frag", "--channel0", "vast.bin")


def test_a_cubemap_pass_is_drawn_and_can_read_itself(draw):
    cube = """void mainCubemap(out vec4 O, in vec2 P, in vec3 origin, in vec3 direction) {
        O = texture(iChannel0, direction) + vec4(0.25 + 0.25 * direction, 0) * iResolution.y / 1024.0;
    }"""
    reads = [{"channel": 0, "type": "cubemap", "id": "4dX3Rr", "sampler": {"filter": "linear", "vflip": "true"}}]
    source = export({"code": PANORAMA, "inputs": reads}, {"type": "cubemap", "code": cube, "inputs": reads})
    two_steps = draw(shader(source), 1 / 60)
    assert_same(two_steps, draw(shader(write("b.frag", image(DIRECTION + "O.rgb = 0.5 + 0.5 * direction;")))))


def test_a_cubemap_pass_keeps_the_pixels_that_it_discards(draw):
    cube = (
        "void mainCubemap(out vec4 O, vec2 P, vec3 origin, vec3 direction) { if (iFrame > 0) discard; O = vec4(0.2); }"
    )
    made = shader(write("a.frag", PANORAMA), channel0="cube-a", cube_a=write("cube.frag", cube))
    assert (draw(made, 2 / 60) == 51).all()


def test_an_isf_file_imports_a_cube_map(draw, faces):
    header = json.dumps({"IMPORTED": {"sky": {"TYPE": "cube", "PATH": faces[::-1]}}})
    code = f"/*{header}*/ void main() {{ gl_FragColor = textureCube(sky, vec3(0, 1, 0)); }}"
    assert draw(shader(write("a.fs", code)))[0, 0, 2] == 40 * 3


def test_the_sound_texture_matches_web_audio(draw, webgl):
    time = np.arange(SAMPLE_RATE) / SAMPLE_RATE
    hiss = np.random.default_rng(0).uniform(-0.02, 0.02, SAMPLE_RATE)
    samples = np.rint(32767 * (0.4 * np.sin(2 * np.pi * 3000 * time**2) * np.cos(9 * time) + hiss)) / 32767
    write_sound("chirp.wav", samples)
    # Web Audio can be stopped only between blocks of 128 samples. So each read's window is played to it in turn.
    ends = np.arange(1, 48) * SAMPLE_RATE // READS_PER_SECOND
    seen = np.concatenate([np.pad(samples, (2048, 0))[end : end + 2048] for end in ends])
    reads = [2048 * count for count in range(1, len(ends) + 1)]
    spectrum, wave = webgl.analysed(np.pad(seen, (0, 256)), SAMPLE_RATE, reads)
    code = image("O = texelFetch(iChannel0, ivec2(P), 0);")
    ours = draw(shader(write("a.frag", code), channel0="chirp.wav", size="512x2"), 47 / READS_PER_SECOND)[::-1, :, 0]
    assert min(np.ptp(spectrum), np.ptp(wave)) > 50
    assert most_difference(ours[1], wave) <= 1
    assert most_difference(ours[0], spectrum) <= 1


SOUND = "vec2 mainSound(%s float time) { return vec2(time >= 1.6 ? 0.5 : 0.0, 0.25) * sin(6.2831853 * 440.0 * time); }"


@pytest.mark.parametrize("name", ["tone.m4a", "tone.webm", "tone.mp4"])
def test_a_file_with_only_sound_is_a_sound_channel_and_can_repeat(draw, name):
    run_ffmpeg(["-f", "lavfi", "-i", "sine=frequency=5000:duration=0.5", name])
    spectrum = write("a.frag", image("O = vec4(texture(iChannel0, vec2(P.x / iResolution.x, 0.25)).rrr, 1.0);"))
    row = draw(shader(spectrum, channel0=name, repeat=True, size="512x2"), 2.3)[0, :, 0]
    assert row.argmax() == pytest.approx(5000 / (SAMPLE_RATE / 2048), abs=2)


@pytest.mark.parametrize("first_parameter", ["int sample,", ""])
def test_a_sound_pass_gives_its_samples(first_parameter):
    source = export({"code": image("O = vec4(1);")}, {"type": "sound", "code": SOUND % first_parameter})
    with Renderer(shader(source, seconds=2)) as renderer:
        samples = heard(renderer.effect.soundtrack())[: 2 * SAMPLE_RATE]
    time = np.arange(2 * SAMPLE_RATE) / SAMPLE_RATE
    expected = np.column_stack([0.5 * (time >= 1.6), 0.25 + 0 * time]) * np.sin(2 * np.pi * 440 * time)[:, None]
    assert np.abs(samples - expected).max() < 0.002


def test_a_sound_pass_and_a_channels_sound_are_heard_in_step_with_the_picture(cli):
    write_sound("hum.wav", 0.1 * np.sin(np.arange(2 * SAMPLE_RATE) / 20))
    write("a.frag", image("O = vec4(step(1.6, iTime)) + 0.0 * texture(iChannel0, P);"))
    flags = ["--sound-pass", write("s.frag", SOUND % ""), "--channel0", "hum.wav", "--size", "16x16", "--fps", 10]
    assert cli("shader", "a.frag", *flags, "--start", 1, "--seconds", 1, "-o", "a.mp4").status == 0
    left = np.abs(heard("a.mp4")[:, 0])
    lit = np.flatnonzero(decode("a.mp4").frames[:, 0, 0, 0] > 127)[0] / 10
    assert np.flatnonzero(left > 0.2)[0] / SAMPLE_RATE == pytest.approx(lit, abs=0.005)
    assert left[: SAMPLE_RATE // 2].mean() == pytest.approx(0.1 * 2 / np.pi, rel=0.05)
    assert cli("shader", "a.frag", *flags, "--mute", "--seconds", 0.2, "-o", "b.mp4").status == 0
    assert "Audio" not in run_ffmpeg(["-i", url_of(Path("b.mp4")), "-f", "null", "-"], log="info")[1]


def test_an_export_is_drawn_although_its_sound_pass_fails(cli):
    source = export({"code": image("O = vec4(1);")}, {"type": "sound", "code": "\n?"})
    ran = cli("shader", source, "--size", "16x16", "--seconds", 0.1, "-o", "a.mp4")
    assert ran.status == 0
    assert "the Sound pass is left out" in ran.err
    assert "(Sound Pass):2: " in ran.err


@pytest.mark.parametrize("folder", ["stock", "stock/media/a"])
def test_the_users_copies_of_stock_files_are_found(draw, folder):
    Path(folder).mkdir(parents=True)
    pixels = photo(f"{folder}/1f7d.png")
    made = exported(SHOW, "texture", "/media/a/1f7d.png", {"vflip": "false"}, media="stock")
    assert np.array_equal(draw(made), pixels[::-1])
    assert input_names(made) == ["1f7d.png", "a.json"]


def test_a_name_in_an_export_cannot_leave_the_media_folder(cli):
    Path("stock").mkdir()
    photo()
    exported(SHOW, "texture", "../photo.png")
    assert "does not include" in refusal(cli, "a.json", "--media", "stock")


@pytest.mark.parametrize(
    ("kind", "path", "code", "look", "moves"),
    [
        ("texture", "/media/a/unknown.jpg", SHOW, "photo", False),
        ("texture", "/presets/tex05.jpg", SHOW, "wood", False),
        ("cubemap", "/media/a/unknown.jpg", PANORAMA, "sky", False),
        ("volume", "/media/a/aea6b99d.bin", SLICES, "colour noise", False),
        ("video", "/media/a/unknown.webm", SHOW, "video", True),
        ("video", "/presets/vid01.webm", SHOW, "green screen", True),
        ("video", "/presets/vid02.ogv", SHOW, "video", True),
        ("webcam", "", SHOW, "camera", True),
        ("music", "/media/a/unknown.mp3", SHOW, "music", True),
        ("musicstream", "https://example.com/a", SHOW, "music", True),
        ("mic", "", SHOW, "music", True),
    ],
)
def test_every_kind_of_input_has_a_stand_in(draw, caplog, kind, path, code, look, moves):
    made = exported(code, kind, path, stand_ins=True)
    first = draw(made, 1)
    (message,) = caplog.messages
    assert f"iChannel0 is a {kind} input" in message
    assert f"Generated {look} stands in" in message
    assert first[..., 0].std() > 10
    assert (most_difference(draw(made, 1.7), first) > 30) == moves


def test_a_cube_maps_stand_in_is_flipped_as_the_export_asks(draw):
    code = image("O = texture(iChannel0, vec3(2.0 * P / iResolution.xy - 1.0, 0.7));")
    upright, turned = (
        draw(exported(code, "cubemap", sampler={"vflip": flip}, stand_ins=True)) for flip in ("false", "true")
    )
    assert most_difference(turned, upright[::-1]) <= 1
    assert most_difference(turned, upright) > 30


# The mean colour and the contrast of the site's photographs.
@pytest.mark.parametrize(
    ("name", "mean", "deviation"),
    [
        ("tex01", (142, 122, 90), 50),
        ("tex02", (121, 118, 123), 18),
        ("tex03", (85, 65, 49), 34),
        ("tex06", (80, 85, 80), 51),
        ("tex07", (63, 70, 55), 54),
        ("tex08", (123, 102, 78), 48),
        ("tex09", (105, 69, 51), 51),
    ],
)
def test_a_surface_has_the_tone_of_its_photograph(draw, name, mean, deviation):
    pixels = draw(exported(SHOW, "texture", f"/presets/{name}.jpg", {"filter": "nearest"}, stand_ins=True))
    assert pixels.mean(axis=(0, 1)) == pytest.approx(mean, rel=0.25)
    assert pixels.std(axis=(0, 1)).mean() == pytest.approx(deviation, rel=0.25)


def test_a_song_that_serves_only_as_a_clock_has_a_stand_in(draw):
    assert draw(exported(image("O = vec4(iChannelTime[0]);"), "music", stand_ins=True), 0.2)[0, 0, 0] == 51


def texels(draw, name, side):
    """The RGBA texels of the stand-in for a stock texture, unflipped and with row 0 first."""
    code = image(
        "O = texelFetch(iChannel0, ivec2(P), 0); O = iTime > 0.5 ? vec4(O.a, iChannelResolution[0].xy / 2040., 1) : O;"
    )
    made = exported(code, "texture", f"/media/a/{name}.png", {"vflip": "false"}, stand_ins=True, size=(side, side))
    colors, more = draw(made, 0), draw(made, 1)
    assert more[0, 0, 1:].tolist() == [side // 8] * 2
    return np.dstack([colors, more[..., 0]])[::-1].astype(int)


def test_the_colour_noise_repeats_red_and_blue_shifted_in_green_and_alpha(draw):
    noise = texels(draw, "f735bee5", 256)
    assert np.array_equal(noise[17:, 37:, [1, 3]], noise[:-17, :-37, [0, 2]])
    assert noise.std(axis=(0, 1)) == pytest.approx([256 / 12**0.5] * 4, rel=0.02)


def test_the_bayer_matrix_has_every_level_and_the_blue_noise_has_no_low_frequencies(draw):
    bayer = texels(draw, "85a6d686", 8)[..., 0]
    assert sorted(bayer.flat) == list(range(0, 256, 4))
    assert bayer[:2, :2].tolist() == [[0, 128], [192, 64]]
    blue = texels(draw, "cb49c003", 1024)[..., 0]
    block_means = blue.reshape(128, 8, 128, 8).mean(axis=(1, 3))
    assert block_means.std() < 0.5 * blue.std() / 8  # white noise would give std / 8


def test_the_font_has_its_letters_in_their_cells(draw):
    cells = texels(draw, "08b42b43", 1024).reshape(16, 64, 16, 64, 4).swapaxes(1, 2).reshape(256, 64, 64, 4)
    assert not cells[ord(" "), ..., 0].any()
    ink = cells[ord("L"), ..., 0] > 127
    assert ink[32:, 32:].any()
    assert not ink[:32, 32:].any()
    distance = cells[ord("L"), ..., 3]
    assert distance[ink].max() <= 128 <= distance[~ink].min() + 1
    assert np.diff(distance[30, 2:12]) == pytest.approx([-4] * 9, abs=1)  # a cell's width is 1
