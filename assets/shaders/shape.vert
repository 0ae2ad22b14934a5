#version 330
// One shape is four vertices that carry the same attributes. See ui/graphics/shapes.py.
uniform vec4 area;  // the left, top, width and height of what is being drawn

in vec4 in_box;     // centre, half size
in vec4 in_form;    // angle, corner radius, outline, blur
in vec3 in_warp;    // taper towards +x, squash along y, slant
in vec2 in_source;  // the top left of its picture in the atlas; (0, 0) for none
in vec4 in_top;
in vec4 in_bottom;

// Software OpenGL would otherwise divide by depth at every pixel.
noperspective out vec4 v_place;  // position in the shape, position in the atlas
noperspective out vec4 v_color;
flat out vec4 v_box;   // half size, corner radius, outline
flat out vec3 v_edge;  // 1 / width of the soft edge; the taper's slope, and the cosine of its angle

void main() {
    vec2 corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
    bool has_picture = in_source != vec2(0.0);
    float soft = max(in_form.w, 1.0);
    vec2 local = (corner * 2.0 - 1.0) * (in_box.zw + (has_picture ? 0.0 : soft * 0.5));
    vec2 warped = vec2(local.x - in_warp.z * local.y, local.y * in_warp.y);
    float c = cos(in_form.x), s = sin(in_form.x);
    vec2 position = (in_box.xy + mat2(c, s, -s, c) * warped - area.xy) / area.zw;
    gl_Position = vec4(2.0 * position.x - 1.0, 1.0 - 2.0 * position.y, 0.0, 1.0);
    v_place = vec4(local, has_picture ? in_source + in_box.zw + local : vec2(-1.0));
    v_color = mix(in_top, in_bottom, corner.y);
    v_box = vec4(in_box.zw, min(in_form.y, min(in_box.z, in_box.w)), in_form.z > 0.0 ? in_form.z : 1e6);
    float slope = in_warp.x * in_box.w / max(2.0 * in_box.z, 1e-6);
    v_edge = vec3(1.0 / soft, slope, inversesqrt(1.0 + slope * slope));
}
