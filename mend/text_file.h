/* A shader's text, as people save it. */
#ifndef MEND_TEXT_FILE_H
#define MEND_TEXT_FILE_H

#include "base/job.h"
#include "base/os.h"

/* The file's text without a byte order mark, or NULL if it is no text. */
static inline const char *text_file_contents(struct os_file file, const char *language,
                                             struct failure *why)
{
    static const char mark[] = "\xEF\xBB\xBF";

    if (memchr(file.bytes, '\0', file.size)) {
        failure_set(why, FAILURE_MALFORMED, "it is binary or UTF-16; save %s as UTF-8", language);
        return NULL;
    }
    return strncmp(file.bytes, mark, strlen(mark)) ? file.bytes : file.bytes + strlen(mark);
}

#endif
