// The image at draft quality, which has no dither and should not pay for one.
#include "shader/premultiply.glsl"

vec4 finished(vec4 color) {
    return premultiplied(color);
}
