#include "lp/shape.h"

#include <omp.h>

#include "base/clones.h"
#include "lp/checker.h"

glc_code glc_shape_init(glc_pool *pool, int32_t rows, int32_t cols, glc_shape *shape,
                        glc_error *err)
{
    *shape = (glc_shape){.c = GLC_NEW(pool, double, cols),
                         .row_lower = GLC_NEW(pool, double, rows),
                         .row_upper = GLC_NEW(pool, double, rows),
                         .col_lower = GLC_NEW(pool, double, cols),
                         .col_upper = GLC_NEW(pool, double, cols),
                         .row_width = GLC_NEW(pool, double, rows),
                         .col_width = GLC_NEW(pool, double, cols),
                         .is_empty = true};
    return glc_pool_status(pool, err);
}

/* A cost is never infinite, whatever its size. */
static inline double as_common(double given, double cost_sign)
{
    return cost_sign != 0 ? cost_sign * given : glc_bound(given);
}

/* Returns whether an entry was found to vary. `cost_sign` is 0 for bounds. */
GLC_CLONED static bool merge(double *common, const double *given, int32_t count, double cost_sign)
{
    int64_t changes = 0;
    for (int32_t k = 0; k < count; k++) {
        double value = as_common(given[k], cost_sign), known = common[k];
        changes += islessgreater(known, value);
        common[k] = known == value ? known : NAN;
    }
    return changes > 0;
}

/* Returns whether two bounds that had always been equal came apart. */
GLC_CLONED static bool stretch(double *widths, const double *lower, const double *upper,
                               int32_t count)
{
    int64_t opened = 0;
    for (int32_t k = 0; k < count; k++) {
        double width = glc_bound(upper[k]) - glc_bound(lower[k]);
        opened += (widths[k] == 0) & (width > 0);
        widths[k] = width > widths[k] ? width : widths[k];
    }
    return opened > 0;
}

struct scan {
    glc_shape *shape;
    glc_family *family;
    const glc_stop *stop;

    omp_lock_t reading;
    int64_t next, end;
    glc_code failure;
    glc_error *err;

    omp_lock_t adding;
    bool has_begun; /* after the first instance, only the parts that vary need a look */
    bool opened, changed[GLC_OFFSET];
};

static double *common_part(const glc_shape *shape, glc_part part)
{
    double *const parts[] = {shape->c, shape->row_lower, shape->row_upper, shape->col_lower,
                             shape->col_upper};
    return parts[part];
}

static void add_instance(struct scan *scan, const glc_instance *lp)
{
    const glc_sparse *a = &scan->family->a;
    glc_shape *shape = scan->shape;
    bool fresh[GLC_OFFSET];
    for (glc_part part = 0; part < GLC_OFFSET; part++) {
        double *common = common_part(shape, part),
               sign = part == GLC_COST ? glc_sign(lp->sense) : 0;
        int32_t length = glc_part_length(part, a);
        fresh[part] = !scan->has_begun || scan->family->varying[part].count > 0;
        for (int32_t k = 0; shape->is_empty && k < length; k++)
            common[k] = as_common(glc_part_of(lp, part)[k], sign);
        if (fresh[part])
            scan->changed[part] |= merge(common, glc_part_of(lp, part), length, sign);
    }
    if (fresh[GLC_ROW_LOWER] || fresh[GLC_ROW_UPPER])
        scan->opened |= stretch(shape->row_width, lp->row_lower, lp->row_upper, a->rows);
    if (fresh[GLC_COL_LOWER] || fresh[GLC_COL_UPPER])
        scan->opened |= stretch(shape->col_width, lp->col_lower, lp->col_upper, a->cols);
    scan->has_begun = true;
    shape->is_empty = false;
}

/* False at the end, or once any thread has failed. */
static bool read_next(struct scan *scan, glc_block *block)
{
    omp_set_lock(&scan->reading);
    const int64_t left = scan->end - scan->next, capacity = glc_block_capacity(scan->family);
    if (left > 0 && scan->failure == GLC_OK)
        scan->failure = glc_heed(scan->stop, scan->err);
    if (left > 0 && scan->failure == GLC_OK)
        scan->failure = glc_family_read(scan->family, scan->next, left < capacity ? left : capacity,
                                        block, scan->err);
    const bool has_read = left > 0 && scan->failure == GLC_OK;
    scan->next += has_read ? block->count : 0;
    omp_unset_lock(&scan->reading);
    return has_read;
}

static void add_blocks(struct scan *scan)
{
    const glc_sparse *a = &scan->family->a;
    glc_block block = {0};
    while (read_next(scan, &block))
        for (int64_t i = 0; i < block.count; i++) {
            const glc_instance lp = glc_block_instance(scan->family, &block, i);
            if (!glc_instance_is_sound(a, &lp))
                continue;
            omp_set_lock(&scan->adding);
            add_instance(scan, &lp);
            omp_unset_lock(&scan->adding);
        }
    glc_pool_release(&block.pool);
}

/* One thread reads and one adds at a time, so a few are enough. Tiny instances get one, since they
 * would spend their time on the lock. */
static glc_code add_part(struct scan *scan, int64_t threads)
{
    const int64_t most_threads = 4, tiny = 500;
    const glc_sparse *a = &scan->family->a;
    const bool is_large = (int64_t)a->rows + a->cols > tiny &&
                          scan->end - scan->next > 4 * glc_block_capacity(scan->family);
    omp_init_lock(&scan->reading);
    omp_init_lock(&scan->adding);
#pragma omp parallel num_threads( \
    (int)(threads < most_threads ? threads : most_threads)) if (is_large)
    add_blocks(scan);
    omp_destroy_lock(&scan->reading);
    omp_destroy_lock(&scan->adding);
    return scan->failure;
}

/* A caller who changes one entry from batch to batch is likely to change others. Giving up the
 * whole part spares a new set-up for each. */
static void give_up(double *common, int32_t count)
{
    for (int32_t k = 0; k < count; k++)
        common[k] = isfinite(common[k]) ? NAN : common[k];
}

/* Merging */

static void keep_common(void *into, const void *from)
{
    double *known = into;
    *known = *known == *(const double *)from ? *known : NAN;
}

static void keep_wider(void *into, const void *from)
{
    double *width = into;
    *width = fmax(*width, *(const double *)from);
}

/* A process that met no sound instance begins from the shape of the first that did. */
static glc_code merge_parts(glc_shape *shape, const glc_sparse *a, glc_peers *peers, int first_met,
                            glc_error *err)
{
    glc_code st = GLC_OK;
    glc_pool pool = {0};
    double *given = GLC_NEW(&pool, double, a->rows > a->cols ? a->rows : a->cols);
    GLC_TRY(glc_pool_status(&pool, err));
    for (glc_part part = 0; part < GLC_OFFSET; part++) {
        const int32_t length = glc_part_length(part, a);
        double *common = common_part(shape, part);
        GLC_TRY(glc_broadcast(peers, shape->is_empty || peers->rank == first_met ? common : given,
                              length * (int64_t)sizeof *common, first_met, err));
        GLC_TRY(glc_combine(peers, common, length, sizeof *common, keep_common, err));
    }
    GLC_TRY(glc_combine(peers, shape->row_width, a->rows, sizeof(double), keep_wider, err));
    GLC_TRY(glc_combine(peers, shape->col_width, a->cols, sizeof(double), keep_wider, err));
    shape->is_empty = false;
done:
    glc_pool_release(&pool);
    return st;
}

struct finding {
    int first_met; /* the lowest rank that met a sound instance, or the number of ranks */
    bool grew;
};

static void join_findings(void *into, const void *from)
{
    struct finding *a = into;
    const struct finding *b = from;
    *a = (struct finding){a->first_met < b->first_met ? a->first_met : b->first_met,
                          a->grew || b->grew};
}

static glc_code merge_shapes(glc_shape *shape, const glc_sparse *a, glc_peers *peers, bool *grew,
                             glc_error *err)
{
    struct finding finding = {shape->is_empty ? peers->size : peers->rank, *grew};
    GLC_PASS(glc_combine(peers, &finding, 1, sizeof finding, join_findings, err));
    *grew = finding.grew;
    return finding.first_met < peers->size ? merge_parts(shape, a, peers, finding.first_met, err)
                                           : GLC_OK;
}

glc_code glc_shape_widen(glc_shape *shape, glc_family *family, glc_peers *peers,
                         const glc_options *options, bool *grew, glc_error *err)
{
    const bool was_empty = shape->is_empty;
    struct scan scan = {.shape = shape,
                        .family = family,
                        .stop = options->stop,
                        .next = glc_part_start(family->count, peers->rank, peers->size),
                        .end = glc_part_start(family->count, peers->rank + 1, peers->size),
                        .err = err};
    const glc_code st = add_part(&scan, options->threads);
    *grew = scan.opened || was_empty;
    for (glc_part part = 0; part < GLC_OFFSET; part++) {
        *grew |= scan.changed[part];
        if (scan.changed[part] && !was_empty)
            give_up(common_part(shape, part), glc_part_length(part, &family->a));
    }
    return st == GLC_OK && peers->size > 1 ? merge_shapes(shape, &family->a, peers, grew, err) : st;
}
