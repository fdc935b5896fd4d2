#include "summary.h"

#include <inttypes.h>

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
    if (instances == 1)
        print_fact("time", "%.3f s", seconds);
    else
        print_fact("time", "%.3f s, %.*f instances per second", seconds, rate < 10 ? 2 : 0, rate);
}

static void print_run(const family_run *run)
{
    const glc_run_facts *facts = &run->facts;
    print_family(&run->family);
    print_tally(&run->totals);
    print_fact("ran on", "%s, %d thread%s, %s projector, %s precision", facts->device,
               facts->threads, plural(facts->threads), facts->projector, facts->precision);
    if (*facts->device_note.message)
        print_fact("note", "%s", facts->device_note.message);
}

void print_summary(const summary *all)
{
    for (const family_run *run = all->run; run < all->run + all->count; run++) {
        print_run(run);
        if (all->count > 1)
            print_time(run->totals.instances, run->seconds);
    }
    if (all->count > 1) {
        printf("In all: %" PRId64 " instances of %d families\n", all->totals.instances, all->count);
        print_tally(&all->totals);
    }
    print_time(all->totals.instances, all->seconds);
    print_fact("results", "%s", all->output ? all->output : "not saved; -o FILE saves them");
}

static json_t *run_json(const family_run *run)
{
    const glc_run_facts *facts = &run->facts;
    json_t *object = merged(family_json(&run->family), tally_json(&run->totals));
    json_t *more = json_pack(
        "{sf so so ss ss si sf sf sf}", "seconds", run->seconds, "device", text_json(facts->device),
        "device_note", text_json(facts->device_note.message), "projector", facts->projector,
        "precision", facts->precision, "threads", facts->threads, "step_flops", facts->step_flops,
        "setup_seconds", facts->setup_seconds, "stepping_seconds", facts->stepping_seconds);
    return merged(object, more);
}

json_t *summary_json(const summary *all)
{
    json_t *families = json_array();
    for (int k = 0; k < all->count; k++)
        families = appended(families, run_json(&all->run[k]));
    json_t *more = json_pack(
        "{sf so sf so so}", "seconds", all->seconds, "instances_per_second",
        number_json((double)all->totals.instances / all->seconds), "tolerance", all->tolerance,
        "output", all->output ? text_json(all->output) : json_null(), "families", families);
    return merged(tally_json(&all->totals), more);
}
