#include "passes/registry.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

static bool parse_number(const struct pass_parameter *parameter, const char *text, uint32_t *number)
{
    uint64_t sum = 0;
    const char *digit = text;

    for (; *digit >= '0' && *digit <= '9' && sum <= parameter->most; digit++)
        sum = sum * 10 + (uint64_t)(*digit - '0');
    *number = (uint32_t)sum;
    return digit > text && !*digit && sum >= parameter->least && sum <= parameter->most;
}

size_t pass_choice_count(const struct pass_parameter *parameter)
{
    size_t count = 0;

    while (count < COUNT_OF(parameter->choices) && parameter->choices[count])
        count++;
    return count;
}

static bool parse_choices(const struct pass_parameter *parameter, const char *text,
                          uint32_t *chosen)
{
    for (size_t count = pass_choice_count(parameter);; text++) {
        char word[32];
        size_t length = strcspn(text, "+"), i = 0;

        snprintf(word, sizeof word, "%.*s", (int)MIN(length, sizeof word - 1), text);
        while (i < count && !text_equal_ignoring_case(word, parameter->choices[i]))
            i++;
        if (i == count)
            return false;
        *chosen |= UINT32_C(1) << i;
        text += length;
        if (!*text)
            return true;
    }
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
    }
}

bool pass_parse_value(const struct pass *pass, const char *text, struct pass_value *value,
                      char *why, size_t why_size)
{
    const struct pass_parameter *parameter = &pass->parameter;
    bool good = false;

    *value = (struct pass_value){.text = text ? text : parameter->fallback};
    if (parameter->kind == PASS_PARAMETER_NONE)
        good = !text;
    else if (value->text && parameter->kind == PASS_PARAMETER_NUMBER)
        good = parse_number(parameter, value->text, &value->number);
    else if (value->text && parameter->kind == PASS_PARAMETER_CHOICES)
        good = parse_choices(parameter, value->text, &value->number);
    else if (value->text)
        good = *value->text;
    if (!good)
        explain(pass, why, why_size);
    return good;
}
