/* libFuzzer's entry point. It runs in a folder that samples.py has filled, makes one input file
 * from the fuzzer's bytes, and gives it to the program. GLC_FUZZ_TARGET names the kind of file. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/edits.h"
#include "program/program.h"

#define SOLVE(inputs) \
    "solve " inputs " -o out/r.h5 --threads 1 --time-limit 0.05", "check out/r.h5 " inputs
#define CONVERT(input, output) "convert " input " -o out/" output, "info out/" output
#define GUIDE(words) "solve " words " --threads 1", NULL, true
#define REPORT "report in.h5 -o out/r.html"

enum { DONE, NOT_PROVEN, REFUSED, STOPPED = 75 };

/* The rows of a target are adjacent. */
static const struct scene {
    const char *target;
    const char
        *file; /* that the bytes are the text of or, if it is HDF5, that in.h5 is made from */
    const char *command;
    const char *confirmation; /* must be done if the command is */
    bool must_prove;          /* unless it refuses, since the input can only guide it */
} scenes[] = {
    {"mps", "in.mps", SOLVE("in.mps")},
    {"mps", "in.mps", CONVERT("in.mps", "m.lp")},
    {"mps", "in.mps", CONVERT("in.mps", "m.mps")},
    {"lp", "in.lp", SOLVE("in.lp")},
    {"lp", "in.lp", CONVERT("in.lp", "m.lp")},
    {"lp", "in.lp", CONVERT("in.lp", "m.mps")},
    {"scenarios", "in.csv", SOLVE("model.lp --scenarios in.csv")},
    {"scenarios", "in.csv", CONVERT("model.lp --scenarios in.csv", "b.h5")},
    {"grid", "grid/branches.csv", "generate dispatch grid --count 2 -o out/b.h5", "info out/b.h5"},
    {"batch", "dense.h5", SOLVE("in.h5")},
    {"batch", "dense.h5", CONVERT("in.h5", "b.h5")},
    {"batch", "sparse.h5", SOLVE("in.h5")},
    {"batch", "sparse.h5", CONVERT("in.h5 --instance 0", "m.lp")},
    {"batch", "groups.h5", SOLVE("in.h5")},
    {"results", "dense-results.h5", "check in.h5 dense.h5"},
    {"results", "dense-results.h5", "convert in.h5 --keep-x all -o out/r.csv"},
    {"results", "dense-results.h5", REPORT},
    {"results", "dense-results.h5", GUIDE("dense.h5 --start in.h5")},
    {"results", "trimmed-results.h5", "check in.h5 dense.h5"},
    {"results", "trimmed-results.h5", "convert in.h5 -o out/r.csv"},
    {"results", "trimmed-results.h5", REPORT},
    {"results", "trimmed-results.h5", GUIDE("dense.h5 --start in.h5")},
    {"results", "groups-results.h5", "info in.h5 --json"},
    {"results", "groups-results.h5", REPORT},
    {"model", "transport-model.h5", GUIDE("transport.h5 --model in.h5")},
    {"model", "transport-model.h5", REPORT, "info in.h5"},
    {"model", "dense-model.h5", GUIDE("dense.h5 --model in.h5")},
    {"model", "network.h5", GUIDE("dense.h5 --model in.h5")},
    {"model", "network.h5", "predict dense.h5 --model in.h5 --steps 2 --threads 1"},
    {"model", "network.h5", REPORT, "info in.h5"},
};

static const struct scene *scene_for(size_t choice)
{
    const char *target = getenv("GLC_FUZZ_TARGET");
    size_t first = 0, count = 0;
    for (size_t k = 0; target && k < sizeof scenes / sizeof *scenes; k++)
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

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* The first byte picks among the target's scenes. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    script rest = {bytes, size};
    const struct scene *scene = scene_for(choose(&rest, UINT8_MAX));
    make_empty_folder("out");
    if (strstr(scene->file, ".h5"))
        edit_copy(scene->file, "in.h5", rest);
    else
        write_file(scene->file, rest.next, rest.left);
    const int status = run(scene->command);
    if (status == NOT_PROVEN && scene->must_prove)
        abort();
    if (status == DONE && scene->confirmation && run(scene->confirmation) != DONE)
        abort();
    return 0;
}
