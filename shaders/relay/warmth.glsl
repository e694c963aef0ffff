// The constants and functions that define how a message's trail fades with its age.
uniform float cooling;

// A trail ends when cooling * age reaches this. That takes 6 s by default, and by then it is under 0.2 of an 8-bit level.
const float COLD = 7.2;
const float FADE_SHARE = 0.16;  // the share of a crossing in which a front lights up, and in which it dies away

float warmth_of(float age) {
    return max(exp(-cooling * max(age, 0.0)) - exp(-COLD), 0.0);
}
