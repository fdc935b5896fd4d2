#include "io/starts.h"

#include <stdlib.h>

struct started {
    glc_family family;
    glc_family *plain;
    glc_stored stored;
};

glc_code glc_starts_check(const glc_results_file *file, const glc_input *input, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_stored stored = {0};
    GLC_TRY(glc_stored_open(file, input->name, &stored, err));
    GLC_TRY(glc_stored_match(&stored, &input->family->a, stored.count, err));
    st = glc_stored_match_names(&stored, input->family, err);
done:
    if (st != GLC_OK)
        glc_add_context(err, "cannot start %s from these results", input->path);
    glc_stored_close(&stored);
    return st;
}

/* Spreads the kept entries of x or y over `count` whole vectors. NULL if the pool fails. */
static double *widen(const glc_stored_block *results, glc_field field, glc_selection kept,
                     int64_t count, int64_t length, glc_pool *pool)
{
    double *whole = GLC_NEW(pool, double, count *length);
    for (int64_t k = 0; whole && k < count * length; k++)
        whole[k] = NAN;
    for (int64_t i = 0; whole && i < results->count; i++) {
        const double status = results->field[GLC_FIELD_STATUS][i];
        if (status != GLC_OPTIMAL && status != GLC_UNPROVEN)
            continue;
        for (int32_t k = 0; k < kept.count; k++)
            whole[i * length + glc_selected(&kept, k)] = results->field[field][i * kept.count + k];
    }
    return whole;
}

static glc_code read_block(glc_family *family, glc_block *block, glc_error *err)
{
    struct started *started = (struct started *)family;
    glc_stored *stored = &started->stored;
    const bool shared = stored->count == 1;
    const int64_t first = shared ? 0 : block->first, count = shared ? 1 : block->count;
    const int32_t rows = family->a.rows, cols = family->a.cols;
    glc_code st = GLC_OK;
    glc_stored_block results = {0};
    GLC_TRY(started->plain->read(started->plain, block, err));
    if (first < stored->count) {
        GLC_TRY(glc_stored_read(stored, first, count, &results, err));
        GLC_TRY(glc_stored_read_points(stored, &results, err));
    }
    const glc_selection x = stored->trimming.x.entries, y = stored->trimming.y.entries;
    block->start_x =
        (glc_vector){widen(&results, GLC_FIELD_X, x, count, cols, &block->pool), shared ? 0 : cols};
    block->start_y =
        (glc_vector){widen(&results, GLC_FIELD_Y, y, count, rows, &block->pool), shared ? 0 : rows};
    st = glc_pool_status(&block->pool, err);
done:
    glc_pool_release(&results.pool);
    return st;
}

static void destroy(glc_family *family)
{
    struct started *started = (struct started *)family;
    glc_stored_close(&started->stored);
    glc_family_destroy(started->plain);
    free(started);
}

glc_code glc_starts_attach(const glc_results_file *file, glc_input *input, glc_error *err)
{
    struct started *started = malloc(sizeof *started);
    if (!started)
        return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory");
    *started = (struct started){.family = *input->family, .plain = input->family};
    started->family.has_starts = true;
    started->family.read = read_block;
    started->family.destroy = destroy;
    input->family = &started->family;
    GLC_PASS(glc_stored_open(file, input->name, &started->stored, err));
    return glc_stored_match(&started->stored, &started->family.a, started->stored.count, err);
}

int64_t glc_starts_count(const glc_family *family)
{
    const int64_t stored = ((const struct started *)family)->stored.count;
    return stored < family->count ? stored : family->count;
}
