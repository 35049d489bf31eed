/* Editing what a stage's create-info asks of its subgroups. */
#ifndef LAYER_SHADERS_STAGE_SUBGROUPS_H
#define LAYER_SHADERS_STAGE_SUBGROUPS_H

#include "layer/shaders/stage.h"

/* Gives the stage the subgroups that its WGSL entry point needs. */
enum change stage_serve_entry_point(struct create_call *call, const struct stage *stage,
                                    const struct wgsl_entry *entry);

/* Gives it those that the rules ask for. The shader's outcome then tells this stage from one with
 * the same code and other subgroups. `entry` is NULL for SPIR-V. */
enum change stage_apply_subgroup_rules(struct create_call *call, const struct stage *stage,
                                       const struct wgsl_entry *entry, struct shader_info *shader);

#endif
