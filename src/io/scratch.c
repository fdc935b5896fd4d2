#include "io/scratch.h"

#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : P_tmpdir;
}

static glc_code failure(glc_error *err)
{
    return GLC_FAIL(err, GLC_IO_FAILED, "a temporary file in %s (set TMPDIR to move it): %s",
                    temporary_folder(), strerror(errno));
}

static bool create(glc_scratch_file *scratch)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/glcnet-XXXXXX", temporary_folder());
    int descriptor = mkstemp(path);
    if (descriptor < 0)
        return false;
    unlink(path);
    scratch->file = fdopen(descriptor, "w+");
    if (!scratch->file)
        close(descriptor);
    return scratch->file != NULL;
}

static bool seek(glc_scratch_file *scratch, int64_t place)
{
    return fseeko(scratch->file, place * (off_t)sizeof(double), SEEK_SET) == 0;
}

glc_code glc_scratch_write(glc_scratch_file *scratch, int64_t place, int64_t count,
                           const double *values, glc_error *err)
{
    bool written = (scratch->file || create(scratch)) &&
                   (place == scratch->write_place || seek(scratch, place)) &&
                   fwrite(values, sizeof *values, (size_t)count, scratch->file) == (size_t)count;
    scratch->write_place = place + count;
    return written ? GLC_OK : failure(err);
}

glc_code glc_scratch_read(glc_scratch_file *scratch, int64_t place, int64_t count, double *values,
                          glc_error *err)
{
    bool read = seek(scratch, place) &&
                fread(values, sizeof *values, (size_t)count, scratch->file) == (size_t)count;
    scratch->write_place = -1;
    return read ? GLC_OK : failure(err);
}

void glc_scratch_release(glc_scratch_file *scratch)
{
    if (scratch->file)
        fclose(scratch->file);
    scratch->file = NULL;
}
