#include "config/rules/built_in_inputs.h"

#include "ir/analysis/workgroup.h"

#define INPUT(name, scalar, ...)                                                                   \
    {                                                                                              \
#name, SpvBuiltIn##name, IR_##scalar, __VA_ARGS__                                          \
    }

enum {
    VERTEX = IR_STAGE_VERTEX,
    FRAGMENT = IR_STAGE_FRAGMENT,
    WORKGROUP = IR_WORKGROUP_STAGES,
    /* In the other stages an invocation may move to another subgroup as it runs. */
    SUBGROUP = IR_STAGES_BEFORE_RASTERIZATION | FRAGMENT | WORKGROUP,
};

/* Vulkan, "Built-In Variables". */
const struct built_in_input built_in_inputs[] = {
    INPUT(BaryCoordKHR, F32, 3),
    INPUT(BaryCoordNoPerspKHR, F32, 3),
    INPUT(BaseInstance, U32, 1),
    INPUT(BaseVertex, U32, 1),
    INPUT(ClipDistance, F32, 1),
    INPUT(CullDistance, F32, 1),
    INPUT(DeviceIndex, U32, 1),
    INPUT(DrawIndex, U32, 1),
    INPUT(FragCoord, F32, 4, "position", FRAGMENT),
    INPUT(FragInvocationCountEXT, U32, 1),
    INPUT(FragSizeEXT, U32, 2),
    INPUT(FrontFacing, BOOL, 1, "front_facing", FRAGMENT),
    INPUT(FullyCoveredEXT, BOOL, 1),
    INPUT(GlobalInvocationId, U32, 3, "global_invocation_id", WORKGROUP),
    INPUT(HelperInvocation, BOOL, 1),
    INPUT(HitKindKHR, U32, 1),
    INPUT(IncomingRayFlagsKHR, U32, 1),
    INPUT(InstanceCustomIndexKHR, U32, 1),
    INPUT(InstanceId, U32, 1),
    INPUT(InstanceIndex, U32, 1, "instance_index", VERTEX),
    INPUT(InvocationId, U32, 1),
    INPUT(LaunchIdKHR, U32, 3),
    INPUT(LaunchSizeKHR, U32, 3),
    INPUT(Layer, U32, 1),
    INPUT(LocalInvocationId, U32, 3, "local_invocation_id", WORKGROUP),
    INPUT(LocalInvocationIndex, U32, 1, "local_invocation_index", WORKGROUP),
    INPUT(NumSubgroups, U32, 1, "num_subgroups", WORKGROUP),
    INPUT(NumWorkgroups, U32, 3, "num_workgroups", WORKGROUP),
    INPUT(ObjectRayDirectionKHR, F32, 3),
    INPUT(ObjectRayOriginKHR, F32, 3),
    INPUT(PatchVertices, U32, 1),
    INPUT(PointCoord, F32, 2),
    INPUT(PointSize, F32, 1),
    INPUT(Position, F32, 4),
    INPUT(PrimitiveId, U32, 1, "primitive_index", FRAGMENT),
    INPUT(RayGeometryIndexKHR, U32, 1),
    INPUT(RayTmaxKHR, F32, 1),
    INPUT(RayTminKHR, F32, 1),
    INPUT(SampleId, U32, 1, "sample_index", FRAGMENT),
    INPUT(SampleMask, U32, 1, "sample_mask", FRAGMENT),
    INPUT(SamplePosition, F32, 2),
    INPUT(ShadingRateKHR, U32, 1),
    INPUT(SubgroupEqMask, U32, 4),
    INPUT(SubgroupGeMask, U32, 4),
    INPUT(SubgroupGtMask, U32, 4),
    INPUT(SubgroupId, U32, 1, "subgroup_id", WORKGROUP),
    INPUT(SubgroupLeMask, U32, 4),
    INPUT(SubgroupLocalInvocationId, U32, 1, "subgroup_invocation_id", SUBGROUP),
    INPUT(SubgroupLtMask, U32, 4),
    INPUT(SubgroupSize, U32, 1, "subgroup_size", SUBGROUP),
    INPUT(TessCoord, F32, 3),
    INPUT(TessLevelInner, F32, 1),
    INPUT(TessLevelOuter, F32, 1),
    INPUT(VertexIndex, U32, 1, "vertex_index", VERTEX),
    INPUT(ViewIndex, U32, 1),
    INPUT(ViewportIndex, U32, 1),
    INPUT(WorkgroupId, U32, 3, "workgroup_id", WORKGROUP),
    INPUT(WorldRayDirectionKHR, F32, 3),
    INPUT(WorldRayOriginKHR, F32, 3),
};

/* Names match in any case, but `position` is not `Position`. */
uint32_t built_in_input_named(struct job *job, const char *name)
{
    for (uint32_t i = 0; i < COUNT_OF(built_in_inputs); i++) {
        if (built_in_inputs[i].wgsl_name && !strcmp(built_in_inputs[i].wgsl_name, name))
            return i;
    }
    return names_require(job, NAMES_OF(built_in_inputs, name), "built-in input", name);
}
