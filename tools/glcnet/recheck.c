#include "recheck.h"

#include <float.h>
#include <stdarg.h>

#include "tally.h"

/* Another processor or build may round sums differently. */
static const double rounding = 1e-9;

/* An instance's stored answer. */
struct answer {
    double objective, dual_objective, error;
    const double *x, *y; /* the kept entries */
    const double *witness[GLC_WITNESSES];
};

GLC_PRINTF(2, 3) static verdict fail(finding *found, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(found->why, sizeof found->why, format, arguments);
    va_end(arguments);
    return FAILED;
}

static bool agrees(finding *found, glc_field field, double stored, double actual, double slack)
{
    if (fabs(stored - actual) <= slack || (isnan(stored) && isnan(actual)))
        return true;
    fail(found, "its stored %s is %.12g, but its answer gives %.12g", glc_field_name(field), stored,
         actual);
    return false;
}

/* c'x + offset, and the sum of the magnitudes of its terms. */
static double objective_of(const glc_instance *lp, int32_t cols, const double *x, double *size)
{
    double sum = lp->offset;
    *size = fabs(lp->offset);
    for (int32_t j = 0; j < cols; j++) {
        sum += lp->c[j] * x[j];
        *size += fabs(lp->c[j] * x[j]);
    }
    return sum;
}

static verdict judge_optimal(examiner *e, const glc_instance *lp, const struct answer *stored,
                             finding *found)
{
    const glc_quality actual = glc_check_point(&e->checker, lp, stored->x, stored->y);
    found->error = actual.error;
    if (isinf(actual.error))
        return fail(found, "x or y is not finite, x leaves its bounds, or y has a forbidden sign");
    if (actual.error > e->tolerance)
        return fail(found, "its error is %.3g, above the tolerance", actual.error);
    double size;
    objective_of(lp, e->checker.a->cols, stored->x, &size);
    const double slack = rounding * (size + fabs(actual.dual_objective)) + DBL_EPSILON;
    bool matches =
        agrees(found, GLC_FIELD_OBJECTIVE, stored->objective, actual.objective, slack) &&
        agrees(found, GLC_FIELD_DUAL_OBJECTIVE, stored->dual_objective, actual.dual_objective,
               slack) &&
        agrees(found, GLC_FIELD_ERROR, stored->error, actual.error, rounding + 1e-3 * actual.error);
    return matches ? CONFIRMED : FAILED;
}

static double as_stored(glc_kept kept, double bound)
{
    return kept.rounded ? (float)glc_bound(bound) : glc_bound(bound);
}

/* What can be said of an optimal answer whose x or y was trimmed or rounded. */
static verdict judge_remains(const examiner *e, const glc_instance *lp, const struct answer *stored,
                             finding *found)
{
    const glc_kept x = e->trimming.x, y = e->trimming.y;
    if (!(stored->error <= e->tolerance))
        return fail(found, "its stored error is %.3g, above the tolerance", stored->error);
    for (int32_t k = 0; k < x.entries.count; k++) {
        int32_t j = glc_selected(&x.entries, k);
        if (!(stored->x[k] >= as_stored(x, lp->col_lower[j]) &&
              stored->x[k] <= as_stored(x, lp->col_upper[j])))
            return fail(found, "x[%d] leaves its bounds", j);
    }
    for (int32_t k = 0; k < y.entries.count; k++) {
        int32_t i = glc_selected(&y.entries, k);
        double multiplier = glc_sign(lp->sense) * stored->y[k];
        if (!isfinite(multiplier +
                      glc_pointed_bound(multiplier, lp->row_lower[i], lp->row_upper[i])))
            return fail(found, "y[%d] has a forbidden sign, or is not finite", i);
    }
    if (x.entries.index)
        return UNCHECKED;
    double size, objective = objective_of(lp, x.entries.count, stored->x, &size);
    double slack = (x.rounded ? FLT_EPSILON : rounding) * size + DBL_EPSILON;
    return agrees(found, GLC_FIELD_OBJECTIVE, stored->objective, objective, slack) ? UNCHECKED
                                                                                   : FAILED;
}

static verdict judge_infeasible(examiner *e, const glc_instance *lp, const struct answer *stored,
                                finding *found)
{
    const double *ray = glc_is_exact(e->trimming.y) ? stored->y : stored->witness[GLC_FARKAS_RAY];
    double strength;
    if (!ray || !glc_check_infeasible(&e->checker, lp, ray, &strength))
        return fail(found, "its Farkas ray %s", ray ? "does not hold" : "is missing");
    return agrees(found, GLC_FIELD_DUAL_OBJECTIVE, stored->dual_objective, strength,
                  1e-3 * strength)
               ? CONFIRMED
               : FAILED;
}

static verdict judge_unbounded(examiner *e, const glc_instance *lp, const struct answer *stored,
                               finding *found)
{
    const double *ray = stored->witness[GLC_IMPROVING_RAY];
    const double *x = glc_is_exact(e->trimming.x) ? stored->x : stored->witness[GLC_FEASIBLE_POINT];
    if (!ray || !x)
        return fail(found, "its %s is missing", ray ? "feasible point" : "ray");
    if (!glc_check_unbounded(&e->checker, lp, x, ray, e->tolerance))
        return fail(found, "its point is not feasible, or its ray does not hold");
    return CONFIRMED;
}

static verdict judge(examiner *e, const glc_instance *lp, glc_status status,
                     const struct answer *stored, finding *found)
{
    if (glc_instance_is_valid(e->checker.a, lp) == (status == GLC_INVALID))
        return fail(found, "its data are %svalid", status == GLC_INVALID ? "" : "in");
    switch (status) {
    case GLC_OPTIMAL:
        return glc_is_exact(e->trimming.x) && glc_is_exact(e->trimming.y)
                   ? judge_optimal(e, lp, stored, found)
                   : judge_remains(e, lp, stored, found);
    case GLC_INFEASIBLE:
        return judge_infeasible(e, lp, stored, found);
    case GLC_UNBOUNDED:
        return judge_unbounded(e, lp, stored, found);
    case GLC_UNPROVEN:
    case GLC_INVALID:
        return NO_PROOF;
    default:
        return fail(found, "its status is none of the five");
    }
}

void recheck(examiner *e, const glc_instance *lp, const glc_stored_block *block, int64_t i,
             finding *found)
{
    double *const *field = block->field;
    struct answer stored = {.objective = field[GLC_FIELD_OBJECTIVE][i],
                            .dual_objective = field[GLC_FIELD_DUAL_OBJECTIVE][i],
                            .error = field[GLC_FIELD_ERROR][i],
                            .x = field[GLC_FIELD_X] + i * e->trimming.x.entries.count,
                            .y = field[GLC_FIELD_Y] + i * e->trimming.y.entries.count};
    for (glc_witness w = 0; w < GLC_WITNESSES; w++)
        stored.witness[w] = block->witness[w][i];
    found->error = NAN;
    found->verdict = judge(e, lp, stored_status(block, i), &stored, found);
}
