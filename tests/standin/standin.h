/* A host stand-in for the CUDA calls that the plug-in makes. It shows that the plug-in's host code
 * and kernel source compute the right thing within NVIDIA's rules, not that they run on a GPU.
 *
 * A broken rule aborts with a message. A stray access by the host or by a kernel faults.
 *
 *     GLC_STANDIN_DEVICES      how many there are (default 1); -1 for no driver
 *     GLC_STANDIN_CAPABILITY   90 is compute capability 9.0 (the default)
 *     GLC_STANDIN_MEGABYTES    of each device (default 4000)
 *     GLC_STANDIN_FAIL_FIRST   the first and the last call that fail, counted from 1
 *     GLC_STANDIN_FAIL_LAST */
#ifndef GLC_TESTS_STANDIN_H
#define GLC_TESTS_STANDIN_H

typedef struct standin_tally {
    long calls;
    long objects; /* allocations, streams, graphs and handles that were made and not destroyed */
} standin_tally;

/* Returns the tally, and counts calls from 0 again. */
__attribute__((visibility("default"))) standin_tally standin_take_tally(void);

#endif
