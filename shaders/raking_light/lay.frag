// Places a picture in the middle of the sheet. With CUT, a small mark is enlarged smoothly and its coverage, in red, is
// then thresholded at one half, so that its edges come out clean instead of blurred. With OUTSIDE, red is inverted.
#include "sheet.glsl"
#include "lib/smooth_read.glsl"

uniform sampler2D picture;
uniform vec2 picture_size;
out vec4 result;

const float EDGE_TEXELS = 1.5;

void main() {
    result = smooth_read(picture, place_from_fragment(gl_FragCoord) / picture_size + 0.5);
    if (CUT) {
        float slope = max(length(vec2(dFdx(result.r), dFdy(result.r))), 1e-4);
        result.r = clamp((result.r - 0.5) / (EDGE_TEXELS * slope) + 0.5, 0.0, 1.0);
    }
    if (OUTSIDE) result.r = 1.0 - result.r;
}
