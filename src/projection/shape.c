#include "projection/shape.h"

#include "lp/checker.h"

static bool widen(uint8_t *flags, const double *lower, const double *upper, int32_t count)
{
    int added = 0;
    for (int32_t k = 0; k < count; k++) {
        bool bounded = fabs(lower[k]) < GLC_INFINITY || fabs(upper[k]) < GLC_INFINITY;
        int seen = (glc_bound(lower[k]) < glc_bound(upper[k]) ? GLC_OPEN : 0) |
                   (bounded ? GLC_BOUNDED : 0);
        added |= seen & ~flags[k];
        flags[k] |= seen;
    }
    return added;
}

static void stretch(double *widths, const double *lower, const double *upper, int32_t count)
{
    for (int32_t k = 0; k < count; k++) {
        double width = glc_bound(upper[k]) - glc_bound(lower[k]);
        widths[k] = width > widths[k] ? width : widths[k];
    }
}

glc_code glc_shape_init(glc_pool *pool, const glc_sparse *a, glc_shape *shape, glc_error *err)
{
    *shape = (glc_shape){GLC_NEW(pool, uint8_t, a->rows), GLC_NEW(pool, uint8_t, a->cols),
                         GLC_NEW(pool, double, a->cols)};
    return glc_pool_status(pool, err);
}

glc_code glc_shape_widen(glc_shape *shape, glc_family *family, bool *grew, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_block block = {0};
    bool bounds_vary = false;
    for (glc_part part = GLC_ROW_LOWER; part <= GLC_COL_UPPER; part++)
        bounds_vary |= family->varying[part].count > 0;
    int64_t count = bounds_vary ? family->count : 1;
    int64_t capacity = bounds_vary ? glc_block_capacity(family) : 1;
    for (int64_t first = 0; first < count; first += capacity) {
        GLC_TRY(glc_family_read(family, first, capacity, &block, err));
        for (int64_t i = 0; i < block.count; i++) {
            glc_instance lp = glc_block_instance(family, &block, i);
            if (bounds_vary && !glc_instance_is_valid(&family->a, &lp))
                continue;
            *grew |= widen(shape->row, lp.row_lower, lp.row_upper, family->a.rows);
            *grew |= widen(shape->col, lp.col_lower, lp.col_upper, family->a.cols);
            stretch(shape->col_width, lp.col_lower, lp.col_upper, family->a.cols);
        }
    }
done:
    glc_pool_release(&block.pool);
    return st;
}
