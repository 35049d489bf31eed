/* Text as a fuzzer's input. */
#ifndef TESTS_FUZZ_TEXT_INPUT_H
#define TESTS_FUZZ_TEXT_INPUT_H

#include "base/os.h"
#include "tests/fuzz/fuzzer.h"

struct input {
    const uint8_t *data;
    size_t size;
};

/* Takes what comes before the next line "---", or else all that is left. It ends in a NUL. */
struct os_file input_next_part(struct arena *arena, struct input *input);

/* Cuts the next line off `*rest`, which is NULL after the last. */
char *input_next_line(char **rest);

/* Whether a string in this JSON could be a path that leads out of the working folder. Nothing may
 * be read or written where the fuzzer pleases. */
bool input_has_outside_path(struct os_file json);

/* Changing bytes mostly makes syntax errors. These mutators change whole words, statements and
 * members, which gets further. */
size_t mutate_wgsl(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t mutate_json(uint8_t *data, size_t size, size_t room, unsigned seed);

#endif
