#include "output.h"

#include <string.h>
#include <unistd.h>

#include "io/inputs.h"

static const int stop_signals[] = {SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, 0};

/* Static, for the signal handlers. */
static glc_replacement output, model;
static bool is_in_store;
glc_stop stop_asked;

static void remove_drafts_and_die(int number)
{
    if (output.drafted)
        unlink(output.draft);
    if (model.drafted)
        unlink(model.draft);
    signal(number, SIG_DFL);
    raise(number);
}

/* A second Ctrl-C does not wait. */
static void ask_to_stop(int number)
{
    if (stop_asked && number == SIGINT)
        remove_drafts_and_die(number);
    stop_asked = true;
}

static void handle(int number, void (*handler)(int))
{
    if (signal(number, handler) == SIG_IGN)
        signal(number, SIG_IGN);
}

static void catch_signals(void)
{
    for (const int *number = stop_signals; *number; number++)
        handle(*number, is_in_store ? ask_to_stop : remove_drafts_and_die);
    handle(SIGQUIT, remove_drafts_and_die);
    handle(SIGPIPE, remove_drafts_and_die);
    signal(SIGXFSZ, SIG_IGN); /* so that the write fails, with a cause */
}

void hold_stop_signals(bool holds)
{
    sigset_t set;
    sigemptyset(&set);
    for (const int *number = stop_signals; *number; number++)
        sigaddset(&set, *number);
    pthread_sigmask(holds ? SIG_BLOCK : SIG_UNBLOCK, &set, NULL);
}

glc_code check_hdf5_name(const char *path, glc_error *err)
{
    const glc_file_name name = glc_file_name_of(path ? path : "");
    if (!name.gzipped && (name.type == GLC_FILE_HDF5 || name.type == GLC_FILE_OTHER))
        return GLC_OK;
    return GLC_FAIL(err, GLC_BAD_INPUT,
                    "%s: this output is an HDF5 file, so end its name in .h5; 'glcnet convert' "
                    "makes tables and models from results and batches",
                    path);
}

glc_replacement *output_in_store(const char *path)
{
    is_in_store = true;
    catch_signals();
    output.path = path;
    return &output;
}

glc_code output_begin(const char *path, const glc_sources *sources, const char **draft,
                      glc_error *err)
{
    catch_signals();
    *draft = output.draft;
    return glc_replacement_begin(&output, path, sources, err);
}

glc_code output_end(glc_code written, glc_error *err)
{
    return glc_replacement_end(&output, written, err);
}

glc_code output_blame(glc_code written, glc_error *err)
{
    return glc_replacement_blame(&output, written, err);
}

glc_code output_begin_model(const char *path, const glc_sources *sources, glc_replacement **file,
                            glc_error *err)
{
    catch_signals();
    *file = &model;
    GLC_PASS(glc_replacement_begin(&model, path, sources, err));
    if (strcmp(model.target, output.target) == 0)
        return GLC_FAIL(err, GLC_BAD_INPUT, "-o and --save-model both name %s", path);
    return GLC_OK;
}
