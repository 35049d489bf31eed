/* A library for LD_PRELOAD that makes the driver fail. The generator's word in a module's header,
 * which drivers ignore, says how. */
#ifndef TESTS_AUDIT_DEVICE_FAILING_DRIVER_H
#define TESTS_AUDIT_DEVICE_FAILING_DRIVER_H

enum { GENERATOR_WORD = 2 };

enum driver_failure {
    REJECTS = 0x7ff00000,
    CRASHES_COMPILING,
    EXITS_COMPILING,
    SPINS_COMPILING,
    IS_KILLED_COMPILING,
    IS_HELD_UP_COMPILING, /* gets no processor for a second */
    CRASHES_ON_THE_NEXT_MODULE,
    CRASHES_RUNNING,
    SLEEPS_RUNNING,
    LOSES_THE_DEVICE,
};

#endif
