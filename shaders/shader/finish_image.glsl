// Finishes the image pass at draft quality, which skips the cost of dithering.
#include "shader/premultiply.glsl"

vec4 finished(vec4 color) {
    return premultiplied(color);
}
