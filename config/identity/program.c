#include "config/identity/program.h"

#include "base/glob.h"
#include "base/os.h"
#include "base/parse.h"
#include "base/path.h"
#include "base/text.h"
#include "config/identity/description.h"

#include <limits.h>

static bool is_wine_loader(const char *name)
{
    static const char *const loaders[] = {
        "wine",        "wine32",       "wine64",          "wine.bin",          "wine64.bin",
        "wineloader*", "wine*-stable", "wine*-preloader", "wine*-development",
    };

    for (size_t i = 0; i < COUNT_OF(loaders); i++) {
        if (glob_matches(loaders[i], name))
            return true;
    }
    return false;
}

/* The process image of a Windows program is Wine's loader, or an emulator that runs it. Wine moves
 * the program's path into the first argument, which is where Mesa's util/u_process.c looks. Until
 * it has, the path follows the loader's own. */
static const char *windows_program(const char *image, struct os_listing arguments)
{
    const char *first = arguments.count ? arguments.names[0] : "";

    if (text_ends_with(first, ".exe") || glob_matches("?:\\*", first))
        return path_windows_base_name(first);
    for (size_t i = 0; is_wine_loader(image) && i < arguments.count; i++) {
        const char *name = path_windows_base_name(arguments.names[i]);

        if (*arguments.names[i] != '-' && !is_wine_loader(name))
            return name;
    }
    return NULL;
}

static void name_executable(struct program *program)
{
    struct arena arena = {0};
    struct os_listing arguments = os_command_line(&arena);
    const char *path = os_program_path(&arena);
    const char *image = path ? path_windows_base_name(path) : "";
    const char *windows = windows_program(image, arguments);

    description_copy(program->executable, sizeof program->executable, windows ? windows : image);
    if (!windows && arguments.count)
        description_copy(program->invoked_as, sizeof program->invoked_as,
                         path_windows_base_name(arguments.names[0]));
    arena_free(&arena);
}

void program_describe(struct program *program, const char *application,
                      uint32_t application_version, const char *engine, uint32_t engine_version)
{
    const char *steam_app_id = os_variable("SteamAppId");

    *program = (struct program){
        .application_version = version_unpack(application_version),
        .engine_version = version_unpack(engine_version),
        .bits = sizeof(void *) * CHAR_BIT,
    };
    description_copy(program->application, sizeof program->application, application);
    description_copy(program->engine, sizeof program->engine, engine);
    name_executable(program);
    if (steam_app_id)
        parse_number(steam_app_id, &program->steam_app_id);
}

enum key { EXECUTABLE, APPLICATION, APPLICATION_VERSION, ENGINE, ENGINE_VERSION, STEAM, BITS };

static const char *const keys[] = {
    "executable",     "application",  "application_version", "engine",
    "engine_version", "steam_app_id", "process_bits",
};

struct spoofing {
    struct program program;
    const char *text;
};

static void spoof(struct job *job, void *data)
{
    struct spoofing *spoofing = data;
    struct program *program = &spoofing->program;
    const char *values[COUNT_OF(keys)];

    description_read(job, spoofing->text, NAMES(keys), values);
    if (values[EXECUTABLE]) {
        description_copy(program->executable, sizeof program->executable,
                         path_windows_base_name(values[EXECUTABLE]));
        program->invoked_as[0] = '\0';
    }
    description_copy(program->application, sizeof program->application, values[APPLICATION]);
    description_copy(program->engine, sizeof program->engine, values[ENGINE]);
    if (values[APPLICATION_VERSION])
        program->application_version = version_require(job, values[APPLICATION_VERSION]);
    if (values[ENGINE_VERSION])
        program->engine_version = version_require(job, values[ENGINE_VERSION]);
    program->steam_app_id = description_number(job, values[STEAM], program->steam_app_id);
    program->bits = description_number(job, values[BITS], program->bits);
}

bool program_spoof(struct program *program, const char *text, struct failure *why)
{
    struct spoofing spoofing = {*program, text};

    if (!job_run_once(spoof, &spoofing, why))
        return false;
    *program = spoofing.program;
    return true;
}
