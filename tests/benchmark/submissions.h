/* Timing of recorded commands, for the programs that measure what a shader costs. */
#ifndef TESTS_BENCHMARK_SUBMISSIONS_H
#define TESTS_BENCHMARK_SUBMISSIONS_H

#include "vk/runner/runner.h"

/* Opens the first device, with buffers in its own memory. A failure ends the program. */
void submissions_open(struct runner *runner, struct runner_options options);

/* How often to record a piece of work, so that submitting it is a small part of its time. */
unsigned submission_repeats(const struct runner *runner);

struct submission {
    struct runner *runner;
    VkCommandBuffer commands;
};

/* runner_finish(), after which the commands can be submitted again. */
struct submission submission_finish(struct runner *runner);

/* Seconds: the wall clock's on a GPU, and the CPU time of all threads on a software driver. */
double submission_clock(const struct runner *runner);

/* Prints rounds of the seconds that one repeat takes, until the queue is idle. */
void submissions_compare(const char *label, struct submission ours, struct submission peer);

#endif
