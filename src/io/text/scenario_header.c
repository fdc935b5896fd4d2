#include "io/text/scenario_header.h"

#include <ctype.h>
#include <stdlib.h>

enum { EXACT, FOLDED };
enum { UNKNOWN = -1, SEVERAL = -2 };
enum { LONGEST_FOLDED = 256 };

/* Names */

static glc_span folded(glc_span name, char text[LONGEST_FOLDED])
{
    if (name.length > LONGEST_FOLDED)
        return name;
    for (int k = 0; k < name.length; k++)
        text[k] = (char)tolower((unsigned char)name.text[k]);
    return (glc_span){text, name.length};
}

static glc_code enter_name(glc_pool *pool, glc_name_finder *finder, int form, glc_span name,
                           int32_t index, glc_error *err)
{
    const int32_t known = finder->names[form].count;
    int32_t number;
    GLC_PASS(glc_names_enter(pool, &finder->names[form], name, &number, err));
    finder->index[form][number] = number < known ? SEVERAL : index;
    return GLC_OK;
}

static glc_code make_finder(glc_pool *pool, char *const *names, int32_t count,
                            glc_name_finder *finder, glc_error *err)
{
    char text[LONGEST_FOLDED];
    *finder =
        (glc_name_finder){.index = {GLC_NEW(pool, int32_t, count), GLC_NEW(pool, int32_t, count)},
                          .count = count,
                          .has_names = names != NULL};
    GLC_PASS(glc_pool_status(pool, err));
    for (int32_t k = 0; names && k < count; k++) {
        const glc_span name = glc_span_trim(glc_span_of(names[k]));
        GLC_PASS(enter_name(pool, finder, EXACT, name, k, err));
        GLC_PASS(enter_name(pool, finder, FOLDED, folded(name, text), k, err));
    }
    return GLC_OK;
}

/* `name` is terminated. Where the model has no names, it is an index. */
static int32_t find_name(const glc_name_finder *finder, glc_span name)
{
    char text[LONGEST_FOLDED], *end;
    if (!finder->has_names) {
        const long long index = strtoll(name.text, &end, 10);
        return glc_is_digit(*name.text) && !*end && index < finder->count ? (int32_t)index
                                                                          : UNKNOWN;
    }
    for (int form = EXACT; form <= FOLDED; form++) {
        const int32_t number =
            glc_names_find(&finder->names[form], form == EXACT ? name : folded(name, text));
        if (number >= 0)
            return finder->index[form][number];
    }
    return UNKNOWN;
}

glc_code glc_scenario_header_init(glc_scenario_header *header, const glc_family *family,
                                  glc_instance model, glc_error *err)
{
    header->model = model;
    GLC_PASS(make_finder(&header->pool, family->row_names, family->a.rows, &header->rows, err));
    return make_finder(&header->pool, family->col_names, family->a.cols, &header->cols, err);
}

/* One cell */

static const struct kind {
    const char *word;
    glc_part first, last;
} kinds[] = {{"cost", GLC_COST, GLC_COST},
             {"lower", GLC_COL_LOWER, GLC_COL_LOWER},
             {"upper", GLC_COL_UPPER, GLC_COL_UPPER},
             {"rhs", GLC_ROW_LOWER, GLC_ROW_UPPER},
             {"row_lower", GLC_ROW_LOWER, GLC_ROW_LOWER},
             {"row_upper", GLC_ROW_UPPER, GLC_ROW_UPPER},
             {0}};

static const char *const remarks[] = {"note",   "notes",   "comment",     "comments",
                                      "remark", "remarks", "description", NULL};

/* NULL unless the cell is KIND:NAME. */
static const struct kind *kind_of(glc_span cell, glc_span *name)
{
    const char *colon = strchr(cell.text, ':');
    if (!colon)
        return NULL;
    const int length = (int)(colon - cell.text);
    *name = glc_span_trim((glc_span){colon + 1, cell.length - length - 1});
    for (const struct kind *kind = kinds; kind->word; kind++)
        if (glc_is_titled(glc_span_trim((glc_span){cell.text, length}), kind->word))
            return kind;
    return NULL;
}

static bool is_for_rows(const struct kind *kind)
{
    return kind->first == GLC_ROW_LOWER || kind->first == GLC_ROW_UPPER;
}

static const glc_name_finder *finder_for(const glc_scenario_header *header, bool rows)
{
    return rows ? &header->rows : &header->cols;
}

static glc_code find_entry(const glc_scenario_header *header, bool is_row, glc_span name,
                           int32_t *index, glc_error *err)
{
    const glc_name_finder *finder = finder_for(header, is_row);
    const char *what = is_row ? "row" : "column", *hint = "";
    *index = find_name(finder, name);
    if (*index >= 0)
        return GLC_OK;
    if (*index == SEVERAL)
        return GLC_FAIL(err, GLC_BAD_INPUT, "more than one %s of the model has that name", what);
    if (!finder->has_names)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "the model's %ss have no names, so give an index below %d", what,
                        finder->count);
    if (find_name(finder_for(header, !is_row), name) != UNKNOWN)
        hint = is_row ? "; for that column, write cost:, lower: or upper:"
                      : "; for that row, write rhs:, row_lower: or row_upper:";
    else if (strpbrk(name.text, "[(") && !strpbrk(name.text, "])"))
        hint = "; a cell with a comma in it needs quotation marks";
    return GLC_FAIL(err, GLC_BAD_INPUT, "the model has no %s '%.*s'%s", what, GLC_SHOWN(name),
                    hint);
}

static glc_code choose_sides(const glc_instance *model, glc_heading *rhs, glc_error *err)
{
    const double lower = glc_bound(model->row_lower[rhs->index]);
    const double upper = glc_bound(model->row_upper[rhs->index]);
    if (isfinite(lower) && lower == upper)
        return GLC_OK;
    if (!isfinite(lower) == !isfinite(upper))
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "the row lies between %g and %g, so either side may be meant: write "
                        "row_lower: or row_upper:",
                        lower, upper);
    rhs->first = rhs->last = isfinite(lower) ? GLC_ROW_LOWER : GLC_ROW_UPPER;
    return GLC_OK;
}

static glc_code read_title(const glc_scenario_header *header, glc_span cell, glc_heading *heading,
                           glc_error *err)
{
    glc_span name;
    const struct kind *kind = kind_of(cell, &name);
    if (kind) {
        *heading = (glc_heading){GLC_VALUES, .first = kind->first, .last = kind->last};
        GLC_PASS(find_entry(header, is_for_rows(kind), name, &heading->index, err));
        return kind->first == kind->last ? GLC_OK : choose_sides(&header->model, heading, err);
    }
    const bool is_remark = *cell.text == '_' || glc_is_titled_any(cell, remarks);
    *heading = (glc_heading){.use = is_remark                     ? GLC_IGNORED
                                    : glc_is_titled(cell, "name") ? GLC_LABELS
                                                                  : GLC_UNTITLED};
    if (heading->use != GLC_UNTITLED || cell.length == 0)
        return GLC_OK;
    return GLC_FAIL(err, GLC_BAD_INPUT,
                    "a header cell is name, cost:COLUMN, lower:COLUMN, upper:COLUMN, rhs:ROW, "
                    "row_lower:ROW or row_upper:ROW, or starts with _ to be ignored");
}

static glc_code in_cell(const glc_csv_record *record, int32_t k, glc_code st, glc_error *err)
{
    if (st != GLC_OK)
        glc_add_context(err, "cell %s, '%.*s'", glc_cell_name_of(record->row, k).text,
                        GLC_SHOWN(record->cell[k]));
    return st;
}

/* The whole line */

static void complain(glc_scenario_header *header, const glc_csv_record *record)
{
    glc_error *complaint = &header->complaint;
    glc_heading heading;
    for (int32_t k = 0; k < record->filled; k++)
        if (in_cell(record, k, read_title(header, record->cell[k], &heading, complaint), complaint))
            return;
    glc_describe(complaint, "the header changes nothing: add a cell like cost:COLUMN or rhs:ROW");
}

int32_t glc_scenario_header_rate(glc_scenario_header *header, const glc_csv_record *record)
{
    int32_t known = 0, likeness = record->filled > 0;
    for (int32_t k = 0; k < record->filled; k++) {
        const glc_span cell = record->cell[k];
        glc_span name;
        const struct kind *kind = kind_of(cell, &name);
        known += kind && find_name(finder_for(header, is_for_rows(kind)), name) != UNKNOWN;
        likeness += kind || glc_is_titled(cell, "name") ? 2 : strchr(cell.text, ':') != NULL;
    }
    if (known == 0 && likeness > header->closest_likeness) {
        header->closest_likeness = likeness;
        header->closest_row = record->row;
        complain(header, record);
    }
    return known > 0 ? known + likeness : 0;
}

/* `owner` holds the number, plus 1, of the column that gives something. */
static glc_code claim(const glc_csv_record *record, int32_t k, int32_t *owner, glc_error *err)
{
    if (*owner > 0)
        return GLC_FAIL(err, GLC_BAD_INPUT, "cell %s, '%.*s', sets the same thing",
                        glc_cell_name_of(record->row, *owner - 1).text,
                        GLC_SHOWN(record->cell[*owner - 1]));
    *owner = k + 1;
    return GLC_OK;
}

/* `owners` has the label's, and then GLC_OFFSET for each index. */
static glc_code take_cell(glc_scenario_header *header, const glc_csv_record *record, int32_t k,
                          int32_t *owners, glc_error *err)
{
    glc_heading *heading = &header->heading[k];
    GLC_PASS(read_title(header, record->cell[k], heading, err));
    heading->title = glc_span_copy(&header->pool, record->cell[k]);
    if (heading->use == GLC_LABELS)
        GLC_PASS(claim(record, k, owners, err));
    for (glc_part p = heading->first; heading->use == GLC_VALUES && p <= heading->last; p++)
        GLC_PASS(claim(record, k, &owners[1 + (int64_t)heading->index * GLC_OFFSET + p], err));
    return glc_pool_status(&header->pool, err);
}

glc_code glc_scenario_header_take(glc_scenario_header *header, const glc_csv_record *record,
                                  glc_error *err)
{
    const int64_t indices = (int64_t)header->rows.count + header->cols.count;
    int32_t *owners = GLC_NEW(&header->pool, int32_t, 1 + indices * GLC_OFFSET);
    header->count = record->count;
    header->heading = GLC_NEW(&header->pool, glc_heading, record->count);
    GLC_PASS(glc_pool_status(&header->pool, err));
    for (int32_t k = 0; k < record->filled; k++)
        GLC_PASS(in_cell(record, k, take_cell(header, record, k, owners, err), err));
    return GLC_OK;
}
