#ifndef TESTS_FUZZ_PLANNING_H
#define TESTS_FUZZ_PLANNING_H

#include "config/rules/database.h"

/* Makes a plan for a lavapipe, explains each rule, and selects for a small shader. */
void try_planning(const struct database *database, const struct settings *settings);

#endif
