// The blend modes of the W3C's Compositing and Blending, on sRGB-encoded colour, as in a browser.
// BLEND is an index into the list in scene/film.py.
#include "lib/color.glsl"

const int NORMAL = 0, MULTIPLY = 1, SCREEN = 2, OVERLAY = 3, DARKEN = 4, LIGHTEN = 5, COLOR_DODGE = 6, COLOR_BURN = 7;
const int HARD_LIGHT = 8, SOFT_LIGHT = 9, DIFFERENCE = 10, EXCLUSION = 11;
const int HUE = 12, SATURATION = 13, COLOR = 14, LUMINOSITY = 15, PLUS_LIGHTER = 16;
const float TINY = 1e-6;

float least(vec3 color) {
    return min(color.r, min(color.g, color.b));
}

float most(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

float luminosity(vec3 color) {
    return dot(color, vec3(0.3, 0.59, 0.11));
}

// A colour outside 0 to 1 is pulled towards the grey of the same luminosity until it fits.
vec3 with_luminosity(vec3 color, float wanted) {
    color += wanted - luminosity(color);
    float low = least(color), high = most(color);
    if (low < 0.0) color = wanted + (color - wanted) * wanted / max(wanted - low, TINY);
    if (high > 1.0) color = wanted + (color - wanted) * (1.0 - wanted) / max(high - wanted, TINY);
    return color;
}

vec3 with_saturation_of(vec3 color, vec3 model) {
    float range = most(color) - least(color);
    return range > 1e-4 ? (color - least(color)) * (most(model) - least(model)) / range : vec3(0.0);
}

vec3 screen(vec3 below, vec3 above) {
    return below + above - below * above;
}

vec3 hard_light(vec3 below, vec3 above) {
    return mix(2.0 * below * above, screen(below, 2.0 * above - 1.0), greaterThan(above, vec3(0.5)));
}

vec3 soft_light(vec3 below, vec3 above) {
    vec3 lifted = mix(((16.0 * below - 12.0) * below + 4.0) * below, sqrt(below), greaterThan(below, vec3(0.25)));
    vec3 darkened = below - (1.0 - 2.0 * above) * below * (1.0 - below);
    vec3 lightened = below + (2.0 * above - 1.0) * (lifted - below);
    return mix(darkened, lightened, greaterThan(above, vec3(0.5)));
}

// Blends two colours that are not premultiplied.
vec3 mixed(vec3 below, vec3 above) {
    if (BLEND == MULTIPLY) return below * above;
    if (BLEND == SCREEN) return screen(below, above);
    if (BLEND == OVERLAY) return hard_light(above, below);
    if (BLEND == DARKEN) return min(below, above);
    if (BLEND == LIGHTEN) return max(below, above);
    if (BLEND == COLOR_DODGE) return min(below / max(1.0 - above, TINY), 1.0);
    if (BLEND == COLOR_BURN) return 1.0 - min((1.0 - below) / max(above, TINY), 1.0);
    if (BLEND == HARD_LIGHT) return hard_light(below, above);
    if (BLEND == SOFT_LIGHT) return soft_light(below, above);
    if (BLEND == DIFFERENCE) return abs(below - above);
    if (BLEND == EXCLUSION) return below + above - 2.0 * below * above;
    if (BLEND == HUE) return with_luminosity(with_saturation_of(above, below), luminosity(below));
    if (BLEND == SATURATION) return with_luminosity(with_saturation_of(below, above), luminosity(below));
    if (BLEND == COLOR) return with_luminosity(above, luminosity(below));
    if (BLEND == LUMINOSITY) return with_luminosity(below, luminosity(above));
    return above;
}

// The arguments and the result are premultiplied.
vec4 blended(vec4 below, vec4 above) {
    if (BLEND == PLUS_LIGHTER) return min(below + above, 1.0);
    vec3 straight_below = clamp(straight_from_premultiplied(below), 0.0, 1.0);
    vec3 straight_above = clamp(straight_from_premultiplied(above), 0.0, 1.0);
    vec4 both = vec4(mixed(straight_below, straight_above), 1.0) * below.a * above.a;
    return both + above * (1.0 - below.a) + below * (1.0 - above.a);
}
