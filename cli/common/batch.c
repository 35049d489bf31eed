#include "cli/common/batch.h"

#include "base/path.h"
#include "cli/common/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct item {
    const char *input, *output;
    const struct item *rival; /* an earlier item with the same output */
};

struct batch {
    struct arena *arena;
    struct output_format format;
    struct item *items;
    size_t count;
    uint64_t *input_identities; /* sorted; NULL until an output is found to exist */
};

static const char *output_in_folder(const struct batch *batch, const char *folder,
                                    const char *input)
{
    const char *stem = cli_checked(path_stem(batch->arena, cli_input_name(input)));
    return cli_path(batch->arena, folder, "%s.%s", stem, output_format_ending(batch->format));
}

static int by_output(const void *a, const void *b)
{
    const struct item *first = *(struct item *const *)a, *second = *(struct item *const *)b;
    int order = path_compare(first->output, second->output);

    return order ? order : (first > second) - (first < second);
}

static void find_rivals(const struct batch *batch)
{
    struct item **sorted = cli_allocate(batch->arena, batch->count, sizeof *sorted);

    for (size_t i = 0; i < batch->count; i++)
        sorted[i] = &batch->items[i];
    qsort(sorted, batch->count, sizeof *sorted, by_output);
    for (size_t i = 1, first = 0; i < batch->count; i++) {
        if (!path_compare(sorted[i]->output, sorted[first]->output))
            sorted[i]->rival = sorted[first];
        else
            first = i;
    }
}

static int by_number(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static bool is_an_input(struct batch *batch, const char *path)
{
    uint64_t identity = os_file_identity(path), *identities = batch->input_identities;

    if (!identities) {
        identities = cli_allocate(batch->arena, batch->count, sizeof *identities);
        for (size_t i = 0; i < batch->count; i++)
            identities[i] = os_file_identity(batch->items[i].input);
        qsort(identities, batch->count, sizeof *identities, by_number);
        batch->input_identities = identities;
    }
    return identity && bsearch(&identity, identities, batch->count, sizeof identity, by_number);
}

static bool write_output(struct batch *batch, const struct item *item, struct code code,
                         struct arena *arena)
{
    bool is_stream = cli_is_standard_stream(item->output);
    struct mend_bytes out = output_format_apply(
        batch->format, is_stream ? cli_input_name(item->input) : item->output, code, arena);

    if (!out.bytes)
        return false;
    /* main() reports a failure of the stream. */
    if (is_stream)
        return fwrite(out.bytes, 1, out.size, stdout) == out.size;

    os_error error = os_create_file(item->output, out.bytes, out.size);
    if (error == OS_EXISTS) {
        if (is_an_input(batch, item->output)) {
            cli_error("%s: not written, because its output %s is an input; choose another with -o",
                      item->input, item->output);
            return false;
        }
        error = os_write_file(item->output, out.bytes, out.size);
    }
    if (error)
        cli_error("cannot write %s: %s", item->output, os_error_text(error));
    return !error;
}

static bool convert_item(struct batch *batch, const struct item *item, batch_converter *convert,
                         void *data)
{
    if (item->rival) {
        uint64_t identity = os_file_identity(item->input);
        if (identity && identity == os_file_identity(item->rival->input))
            return true;
        cli_error("%s: not written, because %s is already the output of %s", item->input,
                  item->output, item->rival->input);
        return false;
    }

    struct arena arena = {0};
    const struct shadermend_result *result = convert(data, item->input, &arena);
    bool done = result && result->words &&
                write_output(batch, item, (struct code){result->words, result->size}, &arena) &&
                result->succeeded;
    shadermend_result_free(result);
    arena_free(&arena);
    return done;
}

enum exit_status batch_convert(struct invocation *call, struct output_format format,
                               batch_converter *convert, void *data)
{
    const char *out = cli_flag(call, "output");
    struct batch batch = {.arena = call->arena, .format = format, .count = call->operand_count};

    if (!out || !*out)
        return cli_usage_error(call, "%s needs -o OUT", call->command->name);
    if (cli_is_standard_stream(out) && batch.count > 1)
        return cli_usage_error(call, "-o - takes one input; give a folder for several");
    bool to_folder =
        !cli_is_standard_stream(out) &&
        (batch.count > 1 || path_ends_in_separator(out) || os_path_kind(out) == OS_PATH_FOLDER);
    os_error error = to_folder ? os_make_folder(out) : 0;
    if (error)
        return cli_error("cannot use %s as the output folder: %s", out, os_error_text(error));

    batch.items = cli_allocate(call->arena, batch.count, sizeof *batch.items);
    for (size_t i = 0; i < batch.count; i++) {
        const char *input = call->operands[i];
        batch.items[i] =
            (struct item){input, to_folder ? output_in_folder(&batch, out, input) : out};
    }
    find_rivals(&batch);

    /* Otherwise free() returns the pages after each input, and the next one takes page faults to
     * get them back. */
    os_keep_freed_memory();

    enum exit_status status = EXIT_DONE;
    for (size_t i = 0; i < batch.count; i++)
        if (!convert_item(&batch, &batch.items[i], convert, data))
            status = EXIT_FAILED;
    return status;
}
