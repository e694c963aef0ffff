"""The parameters of ray-trace."""

from typing import ClassVar, Literal, get_args

from ...scene.fields import AUTO, Params, number, setting
from .world import BUILT_IN, WorldSource

Tonemap = Literal["aces", "reinhard", "none"]
TONEMAPS = get_args(Tonemap)

SAMPLES = {"draft": 4, "standard": 8, "best": 64}
CONVERGED_SAMPLES = 1200


class RayTraceParams(Params):
    subjects: ClassVar = {
        "Camera": "yaw pitch dolly swing swing_seconds spin",
    }

    scene: WorldSource = setting(
        "spheres",
        f"The scene to trace: a JSON file, or one of {', '.join(BUILT_IN)}.",
        metavar="FILE",
        main=True,
        examples=(*BUILT_IN,),
    )
    lighting: Literal["sampled", "plain", "fast"] = setting(
        "sampled",
        "sampled aims rays at the lights; plain finds them only by bouncing; fast uses only direct and ambient light.",
    )
    samples: int | None = number(
        AUTO,
        1,
        1_000_000,
        f"Paths per pixel; more leave less noise. auto is {', '.join(map(str, SAMPLES.values()))} by quality, "
        f"and {CONVERGED_SAMPLES} for a progressive clip or a still of the best quality.",
        fixed=True,
        useful=(1, 256),
    )
    bounces: int = number(
        3, 1, 64, "The maximum bounces of a path. More give brighter corners and deeper reflections.", fixed=True
    )
    sharp_caustics: bool = setting(
        False, "Do not blur the light that mirrors cast on other surfaces. This needs thousands of samples."
    )
    denoise: bool = setting(
        True, "Smooth the remaining noise. Plain lighting and progressive clips are never denoised."
    )
    tonemap: Tonemap = setting("aces", "The curve that fits bright light to the screen's range; none clips it.")
    exposure: float = number(0, -20, 20, "Brightens the picture.", unit="stops", main=True, useful=(-4, 4))
    bloom: float = number(0.12, 0, 1, "The strength of the glow around areas that are brighter than white.", main=True)
    yaw: float = number(
        0, -36000, 36000, "Orbits the camera to the right around its target.", unit="degrees", main=True
    )
    pitch: float = number(
        0, -180, 180, "Orbits the camera upwards around its target.", unit="degrees", main=True, useful=(-30, 80)
    )
    dolly: float = number(1, 0.01, 100, "Multiplies the camera's distance from its target.", main=True, useful=(0.3, 3))
    swing: float = number(
        22, 0, 180, "How far the ghost swings the camera to each side.", unit="degrees", fixed=True, useful=(0, 90)
    )
    swing_seconds: float = number(
        10, 0.1, 3600, "The duration of one full swing, there and back.", unit="s", fixed=True
    )
    spin: float = number(
        0, -720, 720, "The speed at which the ghost circles the target.", unit="degrees/s", fixed=True, useful=(-90, 90)
    )
    progressive: bool = setting(False, "Show the samples accumulating. They start again whenever the camera moves.")
    sample_rate: float = number(
        30,
        0.1,
        10_000,
        "How quickly samples accumulate in a progressive clip.",
        unit="samples/s",
        fixed=True,
        needs="progressive",
    )
    stats: bool = setting(False, "Overlay the number of samples, the number of rays cast and the traced resolution.")
