/* Every call to the operating system. A port replaces this header's types and base/os/.
 *
 * All functions are safe on any thread, and none may be called inside a job. Those that return an
 * os_error give 0 on success. */
#ifndef BASE_OS_H
#define BASE_OS_H

#include "base/arena.h"

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* An errno value. */
typedef int os_error;

const char *os_error_text(os_error error);

/* --- Files --- */

/* The bytes are aligned for words, and a NUL follows them. */
struct os_file {
    char *bytes;
    size_t size;
};

/* Reads a whole file or pipe into `arena`; EFBIG past `limit` bytes. */
os_error os_read_file(struct arena *arena, const char *path, size_t limit, struct os_file *file);

/* Replaces a file atomically: a reader, or a crash, finds the old contents or the new. A device or
 * pipe is written in place. */
os_error os_write_file(const char *path, const void *bytes, size_t size);

/* Appends with a single write, creating the file if need be. */
os_error os_append_file(const char *path, const void *bytes, size_t size);
void os_write_standard_error(const void *bytes, size_t size);

/* Removes a file or an empty folder. */
os_error os_remove(const char *path);

enum os_path_kind { OS_PATH_MISSING, OS_PATH_FILE, OS_PATH_FOLDER, OS_PATH_OTHER };

enum os_path_kind os_path_kind(const char *path);

/* Makes a folder and its missing parents. */
os_error os_make_folder(const char *path);

struct os_listing {
    const char **names; /* in byte order, without hidden ones */
    size_t count;
};

os_error os_list_folder(struct arena *arena, const char *path, struct os_listing *listing);

/* The absolute path without links, or NULL. */
const char *os_real_path(struct arena *arena, const char *path);

/* --- This process --- */

/* NULL if the variable is unset or empty, or if the process has raised privileges. */
const char *os_variable(const char *name);

/* The path of the program or shared library that holds this code, or NULL. */
const char *os_own_path(struct arena *arena);

/* A shared library, or NULL with the reason in `*why` until this thread's next such call. */
void *os_library_open(const char *path, const char **why);
void *os_library_symbol(void *library, const char *name);
void os_library_close(void *library);

/* --- Locks --- */

struct os_lock {
    pthread_mutex_t mutex;
};

#define OS_LOCK_INITIALIZER                                                                        \
    {                                                                                              \
        PTHREAD_MUTEX_INITIALIZER                                                                  \
    }

void os_lock_acquire(struct os_lock *lock);
void os_lock_release(struct os_lock *lock);

#endif
