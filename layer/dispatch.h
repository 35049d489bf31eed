/* Finds the layer's state for a dispatchable handle, without a lock. An instance shares its entry
 * with its physical devices, since the loader gives them one dispatch table. */
#ifndef LAYER_DISPATCH_H
#define LAYER_DISPATCH_H

#include <stdbool.h>

/* False if memory runs out. It takes the place of a handle that was never removed and whose table
 * had the same address, as when a program destroys an instance but not its device. */
bool dispatch_add(const void *handle, void *state);

/* NULL for a null handle, and for one that was never added. Other handles may come and go on other
 * threads meanwhile. */
void *dispatch_find(const void *handle);

/* Call it before the handle is destroyed, after which its table's address may be reused. */
void dispatch_remove(const void *handle);

#endif
