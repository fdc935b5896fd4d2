/* W W' for a sparse W.
 *
 * A small pivot alone does not prove a row dependent. But in W W' + shift I the pivot of a
 * dependent row grows in step with the shift, while any other barely moves. So where a pivot is
 * small we factor with two shifts, leave out the rows whose pivots follow, and factor the rest with
 * next to none. */
#include "sparse/factor.h"

#include <math.h>

#include "base/memory.h"
#include "sparse/cholesky.h"

static const double no_shift = 1e-20, small_shift = 1e-14, large_shift = 1e-12;
static const double suspect_pivot = 1e-7;
static const double bytes_per_entry = 20; /* in the panels, and again with an index */

struct job {
    const glc_sparse *w;
    glc_cholesky cholesky;
    double *ones, *shift; /* the shift is infinite for a row that is left out */
    double *first_pivots;
    int32_t *rank_of; /* by place; -1 for a row that is left out */
};

static void factorise(struct job *job, double shift)
{
    for (int32_t i = 0; i < job->w->rows; i++)
        job->shift[i] = isinf(job->shift[i]) ? INFINITY : shift;
    glc_cholesky_factor(&job->cholesky, &(glc_gram){job->w, job->ones, job->shift, 0});
}

/* Returns whether it found any. */
static bool drop_dependent_rows(struct job *job)
{
    const double *pivots = job->cholesky.pivots;
    bool suspect = false, found = false;
    factorise(job, small_shift);
    for (int32_t place = 0; place < job->w->rows; place++) {
        job->first_pivots[place] = pivots[place];
        suspect |= pivots[place] < suspect_pivot;
    }
    if (!suspect)
        return false;
    factorise(job, large_shift);
    for (int32_t place = 0; place < job->w->rows; place++)
        if (pivots[place] > 10 * job->first_pivots[place]) {
            job->shift[job->cholesky.analysis->ordering.node_at[place]] = INFINITY;
            found = true;
        }
    return found;
}

static void copy_column(const struct job *job, const glc_panel *panel, int32_t c,
                        glc_factor *factor)
{
    const double *column = job->cholesky.values + panel->values + (int64_t)c * panel->height;
    const int32_t place = panel->first + c, j = job->rank_of[place];
    int64_t count = factor->upper.start[j];
    factor->order[j] = job->cholesky.analysis->ordering.node_at[place];
    factor->inverse_pivot[j] = 1 / job->cholesky.pivots[place];
    for (int32_t r = c + 1; r < panel->height; r++)
        if (column[r] != 0 && job->rank_of[panel->rows[r]] >= 0) {
            factor->upper.index[count] = job->rank_of[panel->rows[r]];
            factor->upper.value[count++] = column[r];
        }
    factor->upper.start[j + 1] = count;
}

static glc_code copy_factor(glc_pool *pool, const struct job *job, glc_factor *factor,
                            glc_error *err)
{
    const glc_analysis *analysis = job->cholesky.analysis;
    const glc_panel *end = analysis->panels + analysis->panel_count;
    int32_t rank = 0;
    for (int32_t place = 0; place < job->w->rows; place++)
        job->rank_of[place] = isinf(job->cholesky.pivots[place]) ? -1 : rank++;
    GLC_PASS(glc_factor_reserve(pool, rank, end->values, factor, err));
    for (const glc_panel *panel = analysis->panels; panel < end; panel++)
        for (int32_t c = 0; c < panel->width; c++)
            if (job->rank_of[panel->first + c] >= 0)
                copy_column(job, panel, c, factor);
    return GLC_OK;
}

glc_code glc_factor_sparse(glc_pool *pool, const glc_sparse *w, const glc_analysis *analysis,
                           glc_factor *factor, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_pool scratch = {0};
    glc_analysis without_border;
    struct job job = {.w = w,
                      .ones = GLC_NEW(&scratch, double, w->cols),
                      .shift = GLC_NEW(&scratch, double, w->rows),
                      .first_pivots = GLC_NEW(&scratch, double, w->rows),
                      .rank_of = GLC_NEW(&scratch, int32_t, w->rows)};
    if (!analysis || analysis->has_border) {
        GLC_TRY(glc_analyse(&scratch, w, false, &without_border, err));
        analysis = &without_border;
    }
    const double entries = (double)analysis->panels[analysis->panel_count].values;
    GLC_TRY(glc_check_memory(bytes_per_entry * entries, err, "the projector's factor"));
    GLC_TRY(glc_cholesky_init(&scratch, analysis, w, 1, &job.cholesky, err));
    for (int32_t j = 0; j < w->cols; j++)
        job.ones[j] = 1;
    while (drop_dependent_rows(&job))
        continue;
    factorise(&job, no_shift);
    GLC_TRY(copy_factor(pool, &job, factor, err));
done:
    glc_pool_release(&scratch);
    return st;
}
