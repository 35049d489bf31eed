#include "library/options.h"

/* No release will have larger options, so more is a `size` that was never set. */
enum { LARGEST_OPTIONS = 1024 };

bool library_options_read(struct library_result *result, const void *given, void *options,
                          size_t size)
{
    memset(options, 0, size);
    if (!given)
        return true;

    size_t given_size = *(const size_t *)given;
    if (given_size < sizeof given_size || given_size % sizeof given_size ||
        given_size > LARGEST_OPTIONS)
        return library_result_fail(result, "the `size` of the options must be their sizeof");
    for (size_t i = size; i < given_size; i++) {
        if (((const char *)given)[i])
            return library_result_fail(
                result, "an option is set that is newer than libshadermend " SHADERMEND_VERSION);
    }
    memcpy(options, given, MIN(size, given_size));
    return true;
}

struct wgsl_source library_text_bytes(struct shadermend_text text)
{
    if (!text.text)
        return (struct wgsl_source){text.name, "", 0};
    return (struct wgsl_source){text.name, text.text, text.size ? text.size : strlen(text.text)};
}
