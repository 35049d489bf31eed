/* What else the application no longer sees when a rule hides an extension. */
#ifndef LAYER_DEVICE_HIDING_H
#define LAYER_DEVICE_HIDING_H

#include "layer/device/adapter.h"

/* Whether a rule names it, or the application could not enable it without one that is hidden. */
bool hiding_covers_extension(const struct adapter *adapter, const char *name);

/* Whether only hidden extensions bring this structure of features. Programs often chain one without
 * a look at the list of extensions. */
bool hiding_covers_structure(const struct adapter *adapter, const struct structure *structure);

#endif
