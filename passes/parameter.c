#include "passes/registry.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

static bool parse_number(const char *text, uint32_t least, uint32_t most, uint32_t *number)
{
    uint64_t sum = 0;
    const char *digit = text;

    for (; *digit >= '0' && *digit <= '9' && sum <= most; digit++)
        sum = sum * 10 + (uint64_t)(*digit - '0');
    *number = (uint32_t)sum;
    return digit > text && !*digit && sum >= least && sum <= most;
}

size_t pass_choice_count(const struct pass_parameter *parameter)
{
    size_t count = 0;

    while (count < COUNT_OF(parameter->choices) && parameter->choices[count])
        count++;
    return count;
}

static bool parse_choice(const struct pass_parameter *parameter, char *word,
                         struct pass_value *value)
{
    char *colon = strchr(word, ':');

    if (colon) {
        *colon = '\0';
        for (size_t i = 0; i < PASS_SIZE_LIMIT && parameter->sizes[i]; i++) {
            if (text_equal_ignoring_case(word, parameter->sizes[i]))
                return parse_number(colon + 1, 1, UINT32_MAX, &value->sizes[i]);
        }
        return false;
    }
    for (size_t i = 0; i < pass_choice_count(parameter); i++) {
        if (text_equal_ignoring_case(word, parameter->choices[i])) {
            value->number |= UINT32_C(1) << i;
            return true;
        }
    }
    return false;
}

static bool parse_choices(const struct pass_parameter *parameter, struct pass_value *value)
{
    for (const char *text = value->text;; text++) {
        char word[32];
        size_t length = strcspn(text, "+");

        snprintf(word, sizeof word, "%.*s", (int)MIN(length, sizeof word - 1), text);
        if (length >= sizeof word || !parse_choice(parameter, word, value))
            return false;
        text += length;
        if (!*text)
            return true;
    }
}

bool pass_next_instruction(const char **text, struct pass_instruction *item)
{
    char word[80];

    if (!*text)
        return false;
    size_t length = strcspn(*text, "+");
    snprintf(word, sizeof word, "%.*s", (int)MIN(length, sizeof word - 1), *text);
    if (parse_number(word + (*word == '%'), 1, IR_BOUND_LIMIT, &item->id))
        item->op = IR_UNKNOWN;
    else
        *item = (struct pass_instruction){.op = ir_op_named(word)};
    if (length >= sizeof word || (!item->id && item->op == IR_UNKNOWN))
        return false;
    *text = (*text)[length] ? *text + length + 1 : NULL;
    return true;
}

static bool parse_instructions(const struct pass *pass, struct pass_value *value, char *why,
                               size_t size)
{
    const char *rest = value->text ? value->text : "";

    for (struct pass_instruction item; pass_next_instruction(&rest, &item);)
        value->number |= item.id != 0;
    if (!rest)
        return true;
    snprintf(why, size,
             "%s takes instruction names or result ids, joined by '+', as in "
             "%s=OpFSub+GLSL.std.450.FMax+%%57",
             pass->name, pass->name);
    if (value->text)
        snprintf(why + strlen(why), size - strlen(why), "; \"%.*s\" is neither",
                 (int)MIN(strcspn(rest, "+"), 80), rest);
    return false;
}

static void explain(const struct pass *pass, char *why, size_t size)
{
    const struct pass_parameter *parameter = &pass->parameter;

    if (parameter->kind == PASS_PARAMETER_NONE) {
        snprintf(why, size, "%s takes no value", pass->name);
    } else if (parameter->kind == PASS_PARAMETER_NUMBER) {
        snprintf(why, size, "%s takes a whole number from %u to %u", pass->name, parameter->least,
                 parameter->most);
    } else if (parameter->kind == PASS_PARAMETER_TEXT) {
        snprintf(why, size, "%s needs a value, as in %s=VALUE", pass->name, pass->name);
    } else {
        snprintf(why, size, "%s takes one or more of these, joined by '+':", pass->name);
        for (size_t i = 0; i < pass_choice_count(parameter); i++)
            snprintf(why + strlen(why), size - strlen(why), "%s %s", i ? "," : "",
                     parameter->choices[i]);
        for (size_t i = 0; i < PASS_SIZE_LIMIT && parameter->sizes[i]; i++)
            snprintf(why + strlen(why), size - strlen(why), ", %s:N", parameter->sizes[i]);
    }
}

bool pass_parse_value(const struct pass *pass, const char *text, struct pass_value *value,
                      char *why, size_t why_size)
{
    const struct pass_parameter *parameter = &pass->parameter;
    bool good = false;

    *value = (struct pass_value){.text = text ? text : parameter->fallback};
    if (pass_takes_instructions(pass))
        return parse_instructions(pass, value, why, why_size);
    if (parameter->kind == PASS_PARAMETER_NONE)
        good = !text;
    else if (value->text && parameter->kind == PASS_PARAMETER_NUMBER)
        good = parse_number(value->text, parameter->least, parameter->most, &value->number);
    else if (value->text && parameter->kind == PASS_PARAMETER_CHOICES)
        good = parse_choices(parameter, value);
    else if (value->text)
        good = *value->text;
    if (!good)
        explain(pass, why, why_size);
    return good;
}
