/* Which instances are safely on the disk. The marks file holds the job's identity and then a byte
 * for each instance, which is set only once the instance's rows have been synced. So no moment of a
 * kill or a power cut can leave a mark without its results. Messages do not name the output. */
#ifndef GLC_DIST_LEDGER_H
#define GLC_DIST_LEDGER_H

#include "dist/identity.h"
#include "dist/ticker.h"
#include "dist/workspace.h"
#include "solve/sample.h"

/* Starts with the members above the gap set, and the rest 0. Instances are numbered through all
 * the families. */
typedef struct glc_ledger {
    const glc_workspace *space;
    int64_t count;
    double period; /* between saves, in seconds */
    glc_stop *stop;

    glc_ticker ticker;
    double due;
    struct glc_unsaved_run *unsaved;
    glc_code failure; /* after one, nothing is marked again */
    glc_error cause;
} glc_ledger;

/* On rank 0: keeps the marks that belong to this identity, and otherwise empties the workspace.
 * Fails, and changes nothing, if that would lose another job's work. The rows need `bytes`. */
glc_code glc_ledger_open(const glc_ledger *ledger, const glc_identity *identity, int64_t bytes,
                         glc_error *err);

/* Finds the run of instances that starts at range->first and are all saved or all not, and cuts the
 * range to it. */
glc_code glc_ledger_next_run(const glc_ledger *ledger, glc_range *range, bool *is_saved,
                             glc_error *err);

/* How many are saved, by any rank. */
int64_t glc_ledger_saved(const glc_ledger *ledger);

/* Saves in the background from now on: each period, and at once on a stop. If that fails it asks
 * for a stop itself. */
glc_code glc_ledger_start(glc_ledger *ledger, glc_error *err);

/* Notes instances whose rows have been written. Threads may call it at once. */
glc_code glc_ledger_note(glc_ledger *ledger, glc_range range, glc_error *err);

/* Ends the background saving, and returns its failure if it had one. */
glc_code glc_ledger_rest(glc_ledger *ledger, glc_error *err);

/* Rests, and saves all that has been noted. */
glc_code glc_ledger_save(glc_ledger *ledger, glc_error *err);

void glc_ledger_release(glc_ledger *ledger);

#endif
