// The vertex stage of the .frag reproducers: one triangle over the whole image, and the position in
// pixels of a 2x2 image at location 0. HALF_IO makes that output 16-bit; COMPONENT moves it to
// components 2 and 3.
#version 450
#ifdef HALF_IO
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_shader_16bit_storage : require
#define TYPE f16vec2
#else
#define TYPE vec2
#endif
#ifdef COMPONENT
layout(location = 0, component = 2) out TYPE pixel;
#else
layout(location = 0) out TYPE pixel;
#endif

void main()
{
    vec2 corner = 4.0 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    gl_Position = vec4(corner - 1.0, 0.0, 1.0);
    pixel = TYPE(corner);
}
