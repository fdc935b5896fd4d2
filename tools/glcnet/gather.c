#include "gather.h"

#include <stdio.h>
#include <unistd.h>

/* A family's run, fit to leave the process: its words are copies. */
struct parcel {
    family_run run;
    int rank;
    char method[16], projector[16], precision[16];
};

static void pack(const family_run *run, int rank, struct parcel *parcel)
{
    *parcel = (struct parcel){.run = *run, .rank = rank};
    snprintf(parcel->method, sizeof parcel->method, "%s", run->facts.method);
    snprintf(parcel->projector, sizeof parcel->projector, "%s", run->facts.projector);
    snprintf(parcel->precision, sizeof parcel->precision, "%s", run->facts.precision);
}

static void unpack(struct parcel *parcel, family_run *run)
{
    parcel->run.family = run->family;
    parcel->run.model = run->model;
    *run = parcel->run;
    run->facts.method = parcel->method;
    run->facts.projector = parcel->projector;
    run->facts.precision = parcel->precision;
}

static bool speaks_before(const struct parcel *a, const struct parcel *b)
{
    return (a->run.solved > 0) != (b->run.solved > 0) ? a->run.solved > 0 : a->rank < b->rank;
}

/* Counts are added. How it ran is told by the lowest rank that solved any of it. */
static void merge_parcels(void *into, const void *from)
{
    const bool keeps = speaks_before(into, from);
    struct parcel both = *(const struct parcel *)(keeps ? into : from);
    const family_run *other = &((const struct parcel *)(keeps ? from : into))->run;
    tally_merge(&both.run.totals, &other->totals);
    both.run.solved += other->solved;
    both.run.seconds = fmax(both.run.seconds, other->seconds);
    both.run.facts.learning.guided += other->facts.learning.guided;
    both.run.facts.learning.fitted += other->facts.learning.fitted;
    if (!*both.run.facts.device_note.message)
        both.run.facts.device_note = other->facts.device_note;
    *(struct parcel *)into = both;
}

/* Its device is that of the family that it solved most of. */
static void describe_rank(const job *j, rank_facts *rank)
{
    const family_run *chief = j->summary.run;
    for (const family_run *run = chief; run < j->summary.run + j->summary.count; run++) {
        rank->instances += run->solved;
        chief = run->solved > chief->solved ? run : chief;
    }
    rank->seconds = j->working_seconds;
    rank->threads = (int)j->options.threads;
    gethostname(rank->host, sizeof rank->host - 1);
    snprintf(rank->device, sizeof rank->device, "%s", chief->facts.device);
}

static glc_code merge_runs(job *j, glc_error *err)
{
    glc_peers *peers = &j->ranks->peers;
    summary *all = &j->summary;
    struct parcel *parcels = GLC_NEW(&j->pool, struct parcel, all->count);
    GLC_PASS(glc_pool_status(&j->pool, err));
    for (int k = 0; k < all->count; k++)
        pack(&all->run[k], peers->rank, &parcels[k]);
    GLC_PASS(glc_combine(peers, parcels, all->count, sizeof *parcels, merge_parcels, err));
    for (int k = 0; k < all->count; k++)
        unpack(&parcels[k], &all->run[k]);
    return GLC_OK;
}

static void add_counts(void *into, const void *from)
{
    *(int64_t *)into += *(const int64_t *)from;
}

static glc_code merge_binding(job *j, glc_error *err)
{
    for (const task *t = j->tasks; t < j->tasks + j->summary.count; t++)
        if (t->binding)
            GLC_PASS(glc_combine(&j->ranks->peers, t->binding, (int64_t)t->run->family.rows + 1,
                                 sizeof *t->binding, add_counts, err));
    return GLC_OK;
}

glc_code gather_summary(job *j, glc_error *err)
{
    glc_peers *peers = &j->ranks->peers;
    summary *all = &j->summary;
    all->ranks = peers->size;
    all->rank = GLC_NEW(&j->pool, rank_facts, all->ranks);
    GLC_PASS(glc_pool_status(&j->pool, err));
    describe_rank(j, &all->rank[peers->rank]);
    GLC_PASS(glc_unite(peers, all->rank, all->ranks * (int64_t)sizeof *all->rank, err));
    if (peers->size > 1)
        GLC_PASS(merge_runs(j, err));
    for (int k = 0; k < all->count; k++)
        tally_merge(&all->totals, &all->run[k].totals);
    return merge_binding(j, err);
}
