#include "io/text/results_table.h"

#include <csv.h>
#include <math.h>

#include "base/format.h"
#include "io/hdf5/labels.h"

enum { BLOCK_VALUES = 1 << 17 };

/* An entry of the stored x or y, and the title that it goes under. */
typedef struct cell {
    glc_field field;
    int32_t entry, title;
} cell;

typedef struct glc_table_plan {
    glc_labels labels;
    glc_list cells;
} plan;

/* "x:NAME", or "x:7" without names. A name that the family has used already gets "#7" added. */
static glc_code add_cell(glc_results_table *t, plan *p, glc_names *used, cell c, int32_t index,
                         char *const *names, glc_error *err)
{
    const char *prefix = glc_field_name(c.field);
    const char *title = names ? glc_format_text(&t->pool, "%s:%s", prefix, names[index])
                              : glc_format_text(&t->pool, "%s:%d", prefix, index);
    while (title && glc_names_find(used, glc_span_of(title)) >= 0)
        title = glc_format_text(&t->pool, "%s#%d", title, index);
    if (!title)
        return glc_pool_status(&t->pool, err);
    GLC_PASS(glc_names_enter(&t->pool, used, glc_span_of(title), &c.title, err));
    GLC_PASS(glc_names_enter(&t->pool, &t->titles, glc_span_of(title), &c.title, err));
    return GLC_APPEND(&t->pool, &p->cells, c, err);
}

/* Names and indices are those of the model, of whose entries the file may hold only some. */
static glc_code plan_vector(glc_results_table *t, const glc_stored *stored, glc_field field,
                            plan *p, glc_error *err)
{
    const char *which = t->keep[field - GLC_FIELD_X];
    const glc_selection kept = glc_kept_of(&stored->trimming, field).entries;
    glc_labels names;
    glc_selection wanted = kept;
    glc_names used = {0};
    int32_t length = 0;
    for (int32_t k = 0; k < kept.count; k++)
        length = glc_selected(&kept, k) >= length ? glc_selected(&kept, k) + 1 : length;
    GLC_PASS(glc_labels_read(t->file->path, stored->name,
                             field == GLC_FIELD_X ? "col_names" : "row_names", &t->pool, &names,
                             err));
    if (names.text && names.count < length)
        return GLC_FAIL(err, GLC_BAD_INPUT, "there are too few names for %d entries", length);
    if (strcmp(which, "all") != 0)
        GLC_PASS(glc_selection_parse(&t->pool, which, names.text ? names.count : length, names.text,
                                     &wanted, err));
    for (int32_t k = 0, entry = 0; k < wanted.count; k++) {
        const int32_t index = glc_selected(&wanted, k);
        while (entry < kept.count && glc_selected(&kept, entry) != index)
            entry++;
        if (entry == kept.count)
            return GLC_FAIL(err, GLC_BAD_INPUT, "solve did not keep entry %d%s%s", index,
                            names.text ? ", " : "", names.text ? names.text[index] : "");
        GLC_PASS(add_cell(t, p, &used, (cell){field, entry, 0}, index, names.text, err));
    }
    return GLC_OK;
}

static glc_code plan_family(glc_results_table *t, const glc_stored *stored, plan *p, glc_error *err)
{
    GLC_PASS(glc_labels_read(t->file->path, stored->name, "names", &t->pool, &p->labels, err));
    if (p->labels.text && p->labels.count != stored->count)
        return GLC_FAIL(err, GLC_BAD_INPUT, "%s: 'names' needs one entry for each instance",
                        t->file->path);
    t->instances += stored->count;
    t->has_labels = t->has_labels || p->labels.text;
    t->has_families = t->has_families || *stored->name;
    for (glc_field field = GLC_FIELD_X; field <= GLC_FIELD_Y; field++) {
        const glc_code st = plan_vector(t, stored, field, p, err);
        if (st != GLC_OK) {
            glc_add_context(err, "%s: --keep-%s", *stored->name ? stored->name : t->file->path,
                            glc_field_name(field));
            return st;
        }
    }
    return GLC_OK;
}

glc_code glc_results_table_plan(glc_results_table *table, glc_error *err)
{
    table->plan = GLC_NEW(&table->pool, plan, table->file->count);
    GLC_PASS(glc_pool_status(&table->pool, err));
    for (int k = 0; k < table->file->count; k++) {
        __attribute__((cleanup(glc_stored_close))) glc_stored stored = {0};
        GLC_PASS(glc_stored_open(table->file, table->file->name[k], &stored, err));
        GLC_PASS(plan_family(table, &stored, &table->plan[k], err));
    }
    return GLC_OK;
}

/* An apostrophe keeps a spreadsheet from taking the text for a formula. */
static void print_text(glc_printer *out, const char *text, glc_pool *pool)
{
    const char first = text[strspn(text, " ")];
    const char *safe =
        first && strchr("=+-@\t\r\n", first) ? glc_format_text(pool, "'%s", text) : text;
    const size_t size = safe ? csv_write(NULL, 0, safe, strlen(safe)) : 0;
    char *quoted = GLC_NEW(pool, char, (int64_t)size);
    if (safe && quoted)
        glc_print_span(out, (glc_span){quoted, (int)csv_write(quoted, size, safe, strlen(safe))});
}

static void print_value(glc_printer *out, double value, bool rounded)
{
    glc_print(out, ",");
    if (rounded && !isnan(value))
        glc_print_float(out, (float)value);
    else if (!isnan(value))
        glc_print_number(out, value);
}

static void print_header(glc_results_table *t, glc_printer *out)
{
    glc_print(out, t->has_families ? "family,instance" : "instance");
    glc_print(out, t->has_labels ? ",name" : "");
    for (glc_field f = 0; f < GLC_FIELD_X; f++) {
        glc_print(out, ",");
        glc_print(out, glc_field_name(f));
    }
    for (int32_t k = 0; k < t->titles.count; k++) {
        glc_print(out, ",");
        print_text(out, glc_name(&t->titles, k), &t->pool);
    }
    glc_print_line(out, "");
}

/* `under` has each title's cell in this family, or NULL. */
static void print_row(const glc_results_table *t, const glc_stored *stored, char *const *labels,
                      const cell *const *under, glc_stored_block *block, int64_t i,
                      glc_printer *out)
{
    const double status = block->field[GLC_FIELD_STATUS][i];
    if (t->has_families) {
        print_text(out, stored->name, &block->pool);
        glc_print(out, ",");
    }
    glc_print_number(out, (double)(block->first + i));
    glc_print(out, t->has_labels ? "," : "");
    if (labels)
        print_text(out, labels[block->first + i], &block->pool);
    glc_print(out, ",");
    if (status >= GLC_OPTIMAL && status <= GLC_INVALID)
        glc_print(out, glc_status_name((glc_status)status));
    for (glc_field f = GLC_FIELD_STATUS + 1; f < GLC_FIELD_X; f++)
        print_value(out, block->field[f][i], false);
    for (int32_t k = 0; k < t->titles.count; k++) {
        const cell *c = under[k];
        const glc_kept kept = glc_kept_of(&stored->trimming, c ? c->field : GLC_FIELD_X);
        print_value(out, c ? block->field[c->field][i * kept.entries.count + c->entry] : NAN,
                    kept.rounded);
    }
    glc_print_line(out, "");
}

static glc_code print_family(const glc_results_table *t, int family, glc_printer *out,
                             glc_error *err)
{
    glc_code st = GLC_OK;
    glc_stored stored = {0};
    glc_stored_block block = {0};
    const glc_list *cells = &t->plan[family].cells;
    GLC_TRY(glc_stored_open(t->file, t->file->name[family], &stored, err));
    const int64_t width =
        (int64_t)GLC_FIELDS + stored.trimming.x.entries.count + stored.trimming.y.entries.count;
    const cell **under = GLC_NEW(&stored.pool, const cell *, t->titles.count);
    GLC_TRY(glc_pool_status(&stored.pool, err));
    for (int32_t k = 0; k < cells->count; k++) {
        const cell *c = (const cell *)cells->items + k;
        under[c->title] = c;
    }
    for (int64_t first = 0; first < stored.count && !out->failure; first += block.count) {
        GLC_TRY(glc_stored_read(&stored, first, 1 + BLOCK_VALUES / width, &block, err));
        if (cells->count > 0)
            GLC_TRY(glc_stored_read_points(&stored, &block, err));
        for (int64_t i = 0; i < block.count; i++)
            print_row(t, &stored, t->plan[family].labels.text, under, &block, i, out);
        GLC_TRY(glc_pool_status(&block.pool, err));
    }
done:
    glc_pool_release(&block.pool);
    glc_stored_close(&stored);
    return st;
}

glc_code glc_results_table_print(glc_results_table *table, glc_printer *out, glc_error *err)
{
    print_header(table, out);
    for (int k = 0; k < table->file->count; k++)
        GLC_PASS(print_family(table, k, out, err));
    return glc_pool_status(&table->pool, err);
}
