/* Descriptor sets and push constants. */
#include "vk/runner/internal.h"

static VkDescriptorType descriptor_type(const struct runner_binding *binding)
{
    bool is_default = !binding->type && !binding->sampler && !binding->count;
    return is_default ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : binding->type;
}

static VkDescriptorSetLayoutBinding describe_binding(const struct runner_binding *binding)
{
    /* VUID-VkDescriptorSetLayoutBinding-descriptorType-01510 */
    VkShaderStageFlags stages = binding->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT
                                    ? VK_SHADER_STAGE_FRAGMENT_BIT
                                    : VK_SHADER_STAGE_ALL;
    return (VkDescriptorSetLayoutBinding){binding->binding, descriptor_type(binding),
                                          runner_at_least_one(binding->count), stages};
}

static VkDescriptorSetLayout
create_set_layout(struct runner *runner, const struct runner_resources *resources, uint32_t set)
{
    VkDescriptorSetLayoutBinding *bindings =
        runner_allocate_array(runner, resources->binding_count, sizeof *bindings);
    VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .pBindings = bindings};
    VkDescriptorSetLayout layout = VK_NULL_HANDLE;

    for (uint32_t i = 0; bindings && i < resources->binding_count; i++) {
        if (resources->bindings[i].set == set)
            bindings[info.bindingCount++] = describe_binding(&resources->bindings[i]);
    }
    RUNNER_CREATE(runner, vkCreateDescriptorSetLayout, DESCRIPTOR_SET_LAYOUT, &info, &layout);
    return layout;
}

struct runner_layout runner_create_layout(struct runner *runner,
                                          const struct runner_resources *resources)
{
    struct runner_layout layout = {
        .push_constants = {VK_SHADER_STAGE_ALL, 0, resources->push_constant_size}};

    for (uint32_t i = 0; i < resources->binding_count; i++)
        layout.set_count = MAX(layout.set_count, resources->bindings[i].set + 1);
    if (!runner_check_limit(runner, layout.set_count <= RUNNER_SET_LIMIT, "RUNNER_SET_LIMIT"))
        return layout;
    for (uint32_t set = 0; set < layout.set_count; set++)
        layout.sets[set] = create_set_layout(runner, resources, set);

    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = layout.set_count,
        .pSetLayouts = layout.sets,
        .pushConstantRangeCount = resources->push_constant_size != 0,
        .pPushConstantRanges = &layout.push_constants,
    };
    RUNNER_CREATE(runner, vkCreatePipelineLayout, PIPELINE_LAYOUT, &info, &layout.pipeline);
    return layout;
}

static bool allocate_sets(struct runner *runner, const struct runner_resources *resources,
                          const struct runner_layout *layout, VkDescriptorSet *sets)
{
    VkDescriptorPoolSize *sizes =
        runner_allocate_array(runner, resources->binding_count, sizeof *sizes);
    VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = layout->set_count,
        .poolSizeCount = resources->binding_count,
        .pPoolSizes = sizes,
    };
    VkDescriptorSetAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorSetCount = layout->set_count,
        .pSetLayouts = layout->sets,
    };

    for (uint32_t i = 0; sizes && i < resources->binding_count; i++) {
        VkDescriptorSetLayoutBinding binding = describe_binding(&resources->bindings[i]);
        sizes[i] = (VkDescriptorPoolSize){binding.descriptorType, binding.descriptorCount};
    }
    RUNNER_CREATE(runner, vkCreateDescriptorPool, DESCRIPTOR_POOL, &pool,
                  &allocation.descriptorPool);
    return RUNNER_CALL(runner, vkAllocateDescriptorSets, runner->device, &allocation, sets);
}

static VkDescriptorBufferInfo describe_buffer(struct runner *runner,
                                              const struct runner_binding *binding)
{
    struct runner_buffer made = runner_create_buffer(
        runner, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
        binding->bytes, binding->size);

    if (descriptor_type(binding) == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER && binding->bytes)
        runner_read_back_later(
            runner, (struct runner_read_back){binding->bytes, made.mapped, binding->size});
    return (VkDescriptorBufferInfo){made.buffer, binding->offset,
                                    binding->range ? binding->range : VK_WHOLE_SIZE};
}

static void write_descriptor(struct runner *runner, VkDescriptorSet set,
                             const struct runner_binding *binding)
{
    VkDescriptorImageInfo image = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkDescriptorBufferInfo buffer = {0};
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = set,
        .dstBinding = binding->binding,
        .descriptorCount = runner_at_least_one(binding->count),
        .descriptorType = descriptor_type(binding),
        .pImageInfo = binding->count ? binding->descriptors : &image,
        .pBufferInfo = binding->count ? binding->descriptors : &buffer,
        .pTexelBufferView = binding->descriptors,
    };

    if (binding->size)
        buffer = describe_buffer(runner, binding);
    if (binding->sampler)
        image.sampler = runner_create_sampler(runner, binding->sampler);
    if (binding->image) {
        runner_use_image(runner, binding->image, binding->type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
        image.imageView = binding->image->view;
    }
    if (!runner->result)
        vkUpdateDescriptorSets(runner->device, 1, &write, 0, NULL);
}

void runner_record_resources(struct runner *runner, VkPipelineBindPoint point,
                             const struct runner_resources *resources,
                             const struct runner_layout *layout)
{
    VkDescriptorSet sets[RUNNER_SET_LIMIT];

    if (runner->result)
        return;
    if (resources->push_constant_size)
        vkCmdPushConstants(runner->commands, layout->pipeline, VK_SHADER_STAGE_ALL, 0,
                           resources->push_constant_size, resources->push_constants);
    if (!layout->set_count || !allocate_sets(runner, resources, layout, sets))
        return;
    for (uint32_t i = 0; i < resources->binding_count; i++)
        write_descriptor(runner, sets[resources->bindings[i].set], &resources->bindings[i]);
    if (!runner->result)
        vkCmdBindDescriptorSets(runner->commands, point, layout->pipeline, 0, layout->set_count,
                                sets, 0, NULL);
}

struct runner_layout runner_bind(struct runner *runner, VkPipelineBindPoint point,
                                 const struct runner_resources *resources)
{
    struct runner_layout layout = runner_create_layout(runner, resources);

    runner_record_resources(runner, point, resources, &layout);
    return layout;
}
