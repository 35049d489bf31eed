// The four operations that RADV before Mesa 25.3 mishandles, on f32 or, with -DHALF, on f16.
#version 450
#ifdef HALF
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#define T float16_t
#else
#define T float
#endif
layout(binding = 0) readonly buffer In { float a[]; };
layout(binding = 1) writeonly buffer Out { float o[]; };

void main()
{
    o[0] = abs(T(a[0]));
    o[1] = -T(a[1]);
    o[2] = length(T(a[2]));
    o[3] = distance(T(a[3]), T(a[4]));
}
