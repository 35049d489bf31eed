#include "tests/wgsl/support/shape.h"

#include "base/text.h"
#include "tests/support/support.h"

#include <pthread.h>

const char *shape_expand(struct arena *arena, const struct shape *shape)
{
    struct text text = {arena};

    for (const struct piece *piece = shape->pieces; piece->text; piece++) {
        for (unsigned i = 1; i <= MAX(piece->times, 1); i++) {
            for (const char *c = piece->text; *c; c++) {
                if (*c == '#' || *c == '$')
                    text_format(&text, "%u", i - (*c == '$'));
                else
                    text_append(&text, c, 1);
            }
        }
    }
    return text_string(&text);
}

void *call_on_small_stack(void *(*function)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_t thread;
    void *result;

    pthread_attr_init(&attributes);
#ifndef ARENA_POISONED
    pthread_attr_setstacksize(&attributes, (size_t)256 << 10);
#endif
    if (pthread_create(&thread, &attributes, function, argument))
        test_fail("cannot start a thread");
    pthread_join(thread, &result);
    pthread_attr_destroy(&attributes);
    return result;
}
