/* The program whose shaders are mended, as rules see it. */
#ifndef CONFIG_IDENTITY_PROGRAM_H
#define CONFIG_IDENTITY_PROGRAM_H

#include "base/job.h"
#include "config/identity/version.h"

enum { PROGRAM_TEXT_SIZE = 256 };

/* A plain value, which owns nothing. All zeros is a program of which nothing is known. */
struct program {
    char executable[PROGRAM_TEXT_SIZE]; /* without its folder; under Wine, the Windows program */
    char invoked_as[PROGRAM_TEXT_SIZE]; /* its other name, when it was started through a link */
    char application[PROGRAM_TEXT_SIZE], engine[PROGRAM_TEXT_SIZE];
    struct version application_version, engine_version;
    uint32_t steam_app_id;
    uint32_t bits; /* 32 or 64 */
};

/* Describes this process, from the members of VkApplicationInfo. The names may be NULL. */
void program_describe(struct program *program, const char *application,
                      uint32_t application_version, const char *engine, uint32_t engine_version);

/* Sets what `text` describes, as --as-app spells it. On false the program is unchanged. */
bool program_spoof(struct program *program, const char *text, struct failure *why);

#endif
