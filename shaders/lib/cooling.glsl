// How the trail of a light fades with its age.
uniform float cooling;

// A trail ends when cooling * age reaches this. That takes 6 s in relay by default, and by then it is under 0.2 of an 8-bit level.
const float COLD = 7.2;

float warmth_of(float age) {
    return max(exp(-cooling * max(age, 0.0)) - exp(-COLD), 0.0);
}
