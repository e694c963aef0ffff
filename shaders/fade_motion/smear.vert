// Draws one quad for each run of copies. Coordinates within the mark run from -1 to 1.
in vec2 centre, reach;  // the quad, in clip space
in vec2 mark_reach;     // the quad's reach in the mark's coordinates
in vec2 span;           // as in table.glsl
in vec2 move, growth;   // how the copies' position and scale change during the run
in vec2 least;          // the smallest box to average over: one cell, or the blur
in vec4 weight;

out vec2 place, moved;
flat out vec2 table_span, least_box;
flat out vec4 weights;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    gl_Position = vec4(centre + corner * reach, 0.0, 1.0);
    place = corner * mark_reach;
    moved = move + growth * place;
    table_span = span;
    least_box = least;
    weights = weight;
}
