#include "study.h"

#include <errno.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "sparse/blas.h"

const char command_prefix[] = "study-";

int main(int argc, char **argv)
{
    glc_error err;
    glc_pool pool = {0};
    mallopt(M_TOP_PAD, 64 << 20); /* so that each pass finds the pages of the last */
    glc_blas_claim(1);
    glc_code st = run_study(argc, argv, &pool, &err);
    glc_blas_release();
    glc_pool_release(&pool);
    if (st == GLC_OK && (fflush(stdout) != 0 || ferror(stdout)))
        st = GLC_FAIL(&err, GLC_IO_FAILED, "cannot write standard output: %s", strerror(errno));
    if (st != GLC_OK)
        fprintf(stderr, "%s: %s\n", program_invocation_short_name, err.message);
    return st == GLC_OK ? 0 : 2;
}

double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void count_up(int32_t *items, int32_t count)
{
    for (int32_t k = 0; k < count; k++)
        items[k] = k;
}

void shuffle(glc_random *random, int32_t *items, int32_t count, int32_t drawn)
{
    for (int32_t k = 0; k < drawn; k++) {
        const int32_t other = k + glc_random_index(random, count - k), item = items[other];
        items[other] = items[k];
        items[k] = item;
    }
}

void add_to_spread(spread *s, double value)
{
    *s = (spread){s->count + 1, s->sum + value, s->squares + value * value};
}

void print_spread(spread s, int decimals)
{
    const double mean = s.sum / s.count;
    printf(" %.*f", decimals, mean);
    if (s.count > 1)
        printf(" ± %.*f", decimals, sqrt(fmax(0, s.squares - s.sum * mean) / (s.count - 1)));
    printf(" |");
}

glc_code open_learner(learner *student, lay_out *lay, void *network, glc_random random,
                      glc_error *err)
{
    glc_tape *tape = &student->tape;
    const glc_options options = glc_default_options();
    glc_blueprint blueprint = {0};
    GLC_PASS(glc_tape_open(tape, &options, 1, err));
    lay(&blueprint, network);
    blueprint = (glc_blueprint){0, GLC_NEW(&tape->notes, double, blueprint.count), random};
    GLC_PASS(glc_tape_wait(tape, err));
    lay(&blueprint, network);
    GLC_PASS(glc_weights_place(tape, blueprint.values, blueprint.count, 0, &student->weights, err));
    return glc_adam_place(tape, &student->weights, NULL, 0, &student->adam, err);
}

glc_code learn(learner *student, double rate, glc_error *err)
{
    glc_tape_rewind(&student->tape);
    glc_adam_step(&student->tape, &student->adam, &student->weights, rate);
    return glc_tape_wait(&student->tape, err);
}

glc_code learn_labels(learner *student, glc_planes logits, const double *truth, double rate,
                      glc_error *err)
{
    glc_tape *tape = &student->tape;
    const glc_planes labels = glc_planes_from(tape, logits.channels, logits.nodes, truth);
    const glc_planes losses =
        glc_each(tape, GLC_CROSS_ENTROPY_FORMULA, GLC_CONSTANTS(0), GLC_BUNDLE(logits, labels));
    glc_planes_seed(tape, losses, NULL);
    return learn(student, rate, err);
}
