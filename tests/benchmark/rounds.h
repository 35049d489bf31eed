/* Timing for the benchmark's programs. They print one line a round, "LABEL<tab>OURS<tab>PEER", from
 * which rows.py takes the medians. */
#ifndef TESTS_BENCHMARK_ROUNDS_H
#define TESTS_BENCHMARK_ROUNDS_H

#include <stddef.h>

/* The CPU time that the calling thread has used, in user and kernel mode. */
double thread_seconds(void);

void print_round(const char *label, double ours, double peer);

/* Does one slice of the work, such as a file. */
typedef void contender(void *data, size_t slice);

struct contest {
    const char *label;
    contender *ours, *peer;
    void *data;
    size_t slices; /* the two take turns slice by slice, so that a noisy second hits both */
};

/* Prints as many rounds as BENCHMARK_ROUNDS says, after one that warms up. Reading the clock takes
 * a system call, so a slice should last tens of microseconds or more. */
void run_contest(const struct contest *contest);

/* From BENCHMARK_ROUNDS, which scripts/benchmark sets; else 1. */
unsigned round_count(void);

#endif
