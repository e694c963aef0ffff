// Composites the card, its image and label, and the light over them, and dithers the result.
// The constants that begin with WITH_ leave out what a region does not need.
#include "lib/finish.glsl"
#include "relay/card.glsl"

uniform sampler2D haze, sharp_light, image, label_mask, label_colors;
uniform vec2 sharp_corner, sharp_size, image_corner, image_size;  // in pixels
uniform vec2 label_size;
uniform vec3 light_color;  // white if the light is IRIDESCENT, because it then stores its own colours
uniform float deepening, shade;
uniform vec4 ground, card_color, border_color, label_color;
uniform vec4 bare_card;  // the card over the ground
uniform vec3 mid_tone;   // the channels of bare_card that are neither dark nor pale; the others are 0
out vec4 result;

// Light of a single colour is stored as opacity alone, which takes a quarter of the memory.
vec4 light_at(sampler2D light, vec2 uv) {
    vec4 kept = textureLod(light, uv, 0.0);
    return IRIDESCENT ? kept : kept.rrrr;
}

// The coverage of a border that lies just inside the edge where `distance` is 0.
float border_at(float distance) {
    return cover(distance) - cover(distance + border_width);
}

// TEXEL_FOR_PIXEL is for a region that the image covers, unscaled and on whole pixels. Filtering would double its cost.
vec4 image_at(vec2 pixel) {
    vec2 within = pixel - image_corner;
    if (TEXEL_FOR_PIXEL) return texelFetch(image, ivec2(within), 0);
    vec2 inside = clamp(min(within, image_size - within) + 0.5, 0.0, 1.0);
    return textureLod(image, within / image_size, 0.0) * inside.x * inside.y;
}

vec4 label_at(vec2 p) {
    vec2 uv = p / label_size + 0.5;
    vec4 own = WITH_LABEL_COLORS ? textureLod(label_colors, uv, 0.0) : vec4(0.0);
    return own + label_color * (textureLod(label_mask, uv, 0.0).r - own.a);
}

// The tint: how much to subtract from a white card so that the light shows on it. The light's hottest part turns white.
vec3 taken_from_white(vec4 light, float heat) {
    vec3 lack = light.a - light.rgb;
    vec3 deepened = deepening * lack + shade * light.a;
    return mix(deepened, -min(deepening, 1.0) * lack, smoothstep(0.6, 1.0, heat));
}

void main() {
    vec2 p = point_from_fragment(gl_FragCoord);
    vec4 sharp = light_at(sharp_light, (pixel_from_fragment(gl_FragCoord) - sharp_corner) / sharp_size);
    vec4 soft = light_at(haze, uv_from_point(p));
    vec4 shown = WITH_IMAGE ? image_at(pixel_from_fragment(gl_FragCoord)) : vec4(0.0);
    vec4 color = over(shown, bare_card);
    float on_card = 1.0;
    if (WITH_EDGE) {
        float inner = distance_to_card(p);
        float outer = inner - border_gap;
        // The outer border is fainter, and both are lit a little from above.
        float borders = border_at(inner) + 0.55 * border_at(outer);
        borders *= 0.85 - 0.15 * clamp(p.y / half_size.y, -1.0, 1.0);
        color = over(card_color * cover(outer), ground);
        color = over(shown * cover(inner), color);
        color = over(border_color * min(borders, 1.0), color);
        on_card = cover(inner);
    }
    if (WITH_LABEL) color = over(label_at(p), color);
    vec4 light = over(sharp, soft) * on_card * vec4(light_color, 1.0);
    vec4 lit = over(light, color);
    if (WITH_TINT) lit.rgb = max(lit.rgb - color.rgb * taken_from_white(light, sharp.a), 0.0);
    // Dither about as much as a transparent render of the light does, so that the two match when it is composited later.
    // That amount shrinks as the card gets paler, but a mid-tone keeps the full dither, or it would band.
    vec3 amount = clamp(0.75 + 0.75 * room_for_noise(light).rgb - color.rgb + mid_tone, 0.0, 1.0);
    // Light of a single colour changes most in its alpha.
    result = finish(lit, vec4(amount * would_band(IRIDESCENT ? light : light.aaaa), 0.0));
}
