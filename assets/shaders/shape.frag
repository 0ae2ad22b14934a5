#version 330
// The distance to a rounded box gives smooth edges with no multisampling.
uniform sampler2D atlas;

noperspective in vec4 v_place;
noperspective in vec4 v_color;
flat in vec4 v_box;
flat in vec3 v_edge;
out vec4 color;

void main() {
    vec2 q = abs(v_place.xy) - v_box.xy;
    q.y = (q.y + v_edge.y * (v_place.x + v_box.x)) * v_edge.z;
    q += v_box.z;
    float outside = length(max(q, 0.0)) + min(max(q.x, q.y), 0.0) - v_box.z;
    float cover = clamp(0.5 - max(outside, -outside - v_box.w) * v_edge.x, 0.0, 1.0);
    color = v_color;
    color.a *= cover * cover * (3.0 - 2.0 * cover);
    if (v_place.z >= 0.0) color *= texelFetch(atlas, ivec2(v_place.zw), 0);
}
