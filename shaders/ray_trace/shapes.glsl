// Intersects rays with spheres and planes. Directions have length 1, y points up, and all surfaces are two-sided.
const float FAR = 1e9;

struct Ray { vec3 origin, direction; };

// A sphere, or a panel that extends by `across` and `along` from its centre. It is not sampled if brightness is 0.
struct Light { vec3 centre; float radius; vec3 across, along; float brightness; };
const Light NO_LIGHT = Light(vec3(0.0), 0.0, vec3(0.0), vec3(0.0), 0.0);

struct Surface { float id; vec3 color, emission; float roughness, opacity; Light light; };

// For both spheres and planes, the normal at the point p has the direction of `flat_normal + p * curvature`.
struct Hit { float distance; vec3 flat_normal; float curvature; Surface surface; };

// Returns whether the ray hits the sphere, and sets `t` to the distance of the first hit.
bool crosses_sphere(Ray ray, vec3 centre, float radius, out float t) {
    // Using the ray's nearest point to the centre is more precise than the usual quadratic formula (Haines et al.).
    vec3 to_centre = centre - ray.origin;
    float nearest = dot(to_centre, ray.direction);
    vec3 off_centre = to_centre - nearest * ray.direction;
    float discriminant = radius * radius - dot(off_centre, off_centre);
    float half_chord = sqrt(max(discriminant, 0.0));
    t = nearest > half_chord ? nearest - half_chord : nearest + half_chord;
    return min(discriminant, t) > 0.0;
}

void intersect_sphere(Ray ray, inout Hit hit, vec3 centre, float radius, Surface surface) {
    float t;
    bool crosses = crosses_sphere(ray, centre, radius, t);
    if (crosses && t < hit.distance) hit = Hit(t, -centre / radius, 1.0 / radius, surface);
}

float distance_to_plane(Ray ray, vec3 centre, vec3 normal) {
    return (dot(centre, normal) - dot(ray.origin, normal)) / dot(ray.direction, normal);
}

void intersect_plane(Ray ray, inout Hit hit, vec3 centre, vec3 normal, Surface surface) {
    float t = distance_to_plane(ray, centre, normal);
    if (t > 0.0 && t < hit.distance) hit = Hit(t, normal, 0.0, surface);
}

// `position` lies in the panel's plane, and is relative to its centre.
bool on_panel(vec3 position, vec3 across, vec3 along) {
    return abs(dot(position, across)) < dot(across, across) && abs(dot(position, along)) < dot(along, along);
}

void intersect_panel(Ray ray, inout Hit hit, vec3 centre, vec3 normal, vec3 across, vec3 along, Surface surface) {
    float t = distance_to_plane(ray, centre, normal);
    bool within = on_panel(ray.origin + t * ray.direction - centre, across, along);
    if (t > 0.0 && t < hit.distance && within) hit = Hit(t, normal, 0.0, surface);
}

// Tests the ray against every object. program.py generates the body, or table.glsl defines it for a large world.
void intersect_all(Ray ray, inout Hit hit);

Hit first_hit(Ray ray) {
    Hit hit = Hit(FAR, vec3(0.0, 1.0, 0.0), 0.0, Surface(-1.0, vec3(0.0), vec3(0.0), 1.0, 0.0, NO_LIGHT));
    intersect_all(ray, hit);
    return hit;
}
