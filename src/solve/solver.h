/* Solving a stream of instances. The public glc_solve is this, over arrays. */
#ifndef GLC_SOLVE_SOLVER_H
#define GLC_SOLVE_SOLVER_H

#include "base/options.h"
#include "gnn/training.h"
#include "lp/family.h"
#include "solve/sample.h"
#include "sparse/pattern.h"

/* Like glc_solver_create, but borrows a matrix that is already in order. */
glc_code glc_solver_borrow(const glc_sparse *a, const glc_options *options, glc_solver **solver,
                           glc_error *err);

const glc_sparse *glc_solver_matrix(const glc_solver *solver);
const glc_options *glc_solver_options(const glc_solver *solver);

/* NULL unless the solver was created from a pattern. */
const glc_pattern *glc_solver_pattern(const glc_solver *solver);

/* {0} unless it has loaded or trained one. */
const glc_net *glc_solver_net(const glc_solver *solver);

/* Replaces its network by one that it takes over, leaving that {0}. */
void glc_solver_take_net(glc_solver *solver, glc_net *net);

/* Collective. Trains its network, or a new one, on a family that has its matrix. The starts of its
 * first `labelled` instances are labels. On failure the solver is as it was. */
glc_code glc_solver_train(glc_solver *solver, glc_family *family, int64_t labelled,
                          glc_training training, glc_peers *peers, glc_error *err);

/* Until this is called with NULL, an instance gets the network's guess and a check, and no more. It
 * borrows the settings. */
void glc_solver_predict_only(glc_solver *solver, const glc_prediction *prediction);

/* Told how many instances have ended, after every few steps: often, and one call at a time. */
typedef struct glc_progress {
    void (*report)(void *context, int64_t done);
    void *context;
} glc_progress;

/* Solves every instance of a family that has the solver's matrix. `progress` may be NULL. */
glc_code glc_solve_family(glc_solver *solver, glc_family *family, const glc_sink *sink,
                          const glc_progress *progress, glc_error *err);

/* Those of a family's instances that are still to be solved, and who solves them. */
typedef struct glc_share {
    glc_peers *peers;
    int64_t left;
    /* Gives this process its next chunk, which is empty at the end, and tells how many instances
     * nobody has claimed yet. Calls come one at a time. If it is NULL, the process solves the last
     * `left`. */
    glc_code (*claim)(void *context, glc_range *chunk, int64_t *left, glc_error *err);
    void *context;
} glc_share;

/* The same for a share of the family. It is collective, and every process has a new solver. After
 * a stop the sink has had all instances that were solved, and none that was cut short. */
glc_code glc_solve_share(glc_solver *solver, glc_family *family, const glc_share *share,
                         const glc_sink *sink, const glc_progress *progress, glc_error *err);

typedef struct glc_learning_facts {
    int lessons; /* learned in this call; 0 if an earlier one served, or none */
    int sample, regimes;
    int32_t core;           /* the variables that an instance works on at first */
    int64_t guided, fitted; /* instances begun from a lesson, and those solved within its core */
} glc_learning_facts;

/* How the last call ran. */
typedef struct glc_run_facts {
    const char *method; /* that the last instances began with: "network", "splitting", "simplex" or
                           "Newton" */
    int threads;
    int32_t reduced_rows, reduced_cols;
    glc_learning_facts learning;
    double setup_seconds; /* scanning, presolving, factoring and starting the device */
    double learning_seconds, solving_seconds;

    char device[128];      /* "cpu", "cpu (avx512)" or "cuda (NVIDIA H100 80GB HBM3)" */
    glc_error device_note; /* why device=auto could not use the GPU it wanted; else empty */
    const char *projector; /* "sparse" or "dense", or "none" without splitting */
    const char *precision; /* of the steps between exact ones: "tf32", "single" or "double" */
    double step_flops;     /* of one projection of one instance */
} glc_run_facts;

glc_run_facts glc_solver_facts(const glc_solver *solver);

/* One line for the CPU and one for each GPU, or one that says why there is no GPU. */
void glc_describe_devices(char *text, size_t size);

#endif
