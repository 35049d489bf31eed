/* A finding's folder: what a driver's vendor, or the program's maker, needs. */
#include "audit/describe.h"
#include "base/os.h"
#include "cli/commands/audit/audit.h"
#include "cli/common/assembly.h"
#include "cli/common/devices.h"
#include "cli/common/run_identity.h"

#include <inttypes.h>

static const char contents_text[] =
    "\n"
    "reduced.spv       the least module that still goes wrong; it keeps the original's ids\n"
    "reduced.spvasm    the same, as assembly\n"
    "reproduce.c       runs that module, and exits with 1 on the fault and with 0 on a sound "
    "driver:\n"
    "                  cc reproduce.c -lvulkan -lm && ./a.out\n";

/* The hash, unless another entry point of the same shader has taken that. */
static const char *folder_for(const struct audit_session *session,
                              const struct audit_result *result)
{
    struct arena *arena = session->call->arena;
    unsigned earlier = 0;

    for (const struct audit_result *other = session->results; other != result; other = other->next)
        earlier += other->folder && other->hash == result->hash;
    return earlier
               ? cli_path(arena, session->folder, "%016" PRIx64 "-%u", result->hash, earlier + 1)
               : cli_path(arena, session->folder, "%016" PRIx64, result->hash);
}

static void write_file(struct audit_session *session, const struct audit_result *result,
                       const char *name, const void *bytes, size_t size)
{
    struct arena arena = {0};
    const char *path = cli_path(&arena, result->folder, "%s", name);
    os_error error = os_make_folder(result->folder);

    error = error ? error : os_write_file(path, bytes, size);
    if (error)
        cli_error("cannot write %s: %s", path, os_error_text(error));
    session->has_failed |= error != 0;
    arena_free(&arena);
}

static void write_text(struct audit_session *session, const struct audit_result *result,
                       const char *name, const char *text)
{
    if (text)
        write_file(session, result, name, text, strlen(text));
}

static void describe(struct text *text, const struct audit_session *session,
                     const struct audit_result *result, const struct fault *fault)
{
    struct text device = {.arena = text->arena};

    devices_describe(&device, &audit_device_facts(session->auditor.device)->identity);
    text_format(text, "%s, found by Shadermend %s.\n\n",
                fault ? "A fault of a Vulkan driver" : "A mistake in a program's shader",
                SHADERMEND_VERSION);
    run_identity_append_fact(text, "Device", cli_string(&device));
    run_identity_append_fact(text, "Shader", cli_format(text->arena, "%016" PRIx64, result->hash));
    run_identity_append_fact(text, "Entry point", result->entry_point);
    run_identity_append_fact(text, "Stage", result->stage ? ir_stage_name(result->stage) : NULL);
    if (fault)
        describe_fault_in_full(text, fault);
    else
        run_identity_append_fact(text, "Mistake", result->finding.why);
    run_identity_append_fact(text, fault ? "Cured by" : "Covered by", result->cure);
}

void audit_write_evidence(struct audit_session *session, struct audit_result *result,
                          const struct fault *fault)
{
    struct arena arena = {0};
    struct text readme = {.arena = &arena};
    const char *why;

    result->folder = folder_for(session, result);
    describe(&readme, session, result, fault);
    if (fault) {
        struct reproduction reproduction = fault_reduce(fault, cli_string(&readme), &arena);

        write_file(session, result, "reduced.spv", reproduction.reduced.words,
                   reproduction.reduced.size);
        write_text(session, result, "reduced.spvasm",
                   assembly_of(&arena, reproduction.reduced, &why));
        write_text(session, result, "reproduce.c", reproduction.reproducer);
        text_format(&readme, "%s",
                    reproduction.reproducer ? contents_text
                                            : "\nThe fault did not show again, or the audit was "
                                              "interrupted, so reduced.spv is the whole module.\n");
    }
    write_text(session, result, "README.txt", cli_string(&readme));
    arena_free(&arena);
}
