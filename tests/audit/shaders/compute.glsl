#define INVOCATION gl_GlobalInvocationID.x
#include "common.glsl"
