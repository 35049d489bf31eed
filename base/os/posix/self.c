#include "base/os.h"

#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <time.h>

bool os_is_set_user_id(void)
{
    return getauxval(AT_SECURE);
}

const char *os_program_path(struct arena *arena)
{
    return os_real_path(arena, "/proc/self/exe");
}

struct os_listing os_command_line(struct arena *arena)
{
    struct os_file file;
    size_t count = 0;

    if (os_read_file(arena, "/proc/self/cmdline", 16 << 20, &file))
        return (struct os_listing){0};
    for (size_t at = 0; at < file.size; at += strlen(file.bytes + at) + 1)
        count++;
    const char **arguments = arena_allocate(arena, count * sizeof *arguments);
    if (!arguments)
        return (struct os_listing){0};
    for (size_t i = 0, at = 0; i < count; i++, at += strlen(file.bytes + at) + 1)
        arguments[i] = file.bytes + at;
    return (struct os_listing){arguments, count};
}

struct build_id {
    const void *bytes;
    size_t size;
};

static void read_notes(const char *at, size_t size, struct build_id *id)
{
    for (const char *end = at + size; at < end;) {
        const ElfW(Nhdr) *note = (const void *)at;
        const char *contents = at + sizeof *note + ROUND_UP(note->n_namesz, 4);

        if (note->n_type == NT_GNU_BUILD_ID)
            *id = (struct build_id){contents, note->n_descsz};
        at = contents + ROUND_UP(note->n_descsz, 4);
    }
}

/* id->bytes starts as an address inside the object that is meant. */
static int find_build_id(struct dl_phdr_info *object, size_t size, void *data)
{
    const ElfW(Phdr) *end = object->dlpi_phdr + object->dlpi_phnum;
    struct build_id *id = data;
    uintptr_t inside = (uintptr_t)id->bytes - object->dlpi_addr;
    bool is_ours = false;

    (void)size;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < end; segment++)
        is_ours |= segment->p_type == PT_LOAD && inside - segment->p_vaddr < segment->p_memsz;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; is_ours && segment < end; segment++) {
        if (segment->p_type == PT_NOTE)
            read_notes((const char *)(object->dlpi_addr + segment->p_vaddr), segment->p_memsz, id);
    }
    return is_ours;
}

const void *os_build_id(size_t *size)
{
    static const char anchor;
    struct build_id id = {.bytes = &anchor};

    dl_iterate_phdr(find_build_id, &id);
    *size = id.size;
    return id.bytes;
}

uint64_t os_milliseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

void os_sleep(unsigned milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}

struct os_usage os_own_usage(void)
{
    struct rusage usage = {0};

    getrusage(RUSAGE_SELF, &usage);
    return (struct os_usage){(double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                                 (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6,
                             (uint64_t)usage.ru_maxrss * 1024};
}

void *os_library_open(const char *path, const char **why)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);

    if (!library)
        *why = dlerror();
    return library;
}

void *os_library_symbol(void *library, const char *name)
{
    return dlsym(library, name);
}

void os_library_close(void *library)
{
    dlclose(library);
}
