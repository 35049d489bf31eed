/* IEEE 754 encodings of 16, 32 and 64 bits, to and from doubles. */
#ifndef BASE_FLOAT_BITS_H
#define BASE_FLOAT_BITS_H

#include <stdint.h>

/* Rounds once, to nearest even. Overflow gives infinity, and a NaN stays a NaN. */
uint64_t float_to_bits(double value, unsigned width);
double float_from_bits(uint64_t bits, unsigned width);

#endif
