#include "program/program.h"

#include <errno.h>
#include <ftw.h>
#include <hdf5.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "output.h"

int glcnet_main(int argc, char **argv);

int run_glcnet(const char *words)
{
    enum { MOST_WORDS = 40 };
    const unsigned of_files = H5F_OBJ_FILE | H5F_OBJ_GROUP | H5F_OBJ_DATASET | H5F_OBJ_ATTR;
    char line[1024], *argv[MOST_WORDS + 1] = {0}, *rest = line;
    int argc = 0;
    snprintf(line, sizeof line, "glcnet %s", words);
    while (rest && argc < MOST_WORDS)
        argv[argc++] = strsep(&rest, " ");
    stop_asked = false; /* a failure sets it, to end the other threads */
    const int status = glcnet_main(argc, argv);
    if (H5Fget_obj_count(H5F_OBJ_ALL, of_files) != 0)
        abort();
    return status;
}

void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wbe");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

void remove_folder(const char *path)
{
    const int open_folders = 8;
    if (nftw(path, remove_entry, open_folders, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT)
        abort();
}

void make_empty_folder(const char *path)
{
    remove_folder(path);
    if (mkdir(path, S_IRWXU) != 0)
        abort();
}
