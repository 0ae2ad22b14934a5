#version 330
// Wood grain, as a shade near white that multiplies what is already painted. Units are millimetres.
uniform float strength;

#include "noise.glsl"

in vec2 v_place;
out vec4 color;

void main() {
    float drift = smooth_noise(v_place * vec2(0.007, 0.03));
    float ring = fract(v_place.y * 0.11 + drift * 4.5);
    float late_wood = ring * ring * (1.0 - smoothstep(0.85, 1.0, ring));
    float fibre = smooth_noise(vec2(v_place.x * 0.07, v_place.y * 1.5 + drift * 12.0));
    float dark = 0.5 * late_wood * (0.5 + fibre) + 0.3 * fibre + 0.3 * drift;
    color = vec4(1.0 - strength * dark * vec3(0.62, 0.95, 1.35), 1.0);
}
