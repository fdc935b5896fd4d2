/* study-proteins: each readout, by 10-fold cross-validation. */
#include <math.h>
#include <stdio.h>

#include "classifier.h"

enum { FOLDS = 10, BATCH = 32 };

static const usage use = {
    "proteins", "DIR",
    "Classifies a folder of graphs in the TUDataset format, with a GCN and each readout.", 1, 1};

struct study {
    int64_t seeds, epochs;
    graphs all;
    int32_t *order; /* of the graphs: fold after fold, and then all again */
    int32_t *training;
};

static const glc_setting flags[] = {
    {"seeds", GLC_SETTING_INTEGER, offsetof(struct study, seeds), "N", "3", 1, 1000,
     "How often to deal new folds and start from new weights"},
    {"epochs", GLC_SETTING_INTEGER, offsetof(struct study, epochs), "N", "16", 1, 1e5,
     "Passes over the training folds, at each learning rate"},
    {0}};

static int32_t fold_start(const struct study *s, int fold)
{
    return (int32_t)glc_part_start(s->all.count, fold % FOLDS, FOLDS) + fold / FOLDS * s->all.count;
}

/* Shuffles the graphs, and deals out one class after another, so each fold has its share of each.
 */
static void deal_folds(struct study *s, glc_random *random)
{
    const int32_t count = s->all.count;
    int32_t *deck = s->training, filled[FOLDS] = {0};
    int fold = 0;
    count_up(deck, count);
    shuffle(random, deck, count, count);
    for (int32_t label = 0; label < s->all.classes; label++)
        for (int32_t k = 0; k < count; k++) {
            if (s->all.class_of[deck[k]] != label)
                continue;
            do
                fold = (fold + 1) % FOLDS;
            while (fold_start(s, fold) + filled[fold] == fold_start(s, fold + 1));
            const int32_t place = fold_start(s, fold) + filled[fold]++;
            s->order[place] = s->order[count + place] = deck[k];
        }
}

static glc_code score_fold(const struct study *s, classifier *c, int fold, score *total,
                           glc_error *err)
{
    *total = (score){0};
    return classify(c, s->order + fold_start(s, fold),
                    fold_start(s, fold + 1) - fold_start(s, fold), 0, total, err);
}

/* The scores at the least validation loss so far. */
struct outcome {
    score validation, test;
};

/* `fold` is for the test, the next for validation, and the other eight for training. */
static glc_code train(const struct study *s, classifier *c, int fold, double rate,
                      glc_random *random, struct outcome *best, glc_error *err)
{
    const int32_t first = fold_start(s, fold + 2), count = fold_start(s, fold + FOLDS) - first;
    const int64_t batches = (count + BATCH - 1) / BATCH;
    for (int32_t k = 0; k < count; k++)
        s->training[k] = s->order[first + k];
    for (int64_t epoch = 0; epoch < s->epochs; epoch++) {
        score seen = {0};
        shuffle(random, s->training, count, count);
        for (int32_t k = 0; k < count; k += BATCH) {
            const double share = glc_rate_share(epoch * batches + k / BATCH, s->epochs * batches);
            GLC_PASS(classify(c, s->training + k, count - k < BATCH ? count - k : BATCH,
                              rate * share, &seen, err));
        }
        GLC_PASS(score_fold(s, c, fold + 1, &seen, err));
        if (seen.loss < best->validation.loss) {
            best->validation = seen;
            GLC_PASS(score_fold(s, c, fold, &best->test, err));
        }
    }
    return GLC_OK;
}

static glc_code run_fold(const struct study *s, readout kind, int64_t seed, int fold,
                         struct outcome *best, glc_error *err)
{
    const double rates[] = {0.003, 0.015};
    glc_code st = GLC_OK;
    *best = (struct outcome){.validation = {.loss = INFINITY}};
    for (int k = 0; k < 2 && st == GLC_OK; k++) {
        glc_random random = glc_random_start((uint64_t)seed, 1 + 2 * fold + k);
        classifier c;
        st = open_classifier(&c, kind, &s->all, random, err);
        if (st == GLC_OK)
            st = train(s, &c, fold, rates[k], &random, best, err);
        glc_tape_close(&c.student.tape);
    }
    return st;
}

static glc_code print_row(struct study *s, readout kind, glc_error *err)
{
    const double start = cpu_seconds(), percent = 100.0 / s->all.count;
    spread test = {0}, validation = {0}, folds = {0};
    for (int64_t seed = 1; seed <= s->seeds; seed++) {
        glc_random random = glc_random_start((uint64_t)seed, 0);
        double right = 0, validated = 0;
        deal_folds(s, &random);
        for (int fold = 0; fold < FOLDS; fold++) {
            struct outcome best;
            GLC_PASS(run_fold(s, kind, seed, fold, &best, err));
            right += best.test.right;
            validated += best.validation.right;
            add_to_spread(&folds,
                          100 * best.test.right / (fold_start(s, fold + 1) - fold_start(s, fold)));
        }
        add_to_spread(&test, percent * right);
        add_to_spread(&validation, percent * validated);
    }
    print_spread(test, 1);
    print_spread(folds, 1);
    print_spread(validation, 1);
    printf(" %.0f |\n", cpu_seconds() - start);
    return GLC_OK;
}

static double largest_share(const graphs *all)
{
    double largest = 0;
    for (int32_t label = 0; label < all->classes; label++) {
        double count = 0;
        for (int32_t k = 0; k < all->count; k++)
            count += all->class_of[k] == label;
        largest = fmax(largest, count);
    }
    return largest / all->count;
}

static glc_code print_table(struct study *s, glc_error *err)
{
    const char *const names[READOUTS] = {"The size alone", "No readout",    "Sorted projections",
                                         "Kernel sums",    "Complex roots", "Polynomial"};
    printf("| Readout | Test, %% | Over single folds | Validation, %% | CPU seconds |\n"
           "| --- | --- | --- | --- | --- |\n| The largest class | %.1f | | | |\n",
           100 * largest_share(&s->all));
    for (readout kind = 0; kind < READOUTS; kind++) {
        int32_t size;
        glc_error cause;
        printf("| %s |", names[kind]);
        fflush(stdout);
        if (size_summary(kind, &s->all, &size, &cause) == GLC_OK)
            GLC_PASS(print_row(s, kind, err));
        else
            printf(" Does not fit: %s | | | |\n", cause.message);
    }
    return GLC_OK;
}

glc_code run_study(int argc, char **argv, glc_pool *pool, glc_error *err)
{
    struct study s;
    operands found;
    GLC_PASS(parse_arguments(&use, (glc_settings[]){{flags, &s}, {0}}, argc, argv, &found, err));
    GLC_PASS(read_graphs(pool, found.word[0], &s.all, err));
    if (s.all.count < FOLDS)
        return GLC_FAIL(err, GLC_BAD_INPUT, "%s has %d graphs, too few for %d folds", found.word[0],
                        s.all.count, FOLDS);
    s.order = GLC_NEW(pool, int32_t, 2 * (int64_t)s.all.count);
    s.training = GLC_NEW(pool, int32_t, s.all.count);
    GLC_PASS(glc_pool_status(pool, err));
    return print_table(&s, err);
}
