#include "cli/planning.h"

#include "base/os.h"
#include "layer/mend/spirv_tools.h"

const struct spirv_tools *cli_spirv_tools(void)
{
#ifdef SHADERMEND_SPIRV_TOOLS
    return &shadermend_spirv_tools;
#else
    return NULL;
#endif
}

bool cli_read_code(struct arena *arena, const char *path, struct code *code)
{
    struct os_file file;
    os_error error = os_read_file(arena, path, CODE_FILE_LIMIT, &file);

    if (error)
        cli_error("cannot read %s: %s", path, os_error_text(error));
    else
        *code = (struct code){(const uint32_t *)file.bytes, file.size};
    return !error;
}

bool planning_open(struct planning *planning, const struct invocation *call)
{
    *planning = (struct planning){0};
    if (database_load(&planning->database, call->settings))
        planning->plan = plan_make(&planning->database, call->settings, NULL, NULL);
    if (planning->plan)
        planning->mender = mender_create(&(struct mender_setup){
            .plan = planning->plan,
            .settings = call->settings,
            .tools = cli_spirv_tools(),
            .offline = true,
        });
    if (!planning->mender)
        cli_error("out of memory");
    return planning->mender;
}

void planning_close(struct planning *planning)
{
    mender_destroy(planning->mender);
    plan_free(planning->plan);
    database_free(&planning->database);
}

bool planning_mend_file(const struct planning *planning, const char *path, struct arena *arena,
                        struct code *original, struct code *mended)
{
    if (!cli_read_code(arena, path, original))
        return false;

    struct mend_input input = {.code = *original, .name = path};
    struct mend_result result = mend_shader(planning->mender, &input, arena);
    if (result.why)
        cli_error("%s: %s", path, result.why);
    else
        *mended = result.code;
    return !result.incomplete;
}
