/* Where the Vulkan loader looks for the layer, and what it finds or overlooks there. */
#ifndef CLI_COMMANDS_DOCTOR_SEARCH_H
#define CLI_COMMANDS_DOCTOR_SEARCH_H

#include "cli/commands/doctor/doctor.h"

/* Why the loader does not search a place, and what to do about a manifest there. */
struct obstacle {
    const char *cause, *advice;
};

struct manifest {
    const char *path;
    const char *library;             /* NULL if the file does not parse or names none */
    unsigned declared_width;         /* by `library_arch`, or 0 */
    unsigned width;                  /* of the programs that it serves, once that is checked */
    const struct obstacle *obstacle; /* NULL if the loader finds it */
    const struct os_key *key;        /* of Windows's registry, if that names it */
    struct manifest *next;
};

struct search {
    struct arena *arena;
    struct manifest *first, **end;
    struct text places; /* all that were searched, for a message */
};

/* Either what the loader finds, or what it would find but for an obstacle. */
void search_for_manifests(struct search *search, struct arena *arena, bool wants_overlooked);

#endif
