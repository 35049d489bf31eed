/* Every call to the operating system. Each system has its files in base/os/; this header is plain
 * C11.
 *
 * All functions are safe on any thread, and none may be called inside a job. Those that return an
 * os_error give 0 on success. On Windows all text is UTF-8 on this side. */
#ifndef BASE_OS_H
#define BASE_OS_H

#include "base/arena.h"
#include "base/log.h"
#include "base/thread.h"

#include <errno.h>
#include <fenv.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For `if`, so that every system's code is compiled on all of them. */
#ifdef _WIN32
#define OS_WINDOWS true
#else
#define OS_WINDOWS false
#endif

#ifdef __ANDROID__
#define OS_ANDROID true
#else
#define OS_ANDROID false
#endif

/* An errno value, or a negative one that os_error_text() knows too. */
typedef int os_error;

enum { OS_EXISTS = EEXIST, OS_MISSING = ENOENT, OS_NO_MEMORY = ENOMEM };
enum { OS_CLOSED = EPIPE, OS_SILENT = ETIMEDOUT, OS_STOPPED = EINTR };
enum { OS_NO_WRITER = -1, OS_NOT_REGULAR = -2 }; /* Windows's own errors lie below these */

const char *os_error_text(os_error error);

/* --- Files. No write raises a signal. --- */

/* The bytes are aligned for words, and a NUL follows them. */
struct os_file {
    char *bytes;
    size_t size;
};

/* Reads a whole file or pipe into `arena`; EFBIG past `limit` bytes. */
os_error os_read_file(struct arena *arena, const char *path, size_t limit, struct os_file *file);
os_error os_read_standard_input(struct arena *arena, size_t limit, struct os_file *file);

/* For a file that a game must not hang on: a named pipe that no writer opens within two seconds is
 * OS_NO_WRITER. */
os_error os_read_file_promptly(struct arena *arena, const char *path, size_t limit,
                               struct os_file *file);

/* For a path that a rule or a folder gives: a pipe or a device, which could hang the process or eat
 * its input, is OS_NOT_REGULAR. */
os_error os_read_regular_file(struct arena *arena, const char *path, size_t limit,
                              struct os_file *file);

/* Replaces what has this name, atomically: a reader, or a crash, finds the old contents or the new.
 * On Windows, if the old file is open somewhere, a reader may find none for a moment. */
os_error os_replace_file(const char *path, const void *bytes, size_t size);

/* The same for a path that the user gives: a device, pipe or link is written in place. */
os_error os_write_file(const char *path, const void *bytes, size_t size);

/* Writes a file that must not exist yet: OS_EXISTS if it does. Quicker than os_write_file(), but a
 * reader may see it half written. */
os_error os_create_file(const char *path, const void *bytes, size_t size);

/* The same, and maps it. What os_count() adds there reaches the
 * file even if the process then crashes. */
os_error os_create_mapped_file(const char *path, const void *bytes, size_t size, void **mapping);
void os_unmap(void *mapping, size_t size);

/* Adds 1, atomically. In a mapped file a plain store would kill the process once the file has been
 * truncated, or its copy-on-write file system is full; this then does nothing. */
void os_count(atomic_uint *counter);

/* Appends whole lines with a single write, creating the file if need be. If an earlier write was
 * cut short, that line is ended first. Processes may share the file. It does not wait for a pipe.
 */
os_error os_append_lines(const char *path, const void *bytes, size_t size);

/* On Windows, where a game has no console, the debugger gets it too. */
void os_write_standard_error(const void *bytes, size_t size);

/* Gives a file another name in the same file system, replacing what has that name. */
os_error os_rename(const char *from, const char *to);

/* Makes a symbolic link in place of any file of this name. `target` starts from the link's folder.
 * Windows lets only administrators, so there it fails. */
os_error os_replace_link(const char *path, const char *target);

/* Removes a file or an empty folder. */
os_error os_remove(const char *path);

enum os_path_kind { OS_PATH_MISSING, OS_PATH_FILE, OS_PATH_FOLDER, OS_PATH_OTHER };

enum os_path_kind os_path_kind(const char *path);

/* Equal for two paths to one file, and 0 if there is no file. */
uint64_t os_file_identity(const char *path);

/* Changes when the file is written or replaced, and is 0 if there is no file. */
uint64_t os_file_stamp(const char *path);

/* Makes a folder and its missing parents. */
os_error os_make_folder(const char *path);

/* Makes an empty folder that only this user can enter. The caller removes it. */
os_error os_make_temporary_folder(struct arena *arena, const char **path);

struct os_listing {
    const char **names; /* in byte order, without hidden ones */
    size_t count;
};

os_error os_list_folder(struct arena *arena, const char *path, struct os_listing *listing);

/* The path in a form that holds after a change of folder. It need not exist. NULL without memory.
 */
const char *os_absolute_path(struct arena *arena, const char *path);

/* The absolute path without links, or NULL. */
const char *os_real_path(struct arena *arena, const char *path);

/* A name of this file for a program that garbles all but ASCII, as some on Windows do. NULL if it
 * has none. */
const char *os_ascii_path(struct arena *arena, const char *path);

/* --- Where programs keep their files --- */

#define OS_PATH_LIST_SEPARATOR (OS_WINDOWS ? ';' : ':')

enum os_user_folder { OS_USER_CONFIGURATION, OS_USER_DATA, OS_USER_STATE };

/* The folder, which need not exist; NULL for a user without a home, or without memory. */
const char *os_user_folder(struct arena *arena, enum os_user_folder folder);

/* The variable that moves that folder. */
const char *os_user_folder_variable(enum os_user_folder folder);

/* Like OS_USER_DATA, for all users. Only an administrator can write there. */
const char *os_system_data_folder(void);

/* The folders that may hold data and configuration, the system's first and the user's own last. */
os_error os_configuration_folders(struct arena *arena, struct os_listing *listing);

/* --- Windows's registry. Elsewhere it is empty, and cannot be written. --- */

struct os_key {
    bool is_for_all_users; /* under HKEY_LOCAL_MACHINE, and not HKEY_CURRENT_USER */
    unsigned width;        /* 32 or 64: programs of each may have their own view of a key */
    const char *path;
};

struct os_value {
    const char *name;
    uint32_t number;
};

struct os_values {
    struct os_value *items;
    size_t count;
};

/* The values that are numbers. */
os_error os_registry_list(struct arena *arena, struct os_key key, struct os_values *values);

/* The first makes the key if need be, and the second removes what it leaves empty. */
os_error os_registry_set(struct os_key key, struct os_value value);
os_error os_registry_remove(struct os_key key, const char *name);

/* --- An app on Android, which has none of the user's variables and no terminal --- */

/* A system property. NULL if it is unset or empty, without memory, and on other systems. */
const char *os_property(struct arena *arena, const char *name);

/* Sends one line, without its ending, to logcat. On other systems it does nothing. */
void os_write_system_log(enum log_level level, const char *message);

/* False in an app, which runs in the root folder, where it can keep nothing. */
bool os_has_working_folder(void);

/* --- This process --- */

/* NULL if the variable is unset or empty, or if the program is set-user-ID or the like. */
const char *os_variable(const char *name);

/* Likewise, but an empty value counts. */
bool os_has_variable(const char *name);

/* Whether the program is set-user-ID or the like, so that whoever starts it must not steer it. */
bool os_is_set_user_id(void);

/* The path of the program or shared library that holds this code, or NULL. */
const char *os_own_path(struct arena *arena);

/* The path of the program that this process runs, or NULL. */
const char *os_program_path(struct arena *arena);

/* This process's arguments as they stand now; none if they cannot be read, or if they can say no
 * more of the program than its path does. */
struct os_listing os_command_line(struct arena *arena);

/* Bytes that tell this build of our code from any other; none if the linker has left none. */
const void *os_build_id(size_t *size);

/* By a clock that never goes back, from some fixed moment. */
uint64_t os_milliseconds(void);

/* A signal may end it early. */
void os_sleep(unsigned milliseconds);

/* What this process has used so far, in all its threads. */
struct os_usage {
    double processor_seconds;
    uint64_t peak_memory; /* resident bytes */
};

struct os_usage os_own_usage(void);

/* Stops free() from handing memory back to the system. Not for the layer: it is a guest. */
void os_keep_freed_memory(void);

/* A shared library, or NULL with the reason in `*why` until this thread's next such call. */
void *os_library_open(const char *path, const char **why);
void *os_library_symbol(void *library, const char *name);
void os_library_close(void *library);

/* Writes a few bytes to memory that may be read-only, which gives EFAULT instead of a fault. */
os_error os_write_memory(void *target, const void *bytes, size_t size);

/* This thread's rounding, treatment of denormals and traps. */
struct os_float_mode {
    fenv_t environment;
    unsigned sse; /* where the C library leaves that register out */
};

/* Games change all three. The first sets the defaults, and saves what the second brings back. */
void os_float_mode_reset(struct os_float_mode *callers);
void os_float_mode_restore(const struct os_float_mode *callers);

/* --- For a program's own use, and not the layer's: one thread at a time --- */

/* main() calls this first. It makes the arguments UTF-8, has the standard streams carry bytes
 * unchanged, and has a crash end the process at once. */
os_error os_start_program(int *argc, char ***argv);

/* Whether Windows runs this process as administrator. */
bool os_is_elevated(void);

/* Changes this process's environment, which its children inherit. NULL unsets. */
os_error os_set_variable(const char *name, const char *value);

/* Becomes the program arguments[0], which is looked up in PATH; on Windows, waits for it and ends
 * as it does. Returns only on failure. */
os_error os_become(const char *const *arguments);

struct os_assignment {
    const char *name;
    const char *value; /* NULL unsets */
};

enum os_stream {
    OS_STREAM_INHERIT,
    OS_STREAM_TO_ERROR, /* to our standard error */
    OS_STREAM_CAPTURE,
    OS_STREAM_DISCARD,
};

struct os_command {
    const char *const *arguments;            /* ends in NULL; the first is looked up in PATH */
    const struct os_assignment *environment; /* changes to ours; NULL, or ends in a NULL name */
    enum os_stream output, error;
    unsigned timeout_milliseconds; /* 0 for none */
};

struct os_ending {
    enum os_ending_kind {
        OS_EXITED,    /* `code` is the exit status */
        OS_SIGNALLED, /* `code` is the signal, or on Windows the exception */
        OS_TIMED_OUT,
        OS_INTERRUPTED, /* see os_catch_interrupts() */
    } kind;
    int code;
    struct os_file output, error; /* what was captured */
};

/* Runs a command to its end, with no input and in a process group of its own. A timeout or an
 * interrupt kills the whole group. The error says why it could not be started. */
os_error os_run(struct arena *arena, const struct os_command *command, struct os_ending *ending);

/* From now on a request to stop (Ctrl-C, SIGTERM, a hang-up) does not end this process. It ends
 * os_run() and any read from the terminal, and os_interrupted() tells of it. Call this before
 * os_run(), or such a request leaves the child running. */
void os_catch_interrupts(void);
bool os_interrupted(void);

/* "Aborted" for SIGABRT. */
const char *os_signal_text(int signal);

/* Whether a process brings this signal on itself, and is not sent it from outside. */
bool os_signal_is_crash(int signal);

/* --- A child that serves this process --- */

/* One end of a two-way pipe between a process and its child. */
struct os_channel {
    intptr_t handle;
    intptr_t child; /* 0 at the child's own end, and once it is stopped */
    intptr_t group; /* where the child does not name its own */
};

/* Starts a program that calls os_join_parent(). It has a process group of its own, dumps no core,
 * and dies with this process. The command has no timeout, and captures nothing. */
os_error os_child_start(const struct os_command *command, struct os_channel *channel);

/* Closes the channel, and kills the child unless it ends within the timeout, which is not 0. */
struct os_ending os_child_stop(struct os_channel *channel, unsigned timeout_milliseconds);

/* The child's end. It fails in a process that os_child_start() has not started. */
os_error os_join_parent(struct os_channel *channel);

/* Each moves all the bytes. It gives OS_CLOSED once the other end has gone, OS_STOPPED once
 * os_interrupted(), and OS_SILENT if nothing moves for the timeout, which is 0 for none. The
 * timeout counts the time for which the child runs or sleeps, and hardly that for which it waits
 * for a processor or a disk. */
os_error os_send(struct os_channel channel, const void *bytes, size_t size,
                 unsigned timeout_milliseconds);
os_error os_receive(struct os_channel channel, void *bytes, size_t size,
                    unsigned timeout_milliseconds);

/* --- Locks --- */

/* Room for the system's own lock. All zeros is a lock that nobody holds. */
struct os_lock {
    uint64_t room[6];
};

void os_lock_acquire(struct os_lock *lock);
void os_lock_release(struct os_lock *lock);

/* Never 0, and no other running thread's. */
uintptr_t os_thread_id(void);

#endif
