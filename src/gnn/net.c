#include "gnn/net.h"

#include <string.h>

#include "gnn/architectures.h"

glc_design glc_complete_design(glc_design design)
{
    if (design.width == 0)
        design.width = 16;
    if (design.rounds == 0)
        design.rounds = design.architecture == GLC_PROJECTED ? 12 : 2;
    return design;
}

static int64_t lay(glc_design design, double *values, uint64_t seed)
{
    glc_blueprint blueprint = {0, values, glc_random_start(seed, UINT64_MAX)};
    (design.architecture == GLC_PROJECTED ? glc_lay_rounds : glc_lay_bipartite)(&blueprint, design);
    return blueprint.count;
}

int64_t glc_count_weights(glc_design design)
{
    return lay(design, NULL, 0);
}

int64_t glc_count_projections(glc_design design)
{
    return design.architecture == GLC_PROJECTED ? design.rounds : 1;
}

double glc_plain_step_work(const glc_equations *equations, const glc_options *options)
{
    return glc_cpu_step_work(equations, options) + equations->w.cols + 1;
}

double glc_net_work(glc_design design, const glc_equations *equations, const glc_options *options)
{
    const double product = 0.01, formulas = 3; /* a multiply-add; all else at one variable */
    const glc_sparse *w = &equations->w;
    const double step = glc_plain_step_work(equations, options), rounds = (double)design.rounds;
    const double layers = product * (double)glc_count_weights(design) * w->cols;
    if (design.architecture == GLC_PROJECTED)
        return layers + rounds * (step + formulas * w->cols);
    const double entries =
        glc_is_dense(w) ? (double)w->rows * w->cols : 3 * (double)glc_nonzeros(w);
    const double passes = rounds * (design.architecture == GLC_EXTENDED ? 4 : 2);
    return layers + step + product * passes * (double)design.width * entries;
}

glc_code glc_net_draw(glc_design design, uint64_t seed, glc_net *net, glc_error *err)
{
    net->design = design;
    net->count = glc_count_weights(design);
    net->weights = GLC_NEW(&net->pool, double, net->count);
    lay(design, net->weights, seed);
    return glc_pool_status(&net->pool, err);
}

glc_code glc_net_copy(const glc_net *from, glc_net *net, glc_error *err)
{
    const int64_t entries = from->history_rows * GLC_HISTORY_COLUMNS;
    *net = *from;
    net->pool = (glc_pool){0};
    net->weights = GLC_NEW(&net->pool, double, net->count);
    net->history = GLC_NEW(&net->pool, double, entries);
    GLC_PASS(glc_pool_status(&net->pool, err));
    memcpy(net->weights, from->weights, sizeof(double) * (size_t)net->count);
    if (entries > 0)
        memcpy(net->history, from->history, sizeof(double) * (size_t)entries);
    return GLC_OK;
}

void glc_net_release(glc_net *net)
{
    glc_pool_release(&net->pool);
    *net = (glc_net){0};
}

glc_guess glc_net_run(glc_tape *tape, glc_design design, const glc_weights *weights,
                      const glc_lp_group *group)
{
    return design.architecture == GLC_PROJECTED ? glc_run_rounds(tape, design, weights, group)
                                                : glc_run_bipartite(tape, design, weights, group);
}
