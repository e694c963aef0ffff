// Mixes two shots. Colours are premultiplied and sRGB-encoded, so that a fade is an even mix, as in CSS.
// A wipe shows the incoming shot to the left of `edge`. For a push, the shots' boxes are moved too.
#include "lib/finish.glsl"
#include "lib/patch.glsl"

uniform sampler2D outgoing, incoming;
uniform vec4 outgoing_box, incoming_box;  // where each texture lies in the frame: corner and size, in samples
uniform vec2 weights;
uniform vec2 edge;  // the position and softness of a wipe's edge, in samples
uniform sampler2D light;
uniform float light_opacity;
uniform vec4 ground;  // the colour that a dip passes through
out vec4 result;

// Only a shot that SLIDES can lie between texels and needs filtering.
vec4 shot_at(sampler2D shot, vec4 box, vec2 pixel) {
    return SLIDES ? patch_at(shot, box, pixel) : texelFetch(shot, ivec2(pixel - box.xy), 0);
}

void main() {
    vec2 pixel = pixel_from_fragment(gl_FragCoord);
    vec2 shares = weights;
    if (WIPES) {
        float ahead = smoothstep(-0.5, 0.5, (pixel.x - edge.x) / edge.y);
        shares = vec2(ahead, 1.0 - ahead);
    }
    vec4 color = shot_at(outgoing, outgoing_box, pixel) * shares.x + shot_at(incoming, incoming_box, pixel) * shares.y;
    if (LIT) {
        vec4 glow = texelFetch(light, ivec2(gl_FragCoord.xy), 0) * light_opacity;
        color = glow + color * (1.0 - glow.a);
    }
    result = finish(color + ground * (1.0 - weights.x - weights.y));
}
