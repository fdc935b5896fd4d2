/* The glcnet program. */
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "arguments.h"
#include "base/error.h"
#include "commands.h"
#include "output.h"

const char command_prefix[] = "glcnet ";

static const struct command {
    const char *name, *summary;
    exit_status (*run)(int argc, char **argv, glc_error *err);
    exit_status (*run_together)(glc_ranks *ranks, int argc, char **argv, glc_error *err);
} commands[] = {
    {"generate", "Make a batch of a benchmark family, or from a model", .run = generate_command},
    {"solve", "Solve every instance of batch files and models", .run_together = solve_command},
    {"check", "Recheck the proofs in a results file against its inputs", .run = check_command},
    {"train", "Train a network on instances", .run_together = train_command},
    {"predict", "Guess answers with a trained network, in a fixed time",
     .run_together = predict_command},
    {"convert", "Convert between batch files, MPS and LP, or results to CSV",
     .run = convert_command},
    {"info", "Say what a file holds, or describe the build and the devices", .run = info_command},
    {"report", "Write an HTML page about a results or model file", .run = report_command},
    {0},
};

static void print_help(FILE *stream)
{
    fputs("Usage: glcnet COMMAND [arguments]\n\n"
          "Solves batches of related linear programs, with a proof for each answer.\n\n"
          "Commands:\n",
          stream);
    for (const struct command *command = commands; command->name; command++)
        fprintf(stream, "  %-10s%s\n", command->name, command->summary);
    fputs("\n'glcnet COMMAND --help' lists a command's options, and 'glcnet --version' the "
          "version.\n\n"
          "Exit status: 0 done, 1 some instance has no proof, 2 bad usage, input or output,\n"
          "75 stopped by a signal with its work saved.\n",
          stream);
}

static exit_status run(int argc, char **argv, glc_error *err)
{
    if (argc < 1) {
        print_help(stderr);
        return GLC_FAIL(err, EXIT_ERROR, "no command given");
    }
    for (const struct command *command = commands; command->name; command++)
        if (command->run && strcmp(argv[0], command->name) == 0)
            return command->run(argc, argv, err);
    if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0)
        print_help(stdout);
    else if (strcmp(argv[0], "--version") == 0)
        printf("glcnet %s\n", glc_version());
    else
        return GLC_FAIL(err, EXIT_ERROR, "unknown %s '%s'; see 'glcnet --help'",
                        argv[0][0] == '-' ? "flag" : "command", argv[0]);
    return EXIT_DONE;
}

/* Every batch file stays open from its validation to its turn. */
static void allow_many_open_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

/* Blocks are allocated and freed at a high rate, and each return to the system costs page faults.
 */
static void keep_freed_memory(void)
{
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

static glc_ranks ranks;

/* At exit, since --help exits from where it is found. */
static void leave_ranks(void)
{
    glc_ranks_leave(&ranks);
}

static exit_status run_on_ranks(int argc, char **argv, glc_error *err)
{
    if (ranks.peers.rank > 0)
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    for (const struct command *command = commands; argc > 0 && command->name; command++)
        if (command->run_together && strcmp(argv[0], command->name) == 0)
            return command->run_together(&ranks, argc, argv, err);
    hold_stop_signals(false);
    return ranks.peers.rank == 0 ? run(argc, argv, err) : EXIT_DONE;
}

int main(int argc, char **argv)
{
    glc_error err = {{0}};
    allow_many_open_files();
    keep_freed_memory();
    hold_stop_signals(true);
    const bool has_joined = glc_ranks_join(&ranks, &err) == GLC_OK;
    atexit(leave_ranks);
    exit_status status = has_joined ? run_on_ranks(argc - 1, argv + 1, &err) : EXIT_ERROR;
    if (status != EXIT_ERROR && (fflush(stdout) != 0 || ferror(stdout)))
        status = GLC_FAIL(&err, EXIT_ERROR, "cannot write standard output: %s", strerror(errno));
    if ((status == EXIT_ERROR || status == EXIT_STOPPED) && ranks.peers.rank == 0)
        fprintf(stderr, "glcnet: %s\n", err.message);
    return (int)status;
}
