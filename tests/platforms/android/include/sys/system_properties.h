/* As much of bionic's header as the layer and the loader use. */
#ifndef TESTS_PLATFORMS_ANDROID_SYSTEM_PROPERTIES_H
#define TESTS_PLATFORMS_ANDROID_SYSTEM_PROPERTIES_H

#define PROP_VALUE_MAX 92

int __system_property_get(const char *name, char *value); // NOLINT(bugprone-reserved-identifier)

#endif
