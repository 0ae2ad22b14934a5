#version 330
// Covers the viewport, and tells each pixel where it is in the painter's units.
uniform vec4 corners;  // left, bottom, right, top
out vec2 v_place;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
    v_place = mix(corners.xy, corners.zw, corner);
}
