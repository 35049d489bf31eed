/* Whether some input lets a fault reach an output, by the reference on both modules. */
#ifndef TESTS_PLANTED_WITNESS_H
#define TESTS_PLANTED_WITNESS_H

#include "mend/code.h"

/* It tries eight times as many inputs as an audit does, and other ones. False proves nothing. */
bool witness_exists(struct code original, struct code planted);

#endif
