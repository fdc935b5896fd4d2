/* Transport and assignment. Column i * sinks + j is the flow from source i to sink j. The sources'
 * rows, which are upper limits, come before the sinks', which are equalities. */
#include "lp/generate/prototype.h"

typedef struct sides {
    int32_t sources, sinks;
} sides;

static glc_code connect_sides(glc_prototype *p, const sides *s, glc_error *err)
{
    if (s->sources < 1 || s->sinks < 1)
        return GLC_FAIL(err, GLC_BAD_INPUT, "both sizes must be at least 1, not %dx%d", s->sources,
                        s->sinks);
    double pairs = (double)s->sources * s->sinks;
    GLC_PASS(glc_prototype_reserve(p, (double)s->sources + s->sinks, pairs, 2 * pairs, err));
    for (int32_t k = 0; k < p->family.a.cols; k++) {
        glc_prototype_put(p, k / s->sinks, k, 1);
        glc_prototype_put(p, s->sources + k % s->sinks, k, 1);
    }
    glc_prototype_vary(p, GLC_COST, 0, p->family.a.cols);
    return GLC_OK;
}

static void draw_transport(const glc_prototype *p, glc_random *random,
                           double *const part[GLC_PARTS])
{
    const double cost_spread = 0.2, amount_spread = 0.5, supply_over_demand = 1.15;
    const glc_sparse *a = &p->family.a;
    int32_t sources = a->rows - p->family.varying[GLC_ROW_LOWER].count;
    double *amount = part[GLC_ROW_UPPER], supply = 0, demand = 0;
    for (int32_t k = 0; k < a->cols; k++)
        part[GLC_COST][k] = glc_jitter(random, part[GLC_COST][k], cost_spread);
    for (int32_t i = 0; i < sources; i++) {
        amount[i] = glc_jitter(random, amount[i], amount_spread);
        supply += amount[i];
    }
    for (int32_t i = sources; i < a->rows; i++) {
        part[GLC_ROW_LOWER][i] = amount[i] = glc_jitter(random, amount[i], amount_spread);
        demand += amount[i];
    }
    for (int32_t i = 0; i < sources; i++)
        amount[i] *= supply_over_demand * demand / supply;
}

static glc_code build_transport(glc_prototype *p, const void *recipe, glc_error *err)
{
    const sides *s = recipe;
    GLC_PASS(connect_sides(p, s, err));
    int32_t places = p->family.a.rows;
    double *x = GLC_NEW(&p->scratch, double, places), *y = GLC_NEW(&p->scratch, double, places);
    GLC_PASS(glc_pool_status(&p->scratch, err));
    for (int32_t i = 0; i < places; i++) {
        x[i] = glc_random_uniform(&p->random, 0, 1);
        y[i] = glc_random_uniform(&p->random, 0, 1);
        p->part[GLC_ROW_UPPER][i] = glc_random_uniform(&p->random, 50, 150);
    }
    for (int32_t k = 0; k < p->family.a.cols; k++) {
        int32_t from = k / s->sinks, to = s->sources + k % s->sinks;
        p->part[GLC_COST][k] = hypot(x[from] - x[to], y[from] - y[to]);
    }
    glc_prototype_vary(p, GLC_ROW_LOWER, s->sources, s->sinks);
    glc_prototype_vary(p, GLC_ROW_UPPER, 0, places);
    p->draw = draw_transport;
    return GLC_OK;
}

glc_code glc_generate_transport(int32_t suppliers, int32_t customers, glc_series series,
                                glc_family **family, glc_error *err)
{
    return glc_prototype_create(build_transport, &(sides){suppliers, customers}, series, family,
                                err);
}

static void draw_assignment(const glc_prototype *p, glc_random *random,
                            double *const part[GLC_PARTS])
{
    for (int32_t k = 0; k < p->family.a.cols; k++)
        part[GLC_COST][k] = glc_random_uniform(random, 0, 1);
}

static glc_code build_assignment(glc_prototype *p, const void *recipe, glc_error *err)
{
    const sides *s = recipe;
    if (s->sources < s->sinks)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "%d workers cannot take %d jobs: put the larger size first", s->sources,
                        s->sinks);
    GLC_PASS(connect_sides(p, s, err));
    for (int32_t i = 0; i < p->family.a.rows; i++) {
        p->part[GLC_ROW_LOWER][i] = i < s->sources ? -INFINITY : 1;
        p->part[GLC_ROW_UPPER][i] = 1;
    }
    p->draw = draw_assignment;
    return GLC_OK;
}

glc_code glc_generate_assignment(int32_t workers, int32_t jobs, glc_series series,
                                 glc_family **family, glc_error *err)
{
    return glc_prototype_create(build_assignment, &(sides){workers, jobs}, series, family, err);
}
