/* The sections on where the time went and on the ranks, from the summary that a file records. */
#include "sections.h"

enum { MOST_RANKS_LISTED = 64, LEAST_RANKS_PLOTTED = 17 };

/* 0 unless it is a plausible time or count. */
static double amount(const json_t *object, const char *key)
{
    const double value = json_number_value(json_object_get(object, key));
    return value > 0 && value < 1e18 ? value : 0;
}

static const char *word(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static double sum_of(const json_t *list, const char *key)
{
    double sum = 0;
    for (size_t k = 0; k < json_array_size(list); k++)
        sum += amount(json_array_get(list, k), key);
    return sum;
}

static void time_cells(FILE *page, double seconds, double whole)
{
    bar_cell(page, seconds / whole);
    fprintf(page, "<td class=\"number\">%s</td>", duration(seconds).text);
}

/* Time */

static void print_phases(FILE *page, const json_t *summary)
{
    static const char *const names[] = {"Reading and opening", "Presolving and setting up",
                                        "Learning", "Solving and checking"};
    enum { PHASES = sizeof names / sizeof *names };
    const json_t *families = json_object_get(summary, "families");
    const double seconds[PHASES] = {
        amount(summary, "reading_seconds"), sum_of(families, "setup_seconds"),
        sum_of(families, "learning_seconds"), sum_of(families, "solving_seconds")};
    double whole = 0;
    for (int k = 0; k < PHASES; k++)
        whole += seconds[k];
    fputs("<div>", page);
    begin_table(page, (const char *[]){"Phase", "", "#Time", "#Share", NULL});
    for (int k = 0; k < PHASES; k++) {
        fprintf(page, "<tr><td>%s</td>", names[k]);
        time_cells(page, seconds[k], whole);
        share_cell(page, seconds[k] / whole);
        fputs("</tr>\n", page);
    }
    end_table(page, 0);
    fputs(json_array_size(families) > 1
              ? "<p>Families that ran side by side are added up.</p></div>"
              : "</div>",
          page);
}

/* The position of the slowest family that is not before `after` in that order. */
static size_t next_slowest(const json_t *families, size_t after)
{
    const size_t count = json_array_size(families);
    const double limit =
        after < count ? amount(json_array_get(families, after), "seconds") : INFINITY;
    size_t next = count;
    double most = -1;
    for (size_t k = 0; k < count; k++) {
        const double seconds = amount(json_array_get(families, k), "seconds");
        if (seconds > most && (seconds < limit || (seconds == limit && k > after))) {
            most = seconds;
            next = k;
        }
    }
    return next;
}

static void print_slowest(FILE *page, const json_t *families)
{
    const size_t most = 10, count = json_array_size(families);
    const double whole = sum_of(families, "seconds");
    fputs("<div>", page);
    begin_table(page, (const char *[]){"Family", "Method", "", "#Time", NULL});
    for (size_t shown = 0, k = count; shown < count && shown < most; shown++) {
        k = next_slowest(families, k);
        const json_t *family = json_array_get(families, k);
        fputs("<tr>", page);
        name_cell(page, word(family, "name"));
        name_cell(page, word(family, "method"));
        time_cells(page, amount(family, "seconds"), whole);
        fputs("</tr>\n", page);
    }
    end_table(page, (int64_t)count - (int64_t)most);
    fputs("</div>", page);
}

static void print_time(FILE *page, const json_t *summary)
{
    const double rate = amount(summary, "instances_per_second"),
                 resumed = amount(summary, "resumed");
    begin_section(page, "time", "Where the time went", NULL);
    fprintf(page, "<p>%s up to the last write, at %.*f instances a second.",
            duration(amount(summary, "seconds")).text, rate < 10 ? 2 : 0, rate);
    if (resumed > 0)
        fprintf(page, " That is the last run alone: earlier ones had saved %.0f instances.",
                resumed);
    fputs("</p><div class=\"pair\">\n", page);
    print_phases(page, summary);
    print_slowest(page, json_object_get(summary, "families"));
    fputs("</div>\n", page);
    end_section(page);
}

/* Ranks */

static extent gather_ranks(const json_t *ranks, const char *key, spans *s)
{
    extent range = NO_EXTENT;
    init_spans(s, (int64_t)json_array_size(ranks));
    for (size_t k = 0; k < json_array_size(ranks); k++) {
        add_to_spans(s, (int64_t)k, amount(json_array_get(ranks, k), key));
        widen(&range, amount(json_array_get(ranks, k), key));
    }
    return range;
}

static void print_rank(FILE *page, size_t k, const json_t *rank, double most_instances,
                       double most_seconds)
{
    fprintf(page, "<tr><td>%zu</td>", k);
    name_cell(page, word(rank, "host"));
    name_cell(page, word(rank, "device"));
    count_cell(page, (int64_t)amount(rank, "threads"));
    bar_cell(page, amount(rank, "instances") / most_instances);
    count_cell(page, (int64_t)amount(rank, "instances"));
    time_cells(page, amount(rank, "seconds"), most_seconds);
    fputs("</tr>\n", page);
}

static void print_ranks(FILE *page, const json_t *ranks)
{
    const size_t count = json_array_size(ranks);
    spans instances, seconds;
    const extent solved = gather_ranks(ranks, "instances", &instances);
    const extent busy = gather_ranks(ranks, "seconds", &seconds);
    begin_section(page, "ranks", "Balance across ranks",
                  count > 1 ? NULL : "One process did all the work.");
    if (count > 1)
        fprintf(page,
                "<p>%zu ranks solved from %.0f to %.0f instances each. On average they worked for "
                "%s of the time that the last to finish took.</p>\n",
                count, solved.low, solved.high,
                percentage(sum_of(ranks, "seconds") / (double)count / busy.high).text);
    if (count >= LEAST_RANKS_PLOTTED) {
        fputs("<div class=\"pair\">\n", page);
        draw_spans(page, "Instances solved", "rank", &instances);
        draw_spans(page, "Seconds of work", "rank", &seconds);
        fputs("</div>\n", page);
    }
    begin_table(page, (const char *[]){"Rank", "Host", "Device", "#Threads", "", "#Instances", "",
                                       "#Time", NULL});
    for (size_t k = 0; k < count && k < MOST_RANKS_LISTED; k++)
        print_rank(page, k, json_array_get(ranks, k), solved.high, busy.high);
    end_table(page, (int64_t)count - MOST_RANKS_LISTED);
    end_section(page);
}

void print_run_sections(FILE *page, const char *summary)
{
    json_t *parsed = summary ? json_loads(summary, 0, NULL) : NULL;
    if (parsed) {
        print_time(page, parsed);
        print_ranks(page, json_object_get(parsed, "ranks"));
    } else {
        begin_section(page, "time", "Where the time went",
                      "The file records neither times nor ranks.");
        end_section(page);
    }
    json_decref(parsed);
}
