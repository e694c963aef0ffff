// The sheet is the area that every texture of the relief covers. Positions are in relief sides from its centre, with y down.
// A relief side is the side of the square that the rosette fills. A height of 0 is the wall and 1 the top of a deep relief.
uniform vec2 sheet_size;
uniform vec2 target_size;

vec4 sheet_at(sampler2D layer, vec2 place) {
    return textureLod(layer, place / sheet_size + 0.5, 0.0);
}

// The fragment's position on the sheet, in a shader that fills one of the sheet's textures.
vec2 place_from_fragment(vec4 frag_coord) {
    return (frag_coord.xy / target_size - 0.5) * sheet_size;
}
