// Exponential, trigonometric and geometric functions.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(binding = 0) readonly buffer In { vec3 a, b, c; };

void main()
{
    vec3 u = a, v = b, w = c;
    float x = u.x, y = u.y;

    put(sqrt(x)), put(inversesqrt(x)), put(exp(x)), put(exp2(x)), put(log(x)), put(log2(x));
    put(pow(x, y)), put(radians(x)), put(degrees(x)), put(sin(x)), put(cos(x)), put(tan(x));
    put(asin(x)), put(acos(x)), put(atan(x)), put(atan(y, x)), put(sinh(x)), put(cosh(x));
    put(tanh(x)), put(asinh(x)), put(acosh(x + 1)), put(atanh(x));

    put(dot(u, v)), put(length(u)), put(distance(u, v)), put(normalize(u)), put(cross(u, v));
    put(faceforward(u, v, w)), put(reflect(u, v)), put(refract(u, v, w.x));
}
