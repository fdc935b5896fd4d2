/* study-qap: a GCN, a linear assignment, and refinement by linear assignments and exchanges. */
#include "qap.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "json.h"

static const usage use = {
    "qap", "FILE.dat",
    "Seeks the permutation p with the least sum of A[i][j] B[p[i]][p[j]], for a QAPLIB file.", 1,
    1};

struct choices {
    int64_t seed;
    double effort;
    int has_network;
};

static const glc_setting flags[] = {
    {"seed", GLC_SETTING_INTEGER, offsetof(struct choices, seed), "S", "1", 0, 1e15,
     "Picks the first weights and the search's turns"},
    {"effort", GLC_SETTING_REAL, offsetof(struct choices, effort), "E", "1", 0.001, 1000,
     "Scales the work, which is counted. 1 takes about half a second"},
    {"network", GLC_SETTING_CHOICE, offsetof(struct choices, has_network), "off|on", "on", 0, 0,
     "Without it, the first costs are the gradient at the centre, and the search gets its work"},
    {0}};

struct search {
    qap q;
    glc_random random;
    exchanger *exchanger;
    int32_t *trial, *best, *places; /* [n] */
    double *room;                   /* [4][n][n] */
    double first_objective, objective;
    int rounds;
};

static void keep_if_better(struct search *s)
{
    const double objective = objective_of(&s->q, s->trial);
    s->q.work -= 500 + 5 * (double)s->q.size;
    if (objective <= s->objective) {
        s->objective = objective;
        memcpy(s->best, s->trial, (size_t)s->q.n * sizeof *s->best);
    }
}

static glc_code assign_first(struct search *s, bool has_network, glc_error *err)
{
    qap *q = &s->q;
    double *costs = s->room, *centre = costs + q->size;
    if (has_network) {
        GLC_PASS(find_latent_costs(q, s->random, q->work / 3, costs, err));
    } else {
        spread_out(q, s->trial, 0, centre);
        find_gradient(q, centre, costs);
    }
    assign_linearly(q, costs, s->trial);
    keep_if_better(s);
    s->first_objective = s->objective;
    return GLC_OK;
}

/* The best permutation, with the entries in some of its places moved round in a ring. */
static void disturb_best(struct search *s)
{
    const int32_t n = s->q.n, moved = n - glc_random_index(&s->random, n - n / 8);
    memcpy(s->trial, s->best, (size_t)n * sizeof *s->trial);
    shuffle(&s->random, s->places, n, moved);
    for (int32_t k = 0; k < moved; k++)
        s->trial[s->places[k]] = s->best[s->places[(k + 1) % moved]];
}

/* Linear assignments tend to lead back to the same few valleys, so every other round does without.
 */
static void refine(struct search *s)
{
    count_up(s->places, s->q.n);
    for (; s->q.work > 0; s->rounds++) {
        if (s->rounds % 2 == 0)
            refine_linearly(&s->q, s->trial, s->room);
        refine_by_exchanges(s->exchanger, s->trial);
        keep_if_better(s);
        disturb_best(s);
    }
}

static json_t *objective_json(double value)
{
    return value == floor(value) && fabs(value) < 0x1p53 ? json_integer((json_int_t)value)
                                                         : json_real(value);
}

static glc_code print_answer(const struct search *s, bool as_json, glc_error *err)
{
    if (!as_json) {
        printf("objective    %.17g\npermutation ", s->objective);
        for (int32_t i = 0; i < s->q.n; i++)
            printf(" %d", s->best[i]);
        putchar('\n');
        return GLC_OK;
    }
    json_t *permutation = json_array();
    for (int32_t i = 0; i < s->q.n; i++)
        permutation = appended(permutation, json_integer(s->best[i]));
    return print_json(json_pack("{so so so si}", "objective", objective_json(s->objective),
                                "permutation", permutation, "first_objective",
                                objective_json(s->first_objective), "rounds", s->rounds),
                      err);
}

glc_code run_study(int argc, char **argv, glc_pool *pool, glc_error *err)
{
    struct choices chosen;
    bool as_json;
    operands found;
    struct search s = {.objective = INFINITY};
    const glc_settings settings[] = {{flags, &chosen}, {json_flag, &as_json}, {0}};
    GLC_PASS(parse_arguments(&use, settings, argc, argv, &found, err));
    GLC_PASS(read_qap(pool, found.word[0], &s.q, err));
    s.q.work = chosen.effort * fmin(4.4e8, 1e5 * pow(s.q.n, 3));
    s.random = glc_random_start((uint64_t)chosen.seed, 0);
    s.trial = GLC_NEW(pool, int32_t, s.q.n);
    s.best = GLC_NEW(pool, int32_t, s.q.n);
    s.places = GLC_NEW(pool, int32_t, s.q.n);
    s.room = GLC_NEW(pool, double, 4 * s.q.size);
    GLC_PASS(reserve_exchanger(pool, &s.q, glc_random_start((uint64_t)chosen.seed, 1), &s.exchanger,
                               err));
    GLC_PASS(assign_first(&s, chosen.has_network, err));
    refine(&s);
    return print_answer(&s, as_json, err);
}
