/* As much of the NDK's header as the layer and the loader use. */
#ifndef TESTS_PLATFORMS_ANDROID_LOG_H
#define TESTS_PLATFORMS_ANDROID_LOG_H

enum {
    ANDROID_LOG_UNKNOWN,
    ANDROID_LOG_DEBUG = 3,
    ANDROID_LOG_INFO,
    ANDROID_LOG_WARN,
    ANDROID_LOG_ERROR,
    ANDROID_LOG_FATAL,
};

/* NOLINTBEGIN(bugprone-reserved-identifier) */
int __android_log_write(int priority, const char *tag, const char *text);
int __android_log_print(int priority, const char *tag, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* NOLINTEND(bugprone-reserved-identifier) */

#endif
