/* What the first passes should leave in no module. It reads the words itself, so that a mistake in
 * ir/ cannot hide one in passes/. */
#ifndef TESTS_CORPUS_LEFTOVERS_H
#define TESTS_CORPUS_LEFTOVERS_H

#include "mend/code.h"

#define FIRST_PASSES                                                                               \
    "scalarize-quantize-f16,float-negate-bits,float-abs-bits,scalar-length,scalar-distance,"       \
    "f16-io,scalarize-unpack-half,atomic-store-exchange,wrap-switch"

/* The name of a pass that has left work undone in this valid module, or NULL. */
const char *find_leftover(struct code code);

#endif
