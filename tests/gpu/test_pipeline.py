"""The readback path for GPUs gives the same frames as the path for software renderers. Both run on llvmpipe here."""

import numpy as np
import pytest
from lightrender import Renderer, build_scene, render
from lightrender.arrays import NV12, P010, YUVA420, bits_of
from lightrender.export.video import TO_BT709, fill_transparent_pixels
from lightrender.gpu import context, readback
from lightrender.gpu.workspace import Workspace
from lightrender.media.ffmpeg import run_ffmpeg
from PIL import Image
from support import FILM, decode, frames, most_difference

CLIP = {"size": "98x54", "seconds": 1, "fps": 8, "start": 1, "device": "cpu"}

pytestmark = pytest.mark.llvmpipe


@pytest.fixture
def as_gpu(monkeypatch):
    """Returns a function that switches to the GPU path. That function returns a list of the sizes of the buffers read."""
    reads = []
    open_gpu, read = context.Gpu.__init__, readback.BufferedReadback.read

    def opened(gpu, device):
        open_gpu(gpu, device)
        gpu.software = False

    def counted(buffered):
        reads.append(buffered.target.size)
        return read(buffered)

    def switch():
        monkeypatch.setattr(context.Gpu, "__init__", opened)
        monkeypatch.setattr(readback.BufferedReadback, "read", counted)
        return reads

    return switch


def planes_of(path):
    data, _ = run_ffmpeg(["-i", path, "-f", "rawvideo", "-"])
    return np.frombuffer(data, np.uint8)


@pytest.mark.parametrize(
    "settings",
    [{"effect": "fade-motion"}, {"effect": "relay", "transparent": True}, {"effect": "fill"}, FILM],
    ids=["plain", "transparent", "unchanging", "film"],
)
def test_the_ring_of_buffers_gives_the_same_frames(as_gpu, settings):
    scene = build_scene(**settings, **CLIP)
    direct = frames(scene)
    reads = as_gpu()
    assert most_difference(frames(scene), direct) == 0
    assert len(reads) == len({frame.tobytes() for frame in direct})


@pytest.mark.parametrize("transparent", [False, True])
@pytest.mark.parametrize("effect", ["fade-motion", "text"])
def test_the_caller_may_change_the_frames_that_it_is_given(as_gpu, effect, transparent):
    scene = build_scene(effect, transparent=transparent, **CLIP)
    direct = frames(scene)
    as_gpu()
    with Renderer(scene) as renderer:
        for index, frame in enumerate(renderer.frames()):
            assert most_difference(frame, direct[index]) == 0
            frame[:] = 7
            if index % 3 == 0:
                assert most_difference(renderer.frame(scene.clock.time_of(index)), direct[index]) == 0


def test_other_frames_may_be_requested_in_the_middle_of_a_clip(as_gpu):
    scene = build_scene("fade-motion", **CLIP)
    direct = frames(scene)
    as_gpu()
    with Renderer(scene) as renderer:
        for index, frame in enumerate(renderer.frames()):
            assert most_difference(frame, direct[index]) == 0
            assert most_difference(renderer.frame(1), direct[0]) == 0
    with Renderer(scene, tile=(32, 32)) as renderer:
        assert not renderer.makes_yuv
        assert most_difference(renderer.frame(1), direct[0]) == 0


def test_chroma_subsampling_in_the_shader_matches_ffmpeg(as_gpu, tmp_path):
    noise = np.random.default_rng(1).integers(0, 256, (54, 98, 3), np.uint8)
    Image.fromarray(noise).save(tmp_path / "noise.png")
    lossless = build_scene("picture", image=tmp_path / "noise.png", crf=0, **CLIP)
    render(lossless, tmp_path / "ffmpeg.mp4")
    reads = as_gpu()
    render(lossless, tmp_path / "shader.mp4")
    assert reads == [(98, 81)]
    assert most_difference(planes_of(tmp_path / "shader.mp4"), planes_of(tmp_path / "ffmpeg.mp4")) <= 1
    assert "yuv420p(tv, bt709/bt709/iec61966-2-1" in decode(tmp_path / "shader.mp4").stream
    assert "cl:center" in run_ffmpeg(["-i", tmp_path / "shader.mp4", "-vf", "showinfo", "-f", "null", "-"], "info")[1]


@pytest.mark.parametrize(
    ("settings", "layout", "filters"),
    [
        ({"transparent": True}, YUVA420, "format=yuva420p"),
        ({"quality": "best", "codec": "h265"}, P010, "format=p010le"),
    ],
    ids=["alpha", "10 bits"],
)
def test_alpha_and_ten_bits_get_their_layout_from_the_gpu(as_gpu, tmp_path, settings, layout, filters):
    noise = np.random.default_rng(1).integers(0, 256, (54, 98, 4), np.uint8)
    noise[::3, ::2, 3] = 0
    Image.fromarray(noise).save(tmp_path / "noise.png")
    scene = build_scene("picture", image=tmp_path / "noise.png", **settings, **CLIP)
    reads = as_gpu()
    with Renderer(scene) as renderer:
        pictures = renderer.pictures(0, [layout, bits_of(layout)])
    rgba, planes = pictures[bits_of(layout)], pictures[layout].ravel()
    (fill_transparent_pixels(rgba) if scene.transparent else rgba).tofile(tmp_path / "raw")
    source = f"-f rawvideo -video_size 98x54 -pixel_format {'rgba' if scene.transparent else 'rgba64le'}".split()
    data, _ = run_ffmpeg([*source, "-i", tmp_path / "raw", "-vf", f"{TO_BT709},{filters}", "-f", "rawvideo", "-"])
    level = 1 if scene.transparent else 64
    assert most_difference(planes // level, np.frombuffer(data, planes.dtype) // level) <= (1 if level == 1 else 4)

    reads.clear()
    path = tmp_path / ("a.webm" if scene.transparent else "a.mp4")
    render(scene, path)
    assert reads == [pictures[layout].shape[1::-1]]
    assert len(decode(path).frames) == 8


def test_each_output_of_one_render_gets_its_own_layout(as_gpu, tmp_path):
    scene = build_scene("fade-motion", loop=True, **CLIP)
    names = ["a.mp4", "a.webm", "a.gif", "a.mov", "a.png"]
    direct = render(scene, [tmp_path / "direct" / name for name in names])
    as_gpu()
    assert render(scene, [tmp_path / name for name in names]).seam == direct.seam
    for name in names[:2]:
        assert np.abs(decode(tmp_path / name).frames - decode(tmp_path / "direct" / name).frames.astype(int)).mean() < 2
    for name in names[2:]:
        assert (tmp_path / name).read_bytes() == (tmp_path / "direct" / name).read_bytes()


def test_nv12_uses_limited_range(as_gpu):
    as_gpu()
    with Renderer(build_scene("fill", color="red", **CLIP)) as renderer:
        planes = renderer.pictures(0, [NV12])[NV12][..., 0]
    assert (planes[0, 0], *planes[-1, :2]) == (63, 102, 240)  # BT.709's red


def test_uploads_alternate_between_two_textures():
    gpu = context.Gpu()
    with gpu:
        workspace = Workspace(gpu)
        first, second, third = (workspace.upload("a", np.full((1, 1), level, np.uint8)) for level in (1, 2, 3))
        assert third is first
        assert (second.read(), third.read()) == (b"\x02", b"\x03")
        assert workspace.upload("a", np.zeros((1, 2), np.uint8)).size == (2, 1)
    gpu.close()
