/* Learning a plan from solved samples. Every tally is a count, an extreme or the first sample's, so
 * the order in which the samples are observed does not matter. */
#include "finish/simplex/state.h"
#include "lp/ray.h"

/* A column joins the core if its reduced cost came within this share of its spread of 0. */
static const double core_margin = 0.05;

/* Sample k offers its ray, or its optimal basis, for slot k % SLOTS. */
enum { SLOTS = 48 };

/* With fewer optimal samples, every column stays in the core. */
enum { LEAST_OPTIMA = 8 };

/* The strategies were tried on the survey's basis, so another must be well nearer to replace it. */
static const double nearer_share = 0.9, nearer_count = 4;

/* What the samples did with one variable. */
typedef struct record {
    uint8_t statuses;    /* a bit for each that it ended with */
    int32_t times_basic; /* these three count optimal samples alone */
    double least_price, most_price;
} record;

/* What the samples that took one order have cost. */
typedef struct trial {
    int64_t samples, work, dual_pivots;
} trial;

/* All is in the caller's order. */
struct glc_simplex_survey {
    const glc_simplex_start *start;
    int32_t variables, optima;
    record *record;
    trial trial[GLC_SPX_ORDERS];
    uint8_t *status;                                /* scratch */
    uint8_t *basis;                                 /* [SLOTS][n + m] */
    double *ray;                                    /* [SLOTS][n + m], as in a plan */
    int64_t basis_sample[SLOTS], ray_sample[SLOTS]; /* -1 while the slot is empty */
};

glc_code glc_simplex_survey_create(glc_pool *pool, const glc_simplex_start *start,
                                   glc_simplex_survey **survey, glc_error *err)
{
    int32_t variables = start->form->by_col.rows;
    glc_simplex_survey made = {.start = start,
                               .variables = variables,
                               .record = GLC_NEW(pool, record, variables),
                               .status = GLC_NEW(pool, uint8_t, variables),
                               .basis = GLC_NEW(pool, uint8_t, (int64_t)SLOTS * variables),
                               .ray = GLC_NEW(pool, double, (int64_t)SLOTS *variables)};
    *survey = GLC_NEW(pool, glc_simplex_survey, 1);
    GLC_PASS(glc_pool_status(pool, err));
    for (int32_t j = 0; j < variables; j++)
        made.record[j] = (record){.least_price = INFINITY, .most_price = -INFINITY};
    for (int slot = 0; slot < SLOTS; slot++)
        made.basis_sample[slot] = made.ray_sample[slot] = -1;
    **survey = made;
    return GLC_OK;
}

void glc_simplex_begin_sample(glc_simplex *simplex, const glc_simplex_survey *survey,
                              int64_t sample, const glc_instance *lp)
{
    glc_simplex_begin(simplex, survey->start, lp);
    simplex->now.order = (int32_t)(sample % GLC_SPX_ORDERS);
    simplex->now.sample = sample;
}

/* Observing */

/* The sample's slot, or -1 if it has no number or an earlier sample holds that. */
static int64_t claim_slot(int64_t *holder, int64_t sample)
{
    int64_t slot = sample % SLOTS;
    if (sample < 0 || (holder[slot] >= 0 && holder[slot] < sample))
        return -1;
    holder[slot] = sample;
    return slot;
}

static void note_ray(glc_simplex_survey *survey, const glc_simplex *s)
{
    int64_t slot = claim_slot(survey->ray_sample, s->now.sample);
    if (slot < 0)
        return;
    double *ray = survey->ray + slot * s->variables;
    memset(ray, 0, sizeof *ray * (size_t)s->variables);
    if (s->now.outcome == GLC_SIMPLEX_INFEASIBLE)
        memcpy(ray + s->variables - s->rows, s->ray, sizeof *ray * (size_t)s->rows);
    else
        glc_simplex_ray(s, ray);
}

static void note_optimum(glc_simplex_survey *survey, const glc_simplex *s)
{
    int64_t slot = claim_slot(survey->basis_sample, s->now.sample);
    if (slot >= 0)
        memcpy(survey->basis + slot * s->variables, survey->status, (size_t)s->variables);
    for (int32_t j = 0; j < s->variables; j++) {
        record *r = &survey->record[j];
        r->times_basic += survey->status[j] == GLC_BASIC;
        r->least_price = glc_smaller(r->least_price, s->reduced_cost[s->form.inner[j]]);
        r->most_price = glc_larger(r->most_price, s->reduced_cost[s->form.inner[j]]);
    }
    survey->optima++;
}

void glc_simplex_observe(glc_simplex_survey *survey, const glc_simplex *simplex)
{
    const glc_simplex *s = simplex;
    trial *t = &survey->trial[s->now.order];
    *t = (trial){t->samples + 1, t->work + s->solver.work, t->dual_pivots + s->now.dual_pivots};
    glc_simplex_basis(s, survey->status);
    for (int32_t j = 0; j < s->variables; j++)
        survey->record[j].statuses |= (uint8_t)(1 << survey->status[j]);
    if (s->now.outcome == GLC_SIMPLEX_OPTIMAL)
        note_optimum(survey, s);
    else if (s->now.outcome == GLC_SIMPLEX_INFEASIBLE || s->now.has_ray)
        note_ray(survey, s);
}

/* Concluding */

/* Where boxed columns far outnumber the rows, a change of costs is mostly settled by flipping them.
 */
int32_t glc_simplex_guess_strategy(const glc_sparse *a, const glc_instance *lp)
{
    int64_t boxed = 0;
    for (int32_t j = 0; j < a->cols; j++)
        boxed += isfinite(lp->col_upper[j] - lp->col_lower[j]) != 0;
    return boxed > 5 * (int64_t)a->rows ? GLC_SPX_FLIPS_FIRST : GLC_SPX_DUAL_FIRST;
}

static int32_t best_strategy(const trial *t)
{
    int32_t best = 0;
    for (int32_t k = 1; k < GLC_SPX_ORDERS; k++)
        if ((double)t[k].work * (double)t[best].samples <
            (double)t[best].work * (double)t[k].samples)
            best = k;
    /* Estimated weights drift, so they serve only runs that are well short of their limit. */
    bool is_short = 2 * t[best].dual_pivots < GLC_SPX_ESTIMATED_PIVOTS * t[best].samples;
    return best | (is_short ? GLC_SPX_ESTIMATES : 0);
}

/* How many of its variables the optimal samples lacked, in all. */
static double distance_of(const glc_simplex_survey *survey, const uint8_t *status)
{
    int64_t sum = 0;
    for (int32_t j = 0; j < survey->variables; j++)
        sum += status[j] == GLC_BASIC ? survey->optima - survey->record[j].times_basic : 0;
    return (double)sum;
}

/* The survey's own basis, unless a sample's lies clearly nearer to the other optima. That happens
 * where the typical instance has no optimum. */
static void choose_basis(const glc_simplex_survey *survey, uint8_t *status)
{
    for (int32_t j = 0; j < survey->variables; j++)
        status[j] = survey->start->status[survey->start->form->inner[j]];
    if (survey->optima < 2)
        return;
    double least = nearer_share * distance_of(survey, status) / survey->optima - nearer_count;
    for (int64_t slot = 0; slot < SLOTS; slot++) {
        if (survey->basis_sample[slot] < 0)
            continue;
        const uint8_t *basis = survey->basis + slot * survey->variables;
        double distance = distance_of(survey, basis) / (survey->optima - 1);
        if (distance < least) {
            least = distance;
            memcpy(status, basis, (size_t)survey->variables);
        }
    }
}

static bool belongs_in_core(const record *r, uint8_t status)
{
    double margin = core_margin * (r->most_price - r->least_price);
    return r->statuses != 1 << status || (r->least_price <= margin && r->most_price >= -margin);
}

static void gather_rays(const glc_simplex_survey *survey, glc_simplex_plan *plan)
{
    int32_t length = survey->variables;
    for (int64_t slot = 0; slot < SLOTS; slot++) {
        const double *ray = survey->ray + slot * length;
        if (survey->ray_sample[slot] >= 0 && !glc_ray_is_among(ray, length, plan->ray, plan->rays))
            memcpy(plan->ray + (int64_t)length * plan->rays++, ray, sizeof *ray * (size_t)length);
    }
}

glc_code glc_simplex_learn(glc_pool *pool, const glc_simplex_survey *survey, glc_simplex_plan *plan,
                           glc_error *err)
{
    int64_t rays = 0;
    for (int slot = 0; slot < SLOTS; slot++)
        rays += survey->ray_sample[slot] >= 0;
    *plan = (glc_simplex_plan){.status = GLC_NEW(pool, uint8_t, survey->variables),
                               .role = GLC_NEW(pool, uint8_t, survey->variables),
                               .strategy = best_strategy(survey->trial),
                               .ray = GLC_NEW(pool, double, rays * survey->variables)};
    GLC_PASS(glc_pool_status(pool, err));
    choose_basis(survey, plan->status);
    for (int32_t j = 0; j < survey->variables; j++)
        if (survey->optima < LEAST_OPTIMA || belongs_in_core(&survey->record[j], plan->status[j]))
            plan->role[j] = GLC_SPX_IN_CORE;
    gather_rays(survey, plan);
    return GLC_OK;
}
