#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Static, for the signal handler. */
static struct {
    const char *path;      /* as the user gave it */
    char target[PATH_MAX]; /* the file to replace, past any symbolic link */
    char draft[PATH_MAX];
    int descriptor;
    mode_t mode;
    volatile sig_atomic_t drafted;
} output;

static void remove_draft_and_die(int number)
{
    if (output.drafted)
        unlink(output.draft);
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_signals(void)
{
    static const int numbers[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE,
                                  SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};
    for (size_t k = 0; k < sizeof numbers / sizeof *numbers; k++)
        if (signal(numbers[k], remove_draft_and_die) == SIG_IGN)
            signal(numbers[k], SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* so that the write fails, with a cause */
}

static glc_code refuse(const char *cause, glc_error *err)
{
    glc_describe(err, "%s", cause);
    return output_blame(GLC_IO_FAILED, err);
}

static glc_code target_new_file(glc_error *err)
{
    struct stat link;
    if (lstat(output.path, &link) == 0)
        return refuse("it is a symbolic link that leads nowhere", err);
    if (!*basename(output.path))
        return refuse("that is not the name of a file", err);
    mode_t mask = umask(0);
    umask(mask);
    output.mode = 0666 & ~mask;
    snprintf(output.target, sizeof output.target, "%s", output.path);
    return GLC_OK;
}

static glc_code find_target(const glc_sources *sources, glc_error *err)
{
    struct stat old;
    if (stat(output.path, &old) != 0)
        return errno == ENOENT ? target_new_file(err) : refuse(strerror(errno), err);
    if (glc_sources_contain(sources, output.path))
        return refuse("it is an input, and an input is never overwritten", err);
    if (!S_ISREG(old.st_mode))
        return refuse(S_ISDIR(old.st_mode) ? "it is a directory" : "it is not a regular file", err);
    if (access(output.path, W_OK) != 0 || !realpath(output.path, output.target))
        return refuse(strerror(errno), err);
    output.mode = old.st_mode & 0777;
    return GLC_OK;
}

glc_code output_begin(const char *path, const glc_sources *sources, const char **draft,
                      glc_error *err)
{
    output.path = path;
    GLC_PASS(find_target(sources, err));
    int folder_length = (int)(basename(output.target) - output.target);
    snprintf(output.draft, sizeof output.draft, "%.*s.glcnet-XXXXXX", folder_length, output.target);
    catch_signals();
    output.drafted = true;
    output.descriptor = mkstemp(output.draft);
    output.drafted = output.descriptor >= 0;
    *draft = output.draft;
    return output.drafted ? GLC_OK : refuse(strerror(errno), err);
}

static glc_code publish(glc_error *err)
{
    /* Some file systems have no permissions, so a failure to set them is let pass. */
    fchmod(output.descriptor, output.mode);
    if (fsync(output.descriptor) != 0 || rename(output.draft, output.target) != 0)
        return refuse(strerror(errno), err);
    return GLC_OK;
}

glc_code output_end(glc_code written, glc_error *err)
{
    if (!output.drafted)
        return written;
    glc_code st = written == GLC_OK ? publish(err) : written;
    if (st != GLC_OK)
        unlink(output.draft);
    output.drafted = false;
    close(output.descriptor);
    return st;
}

glc_code output_blame(glc_code written, glc_error *err)
{
    if (written != GLC_OK)
        glc_add_context(err, "cannot write %s", output.path);
    return written;
}
