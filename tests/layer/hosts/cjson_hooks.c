/* A program that gives the system's cJSON an allocator of its own. */
#include "instance.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

/* cJSON_Hooks */
struct hooks {
    void *(*allocate)(size_t size);
    void (*release)(void *block);
};

static unsigned call_count;

static void *allocate(size_t size)
{
    call_count++;
    return malloc(size);
}

int main(void)
{
    void *cjson = dlopen("libcjson.so.1", RTLD_NOW | RTLD_GLOBAL);

    if (!cjson) {
        puts(dlerror());
        return 1;
    }
    void (*init_hooks)(struct hooks *) = (void (*)(struct hooks *))dlsym(cjson, "cJSON_InitHooks");
    init_hooks(&(struct hooks){allocate, free});
    bool created = create_and_destroy_instance();

    printf("%u calls\n", call_count);
    return !created;
}
