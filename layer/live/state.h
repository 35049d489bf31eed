/* What the files of live mode share. Other folders include layer/live/live.h. */
#ifndef LAYER_LIVE_STATE_H
#define LAYER_LIVE_STATE_H

#include "layer/handle_table.h"
#include "layer/live/live.h"
#include "layer/shaders/pipeline_info.h"

/* Of a pipeline, or of shader objects that are linked. */
enum { LIVE_STAGE_LIMIT = 5, LIVE_LIBRARY_LIMIT = 4 };

/* The objects that a create-info names, and that the program may destroy straight after. */
enum retained_type {
    RETAINED_PIPELINE_LAYOUT,
    RETAINED_RENDER_PASS,
    RETAINED_SET_LAYOUT,
    RETAINED_TYPE_COUNT,
};

struct live {
    const struct logical_device *device;
    struct device able;
    bool has_advanced_blending;

    atomic_uint generation;       /* that of `plan`; 0 until the files first change */
    atomic_uint last_look, pause; /* in milliseconds, which may wrap around */

    /* Whoever sets `is_looking` has the next two. */
    atomic_bool is_looking;
    uint64_t stamp;          /* of the files, when they were last read */
    struct database refused; /* the rules as they then were, if they are broken */

    /* Held while twins are built, and taken before `lock`. */
    struct os_lock building;

    /* Guards what follows, and every count of references but a plan's. */
    struct os_lock lock;
    struct live_plan *plan;
    struct handle_table pipelines, shaders; /* of struct member */
    struct handle_table sources, replacements;
    struct handle_table retained[RETAINED_TYPE_COUNT];
    struct handle_table command_buffers;
    uint64_t serial; /* the last number that was given to an original or a recording */
};

static inline struct live *live_of(const void *handle)
{
    return logical_device_of(handle)->live;
}

/* --- reload.c --- */

struct live_plan {
    atomic_uint references;

    /* The first plan's are the device's and the instance's; the others' are their own. */
    const struct device_plan *device_plan;
    const struct database *database;
    struct device_plan own_plan;
    struct database own_database;
};

/* False if memory runs out. */
bool reload_start(struct live *live);
void reload_stop(struct live *live);

/* --- replacements.c --- */

void replacements_stop(struct live *live);

/* --- retained.c, under the lock --- */

enum subpass_use { SUBPASS_USES_COLOR = 1 << 0, SUBPASS_USES_DEPTH = 1 << 1 };

struct retained {
    struct handle_entry entry;
    enum retained_type type;
    unsigned references; /* the program's, and those of originals */
    unsigned creations;  /* handles need not be unique: Vulkan, "Object Model" */

    uint32_t part_count;
    union {
        struct retained *set_layout; /* of a pipeline layout; may be NULL */
        unsigned subpass_uses;       /* of a render pass, as enum subpass_use */
    } parts[];
};

void retained_release(struct live *live, struct retained *retained);
void retained_stop(struct live *live);

/* --- originals.c --- */

/* A shader as the program gave it, by its hash. */
struct source {
    struct handle_entry entry;
    unsigned references;
    struct mend_input input;
    uint32_t words[];
};

/* One of an original's handles. */
struct member {
    struct handle_entry entry;
    struct original *original;
};

/* A pipeline, a shader object, or shader objects that are linked. All but its twins is in its own
 * arena. */
struct original {
    unsigned references; /* its handles, the pipelines that link it, and a bind that updates it */
    uint64_t serial;
    struct member *members;
    uint32_t member_count;

    /* The create-infos, without code and without libraries. `shaders` is NULL for a pipeline. */
    union pipeline_info pipeline;
    VkShaderCreateInfoEXT *shaders;

    struct source *sources[LIVE_STAGE_LIMIT];
    struct original *libraries[LIVE_LIBRARY_LIMIT];
    uint32_t source_count, library_count;
    VECTOR(struct retained *) retained;
    bool discards;  /* it has state that turns rasterization off */
    unsigned depth; /* of libraries within libraries */
    uint64_t key;   /* a hash of the code that the driver was given */

    /* These change under both locks. */
    unsigned generation;    /* of the plan that `current` was chosen for */
    uint32_t broken_stages; /* bit i: a polyfill fails on source i, even under that plan */
    bool is_held; /* `current` is of an earlier plan, since one has broken or a build has failed */
    struct twin *current; /* NULL where the original serves */
    struct twin *twins;   /* the most recently chosen first */

    struct arena arena;
};

/* Under the lock. */
void original_release(struct live *live, struct original *original);
void originals_stop(struct live *live);

/* --- create_infos.c, under the lock. They fail the job for what cannot be built again. --- */

void copy_pipeline_info(struct job *job, struct live *live, struct original *original,
                        const void *info);
void copy_shader_info(struct job *job, struct live *live, struct original *original,
                      VkShaderCreateInfoEXT *info);

/* --- twins.c --- */

struct twin {
    unsigned references; /* its original's list, command buffers, and the twins that link it */
    uint64_t key;        /* as its original's */
    uint64_t recording;  /* the last that took a reference */
    struct twin *next;

    VkPipeline pipeline;
    VkShaderEXT shaders[LIVE_STAGE_LIMIT];
    struct twin *libraries[LIVE_LIBRARY_LIMIT];
};

/* Chooses original->current for the plan of the moment, and builds it if need be. Without the
 * lock. */
void twins_update(struct live *live, struct original *original);

/* Under the lock. */
void twin_release(struct live *live, struct twin *twin);
void twins_destroy(struct live *live, struct original *original);

/* --- command_buffers.c --- */

void command_buffers_stop(struct live *live);

#endif
