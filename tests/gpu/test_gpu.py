import ctypes
import gc
from contextlib import closing

import numpy as np
import psutil
import pytest
from film_support import film
from lightrender import InputError, Renderer, RenderError, build_scene
from lightrender.gpu import source
from lightrender.gpu.canvas import Canvas
from lightrender.gpu.context import Gpu
from lightrender.gpu.finishing import FinishingPass
from lightrender.gpu.program import CompileError
from lightrender.gpu.target import Box
from lightrender.gpu.workspace import Workspace
from lightrender.scene.units import Size
from support import SWIRL, frame, most_difference

SIZE = Size(256, 64)


@pytest.fixture
def gpu():
    gpu = Gpu()
    with gpu:
        yield gpu
    gpu.close()


@pytest.fixture
def canvas(gpu):
    return Canvas(gpu.target(SIZE, dtype="f1"), SIZE, Box(0, 0, *SIZE), dither_levels=2)


@pytest.fixture
def paint(gpu):
    def paint(canvas, color, head="", **settings):
        main = f"void main() {{ vec2 p = gl_FragCoord.xy; result = {color}; }}"
        text = f'#include "lib/finish.glsl"\n{head}\nout vec4 result;\n{main}'
        canvas.draw(gpu.compile(source.expand(text, "test", source.shader_folder(), set())), **settings)
        return canvas.target.read()

    return paint


def test_flat_colour_stays_flat_and_a_gradient_keeps_its_mean(canvas, paint):
    pixels = paint(canvas, "finish(vec4(vec3((20.0 + max(p.x - 128.0, 0.0) / 32.0) / 255.0), 1.0))")[..., 0]
    assert (pixels[:, :126] == 20).all()
    assert pixels[:, 128:].reshape(64, 16, 8).mean(axis=(0, 2)) == pytest.approx(20.125 + np.arange(16) / 4, abs=0.12)


def test_samples_average_in_linear_light(gpu, canvas, paint):
    finishing = FinishingPass(Workspace(gpu), canvas, 2, [1], opaque=True)
    for samples in finishing.canvases():
        paint(samples, "vec4(vec3(int(p.x) % 2), 1.0)")
    assert (finishing.resolve(8).target.read() == (188, 188, 188, 255)).all()


@pytest.mark.parametrize("moments", [2, 3, 4, 5, 9])
@pytest.mark.parametrize(("dark", "expected"), [((0, 0, 0, 1), (188, 188, 188, 255)), ((0,) * 4, (255, 255, 255, 128))])
def test_moments_average_in_linear_light_and_alpha_comes_out_straight(gpu, canvas, moments, dark, expected):
    for white in range(moments):  # this moment has half of the weight
        weights = [0.5 if index == white else 0.5 / (moments - 1) for index in range(moments)]
        finishing = FinishingPass(Workspace(gpu), canvas, 1, weights, opaque=bool(dark[3]))
        for index, samples in enumerate(finishing.canvases()):
            samples.clear((1, 1, 1, 1) if index == white else dark)
        assert (finishing.resolve(8).target.read() == expected).all()


def test_the_round_trip_through_linear_light_keeps_sixteen_bits(gpu, canvas, paint):
    results = []
    for weights in ([1], [0.5, 0.5]):
        finishing = FinishingPass(Workspace(gpu), canvas, 1, weights, opaque=False)
        for samples in finishing.canvases():
            paint(samples, "vec4(floor(p.x) / 255.0, p.x / 2000.0, 1.0, 1.0)")
        results.append(finishing.resolve(16).target.read().astype(int))
    assert (results[0][0, :, 0] == 257 * np.arange(256)).all()
    assert np.abs(results[0] - results[1]).max() <= 1


def test_blending_does_not_square_alpha(canvas, paint):
    canvas.clear()
    assert (paint(canvas, "vec4(0.2)", blend="over") == 51).all()


def test_uniforms_of_every_kind_reach_the_shader_and_unused_ones_are_harmless(canvas, paint):
    head = "struct S { float a; };\nuniform S s;\nuniform float list[8];\nuniform mat2 m;\nuniform int i, unused;"
    values = {"s.a": 0.2, "list": [0, 0.4, 9, 9, 9, 9, 9, 9], "m": np.array([[0, 0.6], [0, 0]]), "i": 204, "unused": 1}
    assert (paint(canvas, "vec4(s.a, list[1], m[0].y, i / 255.0)", head, **values) == (51, 102, 153, 204)).all()


def test_a_uniform_that_was_changed_in_place_is_set_again(gpu, canvas):
    text = "uniform vec4 tint;\nout vec4 result;\nvoid main() { result = tint; }"
    program = gpu.compile(source.generated(text.split("\n")))
    for tint in ([0.0] * 4, np.zeros(4)):
        for level in (51, 102):
            tint[:] = [level / 255] * 4
            canvas.draw(program, tint=tint)
            assert (canvas.target.read() == level).all()


def test_a_misspelt_uniform_is_an_error(canvas, paint):
    with pytest.raises(RenderError, match="no uniform 'tnit'; there is 'tint'"):
        paint(canvas, "tint", "uniform vec4 tint;", tnit=(1, 1, 1, 1))
    with pytest.raises(RenderError, match="'tint' is not given; there is 'tnit'"):
        paint(canvas, "tint", "uniform vec4 tint;", shared={"tnit": (1, 1, 1, 1)})
    with pytest.raises(RenderError, match=r"'s\.b' is not given"):
        paint(canvas, "vec4(s.a)", "struct S { float a, b; };\nuniform S s;", **{"s.a": 1})


def test_layers_share_a_bake_while_one_of_them_holds_it(gpu):
    made = []

    def bake(name):
        made.append(name)
        return [name]

    first, second = Workspace(gpu), Workspace(gpu)
    assert first.bake(bake, "a") is second.bake(bake, "a")
    assert first.keep(list, "a") is not second.keep(list, "a")
    assert first.scratch("one", SIZE) is not second.scratch("one", SIZE)
    first.bake(bake, "b")
    second.bake(bake, "b")
    first.bake(bake, "a")
    assert made == ["a", "b", "a"]


class Resource:
    """A cached value that is in a reference cycle, and that creates its texture only when it is first used."""

    def __init__(self, gpu, name):
        self.gpu, self.cycle, self.closed = gpu, self, 0

    def use(self):
        self.texture = self.gpu.texture(np.zeros((2, 2), np.uint8))
        return self

    def close(self):
        self.closed += 1

    @property
    def is_freed(self):
        try:
            self.texture.read()
        except AttributeError:
            return self.closed == 1
        return False


@pytest.mark.parametrize(
    "let_go",
    [
        lambda workspace: workspace.drop_parts(lambda name: False),
        lambda workspace: workspace.part("layer", "another effect"),
        lambda workspace: workspace.part("layer").keep(Resource, workspace.gpu, "b"),
        Workspace.close,
    ],
    ids=["dropped", "another effect", "replaced", "closed"],
)
def test_a_workspace_frees_an_entry_that_is_still_referenced(let_go):
    with closing(Gpu()) as gpu:
        workspace = Workspace(gpu)
        with gpu:
            resource = workspace.part("layer").keep(Resource, gpu, "a").use()
            let_go(workspace)
            assert not resource.is_freed  # the current frame may still be using it
        with gpu:
            assert resource.is_freed


def test_a_shared_bake_is_freed_when_its_last_holder_lets_go():
    with closing(Gpu()) as gpu:
        workspaces = Workspace(gpu), Workspace(gpu)
        with gpu:
            [resource] = {workspace.bake(Resource, workspace.gpu, "a") for workspace in workspaces}
            resource.use()
        for workspace in workspaces:
            with gpu:
                assert not resource.is_freed
                workspace.close()
        with gpu:
            assert resource.is_freed


def test_a_failed_update_frees_nothing_that_the_old_scene_draws_with(tmp_path):
    (tmp_path / "broken.frag").write_text("void mainImage(out vec4 color, vec2 place) { color = oops; }")
    scene = build_scene("fade-motion", size="64x36")
    with Renderer(scene) as renderer:
        renderer.frame(0.5)
        with pytest.raises(InputError, match="oops"):
            renderer.update(build_scene("shader", source=tmp_path / "broken.frag", size="64x36"))
        assert most_difference([renderer.frame(1), renderer.frame(2)], [frame(scene, 1), frame(scene, 2)]) == 0


def test_memory_stays_flat_without_the_garbage_collector():
    title = {"effect": "text", "enter": "zoom"}
    kinds = [
        {"effect": "fade-motion", "layer": [title, {"effect": "blur"}]},
        {"effect": "picture", "params": {"image": SWIRL}, "layer": [title], "transition": "fade"},
    ]
    scene = film(shot=[kind | {"seconds": 1} for kind in kinds] * 12, size="960x540")
    megabytes = []
    gc.disable()
    try:
        with Renderer(scene) as renderer:
            for second in range(24):
                renderer.frame(second + 0.3)
                ctypes.CDLL(None).malloc_trim(
                    0
                )  # otherwise freed memory counts, by an amount that earlier tests decide
                megabytes.append(psutil.Process().memory_info().rss / 1e6)
    finally:
        gc.enable()
    assert min(megabytes[-4:]) - max(megabytes[:8]) < 100  # the allocator varies by 40 MB; 12 leaked shots take 300 MB


def test_no_context_is_current_after_the_outermost_block():
    current = ctypes.CDLL("libEGL.so.1").eglGetCurrentContext
    current.restype = ctypes.c_void_p
    with closing(Gpu()) as first, closing(Gpu()) as second:
        assert current() is None
        with first:
            outer = current()
            with second, first:
                pass
            assert current() == outer is not None
        assert current() is None


def test_a_shader_may_have_more_uniforms_than_there_are_varyings(canvas, paint):
    names = [f"u{index}" for index in range(50)]
    head = f"uniform vec4 {', '.join(names)};"
    assert (paint(canvas, " + ".join(names), head, **dict.fromkeys(names, (0.004,) * 4)) == 51).all()


def test_an_error_names_the_included_file_and_line(gpu, tmp_path):
    (tmp_path / "main.frag").write_text('\n\n// #include "gone.glsl"\n#include "part.glsl"\nvoid main() {}')
    (tmp_path / "part.glsl").write_text("/* é\n */\nfloat f() { return oops; }")
    with pytest.raises(CompileError, match=r"part\.glsl:3: .*oops.*\n    float f\(\) \{ return oops; \}"):
        gpu.compile(source.load(tmp_path / "main.frag"))


def test_an_oversized_texture_is_an_error(gpu):
    with pytest.raises(RenderError, match="a side"):
        gpu.target(Size(gpu.largest_texture + 1, 1))


def test_two_renderers_do_not_disturb_each_other():
    scenes = [build_scene("fade-motion", size="96x54", palette=palette) for palette in ("amber", "rust")]
    alone = [frame(scene, 1) for scene in scenes]
    with Renderer(scenes[0]) as first:
        with Renderer(scenes[1]) as second:
            assert most_difference([first.frame(1), second.frame(1)], alone) == 0
        first.frame(2)
        assert most_difference(first.frame(1), alone[0]) == 0


def test_renderers_free_their_memory_when_closed():
    def megabytes_after(count):
        for _ in range(count):
            frame(build_scene("fade-motion", transparent=True))
        return psutil.Process().memory_info().rss / 1e6

    before = megabytes_after(4)
    assert megabytes_after(10) - before < 60  # each renderer uses about 60 MB


@pytest.mark.parametrize("time", [-1, float("nan"), float("inf")])
def test_a_negative_or_non_finite_time_is_refused(time):
    with pytest.raises(InputError, match="time"):
        frame(build_scene("fade-motion", size="16x16"), time)


def test_a_region_equals_that_part_of_the_frame():
    with Renderer(build_scene("fade-motion", size="160x90")) as renderer:
        assert most_difference(renderer.region(1, Box(51, 33, 70, 60))[..., :3], renderer.frame(1)[33:60, 51:70]) <= 1


def test_a_closed_renderer_raises_an_error_and_may_be_closed_again():
    with Renderer(build_scene("relay", size="16x9")) as renderer:
        renderer.close()
    for time in (None, 1):
        with pytest.raises(RenderError, match="closed"):
            renderer.frame(time)
