// Reading and writing each kind of format.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(binding = 0) readonly buffer In { vec4 f; ivec4 n; };

#define FORMAT(number, format, type) layout(binding = number, format) uniform type image_##format
FORMAT(1, rgba16f, image2D);
FORMAT(2, r11f_g11f_b10f, image2D);
FORMAT(3, rgba8, image2D);
FORMAT(4, rg16, image2D);
FORMAT(5, rgb10_a2, image2D);
FORMAT(6, rgba8_snorm, image2D);
FORMAT(7, r16_snorm, image2D);
FORMAT(8, rgba8i, iimage2D);
FORMAT(9, rg16i, iimage2D);
FORMAT(10, r8ui, uimage2D);
FORMAT(11, rgba16ui, uimage2D);
FORMAT(12, rgb10_a2ui, uimage2D);

#define USE(format, value) \
    put(imageLoad(image_##format, ivec2(1, 2))), imageStore(image_##format, ivec2(5, 1), value)

void main()
{
    USE(rgba16f, f), USE(r11f_g11f_b10f, f), USE(rgba8, f), USE(rg16, f), USE(rgb10_a2, f);
    USE(rgba8_snorm, f), USE(r16_snorm, f), USE(rgba8i, n >> 24), USE(rg16i, n >> 16);
    USE(r8ui, uvec4(n & 0xff)), USE(rgba16ui, uvec4(n & 0xffff)), USE(rgb10_a2ui, uvec4(n & 3));
}
