#include "io/hdf5/results_file.h"

#include <math.h>
#include <string.h>

#include "io/hdf5/attribute.h"
#include "io/hdf5/file.h"
#include "io/hdf5/group.h"
#include "io/hdf5/results_format.h"

static glc_code read_root(const glc_group *root, glc_results_file *file, glc_error *err)
{
    GLC_PASS(glc_file_refuse_others(root->id, GLC_RESULTS_FORMAT, err));
    const bool single = glc_group_kind_of(root, glc_field_name(GLC_FIELD_STATUS)) == H5I_DATASET;
    if (!single && !glc_file_has_format(root->id, GLC_RESULTS_FORMAT))
        return GLC_FAIL(err, GLC_BAD_INPUT, "this is not a results file: it has no 'status'");
    file->tolerance = NAN;
    GLC_PASS(glc_attribute_numbers(root->id, "tolerance", 1, &file->tolerance, err));
    GLC_PASS(
        glc_attribute_text(root->id, "glcnet_version", file->version, sizeof file->version, err));
    GLC_PASS(glc_annotations_read(root->id, &file->pool, &file->annotations, err));
    glc_members members;
    GLC_PASS(glc_group_list(root, &file->pool, &members, err));
    file->name = GLC_NEW(&file->pool, char *, members.count + 1);
    GLC_PASS(glc_pool_status(&file->pool, err));
    for (int k = 0; !single && k < members.count; k++)
        if (glc_group_kind_of(root, members.name[k]) == H5I_GROUP)
            file->name[file->count++] = members.name[k];
    if (file->count == 0)
        file->name[file->count++] = "";
    return GLC_OK;
}

glc_code glc_results_file_open(const char *path, glc_results_file *file, glc_error *err)
{
    file->path = path;
    glc_code st = glc_file_open(path, &file->handle, err);
    if (st == GLC_OK)
        st = read_root(&(glc_group){.id = file->handle}, file, err);
    if (st != GLC_OK)
        glc_add_context(err, "%s", path);
    return st;
}

void glc_results_file_release(glc_results_file *file)
{
    glc_h5_close(&file->handle);
    glc_pool_release(&file->pool);
    *file = (glc_results_file){0};
}

glc_code glc_results_file_narrow(glc_results_file *file, const char *family, glc_error *err)
{
    if (!family)
        return GLC_OK;
    for (int k = 0; k < file->count; k++)
        if (strcmp(file->name[k], family) == 0) {
            file->name += k;
            file->count = 1;
            return GLC_OK;
        }
    if (!*file->name[0])
        return GLC_FAIL(err, GLC_BAD_INPUT, "--family: %s has one family, with no name",
                        file->path);
    return GLC_FAIL(err, GLC_BAD_INPUT, GLC_NO_SUCH_FAMILY, family, file->name[0]);
}
