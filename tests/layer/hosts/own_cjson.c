/* A program that exports functions with cJSON's names, which are not the layer's cJSON. */
#include "instance.h"

#include <stdio.h>

static unsigned call_count;

#define EXPORT(name)                                                                               \
    void *name(void);                                                                              \
    void *name(void)                                                                               \
    {                                                                                              \
        call_count++;                                                                              \
        return NULL;                                                                               \
    }

/* NOLINTBEGIN(readability-identifier-naming) */
EXPORT(cJSON_CreateObject)
EXPORT(cJSON_Delete)
EXPORT(cJSON_IsObject)
EXPORT(cJSON_IsString)
EXPORT(cJSON_ParseWithLengthOpts)
/* NOLINTEND(readability-identifier-naming) */

int main(void)
{
    bool created = create_and_destroy_instance();

    printf("%u calls\n", call_count);
    return !created;
}
