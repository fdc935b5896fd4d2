#include "lp/presolve/pivot.h"

#include <string.h>

/* The entries that the matrix may gain, in return for a row and a column. */
enum { FILL = 2 };

/* Beyond this many updates per entry removed, overlaps are too unlikely to be worth counting. */
enum { HOPELESS_FILL = 4 };

static const double cancellation = 1e-12;

/* The entries in the lines that cross this one, other than the line `except`. */
static int64_t crossing_entries(glc_model *model, int32_t variable, int32_t except)
{
    glc_entries entries = glc_read_line(model, variable);
    int64_t total = -model->lines[except].degree;
    for (int32_t k = 0; k < entries.count; k++)
        total += model->lines[entries.at[k].variable].degree;
    return total;
}

/* An elimination can be done by rows or by columns. It reads the lines that cross `across`. */
typedef struct approach {
    int32_t across, along;
    int64_t work;
} approach;

static approach cheaper_approach(glc_model *model, int32_t row, int32_t col)
{
    approach by_rows = {col, row, crossing_entries(model, col, row)},
             by_cols = {row, col, crossing_entries(model, row, col)};
    return by_rows.work <= by_cols.work ? by_rows : by_cols;
}

static int64_t count_overlaps(glc_model *model, approach way)
{
    glc_entries across = glc_read_line(model, way.across), along = glc_read_line(model, way.along);
    int64_t overlaps = 0;
    glc_mark_places(model, along, true);
    for (int32_t k = 0; k < across.count; k++) {
        if (across.at[k].variable == way.along)
            continue;
        glc_entries line = glc_read_line(model, across.at[k].variable);
        for (int32_t e = 0; e < line.count; e++)
            overlaps += model->place[line.at[e].variable] > 0 && line.at[e].variable != way.across;
    }
    glc_mark_places(model, along, false);
    return overlaps;
}

static int64_t updates_of(const glc_model *model, int32_t row, int32_t col)
{
    return (int64_t)(model->lines[row].degree - 1) * (model->lines[col].degree - 1);
}

bool glc_pivot_is_sparse(glc_model *model, int32_t row, int32_t col)
{
    int64_t updates = updates_of(model, row, col),
            removed = (int64_t)model->lines[row].degree + model->lines[col].degree - 1;
    if (updates <= removed + FILL)
        return true;
    if (updates > HOPELESS_FILL * removed || model->work_left <= 0)
        return false;
    approach way = cheaper_approach(model, row, col);
    model->work_left -= way.work + removed;
    return updates - count_overlaps(model, way) <= removed + FILL;
}

/* Makes room for `extra` entries in each line that crosses this one, other than `except`. */
static bool reserve_crossing(glc_model *model, int32_t variable, int32_t except, int32_t extra)
{
    glc_entries entries = glc_read_line(model, variable);
    for (int32_t k = 0; k < entries.count; k++) {
        glc_line *line = &model->lines[entries.at[k].variable];
        if (entries.at[k].variable == except || line->capacity - line->length >= extra)
            continue;
        glc_entries old = glc_read_line(model, entries.at[k].variable);
        int64_t needed = (int64_t)old.count + extra;
        if (needed + needed / 8 <= line->capacity)
            continue;
        glc_entry *larger =
            2 * needed < INT32_MAX ? GLC_NEW(model->pool, glc_entry, 2 * needed) : NULL;
        if (!larger)
            return false;
        line->entries = memcpy(larger, old.at, sizeof(glc_entry) * (size_t)old.count);
        line->capacity = (int32_t)(2 * needed);
    }
    return true;
}

bool glc_prepare_pivot(glc_model *model, int32_t row, int32_t col)
{
    const int32_t row_length = model->lines[row].degree, col_length = model->lines[col].degree;
    return (model->work_left > 0 || col_length == 1) &&
           glc_tape_has_room(model, (int64_t)row_length + col_length + 2 * (int64_t)FILL) &&
           reserve_crossing(model, col, row, row_length - 1) &&
           reserve_crossing(model, row, col, col_length - 1);
}

static void append(glc_line *line, glc_entry entry)
{
    line->entries[line->length++] = entry;
    line->degree++;
}

/* Sets an entry that exists. A zero removes it, and the last entry takes its place. */
static void replace(glc_line *line, int32_t place, double value)
{
    line->entries[place].value = value;
    if (value == 0) {
        line->entries[place] = line->entries[--line->length];
        line->degree--;
    }
}

static void replace_mirror(glc_model *model, int32_t of, int32_t variable, double value)
{
    glc_line *line = &model->lines[of];
    int32_t place = line->length - 1;
    while (line->entries[place].variable != variable)
        place--;
    model->work_left -= (line->length - place) / 4;
    replace(line, place, value);
}

/* The line of `target` loses its coefficient over the pivot, times `along`. */
static void update_line(glc_model *model, glc_entry target, glc_entries along, double pivot)
{
    glc_line *line = &model->lines[target.variable];
    glc_entries old = glc_read_line(model, target.variable);
    const double factor = target.value / pivot;
    glc_mark_places(model, along, true);
    for (int32_t k = old.count - 1; k >= 0; k--) {
        glc_entry entry = old.at[k];
        int32_t place = model->place[entry.variable];
        if (place == 0)
            continue;
        double value =
            glc_difference(entry.value, factor * along.at[place - 1].value, cancellation);
        model->place[entry.variable] = 0;
        model->nonzeros -= value == 0;
        replace(line, k, value);
        replace_mirror(model, entry.variable, target.variable, value);
    }
    for (int32_t k = 0; k < along.count; k++) {
        glc_entry fill = {-factor * along.at[k].value, along.at[k].variable};
        if (model->place[fill.variable] > 0 && fill.value != 0) {
            append(line, fill);
            append(&model->lines[fill.variable], (glc_entry){fill.value, target.variable});
            model->nonzeros++;
        }
        model->place[fill.variable] = 0;
    }
}

void glc_pivot(glc_model *model, const glc_tape_step *step)
{
    approach way = cheaper_approach(model, step->row, step->col);
    glc_entries across = way.across == step->col ? step->col_entries : step->row_entries,
                along = way.across == step->col ? step->row_entries : step->col_entries;
    model->work_left -= way.work + updates_of(model, step->row, step->col);
    glc_remove(model, step->row);
    glc_remove(model, step->col);
    for (int32_t k = 0; k < across.count; k++)
        update_line(model, across.at[k], along, step->pivot);
    glc_touch_all(model, across);
    glc_touch_all(model, along);
}
