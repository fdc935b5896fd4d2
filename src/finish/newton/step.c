/* One step: Mehrotra's predictor and corrector, then Gondzio's centrality correctors. */
#include <float.h>

#include "base/clones.h"
#include "finish/newton/state.h"

struct lengths {
    double primal, dual;
};

/* What a direction is asked to do. */
struct aim {
    struct lengths share;   /* of the residuals to remove */
    const double *products; /* the changes in x s */
    double kappa;           /* and in tau kappa */
    double accuracy;
};

/* D = 1 / (the sum of s / x). A variable with no bound near would have an infinite weight, so each
 * counts as having a centred one some way off. Its pull fades with mu. S does the same for y, in
 * rows that are empty or dependent. */
static void weigh(glc_newton *newton)
{
    const glc_iterate *point = &newton->point;
    double *weight = newton->normal.weight;
    for (int32_t j = 0; j < newton->cols; j++) {
        double distance = newton->reach * (fabs(point->z[j]) + newton->typical_z);
        weight[j] = newton->mu / (distance * distance);
    }
    for (int32_t k = 0; k < newton->sides; k++) {
        newton->inverse_x[k] = 1 / point->x[k];
        weight[newton->variable[k]] += point->s[k] * newton->inverse_x[k];
    }
    for (int32_t j = 0; j < newton->cols; j++)
        weight[j] = glc_newton_is_fixed(newton, j) ? 0 : 1 / weight[j];
    for (int32_t i = 0; i < newton->rows; i++) {
        double distance = 1e3 * (fabs(point->y[i]) + newton->typical_y);
        newton->normal.shift[i] = newton->mu / (distance * distance);
    }
}

/* The Newton direction with tau held still. */
GLC_CLONED static void solve(glc_newton *newton, struct aim aim, glc_iterate *d)
{
    glc_normal *normal = &newton->normal;
    const double *s = newton->point.s, *residual = newton->bound_residual;
    for (int32_t i = 0; i < newton->rows; i++)
        normal->r[i] = aim.share.primal * newton->primal_residual[i];
    for (int32_t j = 0; j < newton->cols; j++)
        normal->h[j] = aim.share.dual * newton->dual_residual[j];
    for (int32_t k = 0; k < newton->sides; k++)
        normal->h[newton->variable[k]] -= newton->sign[k] * newton->inverse_x[k] *
                                          (aim.products[k] + aim.share.primal * s[k] * residual[k]);
    glc_normal_solve(normal, aim.accuracy, d->z, d->y);
    const int32_t sides = newton->sides;
#pragma omp simd
    for (int32_t k = 0; k < sides; k++) {
        d->x[k] = newton->sign[k] * d->z[newton->variable[k]] - aim.share.primal * residual[k];
        d->s[k] = (aim.products[k] - s[k] * d->x[k]) * newton->inverse_x[k];
    }
    d->tau = d->kappa = 0;
}

/* The dual objective less the primal one. */
static double surplus(const glc_newton *newton, const glc_iterate *d)
{
    return glc_dot(newton->data.y, d->y, newton->rows) +
           glc_dot(newton->bound, d->s, newton->sides) -
           glc_dot(newton->data.c, d->z, newton->cols);
}

static void add(const glc_newton *newton, glc_iterate *to, struct lengths by, const glc_iterate *d)
{
    glc_add_scaled(to->z, by.primal, d->z, newton->cols);
    glc_add_scaled(to->x, by.primal, d->x, newton->sides);
    glc_add_scaled(to->y, by.dual, d->y, newton->rows);
    glc_add_scaled(to->s, by.dual, d->s, newton->sides);
}

/* A unit change in tau moves the point by itself plus this direction, which is small. */
static void find_tau_direction(glc_newton *newton, double accuracy)
{
    for (int32_t k = 0; k < newton->sides; k++)
        newton->target[k] = -2 * newton->point.x[k] * newton->point.s[k];
    solve(newton, (struct aim){{1, 1}, newton->target, 0, accuracy}, &newton->tau_direction);
}

static void find_direction(glc_newton *newton, struct aim aim, glc_iterate *d)
{
    solve(newton, aim, d);
    if (!newton->is_homogeneous)
        return;
    const double kappa = newton->point.kappa,
                 now = newton->dual_objective - newton->primal_objective;
    d->tau = (aim.share.primal * (kappa - now) + aim.kappa - surplus(newton, d)) /
             (now + surplus(newton, &newton->tau_direction) + kappa);
    d->kappa = aim.kappa - kappa * d->tau;
    add(newton, d, (struct lengths){d->tau, d->tau}, &newton->tau_direction);
    add(newton, d, (struct lengths){d->tau, d->tau}, &newton->point);
}

/* Step lengths */

GLC_CLONED static double fastest_fall(const double *values, const double *changes, int32_t count)
{
    double fastest = 0;
#pragma omp simd reduction(max : fastest)
    for (int32_t k = 0; k < count; k++) {
        double fall = -changes[k] / values[k];
        fastest = fall > fastest ? fall : fastest;
    }
    return fastest;
}

/* `share` of the way to the boundary, and at most 1. */
static struct lengths lengths_of(const glc_newton *newton, const glc_iterate *d, double share)
{
    const glc_iterate *point = &newton->point;
    double primal = fastest_fall(point->x, d->x, newton->sides);
    double dual = fastest_fall(point->s, d->s, newton->sides);
    if (newton->is_homogeneous)
        primal = dual = fmax(fmax(primal, dual), fmax(-d->tau, -d->kappa / point->kappa));
    return (struct lengths){fmin(1, share / primal), fmin(1, share / dual)};
}

GLC_CLONED static double mu_after(const glc_newton *newton, const glc_iterate *d, struct lengths by)
{
    const double *x = newton->point.x, *s = newton->point.s, *dx = d->x, *ds = d->s;
    const int32_t sides = newton->sides;
    double sum = (1 + by.primal * d->tau) * (newton->point.kappa + by.dual * d->kappa);
#pragma omp simd reduction(+ : sum)
    for (int32_t k = 0; k < sides; k++)
        sum += (x[k] + by.primal * dx[k]) * (s[k] + by.dual * ds[k]);
    return sum / (sides + 1);
}

/* Correctors */

/* Where the optimal points, primal or dual, are unbounded, the iterate grows as mu over the
 * residual. So a residual is not brought far below mu, each measured against its first value. */
static struct lengths shares_for(const glc_newton *newton, double centring)
{
    const double least = 1e-2 * centring * newton->mu / newton->first_mu;
    if (newton->is_homogeneous)
        return (struct lengths){1 - centring, 1 - centring};
    return (struct lengths){fmax(0, 1 - least / newton->primal_left),
                            fmax(0, 1 - least / newton->dual_left)};
}

static struct aim predict_and_correct(glc_newton *newton, double accuracy, double *wanted_mu)
{
    const glc_iterate *point = &newton->point;
    glc_iterate *d = &newton->direction;
    double *target = newton->target;
    for (int32_t k = 0; k < newton->sides; k++)
        target[k] = -point->x[k] * point->s[k];
    find_direction(newton, (struct aim){{1, 1}, target, -point->kappa, 1e2 * accuracy}, d);
    const struct lengths reach = lengths_of(newton, d, 1);
    const double centring = glc_clip(pow(mu_after(newton, d, reach) / newton->mu, 3), 1e-8, 0.25);
    /* Far from a full step, the predictor's second-order term is a poor guide. */
    const double trust = fmin(1, 10 * fmin(reach.primal, reach.dual));
    *wanted_mu = centring * newton->mu;
    for (int32_t k = 0; k < newton->sides; k++)
        target[k] += *wanted_mu - trust * d->x[k] * d->s[k];
    const struct aim aim = {shares_for(newton, centring), target,
                            *wanted_mu - point->kappa - trust * d->tau * d->kappa, accuracy};
    find_direction(newton, aim, d);
    return aim;
}

/* What brings a product back to within a factor of 10 of mu. */
static inline double recentred(double product, double mu)
{
    return product < 0.1 * mu ? 0.1 * mu - product : glc_clip(10 * mu - product, -10 * mu, 0);
}

GLC_CLONED static void aim_further(glc_newton *newton, struct lengths by, double mu)
{
    const double *x = newton->point.x, *s = newton->point.s, *target = newton->target;
    const double *dx = newton->direction.x, *ds = newton->direction.s;
    const int32_t sides = newton->sides;
    double *further = newton->trial_target;
#pragma omp simd
    for (int32_t k = 0; k < sides; k++)
        further[k] =
            target[k] + recentred((x[k] + by.primal * dx[k]) * (s[k] + by.dual * ds[k]), mu);
}

static void swap_in_trial(glc_newton *newton)
{
    const glc_iterate direction = newton->direction;
    double *target = newton->target;
    newton->direction = newton->trial;
    newton->target = newton->trial_target;
    newton->trial = direction;
    newton->trial_target = target;
}

/* The dearer a factorisation is beside a solve, the more correctors it is worth. */
static void correct_centrality(glc_newton *newton, struct aim aim, double mu)
{
    const double stretch = 0.3, least_gain = 0.03;
    const double ratio = newton->plan->analysis.factor_work / newton->plan->direction_work;
    const int correctors = (int)glc_clip(log2(ratio) + 1, 1, 6);
    struct lengths now = lengths_of(newton, &newton->direction, 1);
    for (int round = 0; round < correctors && fmin(now.primal, now.dual) < 0.95; round++) {
        const struct lengths by = {fmin(1, now.primal + stretch), fmin(1, now.dual + stretch)};
        const glc_iterate *d = &newton->direction;
        aim_further(newton, by, mu);
        aim.products = newton->trial_target;
        aim.kappa +=
            recentred((1 + by.primal * d->tau) * (newton->point.kappa + by.dual * d->kappa), mu);
        find_direction(newton, aim, &newton->trial);
        const struct lengths then = lengths_of(newton, &newton->trial, 1);
        const double gain = then.primal + then.dual - now.primal - now.dual;
        if (gain > 0)
            swap_in_trial(newton);
        if (!(gain > least_gain))
            return;
        now = then;
    }
}

/* Moving */

/* The bounds' residual is scaled, not found anew: beside a tiny x, its rounding would be large. */
static void move(glc_newton *newton, struct lengths by, struct lengths share)
{
    glc_iterate *point = &newton->point;
    const double factor = 1 / (1 + by.primal * newton->direction.tau);
    add(newton, point, by, &newton->direction);
    glc_scale(newton->bound_residual, (1 - by.primal * share.primal) * factor, newton->sides);
    newton->primal_left *= 1 - by.primal * share.primal;
    newton->dual_left *= 1 - by.dual * share.dual;
    if (!newton->is_homogeneous)
        return;
    point->kappa = (point->kappa + by.dual * newton->direction.kappa) * factor;
    glc_scale(point->z, factor, newton->cols);
    glc_scale(point->y, factor, newton->rows);
    glc_scale(point->x, factor, newton->sides);
    glc_scale(point->s, factor, newton->sides);
}

/* Well below the primal residual, or what the gap makes worth having, but above rounding. */
static double accuracy_needed(const glc_newton *newton)
{
    const double residual = glc_norm(newton->primal_residual, newton->rows);
    const double useful = 1e-2 * fmin(newton->news.error, 1e-2) * newton->typical_z;
    const double rounding =
        DBL_EPSILON * (newton->typical_z + glc_norm(newton->point.z, newton->cols));
    return 1e-2 * fmax(residual, useful) + rounding;
}

/* Where the factor is too poor to refine, a shorter reach narrows the range of the weights. It
 * damps the step, which matters little by then. */
static struct aim find_sound_direction(glc_newton *newton, double accuracy, double *wanted_mu)
{
    const double shortest_reach = 1e-4, most_miss = 1e3;
    while (true) {
        weigh(newton);
        glc_normal_factor(&newton->normal);
        if (newton->is_homogeneous)
            find_tau_direction(newton, accuracy);
        const struct aim aim = predict_and_correct(newton, accuracy, wanted_mu);
        if (newton->normal.miss <= most_miss || newton->reach < shortest_reach)
            return aim;
        newton->reach /= 30;
    }
}

void glc_newton_advance(glc_newton *newton)
{
    const double accuracy = accuracy_needed(newton);
    double wanted_mu;
    const struct aim aim = find_sound_direction(newton, accuracy, &wanted_mu);
    correct_centrality(newton, aim, wanted_mu);
    /* The more a step gains, the nearer it may go to the boundary. */
    const glc_iterate *d = &newton->direction;
    const double left = mu_after(newton, d, lengths_of(newton, d, 1)) / newton->mu;
    const double share = 1 - glc_clip(0.2 * left, 1e-4, 0.1);
    move(newton, lengths_of(newton, d, share), aim.share);
}
