#include "config/settings_file.h"

#include "base/names.h"
#include "base/os.h"
#include "base/parse.h"
#include "base/path.h"
#include "base/text.h"

#define FILE_NAME "vk_layer_settings.txt"

enum { SIZE_LIMIT = 1 << 20 };

/* --- Finding it --- */

static const char *if_present(const char *path)
{
    return path && os_path_kind(path) != OS_PATH_MISSING ? path : NULL;
}

/* A missing file counts too, so that the user hears of it. Khronos's library takes that property
 * for every layer. */
static const char *named_by_user(struct arena *arena)
{
    const char *path = os_variable("VK_LAYER_SETTINGS_PATH");

    if (!path)
        path = os_property(arena, "debug.vulkan.khronos_profiles.settings_path");
    if (path && os_path_kind(path) == OS_PATH_FOLDER)
        return if_present(path_join(arena, path, FILE_NAME));
    return path;
}

static const char *in_working_folder(struct arena *arena)
{
    return if_present(FILE_NAME) ? os_absolute_path(arena, FILE_NAME) : NULL;
}

/* On Windows vkconfig also names this file in the registry, which is beyond the DLL's imports. */
static const char *from_vkconfig(struct arena *arena)
{
    return if_present(path_join(arena, os_user_folder(arena, OS_USER_DATA), "%s/" FILE_NAME,
                                OS_WINDOWS ? "LunarG/vkconfig/override" : "vulkan/settings.d"));
}

/* --- One line --- */

struct line {
    struct settings_file *file;
    char *text;
    unsigned number;
};

static char *without_quotes(char *value)
{
    size_t length = strlen(value);

    if (length < 2 || value[0] != '"' || strchr(value + 1, '"') != &value[length - 1])
        return value;
    value[length - 1] = '\0';
    return value + 1;
}

/* vkconfig puts commas between the items of any list. */
static const char *with_separator(struct job *job, const char *list, char separator)
{
    struct text items = {.arena = &job->arena};

    for (char *item; (item = parse_next_item(job, &list, ','));) {
        if (items.length)
            text_append(&items, &separator, 1);
        text_format(&items, "%s", without_quotes(item));
    }
    if (items.failed)
        job_fail_memory(job);
    return text_string(&items);
}

/* Also with a prefix that someone has guessed. */
static bool is_meant_for_us(const char *line)
{
    return text_after(line, "shadermend") || text_after(line, "VK_LAYER_SHADERMEND") ||
           text_after(line, "VK_SHADERMEND");
}

static void read_line(struct job *job, void *data)
{
    const struct line *line = data;
    char *value = parse_split_assignment(line->text);
    const char *key = text_after(line->text, SETTINGS_PREFIX ".");

    if (!key || !value)
        job_fail(job, FAILURE_MALFORMED, "expected " SETTINGS_PREFIX ".KEY = VALUE");
    unsigned id = names_require(job, NAMES_OF(setting_table, key), "key", key);
    char separator = setting_table[id].separator;
    struct settings_line *kept = &line->file->lines[id];

    /* vkconfig writes every key, and nothing after one that is unset. */
    value = without_quotes(value);
    if (!*value)
        *kept = (struct settings_line){0};
    else if (separator)
        *kept = (struct settings_line){with_separator(job, value, separator), line->number};
    else
        *kept = (struct settings_line){value, line->number};
}

static void note_bad_line(struct settings_file *file, unsigned number)
{
    struct text warning = {.arena = &file->job.arena};

    if (file->bad_line_count < SETTINGS_WARNING_LIMIT) {
        text_format(&warning, "%s:%u: the line is ignored: %s", file->path, number,
                    file->job.failure.message);
        file->warnings[file->bad_line_count] = warning.bytes;
    }
    file->bad_line_count++;
}

/* --- The whole --- */

/* Of two lines with one key the last counts, as with Khronos's layers. */
static void read_lines(struct settings_file *file, char *rest)
{
    if (text_after(rest, "\xEF\xBB\xBF"))
        rest += 3;
    for (unsigned number = 1; *rest; number++) {
        struct line line = {file, rest + strspn(rest, " \t"), number};
        size_t length = strcspn(line.text, "#\r\n");

        rest += strcspn(rest, "\r\n");
        rest += text_after(rest, "\r\n") ? 2 : *rest != '\0';
        line.text[length] = '\0';
        if (is_meant_for_us(line.text) && !job_run(&file->job, read_line, &line))
            note_bad_line(file, number);
    }
    for (unsigned id = 0; id < SETTING_COUNT; id++)
        file->has_values |= file->lines[id].value != NULL;
}

void settings_file_read(struct settings_file *file)
{
    static const char *(*const places[])(struct arena *) = {named_by_user, in_working_folder,
                                                            from_vkconfig};
    struct os_file contents;

    *file = (struct settings_file){0};
    if (os_is_set_user_id())
        return;
    for (size_t i = 0; i < COUNT_OF(places) && !file->path; i++)
        file->path = places[i](&file->job.arena);
    if (!file->path)
        return;

    os_error error = os_read_regular_file(&file->job.arena, file->path, SIZE_LIMIT, &contents);
    if (error)
        file->why_unread = os_error_text(error);
    else if (memchr(contents.bytes, '\0', contents.size))
        file->why_unread = "the file is in UTF-16 or is no text; save it as UTF-8";
    else
        read_lines(file, contents.bytes);
}

void settings_file_log(const struct settings_file *file, const struct log *log)
{
    if (file->why_unread)
        log_write(log, LOG_WARN, "the settings file %s is ignored: %s", file->path,
                  file->why_unread);
    if (file->has_values)
        log_write(log, LOG_INFO, "the settings file %s is in force", file->path);
    for (unsigned i = 0; i < SETTINGS_WARNING_LIMIT; i++) {
        if (file->warnings[i])
            log_write(log, LOG_WARN, "%s", file->warnings[i]);
    }
    if (file->bad_line_count > SETTINGS_WARNING_LIMIT)
        log_write(log, LOG_WARN, "%s has %u more bad lines", file->path,
                  file->bad_line_count - SETTINGS_WARNING_LIMIT);
}

void settings_file_free(struct settings_file *file)
{
    job_free(&file->job);
}
