/* A model with its costs and row bounds shaken. */
#include <inttypes.h>

#include "lp/generate/prototype.h"

static const double cost_spread = 0.05, bound_spread = 0.01;

typedef struct original {
    const glc_family *family;
    const glc_block *block;
} original;

/* Whether a factor changes it. */
static bool can_move(double value)
{
    return value != 0 && isfinite(glc_bound(value));
}

static void draw(const glc_prototype *p, glc_random *random, double *const part[GLC_PARTS])
{
    for (int32_t j = 0; j < p->family.a.cols; j++)
        if (can_move(p->part[GLC_COST][j]))
            part[GLC_COST][j] = glc_jitter(random, part[GLC_COST][j], cost_spread);
    /* One factor for both sides keeps an equality equal and a range in order. */
    for (int32_t i = 0; i < p->family.a.rows; i++) {
        double factor = glc_jitter(random, 1, bound_spread);
        for (glc_part side = GLC_ROW_LOWER; side <= GLC_ROW_UPPER; side++)
            if (can_move(p->part[side][i]))
                part[side][i] *= factor;
    }
}

static glc_code build(glc_prototype *p, const void *recipe, glc_error *err)
{
    const original *o = recipe;
    const glc_sparse *a = &o->family->a;
    GLC_PASS(glc_prototype_reserve(p, a->rows, a->cols, (double)glc_nonzeros(a), err));
    for (int32_t i = 0; i < a->rows; i++)
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++)
            glc_prototype_put(p, i, a->index[k], a->value[k]);
    for (glc_part part = 0; part < GLC_PARTS; part++) {
        bool shaken = part == GLC_COST || part == GLC_ROW_LOWER || part == GLC_ROW_UPPER;
        for (int32_t i = 0; i < glc_part_length(part, a); i++) {
            p->part[part][i] = o->block->part[part].values[i];
            p->varies[part][i] = shaken && can_move(p->part[part][i]);
        }
    }
    p->family.sense = o->family->sense;
    p->draw = draw;
    return glc_prototype_name(p, o->family->row_names, o->family->col_names, err);
}

glc_code glc_generate_perturb(glc_family *model, glc_series series, glc_family **family,
                              glc_error *err)
{
    *family = NULL;
    if (model->count != 1)
        return GLC_FAIL(err, GLC_BAD_INPUT, "a model to perturb has one instance, not %" PRId64,
                        model->count);
    glc_code st = GLC_OK;
    glc_block block = {0};
    GLC_TRY(glc_family_read(model, 0, 1, &block, err));
    GLC_TRY(glc_prototype_create(build, &(original){model, &block}, series, family, err));
done:
    glc_pool_release(&block.pool);
    return st;
}
