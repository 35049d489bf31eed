/* What programs that were built with an earlier public header rely on. The build is the test. */
#include <shadermend/shadermend.h>
#include <shadermend/wgsl.h>

#include <stddef.h>

struct first_release {
    VkStructureType sType;
    const void *pNext;
    size_t sourceSize;
    const char *pSource;
    const char *pFileName;
};

#define KEEPS_ITS_PLACE(member)                                                                    \
    _Static_assert(offsetof(VkShaderWgslCreateInfoSHADERMEND, member) ==                           \
                       offsetof(struct first_release, member),                                     \
                   #member " has moved")

KEEPS_ITS_PLACE(sType);
KEEPS_ITS_PLACE(pNext);
KEEPS_ITS_PLACE(sourceSize);
KEEPS_ITS_PLACE(pSource);
KEEPS_ITS_PLACE(pFileName);

_Static_assert(sizeof(VkShaderWgslCreateInfoSHADERMEND) == sizeof(struct first_release),
               "the layer would read past an earlier program's structure");
_Static_assert(VK_SHADERMEND_WGSL_SPEC_VERSION >= 1 && sizeof shadermend_wgsl_stub,
               "these names are public");

/* names.txt holds the library's declarations, and lets a structure grow at its end. */
_Static_assert(sizeof(struct shadermend_text) == 2 * sizeof(char *) + sizeof(size_t),
               "a text is passed by value and in arrays, so it cannot grow");
_Static_assert(sizeof(struct shadermend_override_value) ==
                   offsetof(struct shadermend_override_value, value) + sizeof(double),
               "values are passed in arrays, so they cannot grow");
