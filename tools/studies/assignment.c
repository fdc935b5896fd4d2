/* study-assignment: the greedy rule and three networks, against the solver's optima. */
#include "assignment.h"

#include <stdio.h>
#include <string.h>

#include "lp/generate/generate.h"
#include "solve/solver.h"

enum { MOST_ROWS = 10, MOST_BATCH = 200 };

static const usage use = {
    "assignment", "",
    "Trains networks on random assignment problems, and compares them with the optimum.", 0, 0};

struct study {
    int64_t seeds, steps, count, family;
    instances training, test, batch;
    double *scores;
};

static const glc_setting flags[] = {{"seeds", GLC_SETTING_INTEGER, offsetof(struct study, seeds),
                                     "N", "3", 1, 1000, "How often to train each network"},
                                    {"steps", GLC_SETTING_INTEGER, offsetof(struct study, steps),
                                     "N", "2000", 1, 1e9, "Steps of each training"},
                                    {"count", GLC_SETTING_INTEGER, offsetof(struct study, count),
                                     "N", "20000", 1, 1e6,
                                     "Instances to train on, and as many others to test on"},
                                    {"family", GLC_SETTING_INTEGER, offsetof(struct study, family),
                                     "S", "1", 0, 1e15, "The seed of the instances"},
                                    {0}};

static const struct {
    const char *name;
    int32_t batch;
    double rate;
} designs[DESIGNS] = {[GREEDY] = {"The greedy rule", 0, 0},
                      [DEEP] = {"Deep network", MOST_BATCH, 0.001},
                      [LATENT] = {"GCN's latent costs", 64, 0.005},
                      [CORRECTED] = {"The same, added to the costs", 64, 0.005}};

static glc_code reserve_instances(glc_pool *pool, glc_sides sides, instances *made, glc_error *err)
{
    const int64_t columns = (int64_t)sides.graphs * sides.cols, entries = columns * sides.rows;
    *made = (instances){sides, GLC_NEW(pool, double, entries), GLC_NEW(pool, int32_t, columns)};
    return glc_pool_status(pool, err);
}

static glc_code keep_optima(void *context, int64_t first, const glc_results *results,
                            glc_error *err)
{
    const instances *set = context;
    for (int64_t k = 0; k < results->count; k++)
        if (results->status[k] != GLC_OPTIMAL)
            return GLC_FAIL(err, GLC_NUMERICS_FAILED, "an instance is %s",
                            glc_status_name(results->status[k]));
    return glc_round_assignments(GLC_ROUND_EXACT, results->count, set->sides.rows, set->sides.cols,
                                 results->x, set->row_of + first * set->sides.cols, err);
}

/* Fills a set with instances of the generator's assignment family, and their optima. */
static glc_code solve_instances(glc_series series, instances *set, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_family *family = NULL;
    glc_solver *solver = NULL;
    glc_block block = {0};
    glc_options options = glc_default_options();
    options.threads = 1;
    options.device = GLC_DEVICE_CPU;
    options.vertex = true;
    GLC_TRY(glc_generate_assignment(set->sides.rows, set->sides.cols, series, &family, err));
    GLC_TRY(glc_solver_borrow(&family->a, &options, &solver, err));
    GLC_TRY(glc_solve_family(solver, family, &(glc_sink){keep_optima, set}, NULL, err));
    GLC_TRY(glc_family_read(family, 0, series.count, &block, err));
    for (int64_t k = 0, pairs = family->a.cols; k < series.count; k++)
        memcpy(set->costs + k * pairs, glc_block_instance(family, &block, k).c,
               (size_t)pairs * sizeof(double));
done:
    glc_pool_release(&block.pool);
    glc_solver_destroy(solver);
    glc_family_destroy(family);
    return st;
}

/* Each training instance comes with its rows and columns shuffled, so hardly any is seen twice. */
static void draw_batch(struct study *s, int32_t count, glc_random *random)
{
    const int32_t rows = s->batch.sides.rows, cols = s->batch.sides.cols;
    int32_t new_row[MOST_ROWS], new_col[MOST_ROWS];
    count_up(new_row, MOST_ROWS);
    count_up(new_col, MOST_ROWS);
    s->batch.sides.graphs = count;
    for (int64_t k = 0; k < count; k++) {
        const int64_t source = glc_random_index(random, s->training.sides.graphs);
        shuffle(random, new_row, rows, rows);
        shuffle(random, new_col, cols, cols);
        for (int32_t j = 0; j < cols; j++) {
            s->batch.row_of[k * cols + new_col[j]] = new_row[s->training.row_of[source * cols + j]];
            for (int32_t i = 0; i < rows; i++)
                s->batch.costs[(k * rows + new_row[i]) * cols + new_col[j]] =
                    s->training.costs[(source * rows + i) * cols + j];
        }
    }
}

struct figures {
    spread excess, optimal, right;
};

static glc_code test(const struct study *s, scorer *network, struct figures *f, glc_error *err)
{
    const int32_t rows = s->test.sides.rows, cols = s->test.sides.cols;
    double cost = 0, least = 0, optimal = 0, right = 0;
    for (int64_t first = 0; first < s->count; first += MOST_BATCH) {
        const int32_t count =
            s->count - first < MOST_BATCH ? (int32_t)(s->count - first) : MOST_BATCH;
        const instances part = {{count, rows, cols},
                                s->test.costs + first * rows * cols,
                                s->test.row_of + first * cols};
        int32_t chosen[MOST_BATCH * MOST_ROWS];
        GLC_PASS(find_scores(network, &part, s->scores, err));
        GLC_PASS(
            glc_round_assignments(GLC_ROUND_GREEDY, count, rows, cols, s->scores, chosen, err));
        for (int64_t k = 0; k < count; k++) {
            int32_t agreed = 0;
            for (int64_t j = 0; j < cols; j++) {
                cost += part.costs[(k * rows + chosen[k * cols + j]) * cols + j];
                least += part.costs[(k * rows + part.row_of[k * cols + j]) * cols + j];
                agreed += chosen[k * cols + j] == part.row_of[k * cols + j];
            }
            right += agreed;
            optimal += agreed == cols;
        }
    }
    add_to_spread(&f->excess, 100 * (cost / least - 1));
    add_to_spread(&f->optimal, 100 * optimal / (double)s->count);
    add_to_spread(&f->right, 100 * right / (double)(s->count * cols));
    return GLC_OK;
}

static glc_code train_and_test(struct study *s, design kind, int64_t seed, struct figures *f,
                               glc_error *err)
{
    glc_code st = GLC_OK;
    glc_random random = glc_random_start((uint64_t)seed, 0);
    scorer network;
    GLC_TRY(open_scorer(&network, kind, s->test.sides, glc_random_start((uint64_t)seed, 1), err));
    for (int64_t step = 0; kind != GREEDY && step < s->steps; step++) {
        draw_batch(s, designs[kind].batch, &random);
        GLC_TRY(train_scorer(&network, &s->batch,
                             designs[kind].rate * glc_rate_share(step, s->steps), err));
    }
    GLC_TRY(test(s, &network, f, err));
done:
    glc_tape_close(&network.student.tape);
    return st;
}

static glc_code print_rows(struct study *s, int32_t rows, int32_t cols, glc_pool *pool,
                           glc_error *err)
{
    const glc_sides sides = {(int32_t)s->count, rows, cols};
    s->scores = GLC_NEW(pool, double, (int64_t)MOST_BATCH *MOST_ROWS *MOST_ROWS);
    GLC_PASS(reserve_instances(pool, sides, &s->training, err));
    GLC_PASS(reserve_instances(pool, sides, &s->test, err));
    GLC_PASS(reserve_instances(pool, (glc_sides){MOST_BATCH, rows, cols}, &s->batch, err));
    GLC_PASS(solve_instances((glc_series){(uint64_t)s->family, 0, s->count}, &s->training, err));
    GLC_PASS(solve_instances((glc_series){(uint64_t)s->family, s->count, s->count}, &s->test, err));
    for (design kind = 0; kind < DESIGNS; kind++) {
        const double start = cpu_seconds();
        struct figures f = {0};
        for (int64_t seed = 1; seed <= (kind == GREEDY ? 1 : s->seeds); seed++)
            GLC_PASS(train_and_test(s, kind, seed, &f, err));
        printf("| %d x %d | %s |", rows, cols, designs[kind].name);
        print_spread(f.excess, 1);
        print_spread(f.optimal, 1);
        print_spread(f.right, 1);
        printf(" %.0f |\n", cpu_seconds() - start);
        fflush(stdout);
    }
    return GLC_OK;
}

glc_code run_study(int argc, char **argv, glc_pool *pool, glc_error *err)
{
    struct study s;
    operands found;
    GLC_PASS(parse_arguments(&use, (glc_settings[]){{flags, &s}, {0}}, argc, argv, &found, err));
    puts("| Size | Scores | Cost above the optimum, % | Optimal, % | Columns right, % | CPU "
         "seconds |\n"
         "| --- | --- | --- | --- | --- | --- |");
    GLC_PASS(print_rows(&s, 5, 4, pool, err));
    return print_rows(&s, MOST_ROWS, 8, pool, err);
}
