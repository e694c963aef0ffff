// Draws one front's thin bright line, in a narrow column around it.
#include "relay/light.glsl"

uniform float line_width;
flat in int axis;
flat in float place_x, strength, reach;
flat in float halo_reach;  // the halo ends here, inside the column
out vec4 result;

void main() {
    vertical = axis == 1;
    vec2 p = point_from_fragment(gl_FragCoord);
    vec2 bend = bend_at(vec2(place_x, p.y), 4);
    float away = p.x + bend.x - place_x;
    // The noise's second channel varies the line's brightness and width along its length.
    float unsteady = clamp(bend.y / 0.0075, -2.0, 2.0);
    float bright = strength * along_front(p.y, reach) * (1.0 + 0.16 * unsteady);

    float core = 1.7 * bright * hairline(away, 0.5 * line_width * (1.0 + 0.12 * unsteady));
    float halo = max(1.0 - abs(away) / halo_reach, 0.0);
    halo *= halo;
    float opacity = min(core + 0.42 * bright * halo * halo, 1.0);
    vec3 color = mix(color_at(p, 0.0), vec3(1.0), WHITENING * smoothstep(0.35, 1.0, opacity));
    result = vec4(color, 1.0) * opacity;
}
