#version 330
uniform sampler2D picture;

in vec3 v_texel;
out vec4 color;

void main() {
    vec4 texel = texture(picture, v_texel.xy);
    // Without `max`, software OpenGL takes a short cut on a flat view, and gets the colours wrong.
    color = vec4(texel.rgb * max(v_texel.z, 0.0), texel.a);
}
