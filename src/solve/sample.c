#include "solve/sample.h"

#include "base/random.h"
#include "lp/checker.h"

glc_code glc_sample_draw(glc_sample *sample, glc_family *family, glc_range range, int wanted,
                         glc_error *err)
{
    const int64_t length = range.end - range.first;
    const int64_t draws = wanted < length ? wanted : length, stretch = length / draws;
    glc_random random = glc_random_start(0, (uint64_t)range.first);
    sample->count = 0;
    for (int64_t k = 0; k < draws; k++) {
        const int64_t within = (int64_t)glc_random_uniform(&random, 0, (double)stretch);
        glc_block *block = &sample->blocks[sample->count];
        GLC_PASS(glc_family_read(family, range.first + k * length / draws + within, 1, block, err));
        const glc_instance lp = glc_block_instance(family, block, 0);
        if (glc_instance_is_sound(&family->a, &lp))
            sample->lp[sample->count++] = lp;
    }
    return GLC_OK;
}

void glc_sample_release(glc_sample *sample)
{
    for (int k = 0; k < GLC_MOST_SAMPLES; k++)
        glc_pool_release(&sample->blocks[k].pool);
}

/* Takes in the k-th of several vectors, counting from 0. A bound that is infinite once stays so. */
static void average_in(double *mean, const double *values, int64_t length, int k, bool is_bound)
{
    for (int64_t e = 0; e < length; e++) {
        const double value = is_bound ? glc_bound(values[e]) : values[e];
        if (k == 0 || isinf(value))
            mean[e] = value;
        else if (isfinite(mean[e]))
            mean[e] += (value - mean[e]) / (k + 1);
    }
}

/* Rounding may have crossed bounds that are nearly equal. */
static void uncross(const double *lower, double *upper, int32_t count)
{
    for (int32_t k = 0; k < count; k++)
        upper[k] = upper[k] < lower[k] ? lower[k] : upper[k];
}

glc_code glc_mean_instance(glc_pool *pool, const glc_sparse *a, const glc_instance *lp, int count,
                           glc_instance *mean, glc_error *err)
{
    double *part[GLC_OFFSET],
        *values = lp->a_values ? GLC_NEW(pool, double, glc_nonzeros(a)) : NULL;
    for (glc_part p = 0; p < GLC_OFFSET; p++)
        part[p] = GLC_NEW(pool, double, glc_part_length(p, a));
    GLC_PASS(glc_pool_status(pool, err));
    for (int k = 0; k < count; k++) {
        for (glc_part p = 0; p < GLC_OFFSET; p++)
            average_in(part[p], glc_part_of(&lp[k], p), glc_part_length(p, a), k, p != GLC_COST);
        if (values)
            average_in(values, lp[k].a_values, glc_nonzeros(a), k, false);
    }
    uncross(part[GLC_ROW_LOWER], part[GLC_ROW_UPPER], a->rows);
    uncross(part[GLC_COL_LOWER], part[GLC_COL_UPPER], a->cols);
    *mean = (glc_instance){.c = part[GLC_COST],
                           .row_lower = part[GLC_ROW_LOWER],
                           .row_upper = part[GLC_ROW_UPPER],
                           .col_lower = part[GLC_COL_LOWER],
                           .col_upper = part[GLC_COL_UPPER],
                           .sense = lp->sense,
                           .a_values = values};
    return GLC_OK;
}
