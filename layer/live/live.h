/* Live mode, as the rest of the layer sees it. The plan follows the files, and a bind takes a twin
 * of the pipeline or shader object that was built under the plan of the moment.
 *
 * The first bind under a new plan mends the shaders, and builds a twin if their code differs from
 * what the driver has. A linked pipeline is built from twins of all its libraries, and linked
 * shader objects together. The layer must see the code, so it answers a module identifier with
 * VK_PIPELINE_COMPILE_REQUIRED. A ray-tracing pipeline has no twin, since the program holds its
 * shader binding tables. */
#ifndef LAYER_LIVE_LIVE_H
#define LAYER_LIVE_LIVE_H

#include "layer/shaders/batch.h"

/* For a device that exists, and has its first plan. `able` describes it with only the features that
 * a pass may count on, and `enabled` are those that it was made with. NULL if memory runs out. */
struct live *live_start(const struct logical_device *device, const struct device *able,
                        const struct feature_set *enabled);

/* Before the device is destroyed. `live` may be NULL. */
void live_stop(struct live *live);

/* Looks at the files if it is time to, and makes a new plan if they have changed. It may call
 * the program's messengers, so no lock may be held. */
void live_poll(struct live *live);

/* The plan of the moment, which lasts until it is released. */
struct live_plan *live_plan_acquire(struct live *live);
void live_plan_release(struct live_plan *plan);
const struct device_plan *live_device_plan(const struct live_plan *plan);

/* As mend_shader(), but the last good replacement stands in for one that has broken. */
struct mend_result live_mend(struct live *live, const struct plan *plan, struct mend_input input,
                             struct arena *arena);

/* Keeps what it takes to build twins of the objects that the driver has just made. */
void live_keep(const struct batch *batch, const void *handles);

/* The driver keeps a layout until the program has released it and no twin can need it. */
void live_retain_set_layout(struct live *live, VkDescriptorSetLayout layout);
void live_retain_pipeline_layout(struct live *live, VkPipelineLayout layout,
                                 const VkPipelineLayoutCreateInfo *info);
void live_release_layout(struct live *live, enum layout_kind kind, uint64_t layout);

/* Notes that the command buffer is to be executed. */
void live_note_use(struct live *live, VkCommandBuffer handle);

#endif
