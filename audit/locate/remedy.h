/* Finding an instruction by what removes its fault, where no probe shows it. */
#ifndef AUDIT_LOCATE_REMEDY_H
#define AUDIT_LOCATE_REMEDY_H

#include "audit/fault.h"

/* NULL if nothing does. */
const struct step *remedy_find_step(const struct fault *fault);

#endif
