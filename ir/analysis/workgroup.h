/* The size of an entry point's workgroup, in whichever of its three forms the module gives it. */
#ifndef IR_ANALYSIS_WORKGROUP_H
#define IR_ANALYSIS_WORKGROUP_H

#include "ir/builder/builder.h"

#define IR_WORKGROUP_STAGES (IR_STAGE_COMPUTE | IR_STAGE_TASK | IR_STAGE_MESH)

struct ir_workgroup_sizes {
    ir_id built_in; /* the WorkgroupSize constant, which overrides LocalSize and LocalSizeId */
    struct map modes;
};

struct ir_workgroup_sizes ir_workgroup_sizes_find(struct ir_builder *b);

/* False if the entry function has no size, or if an axis is specialized. Such an axis gets 0. */
bool ir_workgroup_read(const struct ir_builder *b, const struct ir_workgroup_sizes *sizes,
                       ir_id function, uint32_t size[3]);

/* The size along one axis, as a 32-bit integer. It fails as the next does. */
ir_id ir_workgroup_extent(struct ir_builder *b, const struct ir_workgroup_sizes *sizes,
                          ir_id function, uint32_t axis);

/* The number of invocations as a u32: a constant, unless the size is specialized. Fails the job if
 * the entry function has no size. */
ir_id ir_workgroup_invocations(struct ir_builder *b, const struct ir_workgroup_sizes *sizes,
                               ir_id function);

#endif
