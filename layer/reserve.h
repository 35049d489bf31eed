/* Memory for the record of an instance or a device. Without that record the layer cannot even call
 * down, so a few are set aside for when the system refuses. */
#ifndef LAYER_RESERVE_H
#define LAYER_RESERVE_H

#include <stddef.h>

enum { RESERVE_RECORD_SIZE = 4096 };

/* Zeros, of at most RESERVE_RECORD_SIZE bytes. NULL if the reserve has run out too. */
void *reserve_allocate(size_t size);
void reserve_free(void *record);

#endif
