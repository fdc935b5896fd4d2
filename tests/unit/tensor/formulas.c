/* Every formula of backend/tensor/map.h, taken from its list. */
#define GLC_REAL double
#include "backend/tensor/point.h"
#include "unit/tensor/suite.h"

#define FORWARD_OF(name, function, ...) glc_##function##_forward,
static glc_forward_function *const forwards[] = {GLC_FORMULAS(FORWARD_OF)};

static const glc_constants constants = {{0.75, 1.25, 0.5, 1.5, 0.875, 1.125}};

struct mapping {
    glc_formula formula;
    int32_t nodes;
    int64_t lanes;
    int64_t scalar_step; /* 0 if every scalar is the same one */
};

static struct outputs map_pass(glc_tape *tape, const glc_weights *weights, const void *context)
{
    const struct mapping *m = context;
    const glc_signature signature = glc_signature_of(m->formula);
    glc_planes in[GLC_MOST_OPERANDS] = {input_at(tape, weights, 0, signature.planes, m->nodes)};
    for (int k = 0; k < signature.scalars; k++)
        in[k + 1] = input_at(tape, weights, glc_entries_in(tape, in[0]) + k * m->scalar_step, 1, 1);
    const glc_mapped out =
        glc_map(tape, m->formula, constants, (glc_bundle){in, 1 + signature.scalars});
    return (struct outputs){{out.planes, out.sums}};
}

static void map_lane(const struct mapping *m, const double *weights, double *out)
{
    const glc_signature s = glc_signature_of(m->formula);
    const int64_t plane = m->nodes * m->lanes;
    double in[GLC_MOST_OPERANDS], given[GLC_MOST_OPERANDS], sums[GLC_MOST_OPERANDS] = {0};
    for (int k = 0; k < s.scalars; k++)
        in[s.planes + k] = weights[s.planes * plane + k * m->scalar_step];
    for (int64_t at = 0; at < plane; at += m->lanes) {
        for (int k = 0; k < s.planes; k++)
            in[k] = weights[k * plane + at];
        forwards[m->formula](in, constants.of, given);
        for (int k = 0; k < s.outs; k++)
            out[k * plane + at] = given[k];
        for (int k = 0; k < s.sums; k++)
            sums[k] += given[s.outs + k];
    }
    for (int k = 0; k < s.sums; k++)
        out[s.outs * plane + k * m->lanes] = sums[k];
}

static void map_plainly(const double *weights, double *out, const void *context)
{
    const struct mapping *m = context;
    for (int64_t lane = 0; lane < m->lanes; lane++)
        map_lane(m, weights + lane, out + lane);
}

/* The variant is the formula. Its inputs are positive, since some take roots. */
void formula_matches_differences(void **state)
{
    struct bench *bench = *state;
    const int32_t node_counts[] = {0, 3, 1, 7, 150}, lanes = bench->tape.device->lanes;
    const glc_signature signature = glc_signature_of(bench->variant);
    for (size_t k = 0; k < COUNT(node_counts); k++) {
        const struct mapping m = {bench->variant, node_counts[k], lanes, k == 1 ? 0 : lanes};
        const int64_t count = (signature.planes * m.nodes + signature.scalars) * m.lanes;
        check_gradient(&bench->tape, (struct differentiable){map_pass, map_plainly, &m, 0},
                       draw_values(&bench->pool, &bench->random, count, 0.25, 2), count);
    }
}

/* On whole arrays */

struct entrywise {
    glc_formula formula;
    double (*plain)(double a, double b);
    bool repeats; /* whether its two inputs are one array */
    int32_t nodes;
    int64_t size;
};

enum { CHANNELS = 3 };

static double sum(double a, double b)
{
    return a + b;
}

static double product(double a, double b)
{
    return a * b;
}

static double line(double a, GLC_SPARE double b)
{
    return 0.75 * a + 1.25;
}

static double ramp(double a, GLC_SPARE double b)
{
    return fmax(a, 0);
}

static double logistic(double a, GLC_SPARE double b)
{
    return (1 + tanh(a / 2)) / 2;
}

static double cross_entropy(double a, double b)
{
    return -b * log(logistic(a, 0)) - (1 - b) * log(logistic(-a, 0));
}

static struct outputs each_pass(glc_tape *tape, const glc_weights *weights, const void *context)
{
    const struct entrywise *e = context;
    const glc_planes in[] = {input_at(tape, weights, 0, CHANNELS, e->nodes),
                             input_at(tape, weights, e->repeats ? 0 : e->size, CHANNELS, e->nodes)};
    const glc_bundle inputs = {in, glc_signature_of(e->formula).planes};
    return (struct outputs){{glc_each(tape, e->formula, constants, inputs)}};
}

static void each_plainly(const double *weights, double *out, const void *context)
{
    const struct entrywise *e = context;
    for (int64_t k = 0; k < e->size; k++)
        out[k] = e->plain(weights[k], weights[e->repeats ? k : e->size + k]);
}

static void check_each(struct bench *bench, struct entrywise e, int32_t nodes)
{
    e.nodes = nodes;
    e.size = (int64_t)CHANNELS * nodes * bench->tape.device->lanes;
    check_gradient(&bench->tape, (struct differentiable){each_pass, each_plainly, &e, 0},
                   draw_values(&bench->pool, &bench->random, 2 * e.size, -4, 4), 2 * e.size);
}

void formulas_give_known_values(void **state)
{
    const struct entrywise known[] = {{GLC_ADD_FORMULA, .plain = sum},
                                      {GLC_MULTIPLY_FORMULA, .plain = product},
                                      {GLC_AFFINE_FORMULA, .plain = line},
                                      {GLC_RELU_FORMULA, .plain = ramp},
                                      {GLC_SIGMOID_FORMULA, .plain = logistic},
                                      {GLC_CROSS_ENTROPY_FORMULA, .plain = cross_entropy}};
    for (size_t k = 0; k < COUNT(known); k++)
        check_each(*state, known[k], 13);
}

void each_takes_any_length_and_repeats(void **state)
{
    for (int32_t nodes = 0; nodes <= 17; nodes++)
        check_each(*state,
                   (struct entrywise){GLC_MULTIPLY_FORMULA, product, .repeats = nodes % 2 == 1},
                   nodes);
}
