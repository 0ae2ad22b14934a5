#version 330
uniform sampler2D picture;

in vec3 v_texel;
out vec4 colour;

void main() {
    vec4 texel = texture(picture, v_texel.xy);
    colour = vec4(texel.rgb * v_texel.z, texel.a);
}
