/* A results file that any number of ranks fill together, in as many runs as it takes. It appears
 * under its name only when it is complete. Messages name it. */
#ifndef GLC_DIST_STORE_H
#define GLC_DIST_STORE_H

#include "dist/ledger.h"
#include "dist/queue.h"
#include "io/hdf5/results_frame.h"
#include "io/replacement.h"

/* Starts with the members above the gap set, and the rest 0. */
typedef struct glc_store {
    glc_peers *peers;
    glc_replacement *output; /* aimed on rank 0; the others need only its path */
    int count;
    glc_results_layout *layout; /* of each family, up to its trimming */
    double save_seconds;
    glc_stop *stop;
    const char *summary; /* for the file, on rank 0: set it before the end, or leave it NULL */

    glc_pool pool;
    glc_places *places;
    int64_t *first; /* each family's first number in the ledger */
    glc_workspace space;
    glc_ledger ledger;
    glc_frame frame; /* on rank 0 */
    int64_t saved;   /* on rank 0, after a failure: the instances that a new run need not solve */
} glc_store;

/* Collective. Takes up any work saved under this identity. End the store even if this fails, or
 * is never reached. */
glc_code glc_store_open(glc_store *store, const glc_provenance *record, glc_identity identity,
                        glc_error *err);

/* On rank 0, before anything is written: gives the sink family k's saved results, without their
 * vectors, and queues its other instances. */
glc_code glc_store_recall(glc_store *store, int k, const glc_sink *sink, glc_queue *queue,
                          glc_error *err);

/* Threads may call these two at once. Rank 0 labels each family once. */
glc_code glc_store_write(glc_store *store, int k, int64_t first, const glc_results *results,
                         glc_error *err);
glc_code glc_store_label(const glc_store *store, int k, glc_family *family, glc_error *err);

/* Collective. `outcome` is a concluded one. If it is GLC_OK, and the layouts have their counts,
 * this publishes the file. Otherwise, or if that fails, it saves what there is. Returns a concluded
 * outcome. */
glc_code glc_store_end(glc_store *store, glc_code outcome, glc_error *err);

#endif
