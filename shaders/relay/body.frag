// The card, its label and the light over them, dithered once. WITH_EDGE and WITH_LABEL are false where a region needs neither.
#include "lib/finish.glsl"
#include "relay/card.glsl"

uniform sampler2D haze, sharp_light, label_mask;
uniform vec2 label_size;
uniform vec4 ground, card_color, border_color, label_color;
uniform float border_width, border_gap;
out vec4 result;

// A border just inside `distance` 0.
float border_at(float distance) {
    return cover(distance) - cover(distance + border_width);
}

void main() {
    vec2 p = point_from_fragment(gl_FragCoord);
    vec4 light = over(texelFetch(sharp_light, ivec2(gl_FragCoord.xy), 0), textureLod(haze, uv_from_point(p), 0.0));
    vec4 plain = over(card_color, ground), color = plain;
    if (WITH_EDGE) {
        float inner = distance_to_card(p), outer = inner - border_gap;
        // The outer border is fainter, and both are lit a little from above.
        float borders = (border_at(inner) + 0.55 * border_at(outer)) * (0.85 - 0.15 * clamp(p.y / half_size.y, -1.0, 1.0));
        color = over(border_color * min(borders, 1.0), over(card_color * cover(outer), ground));
        light *= cover(inner);
    }
    if (WITH_LABEL) color = over(label_color * textureLod(label_mask, p / label_size + 0.5, 0.0).r, color);
    // Near the noise that the bare light brings (finish/develop.frag), so that the two match when it is laid on later.
    // That shrinks as the card pales. A mid-tone would band with less, so it keeps it all.
    vec3 mid_tone = plain.rgb * (step(0.25, plain.rgb) - step(0.7, plain.rgb));
    vec3 amount = clamp(0.75 + 0.75 * room_for_noise(light).rgb - color.rgb + mid_tone, 0.0, 1.0);
    result = finish(over(light, color), vec4(amount * would_band(light), 0.0));
}
