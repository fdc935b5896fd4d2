/* A host stand-in for the CUDA calls that the plug-in makes. It shows that the plug-in's host code
 * and kernel source compute the right thing within NVIDIA's rules, not that they run on a GPU.
 *
 * A broken rule aborts with a message. A stray access by the host or by a kernel faults.
 *
 *     GLC_STANDIN_DEVICES      how many there are (default 1); -1 for no driver
 *     GLC_STANDIN_CAPABILITY   90 is compute capability 9.0 (the default)
 *     GLC_STANDIN_MEGABYTES    of each device (default 4000)
 *     GLC_STANDIN_WARP         lanes that work together (default 32); a lower power of 2 is faster
 *     GLC_STANDIN_FAIL_FIRST   the first and the last call that fail, counted from 1
 *     GLC_STANDIN_FAIL_LAST */
#ifndef GLC_TESTS_STANDIN_H
#define GLC_TESTS_STANDIN_H

#include <stddef.h>

typedef struct standin_tally {
    long calls;
    long objects; /* allocations, streams, graphs and handles that were made and not destroyed */
} standin_tally;

/* Returns the tally, and counts calls from 0 again. */
__attribute__((visibility("default"))) standin_tally standin_take_tally(void);

/* The CUDA calls of a layer's caller, which aborts if one fails. It works on the second device, but
 * leaves the thread on the first. */
typedef struct standin_caller {
    void *(*open)(void); /* returns the stream */
    void (*close)(void); /* frees the stream and every array */
    /* The copy is only queued, so `host` must stay as it is. */
    void *(*upload)(const void *host, size_t bytes);
    void (*download)(void *host, const void *array, size_t bytes);
    int (*current_device)(void);
} standin_caller;

enum { STANDIN_CALLERS_DEVICE = 1 };
__attribute__((visibility("default"))) extern const standin_caller standin_as_caller;

#endif
