/* The few macros that every folder uses. */
#ifndef BASE_MACROS_H
#define BASE_MACROS_H

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ROUND_UP(size, multiple) (((size) + (multiple)-1) / (multiple) * (multiple))

/* Keeps a function from taking the registers of its caller, or the reverse. */
#define NOINLINE __attribute__((noinline))

/* For the few paths that run once for each instruction of a shader. */
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define PURE __attribute__((pure))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)

/* To MinGW's GCC, plain `printf` means Microsoft's, which lacks %zu. */
#if defined(__clang__)
#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(format_index, first) __attribute__((format(gnu_printf, format_index, first)))
#else
#define PRINTF_LIKE(format_index, first)
#endif

#if defined(__GNUC__)
#define EXPORTED __attribute__((visibility("default")))
#else
#define EXPORTED __declspec(dllexport)
#endif

#endif
