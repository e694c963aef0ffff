// The shapes that the rosette is built from. Each returns its height at a point, and falls away steeply outside its
// outline, so that `joined` can combine them. Lengths and heights are in the rosette's radii.
const float TAU = 6.2831853;

float square(float x) {
    return x * x;
}

// The higher of two surfaces, with the little fillet that wet plaster leaves. Inigo Quilez's quadratic blend.
float joined(float a, float b) {
    const float FILLET = 0.005;
    return max(a, b) + square(max(FILLET - abs(a - b), 0.0)) / (4.0 * FILLET);
}

// A smooth absolute value, whose crease is `width` wide.
float folded(float x, float width) {
    return sqrt(x * x + width * width) - width;
}

float bell(float x) {
    return exp(-x * x);
}

// How far a surface has dropped at this distance inside its outline: a rounded edge, and then a steep side.
float edge_drop(float inside) {
    return square(max(0.005 - inside, 0.0)) / 0.006;
}

// The height of a semicircular profile at this distance from its middle. Near its edge, it continues in a straight line.
float half_round(float away, float radius) {
    float near = min(abs(away), 0.97 * radius);
    return sqrt(radius * radius - near * near) - 4.0 * (abs(away) - near);
}

// A flat band between two radii.
float band(float radius, float inner, float outer) {
    return -edge_drop(min(radius - inner, outer - radius));
}

// Rotates a point into the frame of a piece that points away from the centre at `angle`: x is along it, and y across.
vec2 turned(vec2 place, float angle) {
    vec2 way = vec2(cos(angle), sin(angle));
    return vec2(dot(place, way), way.x * place.y - way.y * place.x);
}

// How far a point is inside a leaf shape: two arcs that meet at x = 0 and x = size.x, and bulge by size.y.
float inside_blade(vec2 place, vec2 size) {
    float arc = (square(0.5 * size.x) + square(size.y)) / (2.0 * size.y);
    return arc - length(vec2(place.x - 0.5 * size.x, folded(place.y, 0.002) + arc - size.y));
}

// From 0 on a blade's midrib to 1 at its edge. It eases off towards the tip, where all lines along the blade would meet.
float across_blade(vec2 place, float inside) {
    float aside = folded(place.y, 0.001);
    return aside / (aside + 0.5 * (inside + sqrt(inside * inside + 1e-4)));
}

// Rounded ridges with a sharp valley at each whole number: 0 there, and about 1 between.
float reeds(float phase) {
    return folded(sin(0.5 * TAU * phase), 0.12);
}
