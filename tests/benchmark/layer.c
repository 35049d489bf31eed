/* The layer under the real loader.
 *
 * benchmark_layer start            creates an instance with a device, and prints the time
 * benchmark_layer restart          does so twice
 * benchmark_layer pointers         counts the commands whose pointers are the driver's
 * benchmark_layer threads FILE...  creates the modules on two threads and on one
 * benchmark_layer many FILE        creates and destroys 100,000 different modules
 * benchmark_layer pipelines VERTEX FRAGMENT  prints the heap that each of 1,000 pipelines takes */
#include "tests/benchmark/rounds.h"
#include "tests/benchmark/setup.h"
#include "tests/support/support.h"
#include "vk/runner/runner.h"

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <time.h>

static void check(VkResult result)
{
    if (result < VK_SUCCESS)
        test_fail("a Vulkan call gave %d", result);
}

static double time_start(void)
{
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo instance_info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                                .pApplicationInfo = &application};
    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1, .pQueuePriorities = (float[]){1}};
    const VkDeviceCreateInfo device_info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                            .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    double start = thread_seconds();

    check(vkCreateInstance(&instance_info, NULL, &instance));
    check(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
    check(vkCreateDevice(physical, &device_info, NULL, &device));
    double seconds = thread_seconds() - start;
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
    return seconds;
}

static bool is_in(VkDevice device, const char *command, const char *library)
{
    Dl_info place;
    return dladdr((void *)vkGetDeviceProcAddr(device, command), &place) &&
           strstr(place.dli_fname, library);
}

static void count_pointers(VkDevice device)
{
    static const char *const commands[] = {
        "vkCmdBindDescriptorSets",
        "vkCmdBindPipeline",
        "vkCmdDispatch",
        "vkCmdDispatchIndirect",
        "vkCmdDraw",
        "vkCmdDrawIndexed",
        "vkCmdDrawIndexedIndirect",
        "vkCmdDrawIndirect",
        "vkCmdPushConstants",
        "vkQueueSubmit",
        "vkQueueSubmit2",
    };
    const size_t count = COUNT_OF(commands);
    unsigned direct = 0;

    for (size_t i = 0; i < count; i++)
        direct += is_in(device, commands[i], "libvulkan_lvp");
    print_round("pointers", direct, (double)count);
}

static void create_and_destroy(VkDevice device, struct code code)
{
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = code.size, .pCode = code.words};
    VkShaderModule module;

    check(vkCreateShaderModule(device, &info, NULL, &module));
    vkDestroyShaderModule(device, module, NULL);
}

struct worker {
    VkDevice device;
    const struct code *modules;
    size_t count;
    unsigned number;
    double seconds;
};

/* A lap is over before the scheduler would part two threads that start on one core. */
static void move_to_core(unsigned number)
{
    cpu_set_t cores;

    sched_getaffinity(0, sizeof cores, &cores);
    for (unsigned core = 0, seen = 0; core < CPU_SETSIZE; core++) {
        if (CPU_ISSET(core, &cores) && seen++ != number)
            CPU_CLR(core, &cores);
    }
    sched_setaffinity(0, sizeof cores, &cores);
}

static void *work(void *data)
{
    struct worker *worker = data;

    move_to_core(worker->number);
    double start = thread_seconds();

    for (size_t i = 0; i < worker->count; i++)
        create_and_destroy(worker->device, worker->modules[i]);
    worker->seconds = thread_seconds() - start;
    return NULL;
}

static double wall_seconds(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

struct lap {
    double wall, slowest_thread;
};

/* Each thread creates all the modules, so the times are divided by the number of threads. */
static struct lap run_workers(struct worker worker, unsigned count)
{
    struct worker workers[2] = {worker, worker};
    pthread_t threads[2];
    double start = wall_seconds();

    for (unsigned i = 0; i < count; i++) {
        workers[i].number = i;
        if (pthread_create(&threads[i], NULL, work, &workers[i]))
            test_fail("cannot start a thread");
    }
    for (unsigned i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    return (struct lap){(wall_seconds() - start) / count,
                        MAX(workers[0].seconds, workers[1].seconds) / count};
}

static void compare_threads(struct worker worker)
{
    run_workers(worker, 2);
    for (unsigned round = 0; round < round_count(); round++) {
        struct lap one = run_workers(worker, 1), two = run_workers(worker, 2);

        print_round("CPU time", two.slowest_thread, one.slowest_thread);
        print_round("wall clock", two.wall, one.wall);
    }
}

static double heap_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

/* The last tenth beside the first. The header's generator word makes each module different. */
static void create_many(VkDevice device, struct code code)
{
    enum { TENTHS = 10, TENTH = 10000, GENERATOR_WORD = 2 };
    double seconds[TENTHS], held[TENTHS];

    for (uint32_t tenth = 0; tenth < TENTHS; tenth++) {
        double start = thread_seconds();

        for (uint32_t i = 0; i < TENTH; i++) {
            ((uint32_t *)code.words)[GENERATOR_WORD]++;
            create_and_destroy(device, code);
        }
        seconds[tenth] = thread_seconds() - start;
        held[tenth] = heap_in_use();
    }
    print_round("time", seconds[TENTHS - 1], seconds[0]);
    print_round("memory", held[TENTHS - 1], held[0]);
}

/* The runner gives each a layout and a render pass of its own. They share their shaders. */
static void weigh_pipelines(struct runner *runner, const struct code *modules)
{
    enum { COUNT = 1000 };
    struct runner_image color = {VK_FORMAT_R8G8B8A8_UNORM, 1, 1},
                        depth = {VK_FORMAT_D32_SFLOAT, 1, 1};
    struct runner_draw draw = {
        {{modules[0].words, modules[0].size, .stage = VK_SHADER_STAGE_VERTEX_BIT},
         {modules[1].words, modules[1].size, .stage = VK_SHADER_STAGE_FRAGMENT_BIT}},
        {.push_constant_size = sizeof(float)},
        {&color},
        &depth,
    };

    for (size_t i = 0; i < 2; i++)
        draw.shaders[i] =
            (struct runner_shader){.module = runner_create_stage(runner, &draw.shaders[i]).module,
                                   .stage = draw.shaders[i].stage};
    runner_create_graphics_pipeline(runner, &draw);
    double before = heap_in_use();

    for (unsigned i = 0; i < COUNT; i++)
        runner_create_graphics_pipeline(runner, &draw);
    check(runner->result);
    printf("%.9g\n", (heap_in_use() - before) / COUNT);
}

static void use_device(const char *mode, char **paths, size_t count)
{
    static struct runner runner;
    struct arena arena = {0};
    struct code *modules = arena_allocate(&arena, count * sizeof *modules);

    if (!modules || !runner_open(&runner, &(struct runner_options){0}))
        test_fail("cannot open a device");
    if (!is_in(runner.device, "vkCreateShaderModule", "libVkLayer_shadermend"))
        test_fail("the layer is not at work");
    for (size_t i = 0; i < count; i++)
        modules[i] = bench_read_module(&arena, paths[i]);

    if (strcmp(mode, "pointers") == 0)
        count_pointers(runner.device);
    else if (strcmp(mode, "threads") == 0)
        compare_threads((struct worker){runner.device, modules, count});
    else if (strcmp(mode, "pipelines") == 0 && count == 2)
        weigh_pipelines(&runner, modules);
    else if (count)
        create_many(runner.device, modules[0]);
    runner_close(&runner);
    arena_free(&arena);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        test_fail("usage: benchmark_layer start|restart|pointers|threads|many|pipelines [FILE...]");
    if (strcmp(argv[1], "start") == 0) {
        printf("%.9g\n", time_start());
    } else if (strcmp(argv[1], "restart") == 0) {
        double first = time_start();
        printf("%.9g %.9g\n", first, time_start());
    } else {
        use_device(argv[1], argv + 2, (size_t)argc - 2);
    }
    return 0;
}
