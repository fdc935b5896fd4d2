/* The sections on the rows that bind, and on those behind infeasibility. */
#include <inttypes.h>

#include "sections.h"

void print_item(FILE *page, const char *noun, item what)
{
    if (*what.family) {
        fputs("<small>", page);
        print_name(page, what.family);
        fputs(" / </small>", page);
    }
    if (what.name && *what.name)
        print_name(page, what.name);
    else
        fprintf(page, "%s %" PRId64, noun, what.index);
}

static void print_ranking(FILE *page, const char *title, const ranking *list)
{
    if (list->count == 0)
        return;
    const bool has_duals = !isnan(list->row[0].weight);
    fprintf(page, "<div><h3>%s</h3>", title);
    begin_table(page, (const char *[]){"Row", "", "#Share", "#Instances",
                                       has_duals ? "#Mean |dual|" : NULL, NULL});
    for (const ranked_row *ranked = list->row; ranked < list->row + list->count; ranked++) {
        const double share = (double)ranked->count / (double)ranked->out_of;
        fputs("<tr><td>", page);
        print_item(page, "row", ranked->row);
        fputs("</td>", page);
        bar_cell(page, share);
        share_cell(page, share);
        count_cell(page, ranked->count);
        if (has_duals)
            number_cell(page, 4, ranked->weight);
        fputs("</tr>\n", page);
    }
    end_table(page, list->offered - list->count);
    fputs("</div>\n", page);
}

static void print_binding(FILE *page, const row_survey *rows)
{
    begin_section(
        page, "binding", "Rows that bind most often",
        rows->inequalities.count + rows->equalities.count == 0
            ? "No row was seen to bind."
            : "A row binds in an optimal instance if its dual is not 0, so that moving its "
              "bound moves the objective.");
    fputs("<div class=\"pair\">\n", page);
    print_ranking(page, "Inequalities", &rows->inequalities);
    print_ranking(page, "Equalities", &rows->equalities);
    fputs("</div>\n", page);
    if (rows->is_partial)
        fputs("<p>The duals were trimmed, and the counts that the file holds in their place leave "
              "out some instances, such as those solved before a stop.</p>\n",
              page);
    end_section(page);
}

static void print_conflict_rows(FILE *page, const ranking *rows)
{
    if (rows->count == 0)
        fputs("None: a lower bound exceeds its upper bound.", page);
    for (const ranked_row *ranked = rows->row; ranked < rows->row + rows->count; ranked++) {
        fputs("<code>", page);
        print_item(page, "row", (item){"", ranked->row.name, ranked->row.index});
        fputs(ranked->weight > 0 ? " ≥</code> " : " ≤</code> ", page);
    }
    if (rows->offered > rows->count)
        fprintf(page, "<small>and %" PRId64 " more</small>", rows->offered - rows->count);
}

static void print_conflict(FILE *page, const conflict *c)
{
    fputs("<tr>", page);
    count_cell(page, c->instances);
    fputs("<td>", page);
    for (int k = 0; k < c->instances && k < MOST_EXAMPLES; k++) {
        const item example = c->example[k];
        fputs(k > 0 ? ", " : "", page);
        print_item(page, "instance",
                   (item){k > 0 ? "" : example.family, example.name, example.index});
    }
    fputs(c->instances > MOST_EXAMPLES ? ", …</td><td class=\"rows\">" : "</td><td class=\"rows\">",
          page);
    print_conflict_rows(page, &c->rows);
    fputs("</td></tr>\n", page);
}

static void print_conflicts(FILE *page, const row_survey *rows)
{
    bool is_printed[MOST_CONFLICTS] = {0};
    begin_table(page, (const char *[]){"#Instances", "Which", "Rows", NULL});
    for (int printed = 0; printed < rows->conflicts; printed++) {
        int largest = -1;
        for (int k = 0; k < rows->conflicts; k++)
            if (!is_printed[k] &&
                (largest < 0 || rows->conflict[k].instances > rows->conflict[largest].instances))
                largest = k;
        is_printed[largest] = true;
        print_conflict(page, &rows->conflict[largest]);
    }
    end_table(page, rows->unlisted);
}

void print_row_sections(FILE *page, const survey *s)
{
    const int64_t infeasible = s->totals.by_status[GLC_INFEASIBLE];
    print_binding(page, &s->rows);
    begin_section(
        page, "infeasibility", "Rows behind each infeasibility",
        infeasible == 0
            ? "No instance is infeasible."
            : "The rows of each line cannot all hold within the columns' bounds. They come "
              "by weight in the Farkas ray, with ≥ for a lower bound and ≤ for an upper one.");
    if (infeasible > 0)
        print_conflicts(page, &s->rows);
    if (s->rows.conflicts > 1 && s->rows.in_rays.count > 0) {
        fputs("<div class=\"infeasible below\">\n", page);
        print_ranking(page, "Rows in most of these proofs", &s->rows.in_rays);
        fputs("</div>\n", page);
    }
    end_section(page);
}
