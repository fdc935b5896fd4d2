/* Eliminating the bump. by_col holds its values, and by_row only its pattern. */
#include <math.h>

#include "finish/simplex/elimination.h"
#include "finish/simplex/vector.h"

/* The search for a pivot ends after this many rows and columns that offer one. */
enum { SEARCH_LIMIT = 6 };

static void chain(glc_spx_buckets *buckets, int32_t member, int32_t count)
{
    int32_t first = buckets->head[count];
    buckets->next[member] = first;
    buckets->previous[member] = -1 - count;
    buckets->head[count] = member;
    if (first >= 0)
        buckets->previous[first] = member;
}

static void unchain(glc_spx_buckets *buckets, int32_t member)
{
    int32_t next = buckets->next[member], previous = buckets->previous[member];
    *(previous >= 0 ? &buckets->next[previous] : &buckets->head[-1 - previous]) = next;
    if (next >= 0)
        buckets->previous[next] = previous;
}

static int32_t longest_line(const glc_spx_elimination *e)
{
    return (e->rows > e->cols ? e->rows : e->cols) - e->rank;
}

static void fill_buckets(glc_spx_elimination *e)
{
    for (int32_t count = 0; count <= longest_line(e); count++)
        e->row_buckets.head[count] = e->col_buckets.head[count] = -1;
    for (int32_t row = 0; row < e->rows; row++)
        if (e->row_step[row] < 0)
            chain(&e->row_buckets, row, e->by_row.span[row].count);
    for (int32_t col = 0; col < e->cols; col++) {
        e->col_largest[col] = -1;
        if (e->col_step[col] < 0)
            chain(&e->col_buckets, col, e->by_col.span[col].count);
    }
}

/* Choosing a pivot */

typedef struct choice {
    int32_t row, col;
    int64_t fill; /* Markowitz's bound */
    int offers;
} choice;

static double least_pivot_in(glc_spx_elimination *e, int32_t col)
{
    if (e->col_largest[col] < 0) {
        glc_spx_span span = e->by_col.span[col];
        double largest = 0;
        for (int32_t at = span.first; at < span.first + span.count; at++)
            largest = glc_larger(largest, fabs(e->by_col.value[at]));
        e->col_largest[col] = largest;
    }
    return glc_larger(e->threshold * e->col_largest[col], e->smallest_pivot);
}

static int64_t fill_of(const glc_spx_elimination *e, int32_t row, int32_t col)
{
    return (int64_t)(e->by_row.span[row].count - 1) * (e->by_col.span[col].count - 1);
}

static void search_column(glc_spx_elimination *e, int32_t col, choice *best)
{
    glc_spx_span span = e->by_col.span[col];
    double least = least_pivot_in(e, col);
    for (int32_t at = span.first; at < span.first + span.count; at++) {
        int32_t row = e->by_col.index[at];
        int64_t fill = fill_of(e, row, col);
        if ((fill < best->fill) & (fabs(e->by_col.value[at]) >= least))
            *best = (choice){row, col, fill, best->offers};
    }
}

static void search_row(glc_spx_elimination *e, int32_t row, choice *best)
{
    glc_spx_span span = e->by_row.span[row];
    for (int32_t k = span.first; k < span.first + span.count; k++) {
        int32_t col = e->by_row.index[k], at = e->by_col.span[col].first;
        int64_t fill = fill_of(e, row, col);
        if (fill >= best->fill)
            continue;
        while (e->by_col.index[at] != row)
            at++;
        if (fabs(e->by_col.value[at]) >= least_pivot_in(e, col))
            *best = (choice){row, col, fill, best->offers};
    }
}

static bool is_good_enough(choice *best, int64_t count)
{
    return best->row >= 0 &&
           (++best->offers >= SEARCH_LIMIT || best->fill <= (count - 1) * (count - 1));
}

/* Takes a column that has become negligible out of the bump. */
static void drop_column(glc_spx_elimination *e, int32_t col)
{
    glc_spx_span span = e->by_col.span[col];
    unchain(&e->col_buckets, col);
    for (int32_t at = span.first; at < span.first + span.count; at++) {
        int32_t row = e->by_col.index[at];
        unchain(&e->row_buckets, row);
        glc_spx_list_take(&e->by_row, row, col);
        chain(&e->row_buckets, row, e->by_row.span[row].count);
    }
}

static choice choose_pivot(glc_spx_elimination *e)
{
    choice best = {-1, -1, INT64_MAX, 0};
    for (int32_t count = 1; count <= longest_line(e); count++) {
        for (int32_t col = e->col_buckets.head[count]; col >= 0; col = e->col_buckets.next[col]) {
            search_column(e, col, &best);
            if (e->col_largest[col] < e->smallest_pivot)
                drop_column(e, col);
            else if (is_good_enough(&best, count))
                return best;
        }
        for (int32_t row = e->row_buckets.head[count]; row >= 0; row = e->row_buckets.next[row]) {
            search_row(e, row, &best);
            if (is_good_enough(&best, count))
                return best;
        }
    }
    return best;
}

/* Eliminating with it */

static void take_multipliers(glc_spx_elimination *e, int32_t step, int32_t col)
{
    glc_spx_span span = e->by_col.span[col];
    for (int32_t at = span.first; at < span.first + span.count; at++) {
        int32_t row = e->by_col.index[at];
        double multiplier = e->by_col.value[at] / e->pivot[step];
        unchain(&e->row_buckets, row);
        glc_spx_list_take(&e->by_row, row, col);
        glc_spx_list_put(&e->lower, step, row, multiplier);
        e->multiplier[row] = multiplier;
    }
}

/* Subtracts `factor` times the multipliers from a column. */
static bool update_column(glc_spx_elimination *e, int32_t step, int32_t col, double factor)
{
    glc_spx_span span = e->by_col.span[col], lower = e->lower.span[step];
    for (int32_t at = span.first; at < span.first + span.count; at++) {
        int32_t row = e->by_col.index[at];
        e->by_col.value[at] -= factor * e->multiplier[row];
        e->multiplier[row] = 0;
    }
    /* The multipliers that are still set belong to rows that the column lacks. */
    bool has_room = glc_spx_list_reserve(&e->by_col, col, lower.count);
    for (int32_t at = lower.first; at < lower.first + lower.count; at++) {
        int32_t row = e->lower.index[at];
        if (e->multiplier[row] != 0) {
            has_room = has_room && glc_spx_list_reserve(&e->by_row, row, 1);
            if (has_room) {
                glc_spx_list_put(&e->by_col, col, row, -factor * e->multiplier[row]);
                glc_spx_list_put(&e->by_row, row, col, 0);
            }
        }
        e->multiplier[row] = e->lower.value[at];
    }
    e->work += 30 + span.count + lower.count;
    return has_room;
}

static bool eliminate_with(glc_spx_elimination *e, int32_t row, int32_t col)
{
    int32_t step =
        glc_spx_open_step(e, row, col, e->by_col.span[col].count, e->by_row.span[row].count);
    if (step < 0)
        return false;
    unchain(&e->row_buckets, row);
    unchain(&e->col_buckets, col);
    e->pivot[step] = glc_spx_list_take(&e->by_col, col, row);
    glc_spx_list_take(&e->by_row, row, col);
    take_multipliers(e, step, col);

    bool has_room = true;
    glc_spx_span span = e->by_row.span[row], lower = e->lower.span[step];
    for (int32_t k = span.first; has_room && k < span.first + span.count; k++) {
        int32_t other = e->by_row.index[k];
        double value = glc_spx_list_take(&e->by_col, other, row);
        unchain(&e->col_buckets, other);
        if (fabs(value) > GLC_SPX_TINY) {
            glc_spx_list_put(&e->upper, step, other, value);
            has_room = lower.count == 0 || update_column(e, step, other, value);
        }
        e->col_largest[other] = -1;
        chain(&e->col_buckets, other, e->by_col.span[other].count);
    }
    for (int32_t at = lower.first; at < lower.first + lower.count; at++) {
        int32_t other = e->lower.index[at];
        e->multiplier[other] = 0;
        chain(&e->row_buckets, other, e->by_row.span[other].count);
    }
    e->work += 100 + 20 * (int64_t)lower.count;
    return has_room;
}

bool glc_spx_eliminate_bump(glc_spx_elimination *e)
{
    fill_buckets(e);
    while (e->rank < e->rows) {
        choice best = choose_pivot(e);
        if (best.row < 0)
            break;
        if (!eliminate_with(e, best.row, best.col))
            return false;
    }
    return true;
}
