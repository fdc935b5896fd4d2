#include "io/text/scenario_table.h"

#include <iconv.h>
#include <inttypes.h>

#include "io/text/lines.h"

enum { VALUES_IN_MEMORY = 1 << 20 };

typedef struct reader {
    glc_scenario_table *table;
    int32_t label_column; /* -1 if there is none */
    glc_list labels;      /* char: each terminated */
    iconv_t utf8;
    double *sum;                    /* of each column of values so far */
    int64_t fitting_row, split_row; /* the last of each, or 0 */
} reader;

static int32_t rate_header(void *context, const glc_csv_record *record)
{
    return glc_scenario_header_rate(&((reader *)context)->table->header, record);
}

static glc_code take_header(void *context, const glc_csv_record *record, glc_error *err)
{
    reader *r = context;
    glc_scenario_table *t = r->table;
    GLC_PASS(glc_scenario_header_take(&t->header, record, err));
    for (int32_t k = 0; k < t->header.count; k++) {
        t->width += t->header.heading[k].use == GLC_VALUES;
        r->label_column = t->header.heading[k].use == GLC_LABELS ? k : r->label_column;
    }
    t->capacity = 1 + VALUES_IN_MEMORY / t->width;
    t->latest = GLC_NEW(&t->pool, double, t->capacity * t->width);
    r->sum = GLC_NEW(&t->pool, double, t->width);
    return glc_pool_status(&t->pool, err);
}

/* Whether two neighbours may be one number that a comma has cut, as 1,500 or 2,5. */
static bool may_be_split(const glc_csv_record *record)
{
    for (int32_t k = 1; record->delimiter == ',' && k < record->filled; k++) {
        const glc_span left = record->cell[k - 1];
        if (left.length > 0 && left.text[strspn(left.text, "+-0123456789")] == '\0' &&
            glc_is_digit(*record->cell[k].text))
            return true;
    }
    return false;
}

/* Empty cells past the header are harmless, unless only some rows have them and a stray comma may
 * have pushed them there. */
static glc_code check_length(reader *r, const glc_csv_record *record, glc_error *err)
{
    const int32_t width = r->table->header.count;
    if (record->filled > width)
        return GLC_FAIL(
            err, GLC_BAD_INPUT, "cell %s: the row has %d cells, but the header has %d%s",
            glc_cell_name_of(record->row, record->filled - 1).text, record->filled, width,
            record->delimiter == ',' ? "; a cell with a comma in it needs quotation marks" : "");
    if (record->count == width)
        r->fitting_row = record->row;
    else if (record->count > width && may_be_split(record))
        r->split_row = record->row;
    if (r->fitting_row > 0 && r->split_row > 0)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "row %" PRId64 " has more commas than the header and row %" PRId64
                        ", so one may lie within a number; remove it",
                        r->split_row, r->fitting_row);
    return GLC_OK;
}

static glc_code take_label(reader *r, const glc_csv_record *record, glc_error *err)
{
    const int32_t k = r->label_column;
    const glc_span label = k < record->filled ? record->cell[k] : glc_span_of("");
    GLC_PASS(glc_list_extend(&r->table->pool, &r->labels, label.text, label.length + 1, 1, err));
    char *from = (char *)label.text;
    char *to = (char *)r->labels.items + r->labels.count - label.length - 1;
    size_t left = (size_t)label.length, room = left;
    if (iconv(r->utf8, &from, &left, &to, &room) != (size_t)-1)
        return GLC_OK;
    return GLC_FAIL(err, GLC_BAD_INPUT, "cell %s: the name is not in UTF-8; save as \"CSV UTF-8\"",
                    glc_cell_name_of(record->row, k).text);
}

static glc_code read_value(const glc_heading *heading, const glc_csv_record *record, int32_t k,
                           double *value, glc_error *err)
{
    glc_code st = glc_csv_number(record, k, value, err);
    if (st == GLC_OK && heading->first == GLC_COST && isinf(*value))
        st = GLC_FAIL(err, GLC_BAD_INPUT, "a cost must be finite");
    if (st != GLC_OK)
        glc_add_context(err, "cell %s, under '%.100s'", glc_cell_name_of(record->row, k).text,
                        heading->title);
    return st;
}

static glc_code read_values(const glc_scenario_header *header, const glc_csv_record *record,
                            double *value, glc_error *err)
{
    for (int32_t k = 0; k < header->count; k++) {
        const glc_heading *heading = &header->heading[k];
        const bool is_empty = k >= record->filled || record->cell[k].length == 0;
        if (heading->use == GLC_VALUES && is_empty)
            *value++ = NAN;
        else if (heading->use == GLC_VALUES)
            GLC_PASS(read_value(heading, record, k, value++, err));
        else if (heading->use == GLC_UNTITLED && !is_empty)
            return GLC_FAIL(err, GLC_BAD_INPUT,
                            "cell %s holds '%.*s', but its column has no header; one that starts "
                            "with _ has it ignored",
                            glc_cell_name_of(record->row, k).text, GLC_SHOWN(record->cell[k]));
    }
    return GLC_OK;
}

static glc_code refuse_total(reader *r, const glc_csv_record *record, const double *value,
                             glc_error *err)
{
    static const char *const totals[] = {"total", "totals", "sum", "grand_total", NULL};
    const int32_t k = r->label_column;
    bool is_total =
        r->table->count > 1 && k < record->filled && glc_is_titled_any(record->cell[k], totals);
    for (int32_t c = 0; c < r->table->width; c++) {
        if (isnan(value[c]))
            continue;
        is_total = is_total && fabs(value[c] - r->sum[c]) <= 1e-3 * fabs(value[c]);
        r->sum[c] += value[c];
    }
    if (!is_total)
        return GLC_OK;
    return GLC_FAIL(
        err, GLC_BAD_INPUT,
        "cell %s: the row adds up those above it; remove it, or give the scenario another name",
        glc_cell_name_of(record->row, k).text);
}

static glc_code take_row(void *context, const glc_csv_record *record, glc_error *err)
{
    reader *r = context;
    glc_scenario_table *t = r->table;
    GLC_PASS(check_length(r, record, err));
    if (t->count - t->spilled == t->capacity) {
        GLC_PASS(glc_scratch_write(&t->file, t->spilled * t->width, t->capacity * t->width,
                                   t->latest, err));
        t->spilled = t->count;
    }
    double *values = t->latest + (t->count - t->spilled) * t->width;
    GLC_PASS(read_values(&t->header, record, values, err));
    if (r->label_column >= 0) {
        GLC_PASS(refuse_total(r, record, values, err));
        GLC_PASS(take_label(r, record, err));
    }
    t->count++;
    return GLC_OK;
}

static glc_code list_labels(const reader *r, glc_error *err)
{
    glc_scenario_table *t = r->table;
    char *label = r->labels.items;
    t->labels = GLC_NEW(&t->pool, char *, t->count);
    GLC_PASS(glc_pool_status(&t->pool, err));
    for (int64_t i = 0; i < t->count; i++, label += strlen(label) + 1)
        t->labels[i] = label;
    return GLC_OK;
}

static glc_code explain_emptiness(const char *path, const glc_scenario_header *header,
                                  glc_error *err)
{
    if (header->heading)
        return GLC_FAIL(err, GLC_BAD_INPUT, "%s: there are no rows under the header", path);
    glc_describe(err, "%s", header->closest_row ? header->complaint.message : "there is no header");
    glc_lines_locate(err, path, header->closest_row);
    return GLC_BAD_INPUT;
}

glc_code glc_scenario_table_read(const char *path, glc_scenario_table *table, glc_error *err)
{
    reader r = {.table = table, .label_column = -1, .utf8 = iconv_open("UTF-8", "UTF-8")};
    if ((intptr_t)r.utf8 == -1)
        return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory");
    const glc_code st =
        glc_csv_read(path, &(glc_csv_reader){rate_header, take_header, take_row}, &r, err);
    iconv_close(r.utf8);
    GLC_PASS(st);
    if (table->count == 0)
        return explain_emptiness(path, &table->header, err);
    return r.label_column < 0 ? GLC_OK : list_labels(&r, err);
}

glc_code glc_scenario_table_rows(glc_scenario_table *table, int64_t first, int64_t count,
                                 double *values, glc_error *err)
{
    const int64_t width = table->width, ahead = table->spilled - first;
    const int64_t filed = ahead < 0 ? 0 : ahead < count ? ahead : count;
    if (filed > 0)
        GLC_PASS(glc_scratch_read(&table->file, first * width, filed * width, values, err));
    if (filed < count)
        memcpy(values + filed * width, table->latest + (filed - ahead) * width,
               sizeof *values * (size_t)((count - filed) * width));
    return GLC_OK;
}

void glc_scenario_table_release(glc_scenario_table *table)
{
    glc_scratch_release(&table->file);
    glc_pool_release(&table->header.pool);
    glc_pool_release(&table->pool);
}
