// put() gives each result a place of its own in a buffer. A shader first defines INVOCATION.
#extension GL_EXT_spirv_intrinsics : require

layout(set = 1, binding = 0) writeonly buffer Floats { vec4 floats[]; };
layout(set = 1, binding = 1) writeonly buffer Integers { uvec4 integers[]; };

uint results = 0;
#define PLACE (results++ * 32 + uint(INVOCATION))

void put(vec4 x) { floats[PLACE] = x; }
void put(vec3 x) { floats[PLACE].xyz = x; }
void put(vec2 x) { floats[PLACE].xy = x; }
void put(float x) { floats[PLACE].x = x; }
void put(uvec4 x) { integers[PLACE] = x; }
void put(uvec3 x) { integers[PLACE].xyz = x; }
void put(uvec2 x) { integers[PLACE].xy = x; }
void put(uint x) { integers[PLACE].x = x; }
void put(ivec4 x) { put(uvec4(x)); }
void put(ivec3 x) { put(uvec3(x)); }
void put(ivec2 x) { put(uvec2(x)); }
void put(int x) { put(uint(x)); }
void put(bool x) { put(uint(x)); }

// Declares a function for an instruction that GLSL has no word for.
#define OP(number) spirv_instruction(id = number)
#define GLSL(number) spirv_instruction(set = "GLSL.std.450", id = number)
