/* The few macros that every folder uses. */
#ifndef BASE_MACROS_H
#define BASE_MACROS_H

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#ifdef __GNUC__
#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))
#define EXPORTED __attribute__((visibility("default")))
#else
#define PRINTF_LIKE(format_index, first)
#define EXPORTED __declspec(dllexport)
#endif

#endif
