#version 330
// Sky, sun, three ranges of mountains and the lake that mirrors them. The cart's pivot is at y = 0.
uniform vec3 zenith, horizon, rock, sunlight;
uniform vec3 sun;  // x, y, radius
uniform float stars, shore, pixel;

#include "noise.glsl"

in vec2 v_place;
out vec4 color;

float jagged(float x, float row) {
    return mix(scatter(vec2(floor(x), row)), scatter(vec2(floor(x) + 1.0, row)), fract(x));
}

vec3 range(vec3 behind, vec2 place, float row, float height, float haze) {
    float x = place.x * (0.3 + 0.07 * row) + 9.0 * row;
    float valley = 0.5 + 0.5 * smoothstep(0.0, 9.0, abs(place.x));
    float crest = height * valley * (0.2 + 0.62 * jagged(x, row) + 0.18 * jagged(x * 3.3, row + 7.0));
    float above = place.y - shore;
    float facet = jagged(x * 2.0 + (crest - above) * 0.5 + 0.3 * jagged(above * 2.0, row), row + 3.0);
    vec3 face = mix(rock, mix(zenith, horizon, 0.6), haze);
    face = mix(face, sunlight, 0.09 * smoothstep(0.5, 0.52, facet) * above / height);
    float snow = smoothstep(0.0, pixel, above - 3.9 - 0.5 * jagged(place.x * 2.5, 5.0));
    face = mix(face, mix(sunlight, horizon, 0.4), 0.55 * snow);
    face = mix(face, horizon, 0.45 * haze * (1.0 - clamp(above / height * 1.6, 0.0, 1.0)));
    return mix(behind, face, smoothstep(-pixel, pixel, crest - above));
}

void main() {
    float depth = max(shore - v_place.y, 0.0);
    float ripple = smooth_noise(vec2(v_place.x * 0.6, sqrt(depth) * 26.0));
    vec2 place = vec2(v_place.x + (ripple - 0.5) * 0.5 * min(depth, 1.5), v_place.y + 3.6 * depth);

    vec3 tint = mix(horizon, zenith, smoothstep(-1.5, 9.0, place.y - shore));
    vec2 cell = floor(place * 2.0), spot = vec2(scatter(cell), scatter(cell + 50.0)) * 0.8 + 0.1;
    float star = 1.0 - smoothstep(0.0, 0.05 + pixel, length(fract(place * 2.0) - spot));
    tint += stars * star * pow(scatter(cell + 90.0), 3.0) * smoothstep(0.0, 5.0, place.y);
    float from_sun = length(place - sun.xy) - sun.z;
    tint = mix(tint, sunlight, 0.5 * min(sun.z, 1.0) * exp(-0.5 * max(from_sun, 0.0)));
    tint = mix(tint, sunlight, 1.0 - smoothstep(-pixel, pixel, from_sun + pixel));

    tint = range(tint, place, 0.0, 7.0, 0.68);
    tint = range(tint, place, 1.0, 4.4, 0.42);
    tint = range(tint, place, 2.0, 2.4, 0.2);

    float lake = smoothstep(0.0, pixel, depth);
    tint = mix(tint, mix(zenith, rock, 0.5), lake * min(0.2 + 0.17 * depth, 0.8));
    tint += lake * sunlight * 0.08 * smoothstep(0.75, 0.9, ripple);
    color = vec4(tint + (scatter(gl_FragCoord.xy) - 0.5) / 255.0, 1.0);
}
