/* Writing free MPS, with its fields in the columns of the fixed form where they fit. */
#include <stdio.h>

#include "io/text/sheet.h"

static bool mend_name(char *name)
{
    /* HiGHS takes these for sections even when they are indented. */
    static const char *const reserved[] = {"NAME",     "OBJSENSE", "QSECTION",
                                           "QCMATRIX", "CSECTION", "'MARKER'"};
    bool needs_prefix = *name == '$';
    for (size_t k = 0; k < sizeof reserved / sizeof *reserved; k++)
        needs_prefix = needs_prefix || glc_span_is(glc_span_of(name), reserved[k]);
    for (char *c = name; *c; c++)
        if ((unsigned char)*c <= ' ')
            *c = '_';
    return needs_prefix;
}

static bool has_range(double lower, double upper)
{
    return upper - lower < GLC_INFINITY;
}

static bool is_ranged(glc_sheet_row row)
{
    return isfinite(row.lower) && isfinite(row.upper) && row.lower != row.upper;
}

/* A range starts from its smaller side, whose digits the width could not restore. */
static glc_row_side side_of(glc_sheet_row row)
{
    return is_ranged(row) && fabs(row.lower) <= fabs(row.upper) ? (glc_row_side){'G', row.lower}
                                                                : glc_row_side_of(row);
}

/* Moves on to a column, counted from 0, or past one blank if that is behind. */
static void move_to(glc_printer *out, int column)
{
    static const char blanks[] = "                        ";
    glc_print_span(out, (glc_span){blanks, out->column < column ? column - (int)out->column : 1});
}

static void start_record(glc_printer *out, const char *type, const char *first, const char *second)
{
    move_to(out, 1);
    glc_print(out, type);
    move_to(out, 4);
    glc_print(out, first);
    if (second) {
        move_to(out, 14);
        glc_print(out, second);
    }
}

static void print_record(glc_printer *out, const char *type, const char *first, const char *second,
                         double value)
{
    start_record(out, type, first, second);
    if (!isnan(value)) {
        move_to(out, 24);
        glc_print_bound(out, value);
    }
    glc_print_line(out, "");
}

static glc_code print_columns(glc_sheet *s, glc_printer *out, glc_error *err)
{
    glc_sparse columns;
    int32_t *first_half = GLC_NEW(&s->pool, int32_t, s->a.rows + 1);
    GLC_PASS(glc_sparse_transpose(&s->pool, &s->a, &columns, err));
    first_half[s->a.rows] = s->row_count;
    for (int32_t r = s->row_count - 1; r >= 0; r--)
        first_half[s->rows[r].source] = r;
    glc_print_line(out, "COLUMNS");
    for (int32_t j = 0; j < s->a.cols; j++) {
        bool is_empty = true;
        for (int64_t k = columns.start[j]; k < columns.start[j + 1]; k++) {
            const int32_t *half = first_half + columns.index[k];
            for (int32_t r = half[0]; r < half[1] && columns.value[k] != 0; r++, is_empty = false)
                print_record(out, "", s->col_names[j], s->rows[r].name, columns.value[k]);
        }
        if (s->lp.c[j] != 0 || is_empty)
            print_record(out, "", s->col_names[j], s->objective_name, s->lp.c[j]);
    }
    return GLC_OK;
}

static void print_right_hand_sides(const glc_sheet *s, glc_printer *out)
{
    char set[GLC_FRESH_NAME_SIZE];
    glc_fresh_name(&s->taken_by_rows, "RHS", 0, set);
    glc_print_line(out, "RHS");
    if (s->lp.offset != 0)
        print_record(out, "", set, s->objective_name, -s->lp.offset);
    for (int32_t r = 0; r < s->row_count; r++)
        if (side_of(s->rows[r]).rhs != 0)
            print_record(out, "", set, s->rows[r].name, side_of(s->rows[r]).rhs);
}

/* Where no double leads from one side to the other, the width gets the digits of a long double. */
static void print_width(glc_printer *out, glc_sheet_row row)
{
    const double width = row.upper - row.lower;
    if (side_of(row).type == 'G' ? row.lower + width == row.upper
                                 : row.upper - width == row.lower) {
        glc_print_number(out, width);
        return;
    }
    char text[48];
    snprintf(text, sizeof text, "%.20Le", (long double)row.upper - row.lower);
    glc_print(out, text);
}

static void print_ranges(const glc_sheet *s, glc_printer *out)
{
    char set[GLC_FRESH_NAME_SIZE];
    glc_fresh_name(&s->taken_by_rows, "RNG", 0, set);
    for (int32_t r = 0, printed = 0; r < s->row_count; r++) {
        if (!is_ranged(s->rows[r]))
            continue;
        if (printed++ == 0)
            glc_print_line(out, "RANGES");
        start_record(out, "", set, s->rows[r].name);
        move_to(out, 24);
        print_width(out, s->rows[r]);
        glc_print_line(out, "");
    }
}

/* Under a negative upper bound even a lower bound of 0 is given, since readers differ without. */
static void print_bounds(glc_printer *out, const char *set, const char *name, double lower,
                         double upper)
{
    if (lower == upper) {
        print_record(out, "FX", set, name, lower);
        return;
    }
    if (lower == -INFINITY)
        print_record(out, upper == INFINITY ? "FR" : "MI", set, name, NAN);
    else if (lower != 0 || upper < 0)
        print_record(out, "LO", set, name, lower);
    if (upper != INFINITY)
        print_record(out, "UP", set, name, upper);
}

static glc_code print_model(glc_sheet *s, glc_printer *out, glc_error *err)
{
    char set[GLC_FRESH_NAME_SIZE];
    glc_print(out, "NAME          ");
    glc_print_line(out, s->title);
    if (s->lp.sense == GLC_MAXIMISE)
        glc_print_line(out, "OBJSENSE\n    MAX");
    glc_print_line(out, "ROWS");
    print_record(out, "N", s->objective_name, NULL, NAN);
    for (int32_t r = 0; r < s->row_count; r++)
        print_record(out, (char[]){side_of(s->rows[r]).type, '\0'}, s->rows[r].name, NULL, NAN);
    GLC_PASS(print_columns(s, out, err));
    print_right_hand_sides(s, out);
    print_ranges(s, out);
    glc_fresh_name(&s->taken_by_cols, "BND", 0, set);
    glc_print_line(out, "BOUNDS");
    for (int32_t j = 0; j < s->a.cols; j++)
        print_bounds(out, set, s->col_names[j], glc_bound(s->lp.col_lower[j]),
                     glc_bound(s->lp.col_upper[j]));
    glc_print_line(out, "ENDATA");
    return GLC_OK;
}

const glc_dialect glc_mps_dialect = {mend_name, has_range, print_model};
