// Reads a large world from a texture that has one row for each object. program.py writes the texture and declares
// FIRST_PLANE, FIRST_LIGHT and ROWS. The spheres come first, then the planes, and then a copy of each light. Each part
// is padded to a multiple of eight rows.
uniform sampler2D world;

// llvmpipe limits the total number of loop iterations, so each iteration handles eight rows.
#define EIGHT_ROWS(visit, row) \
    visit(row); visit(row + 1); visit(row + 2); visit(row + 3); \
    visit(row + 4); visit(row + 5); visit(row + 6); visit(row + 7)

// The texels of a row, named after their contents.
const int CENTRE_RADIUS = 0, NORMAL_ENDLESS = 1, ACROSS_ID = 2, ALONG_BRIGHTNESS = 3;
const int COLOR_ROUGHNESS = 4, EMISSION_OPACITY = 5;

vec4 texel_of(int row, int texel) {
    return texelFetch(world, ivec2(texel, row), 0);
}

Light light_of(int row) {
    vec4 ball = texel_of(row, CENTRE_RADIUS);
    vec4 along = texel_of(row, ALONG_BRIGHTNESS);
    return Light(ball.xyz, ball.w, texel_of(row, ACROSS_ID).xyz, along.xyz, along.w);
}

Hit hit_on(int row, float distance) {
    Light light = light_of(row);
    vec4 color = texel_of(row, COLOR_ROUGHNESS);
    vec4 emission = texel_of(row, EMISSION_OPACITY);
    Surface surface = Surface(texel_of(row, ACROSS_ID).w, color.rgb, emission.rgb, color.w, emission.w, light);
    if (light.radius > 0.0) return Hit(distance, -light.centre / light.radius, 1.0 / light.radius, surface);
    return Hit(distance, texel_of(row, NORMAL_ENDLESS).xyz, 0.0, surface);
}

struct Nearest { float distance; int row; };

void try_sphere(Ray ray, inout Nearest nearest, int row) {
    vec4 ball = texel_of(row, CENTRE_RADIUS);
    float t;
    if (crosses_sphere(ray, ball.xyz, ball.w, t) && t < nearest.distance) nearest = Nearest(t, row);
}

void try_plane(Ray ray, inout Nearest nearest, int row) {
    vec3 centre = texel_of(row, CENTRE_RADIUS).xyz;
    vec4 normal = texel_of(row, NORMAL_ENDLESS);
    float t = distance_to_plane(ray, centre, normal.xyz);
    vec3 position = ray.origin + t * ray.direction - centre;
    bool within = normal.w > 0.0 || on_panel(position, texel_of(row, ACROSS_ID).xyz, texel_of(row, ALONG_BRIGHTNESS).xyz);
    if (t > 0.0 && t < nearest.distance && within) nearest = Nearest(t, row);
}

void intersect_all(Ray ray, inout Hit hit) {
    Nearest nearest = Nearest(hit.distance, -1);
#define TRY_SPHERE(row) try_sphere(ray, nearest, row)
#define TRY_PLANE(row) try_plane(ray, nearest, row)
    for (int row = 0; row < FIRST_PLANE; row += 8) { EIGHT_ROWS(TRY_SPHERE, row); }
    for (int row = FIRST_PLANE; row < FIRST_LIGHT; row += 8) { EIGHT_ROWS(TRY_PLANE, row); }
    if (nearest.row >= 0) hit = hit_on(nearest.row, nearest.distance);
}

void consider_all_lights(inout LightChoice choice) {
#define CONSIDER(row) consider_light(choice, texel_of(row, ACROSS_ID).w, light_of(row))
    for (int row = FIRST_LIGHT; row < ROWS; row += 8) { EIGHT_ROWS(CONSIDER, row); }
}
