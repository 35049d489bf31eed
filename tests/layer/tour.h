/* A program's whole life in one call, on the recorder's mock driver: an instance, a device, a
 * shader through each creation call, and the end of them all. It allocates nothing itself. */
#ifndef TESTS_LAYER_TOUR_H
#define TESTS_LAYER_TOUR_H

#include "tests/layer/fixture.h"

enum { TOUR_SHADER_COUNT = 7 };

/* The first failure. Without one, recorder.shaders holds what came down, each for `negate_comp`. */
VkResult take_tour(void);

#endif
