/* What the companions share: results and complaints, in a form that their callers in C can take. */
#ifndef MEND_COMPLAINT_HPP
#define MEND_COMPLAINT_HPP

extern "C" {
#include "base/text.h"
#pragma GCC visibility push(default)
#include "mend/spirv_tools.h"
#pragma GCC visibility pop
}

#include <exception>
#include <new>
#include <vector>

using Words = std::vector<uint32_t>;

/* The first complaint stands. */
inline void complain(spirv_complaint *why, const char *message)
{
    size_t length = 0;

    if (*why->message)
        return;
    for (const char *c = message; *c && length + 1 < sizeof why->message; c++) {
        bool blank = *c == ' ' || *c == '\n';
        if (!blank || (c[1] && c[1] != ' ' && c[1] != '\n'))
            why->message[length++] = blank ? ' ' : *c;
    }
    why->message[length] = '\0';
}

/* No exception may reach the callers. */
template <typename Work> bool attempt(spirv_complaint *why, Work work)
{
    *why = {};
    try {
        if (work())
            return true;
        complain(why, "the library gave no reason");
    } catch (const std::exception &exception) {
        complain(why, exception.what());
    }
    return false;
}

inline const char *keep(arena *memory, const void *bytes, size_t size)
{
    text copy = {memory};

    text_append(&copy, static_cast<const char *>(bytes), size);
    if (copy.failed)
        throw std::bad_alloc();
    return copy.bytes;
}

inline code keep(arena *memory, const Words &words)
{
    size_t size = words.size() * sizeof(uint32_t);
    return {reinterpret_cast<const uint32_t *>(keep(memory, words.data(), size)), size};
}

#endif
