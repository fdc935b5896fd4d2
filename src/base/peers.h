/* The processes that work on one job, as code that knows nothing of MPI sees them.
 *
 * Calls marked collective are made by every process, in the same order, on one thread at a time. A
 * process that fails skips them and goes straight to glc_conclude. The others' next collective call
 * then fails too, and so does each one after it, until they have concluded as well. */
#ifndef GLC_BASE_PEERS_H
#define GLC_BASE_PEERS_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

/* `stop` may be NULL. */
static inline glc_code glc_heed(const glc_stop *stop, glc_error *err)
{
    return stop && *stop ? GLC_FAIL(err, GLC_STOPPED, "stopped") : GLC_OK;
}

/* Merges one item into another. The order of the items must not matter. */
typedef void glc_merge(void *into, const void *from);

/* A process on its own needs only `size`, which is 1. */
typedef struct glc_peers {
    int rank, size;
    void (*combine)(void *items, int64_t count, size_t size, glc_merge *merge);
    void (*broadcast)(void *bytes, int64_t size, int root);
    glc_code failure; /* agreed on, and not yet concluded */
    glc_error cause;
} glc_peers;

/* Where a process's part starts, if `count` things are cut into `parts`. */
static inline int64_t glc_part_start(int64_t count, int part, int parts)
{
    return count / parts * part + count % parts * part / parts;
}

/* Collective. Returns once all have come. */
glc_code glc_meet(glc_peers *peers, glc_error *err);

/* Collective. Leaves everyone with the merger of everyone's items. */
glc_code glc_combine(glc_peers *peers, void *items, int64_t count, size_t size, glc_merge *merge,
                     glc_error *err);

/* Collective. Leaves each byte with the bits that any process had set. */
glc_code glc_unite(glc_peers *peers, void *bytes, int64_t size, glc_error *err);

/* Collective. */
glc_code glc_broadcast(glc_peers *peers, void *bytes, int64_t size, int root, glc_error *err);

/* As glc_meet, but a process that has failed makes it too, and so tells the others before it goes
 * on to glc_conclude. */
glc_code glc_agree(glc_peers *peers, glc_code own, glc_error *err);

/* Gives everyone one outcome and its message: that of the lowest rank that failed, and a stop only
 * if nothing worse happened. Afterwards they are in step again. */
glc_code glc_conclude(glc_peers *peers, glc_code own, glc_error *err);

#endif
