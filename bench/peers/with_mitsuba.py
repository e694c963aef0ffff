"""A matte ray-trace scene in Mitsuba 3.

Usage: with_mitsuba.py PACKAGES VARIANT SCENE.json WxH SAMPLES BOUNCES SAMPLER ROULETTE_DEPTH
Prints the seconds that a render takes once its kernel is compiled, and saves its radiance as SCENE.npy.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np

packages, variant, file, size, samples, bounces, sampler, roulette_depth = sys.argv[1:]
sys.path.insert(0, packages)

import mitsuba as mi  # noqa: E402

mi.set_variant(variant)
Transform = mi.ScalarTransform4f
ENDLESS = 2000

world = json.loads(Path(file).read_text())
camera, (width, height) = world["camera"], map(int, size.split("x"))


def rgb(value):
    return {"type": "rgb", "value": list(value)}


def dressed(shape, material):
    shape["bsdf"] = {"type": "twosided", "inner": {"type": "diffuse", "reflectance": rgb(material["color"])}}
    if any(emission := np.multiply(material["emissive"], material["emissive_strength"]).tolist()):
        shape["emitter"] = {"type": "area", "radiance": rgb(emission)}
    return shape


def rectangle(plane):
    up = [0, 0, 1] if abs(plane["normal"][1]) == 1 else [0, 1, 0]
    placed = Transform().look_at(plane["position"], np.add(plane["position"], plane["normal"]).tolist(), up)
    return {"type": "rectangle", "to_world": placed.scale([*(side / 2 for side in plane["size"] or [ENDLESS] * 2), 1])}


shapes = [dressed(rectangle(plane), plane["material"]) for plane in world["planes"]] + [
    dressed({"type": "sphere", "center": ball["position"], "radius": ball["radius"]}, ball["material"])
    for ball in world["spheres"]
]
scene = mi.load_dict(
    {
        "type": "scene",
        # Mitsuba's depth includes the camera ray.
        "integrator": {"type": "path", "max_depth": int(bounces) + 1, "rr_depth": int(roulette_depth)},
        "sensor": {
            "type": "perspective",
            "fov": camera["fov"],
            "fov_axis": "smaller",
            "to_world": Transform().look_at(camera["position"], camera["target"], [0, 1, 0]),
            # The same pixel filter as ours. With another filter, edges would converge to different values.
            "film": {"type": "hdrfilm", "width": width, "height": height, "rfilter": {"type": "tent"}},
            "sampler": {"type": sampler, "sample_count": int(samples)},
        },
        **{f"shape{index}": shape for index, shape in enumerate(shapes)},
    }
)
np.array(mi.render(scene, spp=0 if variant.startswith("llvm") else 1))  # 0 is the sampler's own count
began = time.perf_counter()
picture = np.array(mi.render(scene, seed=1))
print(json.dumps({"seconds": time.perf_counter() - began}))
np.save(Path(file).with_suffix(".npy"), picture)
