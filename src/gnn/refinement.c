/* A fixed number of steps of the splitting, on the tape. So that every instance takes the same
 * time, restarts come not by a test, but whenever the steps have doubled. */
#include "gnn/net.h"

struct point {
    glc_planes x, g;
};

/* From one restart to the next. */
static struct point run_stretch(glc_tape *tape, const glc_lp_group *lp, struct point from,
                                glc_planes sigma, int64_t steps)
{
    const glc_planes data = glc_channels(tape, lp->variables, GLC_COSTS, 3);
    glc_planes now = /* v and w */
        glc_map(tape, GLC_RESTART_FORMULA, lp->mean, GLC_BUNDLE(data, from.x, from.g, sigma))
            .planes;
    const glc_planes anchor = glc_channel(tape, now, 0);
    const glc_mark mark = tape->taken;
    glc_planes reflection = glc_apply(tape, lp->w, GLC_REFLECT, glc_channel(tape, now, 1));
    for (int64_t age = 0; age < steps - 1 && !glc_tape_has_failed(tape); age++) {
        now = glc_map(tape, GLC_REFINE_FORMULA, GLC_CONSTANTS(1 / (double)(age + 2)),
                      GLC_BUNDLE(data, reflection, lp->origin, anchor, sigma))
                  .planes;
        glc_tape_keep_only(tape, mark, &now, 1);
        reflection = glc_apply(tape, lp->w, GLC_REFLECT, glc_channel(tape, now, 1));
    }
    const glc_mapped end = glc_map(tape, GLC_SETTLE_FORMULA, lp->mean,
                                   GLC_BUNDLE(data, reflection, lp->origin, now, sigma));
    return (struct point){glc_channel(tape, end.planes, 0), glc_channel(tape, end.planes, 1)};
}

static glc_planes travel(glc_tape *tape, const glc_lp_group *lp, glc_planes from, glc_planes to)
{
    return glc_map(tape, GLC_DISTANCE_FORMULA, lp->mean, GLC_BUNDLE(from, to)).sums;
}

glc_guess glc_refine(glc_tape *tape, const glc_lp_group *lp, glc_guess guess, int64_t steps)
{
    const int64_t shortest = 16;
    const double first_sigma = 0.4;
    if (steps == 0)
        return guess;
    const glc_mark mark = tape->taken;
    struct point point = {guess.x, glc_apply(tape, lp->w, GLC_TRANSPOSED, guess.y)};
    glc_planes sigma = glc_each(tape, GLC_AFFINE_FORMULA, GLC_CONSTANTS(first_sigma),
                                GLC_BUNDLE(glc_ones(tape, 1)));
    for (int64_t done = 0, length; done < steps; done += length) {
        const struct point from = point;
        length = done > shortest ? done : shortest;
        length = steps - done < length + shortest / 2 ? steps - done : length;
        point = run_stretch(tape, lp, from, sigma, length);
        sigma = glc_map(tape, GLC_BALANCE_FORMULA, lp->mean,
                        GLC_BUNDLE(sigma, travel(tape, lp, from.x, point.x),
                                   travel(tape, lp, from.g, point.g)))
                    .planes;
        glc_tape_keep_only(tape, mark, (glc_planes[]){point.x, sigma}, 2);
    }
    return (glc_guess){point.x, glc_apply(tape, lp->w, GLC_DUAL, point.g)};
}
