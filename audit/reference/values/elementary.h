/* The exponential and trigonometric functions, within the errors of Vulkan's table "Precision of
 * GLSL.std.450 Instructions". The result is unknown where that table promises nothing. */
#ifndef AUDIT_REFERENCE_VALUES_ELEMENTARY_H
#define AUDIT_REFERENCE_VALUES_ELEMENTARY_H

#include "audit/reference/values/real.h"

#define REAL_PI 3.14159265358979323846

struct real real_exp(const struct precision *p, struct real x);
struct real real_exp2(const struct precision *p, struct real x);
struct real real_log(const struct precision *p, struct real x);
struct real real_log2(const struct precision *p, struct real x);
struct real real_pow(const struct precision *p, struct real x, struct real y);

struct real real_sin(const struct precision *p, struct real x);
struct real real_cos(const struct precision *p, struct real x);
struct real real_tan(const struct precision *p, struct real x);
struct real real_asin(const struct precision *p, struct real x);
struct real real_acos(const struct precision *p, struct real x);
struct real real_atan(const struct precision *p, struct real x);
struct real real_atan2(const struct precision *p, struct real y, struct real x);

struct real real_sinh(const struct precision *p, struct real x);
struct real real_cosh(const struct precision *p, struct real x);
struct real real_tanh(const struct precision *p, struct real x);
struct real real_asinh(const struct precision *p, struct real x);
struct real real_acosh(const struct precision *p, struct real x);
struct real real_atanh(const struct precision *p, struct real x);

#endif
