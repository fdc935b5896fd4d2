/* The sections on a results file's instances. */
#include "sections.h"

static const char *const work_names[KINDS_OF_WORK] = {"iterations", "Newton steps", "pivots"};

static const char *status_word(glc_status status)
{
    return status ? glc_status_name(status) : "unknown";
}

static void print_status(FILE *page, glc_status status)
{
    fprintf(page, "<span class=\"status %s\">%s</span>", status_word(status), status_word(status));
}

/* Statuses */

static void print_tile(FILE *page, const tally *totals, glc_status status)
{
    const int64_t count = totals->by_status[status];
    fputs(count > 0 ? "<div>" : "<div class=\"none\">", page);
    print_status(page, status);
    fputs("<b>", page);
    print_count(page, count);
    fprintf(page, "</b><small>%s</small></div>\n",
            percentage((double)count / (double)totals->instances).text);
}

static void print_verdict(FILE *page, const survey *s)
{
    const tally *totals = &s->totals;
    fputs("<p>", page);
    print_count(page, totals->instances);
    fprintf(page, " instance%s", plural(totals->instances));
    if (s->families > 1)
        fprintf(page, " of %d families", s->families);
    fputs(all_proven(totals) ? ", stored with proof." : ", not all stored with proof.", page);
    if (!isnan(totals->worst_error))
        fprintf(page, " The worst error of an optimal one is %.2g.", totals->worst_error);
    if (!isnan(median_error(totals)))
        fprintf(page, " The median error is about %.2g.", median_error(totals));
    fputs("</p>\n", page);
}

static void print_statuses(FILE *page, const survey *s)
{
    const tally *totals = &s->totals;
    begin_section(page, "statuses", "Statuses", NULL);
    print_verdict(page, s);
    fputs("<div class=\"tiles\">\n", page);
    for (glc_status status = GLC_OPTIMAL; status <= GLC_INVALID; status++)
        print_tile(page, totals, status);
    if (totals->by_status[0] > 0)
        print_tile(page, totals, 0);
    fputs("</div><div class=\"stack\">", page);
    for (glc_status status = 0; status <= GLC_INVALID; status++)
        if (totals->by_status[status] > 0)
            fprintf(page, "<i class=\"%s\" style=\"flex:%.0f\"></i>", status_word(status),
                    (double)totals->by_status[status]);
    fputs("</div>\n", page);
    end_section(page);
}

static void print_families(FILE *page, const survey *s)
{
    begin_section(page, "families", "Families", NULL);
    begin_table(page, (const char *[]){"Family", "#Optimal", "#Infeasible", "#Unbounded",
                                       "#Unproven", "#Invalid", "#Lowest objective",
                                       "#Highest objective", "#Worst error", NULL});
    for (int k = 0; k < s->families && k < MOST_LISTED; k++) {
        const listed_family *family = &s->family[k];
        fputs("<tr>", page);
        name_cell(page, family->name);
        for (glc_status status = GLC_OPTIMAL; status <= GLC_INVALID; status++)
            count_cell(page, family->totals.by_status[status]);
        number_cell(page, 8, is_empty(family->objectives) ? NAN : family->objectives.low);
        number_cell(page, 8, is_empty(family->objectives) ? NAN : family->objectives.high);
        number_cell(page, 2, family->totals.worst_error);
        fputs("</tr>\n", page);
    }
    end_table(page, s->families - MOST_LISTED);
    end_section(page);
}

/* Plots */

static void print_extreme(FILE *page, const char *which, const listed_instance *found)
{
    fprintf(page, "The %s is %.8g, of ", which, found->objective);
    print_item(page, "instance", found->instance);
    fputs(". ", page);
}

static void print_objectives(FILE *page, const survey *s)
{
    const bool has_any = s->lowest.status == GLC_OPTIMAL && s->highest.status == GLC_OPTIMAL;
    const spans *in_order = &s->objectives_in_order;
    begin_section(page, "objectives", "Objectives", has_any ? NULL : "No instance is optimal.");
    if (has_any) {
        fputs("<p>", page);
        print_extreme(page, "lowest", &s->lowest);
        print_extreme(page, "highest", &s->highest);
        fputs("</p><div class=\"pair\">\n", page);
        draw_histogram(page, "Optimal instances by objective", "objective", &s->objectives, NAN);
        draw_spans(page,
                   in_order->count < in_order->length ? "Range of objectives along the batch"
                                                      : "Objective of each instance",
                   "instance", in_order);
        fputs("</div>\n", page);
    }
    end_section(page);
}

static void print_effort(FILE *page, const survey *s, double tolerance)
{
    const tally *totals = &s->totals;
    begin_section(page, "effort", "Errors and iterations", NULL);
    fputs("<p>On average", page);
    for (int k = 0; k < KINDS_OF_WORK; k++)
        fprintf(page, "%s %.*f %s",
                k == 0   ? ""
                : k == 1 ? ","
                         : " and",
                totals->work[k] > 0, (double)totals->work[k] / fmax((double)totals->instances, 1),
                work_names[k]);
    fputs(" an instance. The leftmost errors include those of 0.</p><div class=\"pair\">\n", page);
    draw_histogram(page, "Instances by error", "error", &s->errors, tolerance);
    for (int k = 0; k < KINDS_OF_WORK; k++) {
        char title[64];
        snprintf(title, sizeof title, "Instances by %s", work_names[k]);
        if (totals->work[k] > 0)
            draw_histogram(page, title, work_names[k], &s->work[k], NAN);
    }
    fputs("</div>\n", page);
    end_section(page);
}

/* Instances */

static void print_instances(FILE *page, const char *id, const char *title,
                            const instance_list *list, int64_t total)
{
    begin_section(page, id, title, NULL);
    begin_table(page, (const char *[]){"Instance", "Status", "#Objective", "#Error", "#Iterations",
                                       "#Newton steps", "#Pivots", NULL});
    for (const listed_instance *found = list->entry; found < list->entry + list->count; found++) {
        fputs("<tr><td>", page);
        print_item(page, "instance", found->instance);
        fputs("</td><td>", page);
        print_status(page, found->status);
        fputs("</td>", page);
        number_cell(page, 8, found->objective);
        number_cell(page, 2, found->error);
        for (int k = 0; k < KINDS_OF_WORK; k++)
            number_cell(page, 12, found->work[k]);
        fputs("</tr>\n", page);
    }
    end_table(page, total - list->count);
    end_section(page);
}

void print_results_page(FILE *page, const glc_results_file *file, const survey *s)
{
    const int64_t *count = s->totals.by_status;
    const bool lists_all = s->first.count == s->totals.instances;
    begin_page(page, file->path, "results");
    print_statuses(page, s);
    if (s->without_proof.count > 0)
        print_instances(page, "without-proof", "Instances without proof", &s->without_proof,
                        count[0] + count[GLC_UNPROVEN] + count[GLC_INVALID]);
    if (s->families > 1)
        print_families(page, s);
    print_objectives(page, s);
    if (lists_all)
        print_instances(page, "instances", "Instances", &s->first, s->totals.instances);
    print_row_sections(page, s);
    print_effort(page, s, file->tolerance);
    print_run_sections(page, glc_annotation_text(file->annotations, GLC_SUMMARY_ATTRIBUTE));
    if (!lists_all)
        print_instances(page, "instances", "The first instances", &s->first, s->totals.instances);
    begin_section(page, "options", "How the file was made", NULL);
    print_annotations(page, file->annotations);
    end_section(page);
    end_page(page);
}
