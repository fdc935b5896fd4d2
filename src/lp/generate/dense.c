/* Dense LPs with a planted feasible point. The equalities come first. */
#include "lp/generate/prototype.h"

static const double box = 100, most_slack = 100;

typedef struct shape {
    int32_t variables, equalities, inequalities;
} shape;

static void draw(const glc_prototype *p, glc_random *random, double *const part[GLC_PARTS])
{
    const glc_sparse *a = &p->family.a;
    double *point = part[GLC_COST]; /* until the costs replace it */
    for (int32_t j = 0; j < a->cols; j++)
        point[j] = glc_random_uniform(random, 0, box);
    for (int32_t i = 0; i < a->rows; i++) {
        double activity = glc_row_dot(a, i, point);
        if (i < p->family.varying[GLC_ROW_LOWER].count)
            part[GLC_ROW_LOWER][i] = part[GLC_ROW_UPPER][i] = activity;
        else
            part[GLC_ROW_UPPER][i] = activity + glc_random_uniform(random, 0, most_slack);
    }
    for (int32_t j = 0; j < a->cols; j++)
        part[GLC_COST][j] = glc_random_normal(random);
}

static glc_code build(glc_prototype *p, const void *recipe, glc_error *err)
{
    const shape *s = recipe;
    if (s->variables < 1 || s->equalities < 0 || s->inequalities < 0)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "a dense family needs at least one variable, and no negative size");
    double rows = (double)s->equalities + s->inequalities;
    GLC_PASS(glc_prototype_reserve(p, rows, s->variables, rows * s->variables, err));
    for (int32_t j = 0; j < s->variables; j++) {
        p->part[GLC_COL_UPPER][j] = box;
        for (int32_t i = 0; i < p->family.a.rows; i++)
            glc_prototype_put(p, i, j, glc_random_normal(&p->random));
    }
    glc_prototype_vary(p, GLC_COST, 0, s->variables);
    glc_prototype_vary(p, GLC_ROW_LOWER, 0, s->equalities);
    glc_prototype_vary(p, GLC_ROW_UPPER, 0, p->family.a.rows);
    p->draw = draw;
    return GLC_OK;
}

glc_code glc_generate_dense(int32_t variables, int32_t equalities, int32_t inequalities,
                            glc_series series, glc_family **family, glc_error *err)
{
    return glc_prototype_create(build, &(shape){variables, equalities, inequalities}, series,
                                family, err);
}
