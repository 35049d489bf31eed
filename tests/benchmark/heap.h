/* Counts what a program with one thread holds from malloc(). Linking heap.c is all it takes. */
#ifndef TESTS_BENCHMARK_HEAP_H
#define TESTS_BENCHMARK_HEAP_H

/* Counts from zero again. */
void heap_reset(void);

/* In bytes, since the reset. */
double heap_peak(void);
double heap_held(void);

#endif
