/* system_test PUPPET: base/os/windows/ keeps the promises of base/os.h. It writes to its folder. */
#include "base/path.h"
#include "tests/support/support.h"

#include <float.h>
#include <string.h>
#include <xmmintrin.h>

#define CHECK(condition) ((condition) ? (void)0 : test_fail("line %d: %s", __LINE__, #condition))

static struct arena arena;
static const char *puppet;

static struct os_ending run_puppet(const char *verb, const char *argument, unsigned timeout)
{
    const struct os_command command = {
        .arguments = (const char *[]){puppet, verb, argument, NULL},
        .environment = (struct os_assignment[]){{"ADDED", "ä 試"}, {"REMOVED", NULL}, {0}},
        .output = OS_STREAM_CAPTURE,
        .error = OS_STREAM_CAPTURE,
        .timeout_milliseconds = timeout,
    };
    struct os_ending ending;

    CHECK(!os_run(&arena, &command, &ending));
    return ending;
}

static bool holds(const char *path, const char *text)
{
    struct os_file file;
    return !os_read_file(&arena, path, 1 << 20, &file) && !strcmp(file.bytes, text);
}

static void a_child_has_its_own_variables(void)
{
    os_set_variable("REMOVED", "ours");
    CHECK(!strcmp(run_puppet("variable", "ADDED", 0).output.bytes, "ä 試\n"));
    CHECK(!strcmp(run_puppet("variable", "REMOVED", 0).output.bytes, "unset\n"));
    CHECK(!strcmp(os_variable("REMOVED"), "ours") && !os_variable("ADDED"));
}

static void a_crash_is_told_from_an_exit(void)
{
    struct os_ending crash = run_puppet("crash", NULL, 0), failure = run_puppet("exit", "-1", 0);

    CHECK(crash.kind == OS_SIGNALLED && os_signal_is_crash(crash.code));
    CHECK(!strcmp(os_signal_text((int)0xC0000374), "Exception 0xC0000374"));
    CHECK(failure.kind == OS_EXITED && failure.code == -1);
}

/* The file can be read only once the grandchild, which inherits it, is dead. */
static void a_timeout_kills_the_whole_group(void)
{
    CHECK(run_puppet("lock", "lock", 3000).kind == OS_TIMED_OUT);
    for (int i = 0; i < 300 && !holds("lock", ""); i++)
        os_sleep(100);
    CHECK(holds("lock", ""));
}

static int echo_to_parent(void)
{
    static char bytes[1 << 20];
    struct os_channel parent;

    CHECK(!os_join_parent(&parent));
    while (!os_receive(parent, bytes, sizeof bytes, 0))
        CHECK(!os_send(parent, bytes, sizeof bytes, 0));
    return 7;
}

static void a_channel_carries_much_and_tells_of_silence(void)
{
    static char sent[1 << 20], received[sizeof sent];
    struct os_command command = {(const char *[]){os_program_path(&arena), "--serve", NULL}};
    struct os_channel channel;

    CHECK(os_join_parent(&channel));
    for (size_t i = 0; i < sizeof sent; i++)
        sent[i] = (char)(i % 251);
    CHECK(!os_child_start(&command, &channel));
    CHECK(!os_send(channel, sent, sizeof sent, 60000));
    CHECK(!os_receive(channel, received, sizeof received, 60000));
    CHECK(!memcmp(sent, received, sizeof sent));
    CHECK(os_receive(channel, received, 1, 200) == OS_SILENT);
    CHECK(os_child_stop(&channel, 60000).code == 7);

    command.arguments = (const char *[]){os_program_path(&arena), "--crash", NULL};
    CHECK(!os_child_start(&command, &channel));
    CHECK(os_receive(channel, received, 1, 60000) == OS_CLOSED);
    CHECK(os_child_stop(&channel, 60000).kind == OS_SIGNALLED);
}

static void a_mapped_file_can_be_replaced(void)
{
    struct os_listing listing;
    void *mapping;

    CHECK(!os_make_folder("ä/b\\c") && !os_make_folder("ä/b\\c"));
    CHECK(!os_create_mapped_file("ä/b/c/record", "0old", 4, &mapping));
    os_count(mapping);
    CHECK(holds("ä/b/c/record", "1old"));
    CHECK(os_create_file("ä/b/c/RECORD", "", 0) == OS_EXISTS);

    uint64_t stamp = os_file_stamp("ä/b/c/record");
    CHECK(!os_replace_file("ä/b/c/record", "anew", 4));
    CHECK(holds("ä/b/c/record", "anew") && os_file_stamp("ä/b/c/record") != stamp);
    os_unmap(mapping, 4);
    CHECK(!os_list_folder(&arena, "ä/b/c", &listing) && listing.count == 1);
    CHECK(os_remove("ä/b/c") && !os_remove("ä/b/c/record") && !os_remove("ä/b/c"));
}

static void errors_name_their_cause(void)
{
    struct os_listing listing;
    struct os_file file;

    CHECK(!os_write_file("file", "12345", 5));
    CHECK(os_read_file(&arena, "file", 4, &file) == EFBIG);
    CHECK(os_read_file(&arena, "none/file", 4, &file) == OS_MISSING);
    CHECK(os_read_file(&arena, ".", 4, &file) == EISDIR);
    CHECK(os_read_regular_file(&arena, "NUL", 4, &file) == OS_NOT_REGULAR);
    CHECK(os_list_folder(&arena, "file", &listing) == ENOTDIR);
    CHECK(os_make_folder("file") == ENOTDIR);
    CHECK(strstr(os_error_text(os_write_file("a?b", "", 0)), "name"));
}

static void paths_have_drives_and_backslashes(void)
{
    CHECK(path_is_absolute("C:/x") && path_is_absolute("\\\\server\\x") && !path_is_absolute("x"));
    CHECK(!strcmp(path_join(&arena, "C:/a", "b/%s", "c"), "C:\\a\\b\\c"));
    CHECK(!strcmp(path_folder(&arena, "C:\\a"), "C:\\"));
    CHECK(!strcmp(os_absolute_path(&arena, "c:/a/../試"), "c:\\試"));
    CHECK(os_file_identity("FILE") == os_file_identity(os_real_path(&arena, "file")));
}

static void read_only_memory_is_refused(void)
{
    static const int fixed = 1;
    int plain = 1, two = 2;

    CHECK(os_write_memory((void *)&fixed, &two, sizeof two) == EFAULT);
    CHECK(!os_write_memory(&plain, &two, sizeof two) && plain == 2);
}

static void a_games_floating_point_mode_is_left_out_and_kept(void)
{
    enum { FLUSH_AND_TRUNCATE = _MM_MASK_MASK | _MM_FLUSH_ZERO_ON | _MM_ROUND_TOWARD_ZERO };
    volatile float least_normal = FLT_MIN, half, third;
    struct os_float_mode games;

    _mm_setcsr(FLUSH_AND_TRUNCATE);
    os_float_mode_reset(&games);
    half = least_normal / 2;
    third = least_normal / (3 * least_normal);
    os_float_mode_restore(&games);
    CHECK(_mm_getcsr() == FLUSH_AND_TRUNCATE);
    CHECK(half == 0x1p-127f && third == 0x1.555556p-2f);
    _mm_setcsr(_MM_MASK_MASK);
}

int main(int argc, char **argv)
{
    size_t size;

    CHECK(!os_start_program(&argc, &argv) && argc == 2);
    if (!strcmp(argv[1], "--serve"))
        return echo_to_parent();
    if (!strcmp(argv[1], "--crash"))
        __builtin_trap();
    puppet = argv[1];

    a_child_has_its_own_variables();
    a_crash_is_told_from_an_exit();
    a_timeout_kills_the_whole_group();
    a_channel_carries_much_and_tells_of_silence();
    a_mapped_file_can_be_replaced();
    errors_name_their_cause();
    paths_have_drives_and_backslashes();
    read_only_memory_is_refused();
    a_games_floating_point_mode_is_left_out_and_kept();
    CHECK(os_build_id(&size) && size >= 16);
    return 0;
}
