/* The projected architecture, in which the projection is the message pass.
 *
 * It keeps a point p with W p = b, and reduced costs z = c - W'y. In each round a perceptron at
 * each variable corrects ADMM's move, one reflection splits that move between p and z, and means
 * over the whole instance set the steps and momenta. With all weights 0 it is plain ADMM. */
#include "gnn/architectures.h"

enum { FEATURES = 6, VIEWS = 2, PACE_GATES = 3, MOMENTA = 2 };

struct round {
    glc_perceptron variable;
    glc_linear instance;
};

/* `move` holds the last changes of p and of z. */
struct state {
    glc_planes p, z, move, sigma;
};

/* What a round finds before it decides. */
struct look {
    glc_planes residual, size, outputs;
};

static const double near_zero = 0.01;

static struct round lay_round(glc_blueprint *blueprint, int32_t width)
{
    const glc_perceptron variable =
        glc_lay_perceptron(blueprint, FEATURES, width, 1 + VIEWS, near_zero);
    return (struct round){variable, glc_lay_linear(blueprint, VIEWS, PACE_GATES + MOMENTA, 0.3)};
}

static glc_perceptron lay_answer(glc_blueprint *blueprint, int32_t width)
{
    return glc_lay_perceptron(blueprint, FEATURES, width, 2, near_zero);
}

void glc_lay_rounds(glc_blueprint *blueprint, glc_design design)
{
    for (int64_t k = 0; k < design.rounds; k++)
        lay_round(blueprint, (int32_t)design.width);
    lay_answer(blueprint, (int32_t)design.width);
}

static struct look look_at(glc_tape *tape, const glc_weights *weights, glc_perceptron layers,
                           const glc_lp_group *lp, const struct state *s)
{
    const glc_mapped residual = glc_map(tape, GLC_RESIDUAL_FORMULA, lp->mean,
                                        GLC_BUNDLE(s->p, s->z, lp->lower, lp->upper, s->sigma));
    const glc_planes size =
        glc_map(tape, GLC_SIZE_FORMULA, lp->mean, GLC_BUNDLE(residual.sums)).planes;
    const glc_mapped features =
        glc_map(tape, GLC_FEATURES_FORMULA, lp->mean,
                GLC_BUNDLE(s->p, s->z, lp->lower, lp->upper, residual.planes, s->move, s->sigma,
                           glc_channel(tape, size, 1)));
    return (struct look){residual.planes, glc_channel(tape, size, 0),
                         glc_run_perceptron(tape, weights, layers, GLC_BUNDLE(features.planes))};
}

static struct state run_round(glc_tape *tape, const glc_weights *weights, struct round round,
                              const glc_lp_group *lp, const struct state *s)
{
    const struct look look = look_at(tape, weights, round.variable, lp, s);
    const glc_mapped proposal = glc_map(tape, GLC_PROPOSE_FORMULA, lp->mean,
                                        GLC_BUNDLE(look.residual, look.outputs, look.size));
    const glc_planes reflection = glc_apply(tape, lp->w, GLC_REFLECT, proposal.planes);
    const glc_planes gates =
        glc_run_linear(tape, weights, round.instance, GLC_BUNDLE(proposal.sums));
    const glc_mapped pace = glc_map(tape, GLC_PACE_FORMULA, lp->mean,
                                    GLC_BUNDLE(glc_channels(tape, gates, 0, PACE_GATES), s->sigma));
    const glc_mapped next = glc_map(tape, GLC_ADVANCE_FORMULA, lp->mean,
                                    GLC_BUNDLE(s->p, s->z, s->move, proposal.planes, reflection,
                                               glc_channels(tape, pace.planes, 0, 2),
                                               glc_channels(tape, gates, PACE_GATES, MOMENTA)));
    return (struct state){glc_channel(tape, next.planes, 0), glc_channel(tape, next.planes, 1),
                          glc_channels(tape, next.planes, 2, 2), glc_channel(tape, pace.planes, 2)};
}

glc_guess glc_run_rounds(glc_tape *tape, glc_design design, const glc_weights *weights,
                         const glc_lp_group *lp)
{
    const int32_t width = (int32_t)design.width;
    const glc_mark mark = tape->taken;
    glc_blueprint blueprint = {0};
    struct state s = {lp->origin, lp->c, glc_zeros(tape, 2, lp->c.nodes), glc_ones(tape, 1)};
    for (int64_t k = 0; k < design.rounds; k++) {
        s = run_round(tape, weights, lay_round(&blueprint, width), lp, &s);
        glc_tape_keep_only(tape, mark, (glc_planes[]){s.p, s.sigma}, 2);
    }
    const struct look look = look_at(tape, weights, lay_answer(&blueprint, width), lp, &s);
    const glc_mapped answer = glc_map(tape, GLC_ANSWER_FORMULA, lp->mean,
                                      GLC_BUNDLE(s.p, s.z, lp->lower, lp->upper, lp->c,
                                                 look.residual, look.outputs, s.sigma, look.size));
    return (glc_guess){glc_channel(tape, answer.planes, 0),
                       glc_apply(tape, lp->w, GLC_DUAL, glc_channel(tape, answer.planes, 1))};
}
