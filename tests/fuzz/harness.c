/* libFuzzer's entry point. It runs in a folder that samples.py has filled, makes one input file
 * from the fuzzer's bytes, and gives it to the program. GLC_FUZZ_TARGET names the kind of file. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/edits.h"
#include "program/program.h"

#define QUICKLY " --threads 1 --time-limit 0.05"
#define SOLVE(inputs)                                                    \
    {                                                                    \
        "solve " inputs " -o out/r.h5" QUICKLY, "check out/r.h5 " inputs \
    }
#define CONVERT(input, output)                                 \
    {                                                          \
        "convert " input " -o out/" output, "info out/" output \
    }
#define REPORT                       \
    {                                \
        "report in.h5 -o out/r.html" \
    }
#define GUIDE(batch, guidance)                                                                \
    {                                                                                         \
        "solve " batch " " guidance " -o out/r.h5 --threads 1", "check out/r.h5 " batch, true \
    }

enum { DONE, NOT_PROVEN, REFUSED, STOPPED = 75, MOST_STEPS = 6 };

struct step {
    const char *command;
    const char *confirmation; /* must be done if the command is */
    bool must_prove;          /* unless it refuses, since the input can only guide it */
};

static const struct scene {
    const char *target, *input;
    const char *original; /* the HDF5 file that the bytes edit, unless they are the input's text */
    struct step steps[MOST_STEPS];
} scenes[] = {
    {"mps",
     "in.mps",
     NULL,
     {SOLVE("in.mps"), CONVERT("in.mps", "m.lp"), CONVERT("in.mps", "m.mps")}},
    {"lp", "in.lp", NULL, {SOLVE("in.lp"), CONVERT("in.lp", "m.lp"), CONVERT("in.lp", "m.mps")}},
    {"scenarios",
     "in.csv",
     NULL,
     {SOLVE("model.lp --scenarios in.csv"), {"convert out/r.h5 -o out/r.csv"}}},
    {"grid",
     "grid/branches.csv",
     NULL,
     {{"generate dispatch grid --count 2 -o out/b.h5", "info out/b.h5"}}},
    {"batch", "in.h5", "dense.h5", {SOLVE("in.h5"), CONVERT("in.h5", "b.h5")}},
    {"batch", "in.h5", "sparse.h5", {SOLVE("in.h5"), CONVERT("in.h5 --instance 0", "m.lp")}},
    {"batch", "in.h5", "groups.h5", {SOLVE("in.h5"), {"info in.h5"}}},
    {"results",
     "in.h5",
     "dense-results.h5",
     {{"check in.h5 dense.h5"},
      REPORT,
      {"info in.h5"},
      {"convert in.h5 --keep-x all -o out/r.csv"},
      GUIDE("dense.h5", "--start in.h5")}},
    {"results",
     "in.h5",
     "trimmed-results.h5",
     {{"check in.h5 dense.h5"},
      REPORT,
      {"convert in.h5 -o out/r.csv"},
      GUIDE("dense.h5", "--start in.h5")}},
    {"results",
     "in.h5",
     "groups-results.h5",
     {{"check in.h5 groups.h5"}, REPORT, {"info in.h5"}, {"convert in.h5 -o out/r.csv"}}},
    {"model",
     "in.h5",
     "transport-model.h5",
     {{"info in.h5"}, REPORT, GUIDE("transport.h5", "--model in.h5")}},
    {"model", "in.h5", "dense-model.h5", {GUIDE("dense.h5", "--model in.h5")}},
};

enum { SCENES = sizeof scenes / sizeof *scenes };

/* The first byte of an edited file's input picks among the target's scenes. */
static const struct scene *scene_for(uint8_t choice)
{
    const char *target = getenv("GLC_FUZZ_TARGET");
    int first = 0, count = 0;
    for (int k = 0; target && k < SCENES; k++)
        if (strcmp(scenes[k].target, target) == 0 && count++ == 0)
            first = k;
    if (count == 0)
        abort();
    return &scenes[first + choice % count];
}

static int run(const char *command)
{
    fprintf(stderr, "$ glcnet %s\n", command);
    const int status = run_glcnet(command);
    if (status == STOPPED) /* the program has caught a signal that was meant for the fuzzer */
        _Exit(STOPPED);
    return status;
}

static void take(const struct step *step)
{
    const int status = run(step->command);
    if (status == NOT_PROVEN && step->must_prove)
        abort();
    if (status == DONE && step->confirmation && run(step->confirmation) != DONE)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size == 0)
        return 0;
    const struct scene *scene = scene_for(bytes[0]);
    make_empty_folder("out");
    if (scene->original)
        edit_copy(scene->original, scene->input, (script){bytes + 1, size - 1});
    else
        write_file(scene->input, bytes, size);
    for (const struct step *step = scene->steps; step->command; step++)
        take(step);
    return 0;
}
