// Smooth value noise from 0 to 1, shared by the shaders that bake scenery.
float scatter(vec2 cell) {
    uvec2 bits = uvec2(ivec2(cell) + 4096);
    uint mixed = (bits.x * 374761393u + bits.y * 668265263u);
    mixed = (mixed ^ (mixed >> 13u)) * 1274126177u;
    return float(mixed >> 8u) / 16777216.0;
}

float smooth_noise(vec2 place) {
    vec2 cell = floor(place), part = smoothstep(0.0, 1.0, fract(place));
    return mix(
        mix(scatter(cell), scatter(cell + vec2(1, 0)), part.x),
        mix(scatter(cell + vec2(0, 1)), scatter(cell + vec2(1, 1)), part.x),
        part.y
    );
}
