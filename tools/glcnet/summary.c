#include "summary.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_IN_FULL = 3, MOST_IN_TABLE = 100, MOST_NAMED = 20 };

family_facts facts_of(const glc_input *input)
{
    const glc_family *family = input->family;
    return (family_facts){
        input->name,    input->path,   input->note, family->count, glc_nonzeros(&family->a),
        family->a.rows, family->a.cols};
}

void print_family(const family_facts *family)
{
    printf("%s: %" PRId64 " instance%s with %d row%s, %d column%s and %" PRId64 " nonzero%s\n",
           family->name, family->instances, plural(family->instances), family->rows,
           plural(family->rows), family->cols, plural(family->cols), family->nonzeros,
           plural(family->nonzeros));
    if (*family->note)
        print_fact("note", "%s", family->note);
}

json_t *family_json(const family_facts *family)
{
    return json_pack("{so so so sI si si sI}", "name", text_json(family->name), "file",
                     text_json(family->path), "note", text_json(family->note), "instances",
                     (json_int_t)family->instances, "rows", family->rows, "columns", family->cols,
                     "nonzeros", (json_int_t)family->nonzeros);
}

static void print_time(int64_t instances, double seconds)
{
    const double rate = (double)instances / seconds;
    if (instances <= 1)
        print_fact("time", "%.3f s", seconds);
    else
        print_fact("time", "%.3f s, %.*f instances per second", seconds, rate < 10 ? 2 : 0, rate);
}

static void print_learning(const glc_run_facts *facts)
{
    const glc_learning_facts *learning = &facts->learning;
    char source[64] = "a model";
    if (learning->lessons > 0)
        snprintf(source, sizeof source, "%d lesson%s", learning->lessons,
                 plural(learning->lessons));
    print_fact(
        "learned", "%s: a sample of %d, %d regime%s, a core of %d variable%s that %.1f%% fitted",
        source, learning->sample, learning->regimes, plural(learning->regimes), learning->core,
        plural(learning->core), 100 * (double)learning->fitted / (double)learning->guided);
    print_fact("time spent", "%.3f s setting up, %.3f s learning, %.3f s solving",
               facts->setup_seconds, facts->learning_seconds, facts->solving_seconds);
}

static const char *model_note(const summary *all, const family_run *run)
{
    const bool is_unserved = all->model && !run->model && !all->has_network;
    return is_unserved ? "the model file holds nothing for this matrix" : "";
}

static void print_run(const family_run *run)
{
    const glc_run_facts *facts = &run->facts;
    char form[64] = "";
    print_family(&run->family);
    print_tally(&run->totals);
    if (run->solved == 0)
        return;
    if (facts->step_flops > 0)
        snprintf(form, sizeof form, ", %s projector, %s precision", facts->projector,
                 facts->precision);
    print_fact("method", "%s, on %d row%s and %d column%s after presolve", facts->method,
               facts->reduced_rows, plural(facts->reduced_rows), facts->reduced_cols,
               plural(facts->reduced_cols));
    print_fact("ran on", "%s, %d thread%s%s", facts->device, facts->threads, plural(facts->threads),
               form);
    if (*facts->device_note.message)
        print_fact("note", "%s", facts->device_note.message);
    if (facts->learning.guided > 0)
        print_learning(facts);
}

static void print_in_full(const summary *all)
{
    for (const family_run *run = all->run; run < all->run + all->count; run++) {
        print_run(run);
        if (*model_note(all, run))
            print_fact("note", "%s", model_note(all, run));
        if (all->count > 1)
            print_time(run->solved, run->seconds);
    }
}

/* "optimal" and its objective for one instance, and "98 optimal, 2 infeasible" for several. */
static void print_outcome(const tally *totals)
{
    const char *separator = "";
    for (glc_status status = GLC_OPTIMAL; status <= GLC_INVALID; status++) {
        if (totals->by_status[status] == 0)
            continue;
        if (totals->instances > 1)
            printf("%s%" PRId64 " ", separator, totals->by_status[status]);
        fputs(glc_status_name(status), stdout);
        separator = ", ";
    }
    if (totals->instances == 1 && !isnan(totals->objective))
        printf(" at %.10g", totals->objective);
    putchar('\n');
}

static void print_table(const summary *all)
{
    const int shown = all->count < MOST_IN_TABLE ? all->count : MOST_IN_TABLE;
    int width = (int)strlen("family");
    for (int k = 0; k < shown; k++)
        if ((int)strlen(all->run[k].family.name) > width)
            width = (int)strlen(all->run[k].family.name);
    printf("%-*s %8s %8s %9s %8s  %s\n", width, "family", "rows", "columns", "nonzeros", "seconds",
           "outcome");
    for (const family_run *run = all->run; run < all->run + shown; run++) {
        printf("%-*s %8d %8d %9" PRId64 " %8.3f  ", width, run->family.name, run->family.rows,
               run->family.cols, run->family.nonzeros, run->seconds);
        print_outcome(&run->totals);
    }
    if (shown < all->count)
        printf("and %d more, which --json lists\n", all->count - shown);
}

static void print_rest(int count)
{
    if (count > MOST_NAMED)
        printf("  and %d more, which --json lists\n", count - MOST_NAMED);
}

static void print_notes(const summary *all)
{
    int count = 0;
    for (const family_run *run = all->run; run < all->run + all->count; run++) {
        const char *notes[] = {run->family.note, run->facts.device_note.message,
                               model_note(all, run)};
        for (size_t k = 0; k < sizeof notes / sizeof *notes; k++)
            if (*notes[k] && count++ < MOST_NAMED)
                printf("%s  %s: %s\n", count == 1 ? "Notes:\n" : "", run->family.name, notes[k]);
    }
    print_rest(count);
}

static void print_not_proven(const summary *all)
{
    int count = 0;
    for (const family_run *run = all->run; run < all->run + all->count; run++)
        if (!all_proven(&run->totals) && count++ < MOST_NAMED) {
            printf("%s  %s: ", count == 1 ? "Not proven:\n" : "", run->family.name);
            print_outcome(&run->totals);
        }
    print_rest(count);
}

static void print_ranks(const summary *all)
{
    int threads = 0;
    int64_t least = INT64_MAX, most = 0;
    for (const rank_facts *rank = all->rank; rank < all->rank + all->ranks; rank++) {
        threads += rank->threads;
        least = rank->instances < least ? rank->instances : least;
        most = rank->instances > most ? rank->instances : most;
    }
    print_fact("ranks", "%d with %d threads in all; each solved %" PRId64 " to %" PRId64,
               all->ranks, threads, least, most);
}

void print_summary(const summary *all)
{
    if (all->count <= MOST_IN_FULL) {
        print_in_full(all);
    } else {
        print_table(all);
        print_notes(all);
        if (!all->predicts)
            print_not_proven(all);
    }
    if (all->count > 1) {
        printf("In all: %" PRId64 " instances of %d families\n", all->totals.instances, all->count);
        print_tally(&all->totals);
    }
    if (all->predicts && all->totals.by_status[GLC_UNPROVEN] > 0)
        print_fact("note",
                   "guesses above the tolerance of %g are unproven; solve --model proves them",
                   all->tolerance);
    if (all->ranks > 1)
        print_ranks(all);
    if (all->resumed > 0)
        print_fact("resumed", "%" PRId64 " had been saved by earlier runs", all->resumed);
    print_time(all->totals.instances - all->resumed, all->seconds);
    print_fact("results", "%s", all->output ? all->output : "not saved; -o FILE saves them");
    if (all->saved_model)
        print_fact("model", "%s", all->saved_model);
}

static json_t *text_or_null(const char *text)
{
    return text ? text_json(text) : json_null();
}

static json_t *learning_json(const glc_learning_facts *learning)
{
    return json_pack("{si si si si sI sI}", "lessons", learning->lessons, "sample",
                     learning->sample, "regimes", learning->regimes, "core", learning->core,
                     "guided", (json_int_t)learning->guided, "fitted",
                     (json_int_t)learning->fitted);
}

static json_t *run_json(const family_run *run)
{
    const glc_run_facts *facts = &run->facts;
    json_t *object = merged(family_json(&run->family), tally_json(&run->totals));
    json_t *method =
        json_pack("{ss si si so so}", "method", facts->method, "reduced_rows", facts->reduced_rows,
                  "reduced_columns", facts->reduced_cols, "learning",
                  learning_json(&facts->learning), "model", text_or_null(run->model));
    json_t *device =
        json_pack("{so so ss ss si sf}", "device", text_json(facts->device), "device_note",
                  text_json(facts->device_note.message), "projector", facts->projector, "precision",
                  facts->precision, "threads", facts->threads, "step_flops", facts->step_flops);
    json_t *times = json_pack("{sf sf sf sf}", "seconds", run->seconds, "setup_seconds",
                              facts->setup_seconds, "learning_seconds", facts->learning_seconds,
                              "solving_seconds", facts->solving_seconds);
    return merged(merged(merged(object, method), device), times);
}

static json_t *ranks_json(const summary *all)
{
    json_t *ranks = json_array();
    for (const rank_facts *rank = all->rank; rank < all->rank + all->ranks; rank++)
        ranks = appended(ranks,
                         json_pack("{so so si sI sf}", "host", text_json(rank->host), "device",
                                   text_json(rank->device), "threads", rank->threads, "instances",
                                   (json_int_t)rank->instances, "seconds", rank->seconds));
    return json_pack("{sI so}", "resumed", (json_int_t)all->resumed, "ranks", ranks);
}

json_t *summary_json(const summary *all)
{
    json_t *families = json_array();
    for (int k = 0; k < all->count; k++)
        families = appended(families, run_json(&all->run[k]));
    json_t *more =
        json_pack("{sf sf so sf so so so}", "seconds", all->seconds, "reading_seconds",
                  all->reading_seconds, "instances_per_second",
                  number_json((double)(all->totals.instances - all->resumed) / all->seconds),
                  "tolerance", all->tolerance, "output", text_or_null(all->output), "saved_model",
                  text_or_null(all->saved_model), "families", families);
    return merged(merged(tally_json(&all->totals), ranks_json(all)), more);
}
