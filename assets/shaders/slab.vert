#version 330
// A solid whose faces all take their colour from one picture of its plan.
uniform mat4 camera;
uniform vec4 plan;   // left, bottom, width and height of the picture, in millimetres
uniform vec3 light;  // brightness at the origin, and its change along x and y

in vec3 in_corner;
in vec3 in_paint;  // place on the plan, shade
out vec3 v_texel;  // place in the picture, brightness

void main() {
    gl_Position = camera * vec4(in_corner, 1.0);
    v_texel = vec3((in_paint.xy - plan.xy) / plan.zw, in_paint.z * dot(light, vec3(1.0, in_corner.xy)));
}
