/* SPIR-V assembly, as people save it. */
#ifndef MEND_ASSEMBLY_H
#define MEND_ASSEMBLY_H

#include "base/job.h"
#include "base/os.h"
#include "mend/spirv_tools.h"

/* Assembles a file into `arena`. `version` is an IR_VERSION(), for a file that does not give its
 * own. `tools` is NULL where the companion is missing, which is a failure. */
bool assembly_read(const struct spirv_tools *tools, struct arena *arena, struct os_file file,
                   uint32_t version, struct code *code, struct failure *why);

#endif
