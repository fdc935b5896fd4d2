#include "io/hdf5/library.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

int glc_h5_enter(void)
{
    pthread_mutex_lock(&lock);
    /* At exit HDF5 would close again a file whose closing failed, and crash. */
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    return 0;
}

void glc_h5_leave(const int *turn)
{
    (void)turn;
    pthread_mutex_unlock(&lock);
}

void glc_h5_close(hid_t *handle)
{
    if (*handle > 0)
        H5Idec_ref(*handle);
    *handle = 0;
}

static const char *in_plain_words(const char *description)
{
    static const char *const phrases[][2] = {
        {"truncated file", "the file is cut off (truncated)"},
        {"stored EOF address", "the file is cut off or damaged"},
        {"addr overflow", "the file is cut off or damaged"},
        {"for cache entry", "the file is cut off or damaged"},
        {"file signature not found", "it is not an HDF5 file, or its start is cut off"},
        {"version number", "it is damaged, or needs a newer HDF5 library than this program has"},
        {"already open for write", "another program is writing it, or did not close it"},
        {"inflate() failed", "its compressed data are damaged"},
    };
    const char *number = strstr(description, "errno = ");
    if (number) {
        int code = (int)strtol(number + strlen("errno = "), NULL, 10);
        return code == EWOULDBLOCK ? "another program has it open for writing" : strerror(code);
    }
    for (size_t k = 0; k < sizeof phrases / sizeof *phrases; k++)
        if (strstr(description, phrases[k][0]))
            return phrases[k][1];
    return description;
}

static herr_t describe_innermost(unsigned depth, const H5E_error2_t *entry, void *err)
{
    if (depth == 0 && entry->desc)
        glc_describe(err, "%s", in_plain_words(entry->desc));
    return 0;
}

void glc_h5_describe_cause(glc_error *err)
{
    glc_describe(err, "HDF5 gives no cause");
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, describe_innermost, err);
}
