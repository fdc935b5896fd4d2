/* The record of a presolve, and its replay in both directions.
 *
 * Columns and rows are both variables, a row's value being its activity. Column j is variable j and
 * row i is variable cols + i. A variable's multiplier is its reduced cost or its dual, and a side
 * is the sign of the multiplier that points at it. */
#ifndef GLC_LP_PRESOLVE_TAPE_H
#define GLC_LP_PRESOLVE_TAPE_H

#include "lp/shape.h"

/* A sum that is so small a part of its terms is taken to be zero. The first is for exact terms, and
 * the second for terms that carry the errors of earlier steps. */
#define GLC_ROUNDING 2e-15
#define GLC_CARRIED_ROUNDING 1e-13

enum { GLC_UPPER_SIDE = -1, GLC_EITHER_SIDE = 0, GLC_LOWER_SIDE = 1 };

typedef struct glc_interval {
    double lower, upper;
} glc_interval;

typedef struct glc_entry {
    double value;
    int32_t variable;
} glc_entry;

typedef struct glc_entries {
    glc_entry *at;
    int32_t count;
} glc_entries;

typedef enum glc_step_kind {
    GLC_STEP_FIX,        /* `col` leaves at its bound on `side`, or where its cost sends it */
    GLC_STEP_PRICE,      /* `col` stays, and the way back needs its reduced cost */
    GLC_STEP_MERGE,      /* `col`, which is `ratio` times the column `kept`, joins it */
    GLC_STEP_SLACK,      /* `col`, costless and only in `row`, joins that row's range */
    GLC_STEP_SUBSTITUTE, /* the equation `row` defines `col`, and both leave */
    GLC_STEP_DOUBLETON,  /* `row` is pivot * col + ratio * kept, so col's bounds pass to `kept` */
    GLC_STEP_BOUND,      /* `row`, which is `ratio` times `kept`, leaves as bounds on it */
    GLC_STEP_DROP,       /* `row` leaves, as it always holds */
    GLC_STEP_LOOSEN,     /* `row` loses its bound on `side`, which always holds */
    GLC_STEP_DEPENDENT,  /* `row` leaves, being a sum of equations with `col_entries` as weights */
    GLC_STEP_RELAX,      /* `row` leaves, as `col` can always move far enough to satisfy it */
    GLC_STEP_FORCE,      /* `row` can only just reach `side`, and its columns are fixed next */
    GLC_STEP_PIN         /* `row` becomes an equation at `side`, or where col's cost sends it */
} glc_step_kind;

/* The entries are those of the matrix at the time, less the pivot, which is at (row, col). */
typedef struct glc_tape_step {
    uint8_t kind;
    int8_t side;    /* for bounds that pass to `kept`: the side to hold if they cross */
    bool is_priced; /* the way back needs the reduced cost of `col`, or of a column `kept` */
    bool is_tight;  /* RELAX: `col` has no bound to rest at, so it makes the row tight */
    int32_t row, col, kept;
    int32_t implier[2]; /* SUBSTITUTE: 1 + the place in `col_entries` of the row that implies col's
                           lower and upper bound, or 0 */
    double pivot, ratio;
    glc_entries row_entries, col_entries;
} glc_tape_step;

typedef struct glc_reductions {
    glc_sparse original;
    glc_tape_step *steps;
    int64_t count;
    bool costs_vary;
} glc_reductions;

/* What a step saw in one instance: the bounds that it changed, and those that it offered. */
typedef struct glc_memo {
    glc_interval old, offered;
} glc_memo;

/* A step that met a contradiction, or an endless improvement. */
typedef struct glc_flaw {
    const glc_tape_step *step;
    double size, sign;
} glc_flaw;

/* The largest few, in falling order. One ray may be too weak to check where another is not. */
enum { GLC_MOST_FLAWS = 4 };
typedef struct glc_flaws {
    glc_flaw at[GLC_MOST_FLAWS];
} glc_flaws;

/* The data of an instance, or the shape, as the steps change it. A variable that has left keeps the
 * cost and the bounds that it left with. */
typedef struct glc_tape_state {
    double *c, *lower, *upper;
    glc_flaws contradictions, improvements;
} glc_tape_state;

/* Costs never depend on bounds, so they go first and may be kept from instance to instance. */
void glc_advance_costs(const glc_tape_step *steps, int64_t count, double *c);
void glc_advance_bounds(const glc_tape_step *steps, int64_t count, glc_tape_state *state,
                        glc_memo *memos);

/* Carries a point through the steps. Only the rows' multipliers are used. */
void glc_advance_point(const glc_reductions *tape, const double *c, double *x, double *multipliers);

/* An answer on its way back. A Farkas ray has no x, and an improving ray no multipliers. */
typedef struct glc_rewind {
    const glc_tape_step *steps;
    const glc_memo *memos;
    const glc_tape_state *state;
    double *x, *multipliers;
} glc_rewind;

/* Undoes the first `count` steps. */
void glc_rewind_steps(const glc_rewind *rewind, int64_t count);

/* Turns multipliers that are all zero into the Farkas ray of a contradiction. */
void glc_rewind_contradiction(const glc_rewind *rewind, const glc_flaw *flaw);

static inline double glc_difference(double a, double b, double rounding)
{
    return fabs(a - b) <= rounding * fabs(b) ? 0 : a - b;
}

/* An infinite bound stays so, even if the amount is NaN. */
static inline double glc_bound_less(double bound, double amount)
{
    return isinf(bound)    ? bound
           : isinf(amount) ? -amount
                           : glc_difference(bound, amount, GLC_CARRIED_ROUNDING);
}

static inline glc_interval glc_bounds_of(const glc_tape_state *state, int32_t variable)
{
    return (glc_interval){state->lower[variable], state->upper[variable]};
}

static inline double glc_end(glc_interval range, double side)
{
    return side > 0 ? range.lower : range.upper;
}

static inline glc_interval glc_interval_times(glc_interval range, double factor)
{
    return (glc_interval){glc_end(range, factor) * factor, glc_end(range, -factor) * factor};
}

static inline glc_interval glc_interval_over(glc_interval range, double divisor)
{
    return (glc_interval){glc_end(range, divisor) / divisor, glc_end(range, -divisor) / divisor};
}

/* Every a - b. */
static inline glc_interval glc_interval_less(glc_interval a, glc_interval b)
{
    return (glc_interval){glc_bound_less(a.lower, b.upper), glc_bound_less(a.upper, b.lower)};
}

/* Where a variable goes when any value will do: to a bound, so that a vertex stays one, unless that
 * is so many of its `unit` that it would swamp other terms. */
static inline double glc_any_value_in(glc_interval range, double unit)
{
    double nearer = fabs(range.lower) <= fabs(range.upper) ? range.lower : range.upper;
    return fabs(nearer) < GLC_BIG_BOUND * unit ? nearer : glc_clip(0, range.lower, range.upper);
}

/* A sum, with the sum of its terms' magnitudes. */
typedef struct glc_sum {
    double value, size;
} glc_sum;

/* start - entries . values, or 0 if that is within `rounding` of cancelling. */
static inline glc_sum glc_remainder(double start, glc_entries entries, const double *values,
                                    double rounding)
{
    glc_sum sum = {start, fabs(start)};
    for (int32_t k = 0; k < entries.count; k++) {
        double term = entries.at[k].value * values[entries.at[k].variable];
        sum.value -= term;
        sum.size += fabs(term);
    }
    sum.value = fabs(sum.value) <= rounding * sum.size ? 0 : sum.value;
    return sum;
}

#endif
