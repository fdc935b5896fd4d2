/* W W' for a sparse W.
 *
 * CHOLMOD does not report dependent rows, and a small pivot alone does not prove one. But in
 * W W' + shift I the pivot of a dependent row grows in step with the shift, while any other barely
 * moves. So where a pivot is small we factor with two shifts, drop the rows whose pivots follow,
 * and factor the rest with none. */
#include "sparse/factor.h"

#include <cholmod.h>

static const double small_shift = 1e-14, large_shift = 1e-12, suspect_pivot = 1e-7;

struct job {
    cholmod_common common;
    cholmod_sparse *rows; /* the rows of W that are still kept */
    cholmod_factor *factor;
    int32_t *kept, kept_count;
    double *first_pivots;
    bool *dependent;
};

static glc_code cholmod_outcome(const struct job *job, glc_error *err)
{
    int status = job->common.status;
    if (status == CHOLMOD_OUT_OF_MEMORY || status == CHOLMOD_TOO_LARGE)
        return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory: the factor of W W' does not fit");
    if (status < CHOLMOD_OK)
        return GLC_FAIL(err, GLC_NUMERICS_FAILED, "CHOLMOD failed with status %d", status);
    return GLC_OK;
}

static glc_code analyse(struct job *job, const glc_sparse *w, glc_error *err)
{
    cholmod_common *common = &job->common;
    cholmod_l_free_sparse(&job->rows, common);
    cholmod_l_free_factor(&job->factor, common);
    cholmod_sparse *transpose =
        cholmod_l_allocate_sparse((size_t)w->cols, (size_t)job->kept_count, (size_t)glc_nonzeros(w),
                                  true, true, 0, CHOLMOD_REAL, common);
    GLC_PASS(cholmod_outcome(job, err));
    int64_t *start = transpose->p, *index = transpose->i, count = 0;
    double *value = transpose->x;
    for (int32_t r = 0; r < job->kept_count; r++) {
        for (int64_t k = w->start[job->kept[r]]; k < w->start[job->kept[r] + 1]; k++) {
            index[count] = w->index[k];
            value[count++] = w->value[k];
        }
        start[r + 1] = count;
    }
    job->rows = cholmod_l_transpose(transpose, 1, common);
    cholmod_l_free_sparse(&transpose, common);
    if (job->rows)
        job->factor = cholmod_l_analyze(job->rows, common);
    return cholmod_outcome(job, err);
}

static glc_code factorise(struct job *job, double shift, glc_error *err)
{
    double beta[2] = {shift, 0};
    cholmod_l_factorize_p(job->rows, beta, NULL, 0, job->factor, &job->common);
    return cholmod_outcome(job, err);
}

static double pivot(const struct job *job, int32_t k)
{
    return ((const double *)job->factor->x)[((const int64_t *)job->factor->p)[k]];
}

static glc_code drop_dependent_rows(struct job *job, glc_error *err)
{
    bool suspect = false;
    GLC_PASS(factorise(job, small_shift, err));
    for (int32_t k = 0; k < job->kept_count; k++) {
        job->first_pivots[k] = pivot(job, k);
        suspect |= !(pivot(job, k) > suspect_pivot);
    }
    if (!suspect)
        return GLC_OK;
    GLC_PASS(factorise(job, large_shift, err));
    const int64_t *order = job->factor->Perm;
    for (int32_t k = 0; k < job->kept_count; k++)
        job->dependent[order[k]] =
            !(job->first_pivots[k] > 0 && pivot(job, k) < 10 * job->first_pivots[k]);
    int32_t count = 0;
    for (int32_t r = 0; r < job->kept_count; r++)
        if (!job->dependent[r])
            job->kept[count++] = job->kept[r];
    job->kept_count = count;
    return GLC_OK;
}

/* A simplicial L D L' keeps each column's pivot first, then its entries in rising order. */
static glc_code copy_factor(glc_pool *pool, const struct job *job, glc_factor *factor,
                            glc_error *err)
{
    const int64_t *start = job->factor->p, *length = job->factor->nz, *index = job->factor->i;
    const int64_t *order = job->factor->Perm;
    const double *value = job->factor->x;
    int64_t count = 0;
    for (int32_t j = 0; j < job->kept_count; j++)
        count += length[j] - 1;
    GLC_PASS(glc_factor_reserve(pool, job->kept_count, count, factor, err));
    count = 0;
    for (int32_t j = 0; j < job->kept_count; j++) {
        factor->order[j] = job->kept[order[j]];
        factor->inverse_pivot[j] = 1 / pivot(job, j);
        for (int64_t k = start[j] + 1; k < start[j] + length[j]; k++) {
            factor->upper.index[count] = (int32_t)index[k];
            factor->upper.value[count] = value[k];
            count += value[k] != 0;
        }
        factor->upper.start[j + 1] = count;
    }
    return GLC_OK;
}

glc_code glc_factor_by_cholmod(glc_pool *pool, const glc_sparse *w, glc_factor *factor,
                               glc_error *err)
{
    glc_code st = GLC_OK;
    glc_pool scratch = {0};
    struct job job = {.kept = GLC_NEW(&scratch, int32_t, w->rows),
                      .first_pivots = GLC_NEW(&scratch, double, w->rows),
                      .dependent = GLC_NEW(&scratch, bool, w->rows)};
    cholmod_l_start(&job.common);
    job.common.print = 0;
    job.common.supernodal = CHOLMOD_SIMPLICIAL;
    job.common.dbound = 1e-20; /* so that a pivot of exactly 0 does not end the factorisation */
    GLC_TRY(glc_pool_status(&scratch, err));
    for (; job.kept_count < w->rows; job.kept_count++)
        job.kept[job.kept_count] = job.kept_count;
    for (int32_t before = -1; before != job.kept_count;) {
        before = job.kept_count;
        GLC_TRY(analyse(&job, w, err));
        GLC_TRY(drop_dependent_rows(&job, err));
    }
    GLC_TRY(factorise(&job, 0, err));
    GLC_TRY(copy_factor(pool, &job, factor, err));
done:
    cholmod_l_free_sparse(&job.rows, &job.common);
    cholmod_l_free_factor(&job.factor, &job.common);
    cholmod_l_finish(&job.common);
    glc_pool_release(&scratch);
    return st;
}
