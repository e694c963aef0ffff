// The shimmer: a sprite for each spark and axis. A spark has a fixed home, and drifts away as the trail there cools.
#include "lib/hash.glsl"
#include "vertex/sprite.glsl"
#include "relay/light.glsl"

uniform float shimmer;
flat out vec3 spark;  // its centre in the tile, and its radius, in pixels
flat out vec4 color;

void main() {
    vertical = sprite_number() % 2 == 1;
    int number = sprite_number() / 2;
    uint bits = hash(ivec2(number, 0));
    vec2 home = (2.0 * vec2(unit_from_hash(bits), unit_from_hash(hash(bits))) - 1.0) * half_span();
    vec4 own = units_from_hash(hash(ivec2(number, 1)));

    float cooled = 1.0 - warmth_at(home).y;
    vec4 flow = noise(home * noise_scale * 2.1, 0);
    vec2 p = home + 0.018 * flow.zw + cooled * (own.xy - vec2(0.5, 0.9)) * 0.07;
    // Each spark samples the fastest octave at a different point, so the sparks twinkle independently.
    float twinkle = smoothstep(-0.8, 1.6, noise(own.xy * noise_blobs, 3).x);
    float opacity = shimmer * warmth_at(p).x * twinkle * (0.2 + 1.1 * own.z * own.z * own.z);
    opacity *= along_front(p.y, 1.3 * half_span().y);

    // A spark that is smaller than a pixel is drawn larger and dimmer, as in hairline().
    float size = 0.0012 + 0.0014 * own.w * own.w;
    float drawn = sqrt(size * size + 0.3 / (side_pixels * side_pixels));
    color = vec4(mix(color_at(p, 1.0), vec3(1.0), 0.6 * WHITENING), 1.0) * min(1.6 * opacity * size * size / (drawn * drawn), 1.0);

    vec2 pixel = centre_pixel + turned(p) * side_pixels;
    spark = vec3(pixel - tile_origin, drawn * side_pixels);
    place_sprite(spark.xy, color.a < 0.001 ? 0.0 : 2.55 * spark.z);
}
