#include "io/results_rows.h"

#include "base/peers.h"
#include "io/bytes.h"
#include "lp/results.h"

enum { STEP = 4096 }; /* rows read at a time */

int64_t glc_row_bytes(const glc_results_layout *layout, glc_field field)
{
    if (field < GLC_FIELD_X)
        return field == GLC_FIELD_STATUS ? 1 : 8;
    const glc_kept kept = glc_kept_of(&layout->trimming, field);
    return kept.entries.count * (int64_t)(kept.rounded ? sizeof(float) : sizeof(double));
}

static int64_t place_of(const glc_results_layout *layout, glc_field field, int64_t instance)
{
    return layout->places->field[field] + instance * glc_row_bytes(layout, field);
}

/* Any field between the status and x. */
static void *numbers_of(const glc_results *results, glc_field field)
{
    void *const numbers[GLC_FIELD_X] = {
        NULL,           results->objective,  results->dual_objective,
        results->error, results->iterations, results->newton_steps,
        results->pivots};
    return numbers[field];
}

/* Witnesses */

static bool has_witness(const glc_results_layout *layout, int status, glc_witness witness)
{
    if (witness == GLC_FARKAS_RAY)
        return status == GLC_INFEASIBLE && !glc_is_exact(layout->trimming.y);
    return status == GLC_UNBOUNDED &&
           (witness == GLC_IMPROVING_RAY || !glc_is_exact(layout->trimming.x));
}

int64_t glc_witness_count(const glc_results_layout *layout, glc_witness witness)
{
    return has_witness(layout, GLC_INFEASIBLE, witness) * layout->infeasible +
           has_witness(layout, GLC_UNBOUNDED, witness) * layout->unbounded;
}

int32_t glc_witness_width(const glc_results_layout *layout, glc_witness witness)
{
    return glc_witness_length(witness, &(glc_sparse){.rows = layout->rows, .cols = layout->cols});
}

static int64_t witness_bytes(const glc_results_layout *layout, glc_witness witness)
{
    return glc_witness_width(layout, witness) * (int64_t)sizeof(double);
}

/* GLC_WITNESSES gives the end of the family's room. */
static int64_t side_place_of(const glc_results_layout *layout, glc_witness witness)
{
    int64_t place = layout->side_place;
    for (glc_witness w = 0; w < witness; w++)
        if (has_witness(layout, GLC_INFEASIBLE, w) || has_witness(layout, GLC_UNBOUNDED, w))
            place += layout->count * witness_bytes(layout, w);
    return place;
}

int64_t glc_side_bytes(const glc_results_layout *layout)
{
    return side_place_of(layout, GLC_WITNESSES) - layout->side_place;
}

static bool write_witnesses(int side, const glc_results_layout *layout, int64_t first,
                            const glc_results *results, int64_t i)
{
    const double *const vector[GLC_WITNESSES] = {results->ray[i], results->x + i * results->cols,
                                                 results->y + i * results->rows};
    for (glc_witness w = 0; w < GLC_WITNESSES; w++) {
        const int64_t size = witness_bytes(layout, w);
        if (has_witness(layout, (int)results->status[i], w) &&
            !glc_write_at(side, side_place_of(layout, w) + (first + i) * size, size, vector[w]))
            return false;
    }
    return true;
}

/* Writing */

/* The vectors as they are stored. NULL if the pool fails. */
static const void *trim(glc_kept kept, int64_t count, glc_vector vectors, glc_pool *pool)
{
    const int64_t length = count * kept.entries.count;
    if (kept.entries.index) {
        double *packed = GLC_NEW(pool, double, length);
        if (!packed)
            return NULL;
        glc_selection_gather(&kept.entries, count, vectors.values, vectors.stride, packed);
        vectors.values = packed;
    }
    if (!kept.rounded)
        return vectors.values;
    float *rounded = GLC_NEW(pool, float, length);
    for (int64_t k = 0; rounded && k < length; k++)
        rounded[k] = (float)vectors.values[k];
    return rounded;
}

glc_code glc_rows_write(glc_row_files files, const glc_results_layout *layout, int64_t first,
                        const glc_results *results, glc_error *err)
{
    const int64_t count = results->count;
    glc_code st = GLC_OK;
    glc_pool pool = {0};
    uint8_t *status = GLC_NEW(&pool, uint8_t, count);
    const void *rows[GLC_FIELDS] = {
        [GLC_FIELD_STATUS] = status,
        [GLC_FIELD_X] =
            trim(layout->trimming.x, count, (glc_vector){results->x, results->cols}, &pool),
        [GLC_FIELD_Y] =
            trim(layout->trimming.y, count, (glc_vector){results->y, results->rows}, &pool)};
    GLC_TRY(glc_pool_status(&pool, err));
    for (int64_t i = 0; i < count; i++) {
        status[i] = (uint8_t)results->status[i];
        if (status[i] != GLC_OPTIMAL)
            GLC_TRY(glc_io_status(write_witnesses(files.side, layout, first, results, i), err));
    }
    for (glc_field f = 0; f < GLC_FIELDS; f++)
        GLC_TRY(glc_io_status(glc_write_at(files.results, place_of(layout, f, first),
                                           count * glc_row_bytes(layout, f),
                                           rows[f] ? rows[f] : numbers_of(results, f)),
                              err));
done:
    glc_pool_release(&pool);
    return st;
}

/* Reading back */

static glc_code lost(glc_error *err)
{
    return GLC_FAIL(err, GLC_IO_FAILED, "results that were written are no longer there");
}

static glc_code read_statuses(int file, const glc_results_layout *layout, int64_t first,
                              int64_t count, uint8_t *status, glc_error *err)
{
    GLC_PASS(glc_io_status(
        glc_read_at(file, place_of(layout, GLC_FIELD_STATUS, first), count, status), err));
    for (int64_t i = 0; i < count; i++)
        if (status[i] < GLC_OPTIMAL || status[i] > GLC_INVALID)
            return lost(err);
    return GLC_OK;
}

static glc_code recall_step(int file, const glc_results_layout *layout, int64_t first,
                            const glc_results *results, glc_error *err)
{
    uint8_t status[STEP];
    GLC_PASS(read_statuses(file, layout, first, results->count, status, err));
    for (int64_t i = 0; i < results->count; i++)
        results->status[i] = status[i];
    for (glc_field f = GLC_FIELD_OBJECTIVE; f < GLC_FIELD_X; f++)
        GLC_PASS(glc_io_status(glc_read_at(file, place_of(layout, f, first),
                                           results->count * glc_row_bytes(layout, f),
                                           numbers_of(results, f)),
                               err));
    return GLC_OK;
}

glc_code glc_rows_recall(glc_row_files files, const glc_results_layout *layout, int64_t first,
                         int64_t end, const glc_sink *sink, glc_error *err)
{
    glc_code st = GLC_OK;
    for (; st == GLC_OK && first < end; first += STEP) {
        glc_results *results;
        GLC_PASS(glc_results_create(end - first < STEP ? end - first : STEP, 0, 0, &results, err));
        st = recall_step(files.results, layout, first, results, err);
        if (st == GLC_OK)
            st = sink->write(sink->context, first, results, err);
        glc_results_destroy(results);
    }
    return st;
}

/* Completing */

struct move {
    glc_row_files files;
    const glc_results_layout *layout;
    int part, parts;
    int64_t row[GLC_WITNESSES]; /* of the next witness of each kind */
};

static bool move_witness(struct move *move, glc_witness w, int64_t instance)
{
    const glc_results_layout *layout = move->layout;
    const int64_t row = move->row[w]++, count = glc_witness_count(layout, w);
    const int64_t size = witness_bytes(layout, w), index_size = sizeof instance;
    if (row < glc_part_start(count, move->part, move->parts) ||
        row >= glc_part_start(count, move->part + 1, move->parts))
        return true;
    return glc_copy_at(move->files.side, side_place_of(layout, w) + instance * size, size,
                       move->files.results, layout->places->witness[w] + row * size) &&
           glc_write_at(move->files.results, layout->places->witness_instance[w] + row * index_size,
                        index_size, &instance);
}

glc_code glc_rows_complete(glc_row_files files, const glc_results_layout *layout, int part,
                           int parts, glc_error *err)
{
    struct move move = {files, layout, part, parts, {0}};
    uint8_t status[STEP];
    for (int64_t first = 0; first < layout->count; first += STEP) {
        const int64_t count = layout->count - first < STEP ? layout->count - first : STEP;
        GLC_PASS(read_statuses(files.results, layout, first, count, status, err));
        for (int64_t i = 0; i < count; i++)
            for (glc_witness w = 0; status[i] != GLC_OPTIMAL && w < GLC_WITNESSES; w++)
                if (has_witness(layout, status[i], w))
                    GLC_PASS(glc_io_status(move_witness(&move, w, first + i), err));
    }
    for (glc_witness w = 0; w < GLC_WITNESSES; w++)
        if (move.row[w] != glc_witness_count(layout, w))
            return lost(err);
    return GLC_OK;
}
