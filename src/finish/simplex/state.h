/* The workspace, and what the files of the simplex share. All is in the form's order and units.
 *
 * Neither method needs a phase 1. The dual moves its reduced costs to where they are feasible,
 * which amounts to a change of c, and the primal does so with its basic values, which amounts to a
 * change of the right-hand side. Neither change is stored: it lasts until those values are computed
 * anew. */
#ifndef GLC_FINISH_SIMPLEX_STATE_H
#define GLC_FINISH_SIMPLEX_STATE_H

#include "finish/simplex/form.h"
#include "finish/simplex/lu.h"
#include "finish/simplex/ranking.h"
#include "lp/checker.h"

/* A variable's state. One that is fixed and not basic has none of these. */
enum { GLC_SPX_RISES = 1, GLC_SPX_FALLS = 2, GLC_SPX_BASIC = 4, GLC_SPX_OUTSIDE = 8 };
enum { GLC_SPX_MOVES = GLC_SPX_RISES | GLC_SPX_FALLS };

/* The bits of a plan's role. */
enum { GLC_SPX_IN_CORE = 1 };

/* How to go on from a start that is neither primal nor dual feasible. The last one moves boxed
 * variables to the bounds that their reduced costs ask for, and then runs the dual. */
enum { GLC_SPX_DUAL_FIRST, GLC_SPX_PRIMAL_FIRST, GLC_SPX_FLIPS_FIRST, GLC_SPX_ORDERS };

/* A plan's strategy is one of those orders, perhaps with this bit: the first so many dual pivots
 * estimate their edge weights, which spares each a solve. */
enum { GLC_SPX_ESTIMATES = 4, GLC_SPX_ESTIMATED_PIVOTS = 128 };

/* Columns from outside the core join it one by one up to this many, and then all at once. */
enum { GLC_SPX_GUEST_LIMIT = 64 };

/* The least pivot that a ratio test takes, and the least once there is no ray to be had instead. */
#define GLC_SPX_SOUND_PIVOT 1e-7
#define GLC_SPX_LAST_PIVOT 1e-10

typedef enum glc_spx_phase {
    GLC_SPX_REVIEW, /* compute the true values, and choose what comes next */
    GLC_SPX_DUAL,
    GLC_SPX_PRIMAL,
    GLC_SPX_DUAL_PUSH,
    GLC_SPX_PRIMAL_PUSH,
    GLC_SPX_ENDED
} glc_spx_phase;

struct glc_simplex_start {
    const glc_spx_form *form;
    glc_lu lu;
    int32_t *basic;  /* by place */
    double *weight;  /* by place */
    uint8_t *status; /* by variable */
    int32_t order, estimated_pivots;
    glc_sparse farkas, improving; /* a ray in each row: as reduced costs, and as a direction */
};

/* Variables offered to a factorisation, with what each takes to its place. */
typedef struct glc_spx_offer {
    int32_t count;
    int32_t *variable;
    double *value, *weight;
} glc_spx_offer;

/* A bound that the dual ratio test may run into. */
typedef struct glc_spx_breakpoint {
    double ratio, size; /* the step to it, and the magnitude of its entry in the row */
    double drop;        /* what passing it takes off the leaving variable's infeasibility */
    int32_t at;         /* in the row */
} glc_spx_breakpoint;

/* What each instance begins afresh. */
typedef struct glc_spx_progress {
    glc_spx_phase phase;
    glc_simplex_outcome outcome; /* LIMIT until it has ended */
    int32_t order, reviews, bad_weights;
    int32_t cursor; /* the variable that a push has reached */
    int32_t core_end, guests;
    int64_t pivots, dual_pivots, estimated_pivots, steps;
    int64_t row_terms;         /* of a row of the tableau, lately */
    int64_t sample;            /* its number, or -1 */
    int64_t wear, solver_work; /* what the updates have cost the solves, as of that solver work */
    double cost_unit, tolerance, primal_tolerance, dual_tolerance, perturbation;
    bool needs_factor, has_ray, left_core;
    bool is_careful;   /* after trouble: stabler factors, and refined solves */
    bool has_forgiven; /* a bound or a cost was changed, for want of a pivot or a proof */
} glc_spx_progress;

struct glc_simplex {
    glc_pool pool;
    const glc_simplex_family *family;
    int32_t rows, variables;
    glc_instance lp;
    const glc_simplex_start *start; /* or NULL */
    glc_spx_form form;              /* with own_values, if the instance has its own */
    double *own_values;
    int64_t *cursor; /* scratch for filling those in */
    glc_spx_progress now;

    /* By variable. x is 0 for a basic one. */
    double *cost, *lower, *upper, *x, *reduced_cost, *devex;
    uint8_t *state, *in_reference;
    int32_t guest[GLC_SPX_GUEST_LIMIT];

    /* By place in the basis. The weight is the squared norm of that row of B^-1. */
    int32_t *basic;
    double *basic_x, *basic_lower, *basic_upper, *weight;

    const glc_lu *lu; /* the start's, until the first change */
    glc_lu own_lu;
    glc_lu_solver solver; /* it counts all the work */
    glc_spx_elimination elimination;
    glc_spx_offer offer;

    glc_spx_vector y, inverse_row, column;
    glc_spx_vector edge, change, whole; /* B^-1 times inverse_row, the flips, and a residual */
    glc_spx_packed row;                 /* of the tableau, on the variables that may enter */
    double *row_sum;                /* by variable; between uses, zero for those that may enter */
    uint64_t *may_enter, *row_mark; /* a bit for each variable */
    glc_spx_breakpoint *breakpoint;
    int32_t *shortlist;
    glc_spx_ranking ranking; /* of places in the dual, and of variables in the primal */

    glc_checker checker;
    double *ray, *improving_ray; /* in the caller's units; the first is Farkas's */
};

static inline void glc_spx_count(glc_simplex *s, int64_t work)
{
    s->solver.work += work;
}

static inline void glc_spx_end(glc_simplex *s, glc_simplex_outcome outcome)
{
    s->now.phase = GLC_SPX_ENDED;
    s->now.outcome = outcome;
}

static inline bool glc_spx_is_fresh(const glc_simplex *s)
{
    return s->lu->slots == s->rows;
}

/* From 1 to 2, and fixed for each variable. */
static inline double glc_spx_jitter(int32_t variable)
{
    return 1 + (int32_t)((uint32_t)variable * 2654435761U >> 8) * 0x1p-24;
}

static inline uint8_t glc_spx_freedom(double x, double lower, double upper)
{
    return (uint8_t)((x < upper) * GLC_SPX_RISES + (x > lower) * GLC_SPX_FALLS);
}

static inline void glc_spx_set_state(glc_simplex *s, int32_t v, uint8_t state)
{
    uint64_t *word = &s->may_enter[v >> 6], bit = (uint64_t)1 << (v & 63);
    *word = (*word & ~bit) | (state & GLC_SPX_MOVES ? bit : 0);
    s->state[v] = state;
    s->row_sum[v] = 0;
}

/* Makes v nonbasic at x. */
static inline void glc_spx_rest(glc_simplex *s, int32_t v, double x)
{
    s->x[v] = x;
    glc_spx_set_state(s, v, glc_spx_freedom(x, s->lower[v], s->upper[v]));
}

static inline double glc_spx_nearest_bound(const glc_simplex *s, int32_t v, double x)
{
    return glc_resting_value(s->lower[v], s->upper[v], s->upper[v] - x < x - s->lower[v]);
}

/* How fast the objective falls as a variable in this state leaves its bound; at most 0 if not. */
static inline double glc_spx_gain(uint8_t state, double reduced_cost)
{
    return glc_larger(-reduced_cost * (state & GLC_SPX_RISES),
                      reduced_cost * (state >> 1 & GLC_SPX_RISES));
}

static inline double glc_spx_allowed_multiplier(const glc_instance *lp, int32_t i, double y)
{
    return isfinite(glc_pointed_bound(y, lp->row_lower[i], lp->row_upper[i])) ? y : 0;
}

/* The working set is the core and then the guests. This is its k-th variable. */
static inline int32_t glc_spx_working(const glc_simplex *s, int32_t k)
{
    return k < s->now.core_end ? k : s->guest[k - s->now.core_end];
}

static inline int32_t glc_spx_working_count(const glc_simplex *s)
{
    return s->now.core_end + s->now.guests;
}

/* instance.c */

/* Forgets the last instance, and scales this one. False if the instance has failed. */
bool glc_spx_load(glc_simplex *s, const glc_spx_form *form, const glc_instance *lp);

/* Scales the costs and bounds again. */
void glc_spx_load_data(glc_simplex *s);

/* Begins from status[n + m], in the caller's order, or from the slack basis if it is NULL. */
void glc_spx_begin_in(glc_simplex *s, const glc_spx_form *form, const uint8_t *status,
                      const glc_instance *lp);

/* basis.c */

static inline void glc_spx_offer_variable(glc_simplex *s, int32_t v, double value, double weight)
{
    s->offer.variable[s->offer.count] = v;
    s->offer.value[s->offer.count] = value;
    s->offer.weight[s->offer.count++] = weight;
}

/* Makes a basis of the offer, filled up with rows' variables. The others of the offer rest at their
 * value if `keeps_values`, and otherwise at a bound. Returns whether the offer was a basis. */
bool glc_spx_factor_offer(glc_simplex *s, bool keeps_values);

/* Returns false if the basis had to be repaired, or the instance has failed. */
bool glc_spx_refactor(glc_simplex *s);

void glc_spx_seat(glc_simplex *s, int32_t place, int32_t v, double x);

/* s->column = B^-1 times the variable's column, and s->inverse_row = that row of B^-1. */
void glc_spx_find_column(glc_simplex *s, int32_t v);
void glc_spx_find_inverse_row(glc_simplex *s, int32_t place);

/* Adds `factor` times the variable's column to the right-hand side of the next ftran. */
void glc_spx_add_column(glc_simplex *s, int32_t v, double factor);

/* Whether s->column's entry in `place` is the pivot that the row gave. If not, and a new factor may
 * help, it asks for one. */
bool glc_spx_pivot_holds(glc_simplex *s, int32_t place, double row_pivot);

/* After both of those finds. The variable in `place` goes to rest at `leaving_x`. */
void glc_spx_exchange(glc_simplex *s, int32_t place, int32_t entering, double entering_x,
                      double leaving_x);

/* values.c */

/* The true basic values, and the true y and reduced costs of the working set. */
void glc_spx_compute_primals(glc_simplex *s);
void glc_spx_compute_duals(glc_simplex *s);

/* Admit the columns outside the working set that would improve the objective at s->y, or move the
 * leaving variable of s->inverse_row in `direction`. They return whether there were any. */
bool glc_spx_admit_improving(glc_simplex *s);
bool glc_spx_admit_helping(glc_simplex *s, double direction);

/* row.c */

/* sum += factor y'W, on the core or on the variables outside it. */
void glc_spx_add_rows(glc_simplex *s, const glc_spx_vector *y, double factor, bool outside,
                      double *sum);

/* s->row = s->inverse_row times W. */
void glc_spx_find_row(glc_simplex *s);

/* dual.c, dual_ratio.c */

void glc_spx_begin_dual(glc_simplex *s);
void glc_spx_rank_places(glc_simplex *s);
void glc_spx_dual_step(glc_simplex *s);

/* Finds that row of B^-1, and returns its weight. */
double glc_spx_weigh_row(glc_simplex *s, int32_t place);

typedef struct glc_spx_entry {
    int32_t variable; /* -1 if nothing stops the step */
    double pivot, step;
    int32_t flips; /* the first breakpoints, whose variables go to their other bound */
} glc_spx_entry;

/* The ratio test on s->row, for a leaving variable that must move `distance` in `direction`. */
glc_spx_entry glc_spx_choose_entry(glc_simplex *s, double direction, double distance,
                                   double smallest_pivot);

/* Takes the step in the reduced costs, all but the leaving variable's. */
void glc_spx_move_duals(glc_simplex *s, double direction, double step);

/* primal.c */

void glc_spx_begin_primal(glc_simplex *s);
void glc_spx_rank_variables(glc_simplex *s);
void glc_spx_primal_step(glc_simplex *s);

typedef struct glc_spx_exit {
    int32_t place; /* -1 if no basic variable stops the step */
    double step, bound;
} glc_spx_exit;

/* The ratio test on s->column, for a variable that may move `reach` in `direction`. */
glc_spx_exit glc_spx_choose_exit(glc_simplex *s, double direction, double reach,
                                 double smallest_pivot);

/* Finds the leaving row of B^-1. Returns whether the pivot holds. */
bool glc_spx_confirm_exit(glc_simplex *s, int32_t entering, int32_t place);

/* The basic values follow as the variable of s->column changes by this much. */
void glc_spx_move_primals(glc_simplex *s, double change);

/* crossover.c */

void glc_spx_dual_push(glc_simplex *s);
void glc_spx_primal_push(glc_simplex *s);

/* rays.c: the first three fill their ray, and return whether the checker accepts it. */

bool glc_spx_prove_infeasible(glc_simplex *s, double direction);
bool glc_spx_prove_improving(glc_simplex *s, int32_t entering, double direction);
bool glc_spx_recall_ray(glc_simplex *s, bool is_farkas);

/* Gives a start that has its form the plan's rays. */
glc_code glc_spx_keep_rays(glc_pool *pool, const glc_simplex_plan *plan, glc_simplex_start *start,
                           glc_error *err);

/* answer.c */

/* Whether the checker accepts the point of an instance that has ended. */
bool glc_spx_point_holds(glc_simplex *s);

#endif
