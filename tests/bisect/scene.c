/* A program with a picture: bisect_scene [--loop FILE] VERTEX BLIT TILE...
 *
 * Each TILE is a fragment shader that is drawn over a row with a pixel for each, and BLIT copies
 * that row. The picture is a line with the frame's number and each pixel as RRGGBB. A TILE after
 * "--unused" gets a pipeline and is never drawn. With --loop, frames replace FILE until FILE's
 * folder is gone. */
#include "base/text.h"
#include "tests/support/support.h"
#include "vk/runner/runner.h"

#include <stdio.h>
#include <string.h>

enum { MOST_TILES = 64, FRAME_MILLISECONDS = 20 };

static struct arena arena;
static struct runner runner;

static uint8_t pixels[MOST_TILES][4];
static struct runner_image row = {VK_FORMAT_R8G8B8A8_UNORM, MOST_TILES, 1};
static struct runner_image screen = {VK_FORMAT_R8G8B8A8_UNORM, MOST_TILES, 1, .texels = pixels,
                                     .texel_size = sizeof pixels[0]};

struct pass {
    struct runner_draw draw;
    struct runner_pipeline pipeline;
};

static struct runner_shader load(const char *path, VkShaderStageFlagBits stage)
{
    struct os_file file = test_read_file(&arena, path);
    return (struct runner_shader){file.bytes, file.size, .stage = stage};
}

static struct pass make_pass(const char *vertex, const char *fragment, bool is_blit)
{
    static const VkSamplerCreateInfo nearest = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    static const struct runner_binding source = {
        .type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, .image = &row, .sampler = &nearest};
    struct pass pass = {{
        .shaders = {load(vertex, VK_SHADER_STAGE_VERTEX_BIT),
                    load(fragment, VK_SHADER_STAGE_FRAGMENT_BIT)},
        .resources = {&source, is_blit},
        .colors = {is_blit ? &screen : &row},
    }};

    pass.pipeline = runner_create_graphics_pipeline(&runner, &pass.draw);
    return pass;
}

static void draw(const struct pass *pass)
{
    runner_record_draw(&runner, &pass->draw, &pass->pipeline);
    runner_record_barrier(&runner);
}

static bool draw_frame(const struct pass *tiles, unsigned count, const struct pass *blit)
{
    memset(pixels, 0, sizeof pixels);
    row.image = screen.image = VK_NULL_HANDLE;
    row.view = screen.view = VK_NULL_HANDLE;
    runner_restart(&runner);
    for (unsigned i = 0; i < count; i++)
        draw(&tiles[i]);
    draw(blit);

    bool is_drawn = runner_finish(&runner);
    runner_release_unkept(&runner);
    return is_drawn;
}

/* False once there is nobody to look. */
static bool show(const char *file, unsigned frame, unsigned count)
{
    struct arena scratch = {0};
    struct text line = {.arena = &scratch};

    text_format(&line, "%u", frame);
    for (unsigned i = 0; i < count; i++)
        text_format(&line, " %02x%02x%02x", pixels[i][0], pixels[i][1], pixels[i][2]);
    bool goes_on = file && !os_replace_file(file, line.bytes, line.length);
    if (!file)
        puts(line.bytes);
    arena_free(&scratch);
    return goes_on;
}

int main(int argc, char **argv)
{
    if (os_start_program(&argc, &argv))
        test_fail("cannot read the arguments");

    static struct pass tiles[MOST_TILES];
    const char *file = argc > 2 && !strcmp(argv[1], "--loop") ? argv[2] : NULL;
    char **shaders = argv + (file ? 3 : 1);
    unsigned count = 0;
    bool is_used = true;

    if (argv + argc - shaders < 2 || argc > MOST_TILES)
        test_fail("usage: bisect_scene [--loop FILE] VERTEX BLIT TILE...");
    runner_open(&runner, &(struct runner_options){.application = "Tiles"});
    runner_begin(&runner);

    /* As in many programs, it is made first and drawn last. */
    struct pass blit = make_pass(shaders[0], shaders[1], true);
    for (char **tile = shaders + 2; *tile; tile++) {
        if (!strcmp(*tile, "--unused")) {
            is_used = false;
            continue;
        }
        tiles[count] = make_pass(shaders[0], *tile, false);
        count += is_used;
    }
    runner_keep(&runner);

    bool is_drawn = !runner.result;
    for (unsigned frame = 1; is_drawn; frame++) {
        is_drawn = draw_frame(tiles, count, &blit);
        if (!show(file, frame, count))
            break;
        os_sleep(FRAME_MILLISECONDS);
    }
    runner_close(&runner);
    arena_free(&arena);
    return !is_drawn;
}
