/* SPIR-V's names, with those that are newer than Debian 12's headers. A macro hides the enumerant
 * of the same name and value in current headers, so both builds behave alike. */
#ifndef IR_GRAMMAR_SPIRV_H
#define IR_GRAMMAR_SPIRV_H

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

#define IR_VERSION(major, minor) ((uint32_t)(major) << 16 | (uint32_t)(minor) << 8)

#define SpvOpGraphEntryPointARM 4182
#define SpvOpGraphARM 4183
#define SpvOpGraphEndARM 4186
#define SpvOpExtInstWithForwardRefsKHR 4433
#define SpvOpTypeUntypedPointerKHR 4417
#define SpvOpUntypedVariableKHR 4418
#define SpvOpUntypedAccessChainKHR 4419
#define SpvOpUntypedInBoundsAccessChainKHR 4420
#define SpvOpUntypedPtrAccessChainKHR 4423
#define SpvOpUntypedArrayLengthKHR 4425
#define SpvOpFmaKHR 4427
#define SpvOpTypeCooperativeMatrixKHR 4456
#define SpvOpConstantCompositeReplicateEXT 4461
#define SpvOpSpecConstantCompositeReplicateEXT 4462
#define SpvOpCompositeConstructReplicateEXT 4463
#define SpvOpGroupNonUniformQuadAllKHR 5110
#define SpvOpGroupNonUniformQuadAnyKHR 5111
#define SpvOpTypeBufferEXT 5115
#define SpvOpBufferPointerEXT 5119
#define SpvOpMemberDecorateIdEXT 5127
#define SpvOpTypeVectorIdEXT 5288

#define SpvCapabilityGraphARM 4191
#define SpvCapabilityDescriptorHeapEXT 5128
#define SpvCapabilityShader64BitIndexingEXT 5426
#define SpvCapabilityFloatControls2 6029

#define SpvExecutionModeMaximallyReconvergesKHR 6023
#define SpvExecutionModeFPFastMathDefault 6028

#define SpvFPFastMathModeAllowContractMask 0x10000
#define SpvFPFastMathModeAllowReassocMask 0x20000
#define SpvFPFastMathModeAllowTransformMask 0x40000

#endif
