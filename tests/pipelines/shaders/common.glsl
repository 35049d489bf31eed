// Every stage hands on the same varyings, and each of them adds STEP to the red of the colour.
// With HALF, one varying has 16 bits. With SIZED, the block of built-ins has a point size, which
// every stage reads and which lies outside any device's range.
#ifdef HALF
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_shader_16bit_storage : require
#define PAIR f16vec2
#else
#define PAIR vec2
#endif

#ifdef SIZED
#define BUILT_INS gl_PerVertex { vec4 gl_Position; float gl_PointSize; }
#else
#define BUILT_INS gl_PerVertex { vec4 gl_Position; }
#endif

#define VARYINGS(direction, block, first, rest, pair)                                              \
    layout(location = 0) direction Shade { mediump vec4 color; } block;                            \
    layout(location = 1, component = 0) direction float first;                                     \
    layout(location = 1, component = 1) direction vec3 rest;                                       \
    layout(location = 2) direction PAIR pair

const vec4 STEP = vec4(1, 0, 0, 0);
const float POINT_SIZE = 65536;
