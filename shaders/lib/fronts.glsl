// Reads the table of crossings that effects/kit/fronts.py draws. A front is the line of light that a message sends
// across the card, and a crossing is one front's passage.
// A place runs from 0 at the card's left or top edge to 1 at its right or bottom edge.
// These reads are for vertex shaders and small passes: they are too slow to repeat for every pixel of a frame.
uniform usampler2D crossings;  // a column for each crossing, oldest first, holding the bits of floats

const int MAX_FRONTS = 4;
const int SLOTS = 256;
// When a message finds the card full, the oldest front is retired. It dims for this long, and then the new one appears.
const float RETIRING_SECONDS = 0.1;

const float FADE_SHARE = 0.16;  // the share of a crossing in which a front lights up, and in which it dies away

// Times are in seconds from the moment being drawn, so they are negative in the past.
struct Crossing {
    float sent;       // when the front enters the card
    float duration;   // 0 for the unused columns at the end of the table
    float shown;      // the same as `sent`, unless the front had to wait for a retired one to dim
    float gone;       // when the front reaches the far edge, or has dimmed after being retired
    float direction;  // 1 to the right or down, -1 to the left or up
    bool is_vertical;
};

// Returns false past the last crossing, so it can be the condition of a loop.
bool read_crossing(int index, out Crossing crossing) {
    int column = min(index, textureSize(crossings, 0).x - 1);
    vec4 times = uintBitsToFloat(texelFetch(crossings, ivec2(column, 0), 0));
    vec4 course = uintBitsToFloat(texelFetch(crossings, ivec2(column, 1), 0));
    crossing = Crossing(times.x, times.y, times.z, times.w, course.x, course.y > 0.5);
    return column == index && crossing.duration > 0.0;
}

// At most MAX_FRONTS crossings are on the card at once.
bool is_on_card(Crossing crossing) {
    return crossing.shown <= 0.0 && crossing.gone > 0.0;
}

bool is_retired(Crossing crossing) {
    return crossing.gone < crossing.sent + crossing.duration - 1e-4;
}

// From 0 to 1: falls while a retired front dims, and rises after a front that had to wait is shown.
float visibility_of(Crossing crossing) {
    float dimming = is_retired(crossing) ? crossing.gone / RETIRING_SECONDS : 1.0;
    float rising = crossing.shown > crossing.sent ? -crossing.shown / RETIRING_SECONDS : 1.0;
    return smoothstep(0.0, 1.0, min(dimming, rising));
}

// The fraction of its duration that the front has spent on the card.
float progress_of(Crossing crossing) {
    return clamp((min(crossing.gone, 0.0) - crossing.sent) / crossing.duration, 0.0, 1.0);
}

// CSS's ease-in-out is a Bezier curve. These are its two coordinates, the time and the value, each with its slope.
vec2 ease_time(float s) { return vec2(s * (1.26 + s * (0.52 * s - 0.78)), 1.26 + 1.56 * s * (s - 1.0)); }
vec2 ease_value(float s) { return vec2(s * s * (3.0 - 2.0 * s), 6.0 * s * (1.0 - s)); }

// The front's place, or the place at which it ended.
float place_of(Crossing crossing) {
    float progress = progress_of(crossing), s = progress;
    for (int newton = 0; newton < 3; newton++) s -= (ease_time(s).x - progress) / ease_time(s).y;
    return 0.5 + crossing.direction * (ease_value(s).x - 0.5);
}

// How far a place lies behind the front. It is negative if the front has not passed the place.
float distance_behind(Crossing crossing, float place) {
    return (place_of(crossing) - place) * crossing.direction;
}

// The seconds since the front passed a place strictly inside the card, from the inverse of the ease.
float age_at(Crossing crossing, float place) {
    float travelled = 0.5 + crossing.direction * (place - 0.5);
    float s = 0.5 - sin(asin(1.0 - 2.0 * travelled) / 3.0);
    s -= (ease_value(s).x - travelled) / ease_value(s).y;  // drivers only approximate asin
    return -crossing.sent - crossing.duration * ease_time(s).x;
}
