#define INVOCATION (uint(gl_FragCoord.x) + 2 * uint(gl_FragCoord.y))
#include "common.glsl"
