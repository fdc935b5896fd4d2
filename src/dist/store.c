#include "dist/store.h"

#include <unistd.h>

#include "io/bytes.h"

static glc_code blame(const glc_store *store, glc_code st, glc_error *err)
{
    return glc_replacement_blame(store->output, st, err);
}

static glc_row_files files_of(const glc_store *store)
{
    return (glc_row_files){store->space.file[GLC_ROWS_FILE], store->space.file[GLC_SIDE_FILE]};
}

static glc_code share_places(const glc_store *store, glc_error *err)
{
    return glc_broadcast(store->peers, store->places, store->count * (int64_t)sizeof *store->places,
                         0, err);
}

/* Opening */

static glc_code number_families(glc_store *store, glc_error *err)
{
    store->places = GLC_NEW(&store->pool, glc_places, store->count);
    store->first = GLC_NEW(&store->pool, int64_t, store->count + 1);
    GLC_PASS(glc_pool_status(&store->pool, err));
    int64_t side_place = 0;
    for (int k = 0; k < store->count; k++) {
        glc_results_layout *layout = &store->layout[k];
        layout->places = &store->places[k];
        layout->side_place = side_place;
        side_place += glc_side_bytes(layout);
        store->first[k + 1] = store->first[k] + layout->count;
    }
    store->ledger = (glc_ledger){.space = &store->space,
                                 .count = store->first[store->count],
                                 .period = store->save_seconds,
                                 .stop = store->stop};
    return GLC_OK;
}

static int64_t end_of_rows(const glc_store *store)
{
    int64_t last = 1;
    for (const glc_results_layout *layout = store->layout; layout < store->layout + store->count;
         layout++)
        for (glc_field f = 0; f < GLC_FIELDS; f++) {
            const int64_t end = layout->places->field[f] + layout->count * glc_row_bytes(layout, f);
            last = end > last ? end : last;
        }
    return last;
}

static glc_code prepare(glc_store *store, const glc_provenance *record, glc_identity identity,
                        glc_error *err)
{
    const glc_replacement *output = store->output;
    GLC_PASS(glc_workspace_take(&store->space, output->target, output->old_mode != 0, err));
    GLC_PASS(glc_frame_create(&store->frame, store->space.path[GLC_FRAME_FILE], record,
                              store->count, store->layout, err));
    glc_digest_add(&identity.layout, store->places, (size_t)store->count * sizeof *store->places);
    return glc_ledger_open(&store->ledger, &identity, end_of_rows(store), err);
}

glc_code glc_store_open(glc_store *store, const glc_provenance *record, glc_identity identity,
                        glc_error *err)
{
    glc_peers *peers = store->peers;
    char *target = store->output->target;
    GLC_PASS(number_families(store, err));
    if (peers->rank == 0)
        GLC_PASS(blame(store, prepare(store, record, identity, err), err));
    GLC_PASS(share_places(store, err));
    GLC_PASS(glc_broadcast(peers, target, PATH_MAX, 0, err));
    if (peers->rank > 0)
        GLC_PASS(blame(store, glc_workspace_enter(&store->space, target, err), err));
    return glc_ledger_start(&store->ledger, err);
}

static glc_code recall(glc_store *store, int k, const glc_sink *sink, glc_queue *queue,
                       glc_error *err)
{
    const int64_t base = store->first[k], end = store->first[k + 1];
    for (glc_range run = {base, end}; run.first < end; run = (glc_range){run.end, end}) {
        bool is_saved;
        GLC_PASS(glc_ledger_next_run(&store->ledger, &run, &is_saved, err));
        const glc_range own = {run.first - base, run.end - base};
        GLC_PASS(is_saved ? glc_rows_recall(files_of(store), &store->layout[k], own.first, own.end,
                                            sink, err)
                          : glc_queue_add(queue, &store->pool, own, err));
    }
    return GLC_OK;
}

glc_code glc_store_recall(glc_store *store, int k, const glc_sink *sink, glc_queue *queue,
                          glc_error *err)
{
    const glc_code st = recall(store, k, sink, queue, err);
    if (st != GLC_OK)
        glc_add_context(err, "cannot carry on from %s (remove it to start afresh)",
                        store->space.folder);
    return st;
}

/* Filling */

glc_code glc_store_write(glc_store *store, int k, int64_t first, const glc_results *results,
                         glc_error *err)
{
    const int64_t number = store->first[k] + first;
    GLC_PASS(
        blame(store, glc_rows_write(files_of(store), &store->layout[k], first, results, err), err));
    return glc_ledger_note(&store->ledger, (glc_range){number, number + results->count}, err);
}

glc_code glc_store_label(const glc_store *store, int k, glc_family *family, glc_error *err)
{
    return blame(store, glc_frame_label(&store->frame, k, family, err), err);
}

/* Ending */

static bool has_witnesses(const glc_results_layout *layout)
{
    int64_t count = 0;
    for (glc_witness w = 0; w < GLC_WITNESSES; w++)
        count += glc_witness_count(layout, w);
    return count > 0;
}

/* Rank 0 goes through every family, to see that no row is missing. The parts rotate, so that the
 * lone rays of many models are spread too. */
static glc_code complete_rows(const glc_store *store, glc_error *err)
{
    const int rank = store->peers->rank, size = store->peers->size;
    glc_workspace_refresh(&store->space);
    for (int k = 0; k < store->count; k++)
        if (rank == 0 || has_witnesses(&store->layout[k]))
            GLC_PASS(glc_rows_complete(files_of(store), &store->layout[k], (rank + k) % size, size,
                                       err));
    return glc_io_status(rank == 0 || fdatasync(files_of(store).results) == 0, err);
}

static glc_code publish(const glc_store *store, glc_error *err)
{
    const int rows = files_of(store).results;
    GLC_PASS(blame(store, glc_frame_copy(&store->frame, rows, err), err));
    return glc_replacement_publish(store->output, store->space.path[GLC_ROWS_FILE], rows, err);
}

/* Ranks must sync to see each other's rows. A single process goes without, since publishing syncs.
 */
static glc_code complete(glc_store *store, glc_error *err)
{
    glc_peers *peers = store->peers;
    GLC_PASS(blame(
        store, (peers->size > 1 ? glc_ledger_save : glc_ledger_rest)(&store->ledger, err), err));
    if (peers->rank == 0)
        GLC_PASS(blame(store, glc_frame_close(&store->frame, store->summary, err), err));
    GLC_PASS(share_places(store, err));
    GLC_PASS(blame(store, complete_rows(store, err), err));
    if (peers->rank > 0)
        glc_workspace_close(&store->space, false);
    GLC_PASS(glc_meet(peers, err));
    return peers->rank == 0 ? publish(store, err) : GLC_OK;
}

/* A stop becomes a failure if the work could not be saved. Any other failure keeps its message. */
static glc_code save_what_there_is(glc_store *store, glc_code outcome, glc_error *err)
{
    glc_error cause;
    const glc_code saved = glc_conclude(
        store->peers, blame(store, glc_ledger_save(&store->ledger, &cause), &cause), &cause);
    if (store->space.is_owned) {
        glc_workspace_refresh(&store->space);
        store->saved = glc_ledger_saved(&store->ledger);
    }
    return outcome == GLC_STOPPED && saved != GLC_OK ? GLC_FAIL(err, saved, "%s", cause.message)
                                                     : outcome;
}

glc_code glc_store_end(glc_store *store, glc_code outcome, glc_error *err)
{
    if (outcome == GLC_OK)
        outcome = glc_conclude(store->peers, complete(store, err), err);
    if (outcome != GLC_OK)
        outcome = save_what_there_is(store, outcome, err);
    glc_ledger_release(&store->ledger);
    glc_frame_release(&store->frame);
    glc_workspace_close(&store->space, store->saved == 0);
    glc_pool_release(&store->pool);
    return outcome;
}
