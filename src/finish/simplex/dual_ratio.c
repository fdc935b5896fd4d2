/* The dual ratio test: it passes the breakpoints of boxed variables while that pays, and then takes
 * the largest pivot within Harris's tolerance. */
#include "finish/simplex/state.h"

/* Lists the entries of the row whose variable can move the leaving one its way. */
static int32_t list_eligible(glc_simplex *s, double direction, double smallest_pivot)
{
    const glc_spx_packed row = s->row;
    const uint8_t *state = s->state;
    int32_t count = 0, *restrict eligible = s->shortlist;
    for (int32_t at = 0; at < row.count; at++) {
        double t = direction * row.value[at];
        int needed = (t < -smallest_pivot) * GLC_SPX_RISES + (t > smallest_pivot) * GLC_SPX_FALLS;
        eligible[count] = at;
        count += (state[row.index[at]] & needed) != 0;
    }
    return count;
}

static double harris_ratio(const glc_simplex *s, const glc_spx_breakpoint *point)
{
    return point->ratio + s->now.dual_tolerance / point->size;
}

/* Keeps the breakpoints that come before any which cannot be passed, and returns how many. */
static int32_t list_breakpoints(glc_simplex *s, int32_t eligible, double direction, double distance)
{
    glc_spx_breakpoint *restrict point = s->breakpoint;
    double limit = INFINITY;
    int32_t count = 0;
    for (int32_t k = 0; k < eligible; k++) {
        int32_t at = s->shortlist[k], v = s->row.index[at];
        double t = -direction * s->row.value[at], size = fabs(t);
        double ratio = s->reduced_cost[v] / t;
        if (ratio > limit)
            continue;
        point[count] = (glc_spx_breakpoint){glc_larger(ratio, 0), size,
                                            size * (s->upper[v] - s->lower[v]), at};
        if (point[count].drop >= distance)
            limit = glc_smaller(limit, harris_ratio(s, &point[count]));
        count++;
    }
    int32_t kept = 0;
    for (int32_t k = 0; k < count; k++) {
        point[kept] = point[k];
        kept += point[k].ratio <= limit;
    }
    glc_spx_count(s, s->row.count + eligible + 5 * (int64_t)count);
    return kept;
}

static void swap(glc_spx_breakpoint *a, glc_spx_breakpoint *b)
{
    glc_spx_breakpoint kept = *a;
    *a = *b;
    *b = kept;
}

/* Brings to the front the nearest breakpoints whose drops add up to less than `distance`, and then
 * the next. Returns how many can be passed. It is a weighted quickselect. */
static int32_t pass_breakpoints(glc_spx_breakpoint *point, int32_t count, double distance)
{
    int32_t low = 0, high = count;
    while (low < high) {
        swap(&point[low + (high - low) / 2], &point[high - 1]);
        double divider = point[high - 1].ratio, drop = 0;
        int32_t middle = low;
        for (int32_t k = low; k < high - 1; k++) {
            /* Ties go to both sides in turn, so that many equal ratios still halve. */
            if (point[k].ratio < divider || (point[k].ratio == divider && k % 2)) {
                drop += point[k].drop;
                swap(&point[k], &point[middle++]);
            }
        }
        swap(&point[middle], &point[high - 1]);
        if (drop >= distance) {
            high = middle;
        } else if (drop + point[middle].drop >= distance) {
            return middle;
        } else {
            distance -= drop + point[middle].drop;
            low = middle + 1;
        }
    }
    return low;
}

static int32_t largest_within_reach(const glc_simplex *s, int32_t passed, int32_t count)
{
    const glc_spx_breakpoint *point = s->breakpoint;
    double limit = INFINITY;
    for (int32_t k = passed; k < count; k++)
        limit = glc_smaller(limit, harris_ratio(s, &point[k]));
    int32_t best = passed;
    for (int32_t k = passed + 1; k < count; k++)
        if (point[k].ratio <= limit && point[k].size > point[best].size)
            best = k;
    return best;
}

/* A long step is not worth a poor pivot: goes back to the last passed breakpoint with a good one.
 */
static int32_t steadier_choice(const glc_spx_breakpoint *point, int32_t passed, int32_t chosen)
{
    double largest = 0;
    for (int32_t k = 0; k < passed; k++)
        largest = glc_larger(largest, point[k].size);
    double good = glc_smaller(0.05 * largest, 1);
    if (point[chosen].size >= good)
        return chosen;
    chosen = -1;
    for (int32_t k = 0; k < passed; k++)
        if (point[k].size >= good && (chosen < 0 || point[k].ratio > point[chosen].ratio))
            chosen = k;
    return chosen;
}

glc_spx_entry glc_spx_choose_entry(glc_simplex *s, double direction, double distance,
                                   double smallest_pivot)
{
    glc_spx_breakpoint *point = s->breakpoint;
    int32_t eligible = list_eligible(s, direction, smallest_pivot);
    int32_t count = list_breakpoints(s, eligible, direction, distance);
    int32_t passed = pass_breakpoints(point, count, distance);
    if (passed == count)
        return (glc_spx_entry){.variable = -1, .step = INFINITY};
    glc_spx_breakpoint chosen =
        point[steadier_choice(point, passed, largest_within_reach(s, passed, count))];
    int32_t flips = 0;
    for (int32_t k = 0; k < passed; k++) {
        point[flips] = point[k];
        flips += point[k].ratio <= chosen.ratio && point[k].at != chosen.at;
    }
    glc_spx_count(s, 30 + 10 * (int64_t)count);
    return (glc_spx_entry){s->row.index[chosen.at], s->row.value[chosen.at], chosen.ratio, flips};
}

void glc_spx_move_duals(glc_simplex *s, double direction, double step)
{
    const glc_spx_packed row = s->row;
    double *restrict reduced_cost = s->reduced_cost;
    for (int32_t at = 0; at < row.count; at++)
        reduced_cost[row.index[at]] += direction * step * row.value[at];
    glc_spx_count(s, row.count / 2);
}
