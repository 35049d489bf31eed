/* A small Vulkan application: it opens a device, runs one dispatch or draw at a time and reads the
 * results back. The commands and the tests share it. It goes through the real loader, so the
 * environment chooses the driver and the layers.
 *
 * A runner belongs to one thread at a time. The first failure sticks: later steps do nothing and
 * return null handles until runner_release(), so one check at the end is enough. */
#ifndef VK_RUNNER_RUNNER_H
#define VK_RUNNER_RUNNER_H

#include <stdbool.h>
#include <stddef.h>
#include <vulkan/vulkan.h>

enum {
    RUNNER_SET_LIMIT = 4,
    RUNNER_BINDING_LIMIT = 64, /* for callers' arrays; the runner takes any number */
    RUNNER_STAGE_LIMIT = 5,
    RUNNER_COLOR_LIMIT = 8,
    RUNNER_INPUT_LIMIT = 16,
    RUNNER_NAME_LIMIT = 96,
};

/* --- The instance and the device --- */

/* All zeros gives the first device at Vulkan 1.3. A list ends at its first NULL. */
struct runner_options {
    uint32_t api_version;
    const char *application, *engine;
    uint32_t application_version, engine_version;
    const char *layers[RUNNER_NAME_LIMIT];
    const char *instance_extensions[RUNNER_NAME_LIMIT];
    const void *instance_next;

    uint32_t device_index;
    const char *device_extensions[RUNNER_NAME_LIMIT];
    void *device_next;                   /* the extensions' feature structures */
    VkMemoryPropertyFlags buffer_memory; /* what buffers need beyond being host-coherent */

    /* If not 0, buffers share one allocation of this size while it has room, and so do images. */
    VkDeviceSize pool_size;

    /* Receives the warnings and errors that are not validation messages. */
    void (*on_message)(void *data, const VkDebugUtilsMessengerCallbackDataEXT *message);
    void *data;
};

uint32_t runner_count_names(const char *const names[RUNNER_NAME_LIMIT]);

struct runner_features {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDeviceVulkan11Features v11;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
};

/* It must not move while it is open. */
struct runner {
    VkResult result;         /* the first failure */
    const char *failed_step; /* the call that gave it */

    /* Warnings and errors of a validation layer, which are also printed on standard error. */
    unsigned validation_messages;

    struct runner_options options;
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical_device;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceVulkan11Properties properties11; /* zeros before Vulkan 1.2 */
    VkPhysicalDeviceVulkan12Properties properties12;
    struct runner_features features;
    VkDevice device;
    VkQueue queue;
    uint32_t queue_family;
    struct runner_pool {
        VkDeviceMemory memory;
        uint32_t type;
        VkDeviceSize used;
        char *mapped;
    } buffer_pool, image_pool;

    /* The work in hand. */
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    struct runner_object {
        VkObjectType type;
        uint64_t handle;
    } * objects;
    struct runner_read_back {
        void *to;
        const void *from;
        size_t size;
        const struct runner_image *image; /* if set, it is first copied into `buffer` */
        VkBuffer buffer;
        struct runner_read_back *next;
    } * first_read_back, *last_read_back;
    unsigned object_count, object_capacity, kept_count;
};

/* Both steps below. Whatever it returns, runner_close() follows. */
bool runner_open(struct runner *runner, const struct runner_options *options);

/* Leaves in runner->features all that the device supports, except robust access, which would hide
 * a shader's own mistakes. The caller may edit them before it opens the device. */
bool runner_open_instance(struct runner *runner, const struct runner_options *options);
bool runner_open_device(struct runner *runner);
void runner_close(struct runner *runner);

/* The lesser of the instance's version and the device's. */
uint32_t runner_version(const struct runner *runner);

/* Whether the driver, or `layer` if it is not NULL, offers this device extension. */
bool runner_has_extension(const struct runner *runner, const char *layer, const char *name);

/* --- Resources --- */

/* All zeros beyond the format, width and height is a plain 2D image. The format has colour or
 * depth alone. The image stays in VK_IMAGE_LAYOUT_GENERAL until runner_release(). */
struct runner_image {
    VkFormat format;
    uint32_t width, height, depth, layers, levels, samples;
    enum runner_shape {
        RUNNER_2D,
        RUNNER_2D_ARRAY,
        RUNNER_1D,
        RUNNER_1D_ARRAY,
        RUNNER_3D,
        RUNNER_CUBE,
        RUNNER_CUBE_ARRAY,
    } shape;
    VkImageUsageFlags usage; /* beside transfers; 0 is every use that the format allows */

    /* Tightly packed, level after level. They are uploaded on first use, and read back where the
     * image is an attachment or a storage image. NULL for a multisampled image. */
    void *texels;
    uint32_t texel_size;
    const VkClearValue *clear; /* in place of texels; by default zeros, or a depth of 1 */

    /* Set on first use. Clear them to use the structure again after runner_release(). */
    VkImage image;
    VkImageView view;
};

struct runner_binding {
    uint32_t set, binding;
    VkDescriptorType type; /* a sampler if `sampler` alone is set, else 0 is a storage buffer */

    void *bytes; /* a buffer's contents; a storage buffer is read back into them */
    size_t size;
    size_t offset, range; /* the part that is bound; a range of 0 reaches to the end */

    struct runner_image *image;
    const VkSamplerCreateInfo *sampler;

    /* In place of all that, an array of the caller's own: VkDescriptorBufferInfo,
     * VkDescriptorImageInfo or VkBufferView, as `type` demands. */
    uint32_t count;
    const void *descriptors;
};

struct runner_resources {
    const struct runner_binding *bindings;
    uint32_t binding_count;
    const void *push_constants;
    uint32_t push_constant_size;
};

/* --- Dispatches and draws --- */

struct runner_shader {
    const void *code;
    size_t size;                 /* in bytes */
    const void *module_next;     /* chained on VkShaderModuleCreateInfo */
    VkShaderModule module;       /* the caller's own, in place of the three above */
    VkShaderStageFlagBits stage; /* a draw needs it */
    const char *entry;           /* NULL is "main" */
    const VkSpecializationInfo *specialization;
    const void *stage_next;
    VkPipelineShaderStageCreateFlags stage_flags;
};

struct runner_dispatch {
    struct runner_shader shader;
    struct runner_resources resources;
    uint32_t groups[3]; /* 0 counts as 1 */

    /* Optional, in place of vkCreateComputePipelines. The runner destroys the pipeline. */
    VkResult (*create)(struct runner *runner, VkComputePipelineCreateInfo *info, void *data,
                       VkPipeline *pipeline);
    void *data;
};

/* A list of triangles, or of patches of three where there is tessellation, with no culling. The
 * attachments start from their texels or their clear value, and the lists may have gaps. Depth is
 * tested with VK_COMPARE_OP_LESS_OR_EQUAL and written. */
struct runner_draw {
    struct runner_shader shaders[RUNNER_STAGE_LIMIT]; /* up to the first without a stage */
    struct runner_resources resources;
    struct runner_image *colors[RUNNER_COLOR_LIMIT], *depth, *inputs[RUNNER_INPUT_LIMIT];
    VkExtent2D extent;                     /* by default the attachments', or else one pixel */
    uint32_t vertex_count, instance_count; /* 0 counts as 3 and as 1 */
    uint32_t first_vertex, first_instance;

    /* Optional: the buffer at vertex binding 0. */
    const VkPipelineVertexInputStateCreateInfo *vertex_input;
    const void *vertices;
    size_t vertices_size;

    /* Optional, in place of vkCreateGraphicsPipelines: the place to change any state, or to build
     * from libraries. The runner destroys the pipeline. */
    VkResult (*create)(struct runner *runner, VkGraphicsPipelineCreateInfo *info, void *data,
                       VkPipeline *pipeline);
    void *data;
};

/* A `create` for a draw: makes the pipeline's four parts as libraries and links them. The device
 * needs graphicsPipelineLibrary, and `info` has no chain. */
VkResult runner_create_from_libraries(struct runner *runner, VkGraphicsPipelineCreateInfo *info,
                                      void *data, VkPipeline *pipeline);

/* Each runs the work, waits for it and reads back. Its objects live until runner_release(), so a
 * later dispatch or draw can use its images. */
bool runner_dispatch(struct runner *runner, const struct runner_dispatch *dispatch);
bool runner_draw(struct runner *runner, const struct runner_draw *draw);

/* Destroys the objects of the work so far and forgets its failure. */
void runner_release(struct runner *runner);

/* Lets the objects so far outlive runner_release_unkept(), which is otherwise runner_release().
 * None of them is a buffer or an image. */
void runner_keep(struct runner *runner);
void runner_release_unkept(struct runner *runner);

/* --- The steps, for work of another shape (shader objects, one pipeline for many draws) --- */

/* Records `result` if it is the first failure. Returns whether all is well so far. */
bool runner_check(struct runner *runner, VkResult result, const char *step);

/* Calls a Vulkan function unless something has failed. */
#define RUNNER_CALL(runner, function, ...)                                                         \
    (!(runner)->result && runner_check(runner, function(__VA_ARGS__), #function))

/* Leaves an object for runner_release() to destroy. A null handle is ignored. */
void runner_own(struct runner *runner, VkObjectType type, uint64_t handle);

/* Zeros that last as long as the objects. NULL once something has failed. */
void *runner_allocate_array(struct runner *runner, size_t count, size_t size);

struct runner_buffer {
    VkBuffer buffer;
    void *mapped;
};

/* A host-visible buffer, with a device address if `usage` asks. NULL `bytes` gives zeros. */
struct runner_buffer runner_create_buffer(struct runner *runner, VkBufferUsageFlags usage,
                                          const void *bytes, size_t size);

VkBufferView runner_create_buffer_view(struct runner *runner, VkBuffer buffer, VkFormat format);
VkSampler runner_create_sampler(struct runner *runner, const VkSamplerCreateInfo *info);

/* What the image is created with, and the bytes of its texels. */
VkImageCreateInfo runner_describe_image(const struct runner *runner,
                                        const struct runner_image *image);
size_t runner_image_size(const struct runner_image *image);

/* The stage, with a new module unless the shader brings its own. */
VkPipelineShaderStageCreateInfo runner_create_stage(struct runner *runner,
                                                    const struct runner_shader *shader);

/* Starts runner->commands. */
bool runner_begin(struct runner *runner);

/* Empties runner->commands, which have been kept, and starts them again. */
bool runner_restart(struct runner *runner);

struct runner_layout {
    VkPipelineLayout pipeline;
    VkDescriptorSetLayout sets[RUNNER_SET_LIMIT];
    uint32_t set_count;
    VkPushConstantRange push_constants; /* of size 0 if there are none */
};

/* Creates the resources, visible to all stages, and binds them in runner->commands. */
struct runner_layout runner_bind(struct runner *runner, VkPipelineBindPoint point,
                                 const struct runner_resources *resources);

struct runner_pipeline {
    struct runner_layout layout;
    VkRenderPass render_pass;
    VkPipeline pipeline;
};

/* They read only the types and counts of the bindings, and the formats of the attachments. */
struct runner_pipeline runner_create_compute_pipeline(struct runner *runner,
                                                      const struct runner_dispatch *dispatch);
struct runner_pipeline runner_create_graphics_pipeline(struct runner *runner,
                                                       const struct runner_draw *draw);

/* They create the resources, and record the work in runner->commands. */
void runner_record_dispatch(struct runner *runner, const struct runner_dispatch *dispatch,
                            const struct runner_pipeline *pipeline);
void runner_record_draw(struct runner *runner, const struct runner_draw *draw,
                        const struct runner_pipeline *pipeline);

/* Creates the image unless it exists, and records its upload. With `read_back`, runner_finish()
 * copies the image into its texels, if it has any. */
void runner_use_image(struct runner *runner, struct runner_image *image, bool read_back);

/* Has runner_finish() copy these bytes. */
void runner_read_back_later(struct runner *runner, struct runner_read_back read_back);

/* Makes every write so far visible to whatever follows, the host included. */
void runner_record_barrier(struct runner *runner);

/* Submits runner->commands, waits and reads back. */
bool runner_finish(struct runner *runner);

#endif
