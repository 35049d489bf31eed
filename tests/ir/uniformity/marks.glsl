// Each mark says what the flow is at its line. No line has two.
layout(binding = 0) buffer Marks { uint marks; };
#define UNIFORM atomicAdd(marks, __LINE__)
#define LOCALLY_UNIFORM UNIFORM
#define DIVERGENT UNIFORM

layout(push_constant) uniform Pushed { uint u; };
