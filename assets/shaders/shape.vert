#version 330
// One shape is four vertices that carry the same attributes. See ui/scenes/painter.py.
uniform vec4 area;    // centre, then half size, in the caller's coordinates
uniform float pixel;  // the size of a device pixel in them

in vec4 in_box;    // centre, half size
in vec4 in_form;   // angle, corner radius, stroke width, blur
in vec2 in_warp;   // taper towards +x, squash along y
in vec4 in_glyph;  // the corners of a glyph in the atlas
in vec4 in_top;
in vec4 in_bottom;

out vec4 v_place;  // position in the shape, position in the atlas
out vec4 v_color;
flat out vec4 v_box;   // half size, corner radius, stroke width
flat out vec2 v_edge;  // 1 / width of the soft edge, slope of the taper

void main() {
    vec2 corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
    bool is_glyph = in_glyph.z > in_glyph.x;
    float soft = max(in_form.w, pixel);
    vec2 local = (corner * 2.0 - 1.0) * (in_box.zw + (is_glyph ? 0.0 : soft * 0.5));
    float c = cos(in_form.x), s = sin(in_form.x);
    vec2 position = in_box.xy + mat2(c, s, -s, c) * (local * vec2(1.0, in_warp.y));
    gl_Position = vec4((position - area.xy) / area.zw, 0.0, 1.0);
    v_place = vec4(is_glyph ? vec2(0.0) : local, mix(in_glyph.xy, in_glyph.zw, corner));
    v_color = mix(in_bottom, in_top, corner.y);
    v_box = vec4(in_box.zw, min(in_form.y, min(in_box.z, in_box.w)), in_form.z > 0.0 ? in_form.z : 1e6);
    v_edge = vec2(1.0 / soft, in_warp.x * in_box.w / max(2.0 * in_box.z, 1e-6));
}
