#include "mend/mender.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static void PRINTF_LIKE(3, 0)
    write_line(struct mending *mending, enum log_level level, const char *format, va_list arguments)
{
    char message[1536];

    if (mending->input->is_query || !log_enabled(mending->log, level))
        return;
    vsnprintf(message, sizeof message, format, arguments);
    if (mending->input->name)
        log_write(mending->log, level, "%s: %s", mending->input->name, message);
    else
        log_write(mending->log, level, "shader %016" PRIx64 ": %s", mending_hash(mending), message);
}

void mending_log(struct mending *mending, enum log_level level, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    write_line(mending, level, format, arguments);
    va_end(arguments);
}

void mending_warn(struct mending *mending, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    write_line(mending, LOG_WARN, format, arguments);
    va_end(arguments);
    mending->incomplete = true;
}

struct received mending_received(const struct mending *mending)
{
    const struct mend_input *input = mending->input;

    return mending_is_wgsl(mending) ? (struct received){input->wgsl.text, input->wgsl.size}
                                    : (struct received){input->code.words, input->code.size};
}

uint64_t mending_hash(struct mending *mending)
{
    struct received received = mending_received(mending);

    if (!mending->shader.hash)
        mending->shader.hash = hash_bytes(received.bytes, received.size);
    return mending->shader.hash;
}

bool mending_changed(const struct mending *mending)
{
    return mending->replacement || !pass_set_is_empty(&mending->applied) || mending->polyfill_count;
}

void mending_select(struct mending *mending)
{
    const struct mender *mender = mending->mender;

    if (mender->selects_by_hash)
        mending_hash(mending);
    mending->shader.words = mending->code.words;
    mending->shader.size = mending->code.size;
    plan_select(mender->plan, &mending->shader, &mending->selection);
}

void mending_append_pass(const struct mending *mending, unsigned index, struct text *text)
{
    const struct pass_parameter *parameter = &pass_registry[index]->parameter;
    const struct pass_value *value = &mending->selection.values[index];

    text_format(text, "%s", pass_registry[index]->name);
    if (value->text && parameter->kind != PASS_PARAMETER_CHOICES)
        text_format(text, "=%s", value->text);
    for (unsigned i = 0, listed = 0; i < COUNT_OF(parameter->choices); i++) {
        if (parameter->choices[i] && value->number >> i & 1)
            text_format(text, "%c%s", listed++ ? '+' : '=', parameter->choices[i]);
    }
}
