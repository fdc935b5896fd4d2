/* Rows, or columns, that are multiples of each other. They meet in a hash table. */
#include <string.h>

#include "lp/presolve/rules.h"

/* Many columns can be parallel and yet irreducible, so each is tried against only so many. */
enum { MOST_PROBES = 16 };

static const double parallel_rounding = 1e-14;

typedef struct slot {
    uint32_t hash;
    int32_t holder; /* 1 + the variable, or 0 */
} slot;

static uint64_t scramble(uint64_t bits)
{
    bits *= 0x9e3779b97f4a7c15U;
    return (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
}

/* The same for any order and any multiple of the entries, unless rounding straddles a float. */
static uint32_t hash_of(glc_entries entries)
{
    glc_entry first = entries.at[0];
    uint64_t pattern = 0;
    double blend = 0;
    for (int32_t k = 0; k < entries.count; k++) {
        uint64_t bits = scramble((uint64_t)entries.at[k].variable + 1);
        pattern += bits;
        blend += (double)(int64_t)(bits >> 12) * entries.at[k].value;
        first = entries.at[k].variable < first.variable ? entries.at[k] : first;
    }
    uint64_t bits;
    blend /= first.value;
    memcpy(&bits, &blend, sizeof bits);
    return (uint32_t)(scramble(pattern + ((bits + (1U << 28)) >> 29)) >> 32);
}

/* The factor that turns the line of `base` into that of `other`, or 0. */
static double ratio_of(glc_model *model, int32_t other, int32_t base)
{
    const glc_entries entries = glc_read_line(model, other), bases = glc_read_line(model, base);
    double ratio = 0;
    bool matches = entries.count == bases.count;
    glc_mark_places(model, bases, true);
    for (int32_t k = 0; matches && k < entries.count; k++) {
        int32_t place = model->place[entries.at[k].variable];
        double own = place > 0 ? entries.at[k].value / bases.at[place - 1].value : NAN;
        ratio = k == 0 ? own : ratio;
        matches = glc_difference(own, ratio, parallel_rounding) == 0;
    }
    glc_mark_places(model, bases, false);
    return matches ? ratio : 0;
}

static void merge_columns(glc_model *model, int32_t col, int32_t kept, double ratio)
{
    const bool is_priced = model->lines[col].is_priced;
    model->lines[kept].is_priced |= is_priced;
    model->width[kept] += fabs(ratio) * model->width[col];
    glc_record_step(model, (glc_tape_step){GLC_STEP_MERGE, .is_priced = is_priced, .col = col,
                                           .kept = kept, .ratio = ratio});
    glc_set_envelope(
        model, kept,
        glc_interval_less(model->envelope[kept], glc_interval_times(model->envelope[col], -ratio)));
    glc_remove(model, col);
    glc_touch(model, kept);
}

/* Fixes col if `rival` can always do its work for less. */
static bool try_to_outbid(glc_model *model, int32_t col, int32_t rival, double ratio)
{
    double excess =
        glc_difference(model->state.c[col], ratio * model->state.c[rival], GLC_CARRIED_ROUNDING);
    int side = (excess > 0) - (excess < 0);
    if (side == 0 || !isinf(glc_bound_on(model, rival, -side * ratio)) ||
        !glc_has_side(model, col, side))
        return false;
    glc_fix_column(model, col, side);
    return true;
}

static void reduce_pair(glc_model *model, int32_t other, int32_t base)
{
    const double *c = model->state.c;
    const bool are_rows = glc_is_row(model, other);
    if (!are_rows && isnan(c[other] + c[base]))
        return;
    double ratio = ratio_of(model, other, base);
    if (ratio == 0)
        return;
    /* The smaller row stays tight only to within the larger one's tolerance, so keep the larger. */
    if (are_rows && fabs(ratio) > 1)
        glc_turn_into_bounds(model, base, other, 1 / ratio);
    else if (are_rows)
        glc_turn_into_bounds(model, other, base, ratio);
    else if (glc_difference(c[other], ratio * c[base], GLC_CARRIED_ROUNDING) != 0)
        (void)(try_to_outbid(model, other, base, ratio) ||
               try_to_outbid(model, base, other, 1 / ratio));
    else if (!glc_has_big_bound(model, other) && !glc_has_big_bound(model, base))
        merge_columns(model, other, base, ratio);
}

static void insert(glc_model *model, slot *table, uint64_t mask, int32_t variable)
{
    const uint32_t hash = hash_of(glc_read_line(model, variable));
    slot *place = NULL;
    for (uint32_t probe = 0; probe < MOST_PROBES; probe++) {
        place = &table[(hash + probe) & mask];
        int32_t holder = place->holder - 1;
        if (holder >= 0 && place->hash == hash && !model->has_left[holder] &&
            glc_is_row(model, holder) == glc_is_row(model, variable))
            reduce_pair(model, variable, holder);
        if (model->has_left[variable])
            return;
        if (holder < 0 || model->has_left[holder])
            break;
    }
    *place = (slot){hash, variable + 1};
}

glc_code glc_remove_parallels(glc_model *model, glc_error *err)
{
    glc_pool pool = {0};
    int64_t size = 1;
    while (size < 2 * model->remaining)
        size *= 2;
    slot *table = GLC_NEW(&pool, slot, size);
    glc_code st = glc_pool_status(&pool, err);
    for (int32_t v = model->variables - 1; table && v >= 0; v--)
        if (!model->has_left[v] && model->lines[v].degree > 0)
            insert(model, table, (uint64_t)size - 1, v);
    glc_pool_release(&pool);
    return st;
}
