#include "cli/common/planning.h"

#include "cli/common/files.h"

#include <stdio.h>
#include <string.h>

int cli_find_pass(const char *item)
{
    char name[80];

    snprintf(name, sizeof name, "%.*s", (int)strcspn(item, "="), item);
    return pass_find(name);
}

const struct spirv_tools *cli_spirv_tools(void)
{
#ifdef SHADERMEND_SPIRV_TOOLS
    return &shadermend_spirv_tools;
#else
    return NULL;
#endif
}

const struct glsl_tools *cli_glsl_tools(void)
{
#ifdef SHADERMEND_GLSL_TOOLS
    return &shadermend_glsl_tools;
#else
    return NULL;
#endif
}

bool planning_aim(struct planning *planning, const struct settings *settings,
                  const struct device *device, const struct program *program)
{
    plan_free(planning->plan);
    planning->plan = planning->target ? plan_make_for_target(&planning->database, settings,
                                                             &planning->target->for_plan)
                                      : plan_make(&planning->database, settings, device, program);
    planning->logger = (struct logger){planning->plan, .offline = true};
    if (!planning->plan)
        cli_error("out of memory");
    return planning->plan;
}

static bool load(struct planning *planning, const struct invocation *call,
                 const struct device *device)
{
    if (!database_load(&planning->database, call->settings)) {
        cli_error("out of memory");
        return false;
    }
    if (!planning_aim(planning, call->settings, device, NULL))
        return false;
    companion_link(&planning->companion, planning->plan, cli_spirv_tools(), cli_glsl_tools());
    logger_check_companion(&planning->logger, &planning->companion);
    return true;
}

bool planning_open(struct planning *planning, const struct invocation *call,
                   const struct device *device)
{
    *planning = (struct planning){0};
    return load(planning, call, device);
}

bool planning_open_for_target(struct planning *planning, const struct invocation *call,
                              const struct library_target *target)
{
    *planning = (struct planning){.target = target};
    return load(planning, call, NULL);
}

/* A broken rule file or replacement folder that the user has named is an error here, though the
 * layer only warns: a build script must not ship shaders that lack a cure. */
static enum exit_status check_named_files(const struct plan *plan)
{
    const struct database *database = plan->database;
    const char *replacements = plan->settings->values[SETTING_REPLACE];
    enum exit_status status = EXIT_DONE;

    if (database->problems.count > database->unnamed_problem_count)
        status = cli_error("the broken rules of %s were not applied",
                           database->problems.items[database->unnamed_problem_count].place.file);
    if (replacements && os_path_kind(replacements) != OS_PATH_FOLDER)
        status = cli_error("nothing was replaced, since %s is no folder", replacements);
    return status;
}

enum exit_status planning_close(struct planning *planning, enum exit_status status)
{
    if (planning->plan && status != EXIT_USAGE && check_named_files(planning->plan) != EXIT_DONE)
        status = EXIT_FAILED;
    plan_free(planning->plan);
    database_free(&planning->database);
    return status;
}

struct shadermend_context planning_context(struct planning *planning)
{
    return (struct shadermend_context){
        .plan = planning->plan,
        .target = planning->target ? &planning->target->for_compiler : NULL,
        .tools = planning->companion.tools,
        .glsl = planning->companion.glsl,
        .logger = &planning->logger,
    };
}

struct mend_result planning_mend(struct planning *planning, const char *path,
                                 struct mend_input input, struct arena *arena)
{
    struct shadermend_context context = planning_context(planning);
    return library_mend(&context, path, input, arena, NULL);
}

static const char *advice_for(struct code code)
{
    bool is_text = code.size && !memchr(code.words, '\0', code.size);
    return is_text ? "; this is text, so first run 'shadermend compile' on WGSL, spirv-as on "
                     "assembly, or the compiler of its language"
                   : "";
}

const struct shadermend_result *planning_mend_file(struct planning *planning, const char *path,
                                                   struct arena *arena, struct code *original)
{
    struct shadermend_context context = planning_context(planning);
    const char *name = cli_input_name(path);

    if (!cli_read_code(arena, path, original))
        return NULL;

    const struct shadermend_result *result = library_mend_named(&context, name, *original);
    const char *why = library_result_mended(result)->why;
    if (why)
        cli_error("%s: %s%s", name, why, advice_for(*original));
    return result;
}
