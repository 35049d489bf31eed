// Sin, Cos, Tan, Exp, Exp2, Log, Log2, Pow and the hyperbolic functions on a 16-bit float crash
// the process when the shader runs. The outputs are sin, exp2 and log2 of the input, times ten,
// rounded.
// Kind:     violation
// Input:    2.0
// Expected: 9 40 10
// Observed: SIGSEGV (lavapipe 26.2.3 with LLVM 23.1.1, in a program that does not link libm)
// Cure:     widen-f16-math
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { float a[]; };
layout(binding = 1) writeonly buffer Out { int o[]; };

void main()
{
    float16_t x = float16_t(a[0]);
    o[0] = int(round(10.0 * float(sin(x))));
    o[1] = int(round(10.0 * float(exp2(x))));
    o[2] = int(round(10.0 * float(log2(x))));
}
