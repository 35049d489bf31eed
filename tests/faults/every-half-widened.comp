// Each way to widen a 16-bit float without Float16, and the way back, for each half of the input.
#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_spirv_intrinsics : require

// RoundingModeRTE for 16 bits, and OpQuantizeToF16.
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4467], 4462, 16);
spirv_instruction(id = 116) float quantize(float x);

struct Results {
    float unpacked, scalar, component, quantized;
    f16vec2 narrowed;
};

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Words { uint words[]; };
layout(binding = 0) readonly buffer Halves { float16_t halves[]; };
layout(binding = 0) readonly buffer Pairs { f16vec2 pairs[]; };
layout(binding = 1) writeonly buffer Out { Results o[]; };

void main()
{
    uint i = gl_GlobalInvocationID.x;
    float x = float(halves[i]);

    o[i].unpacked = unpackHalf2x16(words[i / 2])[i % 2];
    o[i].scalar = x;
    o[i].component = vec2(pairs[i / 2])[i % 2];
    o[i].quantized = quantize(x);
    o[i].narrowed = f16vec2(x * vec2(1.5, 0.3125));
}
