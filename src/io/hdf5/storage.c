#include "io/hdf5/storage.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "io/hdf5/file.h"
#include "io/hdf5/group.h"

enum { DEEPEST_NESTING = 8, MOST_MAPPINGS = 1000000 };

/* The virtual datasets that lead to a dataset. */
struct nesting {
    int depth;
    double mappings; /* the product of their numbers of mappings */
};

struct dataset {
    hid_t id, space, creation;
    int rank;
    hsize_t dims[H5S_MAX_RANK];
    struct nesting nesting;
    glc_sources *sources;
};

static glc_code check_storage(hid_t id, struct nesting nesting, glc_sources *sources,
                              glc_error *err);

static glc_code check_filters(const struct dataset *dataset, glc_error *err)
{
    for (int k = 0; k < H5Pget_nfilters(dataset->creation); k++) {
        char name[64] = "";
        H5Z_filter_t filter = H5Pget_filter2(dataset->creation, (unsigned)k, NULL, NULL, NULL,
                                             sizeof name, name, NULL);
        if (H5Zfilter_avail(filter) <= 0)
            return GLC_FAIL(err, GLC_BAD_INPUT,
                            "its filter '%s' (%d) is not built into HDF5; use gzip", name, filter);
    }
    return GLC_OK;
}

static glc_code check_chunks(const struct dataset *dataset, glc_error *err)
{
    hsize_t chunk[H5S_MAX_RANK], expected = 1, written = 0;
    if (H5Pget_chunk(dataset->creation, H5S_MAX_RANK, chunk) != dataset->rank ||
        H5Dget_num_chunks(dataset->id, dataset->space, &written) < 0)
        return GLC_H5_FAIL(err, "cannot count its chunks");
    for (int d = 0; d < dataset->rank; d++)
        expected *= (dataset->dims[d] + chunk[d] - 1) / chunk[d];
    if (written < expected)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "%" PRIu64 " of its %" PRIu64 " chunks were never written",
                        (uint64_t)(expected - written), (uint64_t)expected);
    return check_filters(dataset, err);
}

static glc_code check_raw_files(const struct dataset *dataset, glc_error *err)
{
    GLC_H5_LOCAL type = H5Dget_type(dataset->id);
    hsize_t left = (hsize_t)H5Sget_simple_extent_npoints(dataset->space) * H5Tget_size(type);
    for (unsigned k = 0; left > 0; k++) {
        char path[PATH_MAX] = "";
        off_t offset;
        hsize_t size;
        struct stat file;
        if (H5Pget_external(dataset->creation, k, sizeof path - 1, path, &offset, &size) < 0)
            return GLC_H5_FAIL(err, "cannot find its external files");
        GLC_PASS(glc_sources_add(dataset->sources, path, err));
        size = size < left ? size : left;
        if (stat(path, &file) != 0 || file.st_size < offset + (off_t)size)
            return GLC_FAIL(err, GLC_BAD_INPUT, "its external file %s is cut off", path);
        left -= size;
    }
    return GLC_OK;
}

/* Whether the source has all the values that a mapping takes from it. */
static bool covers_mapping(hid_t source, hid_t taken, hid_t placed)
{
    hsize_t dims[H5S_MAX_RANK], first[H5S_MAX_RANK], last[H5S_MAX_RANK];
    GLC_H5_LOCAL space = H5Dget_space(source);
    if (H5Sget_select_type(taken) == H5S_SEL_ALL)
        return H5Sget_simple_extent_npoints(space) == H5Sget_select_npoints(placed);
    int rank = H5Sget_simple_extent_dims(space, dims, NULL);
    bool covers =
        rank == H5Sget_simple_extent_ndims(taken) && H5Sget_select_bounds(taken, first, last) >= 0;
    for (int d = 0; covers && d < rank; d++)
        covers = last[d] < dims[d];
    return covers;
}

static glc_code check_source(const struct dataset *dataset, size_t mapping, const char *path,
                             hid_t placed, glc_error *err)
{
    char name[PATH_MAX] = "";
    H5Pget_virtual_dsetname(dataset->creation, mapping, name, sizeof name);
    GLC_H5_LOCAL file = 0;
    GLC_H5_LOCAL source = 0;
    GLC_H5_LOCAL taken = H5Pget_virtual_srcspace(dataset->creation, mapping);
    GLC_PASS(glc_sources_add(dataset->sources, path, err));
    GLC_PASS(glc_file_open(path, &file, err));
    GLC_PASS(glc_group_open(&(glc_group){file, dataset->sources}, name, &source, err));
    if (!covers_mapping(source, taken, placed))
        return GLC_FAIL(err, GLC_BAD_INPUT, "'%s' does not have the shape that is mapped", name);
    return check_storage(source, dataset->nesting, dataset->sources, err);
}

/* Checks one source, and takes what it fills out of the selection `unfilled`. */
static glc_code check_mapping(const struct dataset *dataset, size_t mapping, hid_t unfilled,
                              glc_error *err)
{
    char parent[PATH_MAX] = "", name[PATH_MAX] = "", found[PATH_MAX];
    H5Fget_name(dataset->id, parent, sizeof parent);
    H5Pget_virtual_filename(dataset->creation, mapping, name, sizeof name);
    GLC_H5_LOCAL placed = H5Pget_virtual_vspace(dataset->creation, mapping);
    if (H5Sget_select_npoints(placed) < 0)
        return GLC_FAIL(err, GLC_BAD_INPUT, "an unlimited virtual mapping is not supported");
    bool same_file = strcmp(name, ".") == 0;
    if (!same_file && !glc_find_linked_file(parent, name, found))
        return GLC_FAIL(err, GLC_BAD_INPUT, "its virtual source %s is missing", name);
    glc_code st = check_source(dataset, mapping, same_file ? parent : found, placed, err);
    if (st != GLC_OK && dataset->nesting.depth == 1)
        glc_add_context(err, "its virtual source %s", name);
    if (H5Sget_select_type(placed) == H5S_SEL_ALL)
        H5Sselect_none(unfilled);
    else
        H5Smodify_select(unfilled, H5S_SELECT_NOTB, placed);
    return st;
}

static glc_code check_virtual(struct dataset *dataset, glc_error *err)
{
    const hsize_t origin[H5S_MAX_RANK] = {0};
    size_t mappings = 0;
    H5Pget_virtual_count(dataset->creation, &mappings);
    dataset->nesting.mappings *= (double)mappings;
    if (++dataset->nesting.depth > DEEPEST_NESTING || dataset->nesting.mappings > MOST_MAPPINGS)
        return GLC_FAIL(
            err, GLC_BAD_INPUT,
            "virtual datasets nest too deeply, or in a circle: the limits are %d levels "
            "and %d mappings",
            DEEPEST_NESTING, MOST_MAPPINGS);
    GLC_H5_LOCAL unfilled = H5Scopy(dataset->space);
    H5Sselect_hyperslab(unfilled, H5S_SELECT_SET, origin, NULL, dataset->dims, NULL);
    for (size_t mapping = 0; mapping < mappings; mapping++)
        GLC_PASS(check_mapping(dataset, mapping, unfilled, err));
    if (H5Sget_select_npoints(unfilled) != 0)
        return GLC_FAIL(err, GLC_BAD_INPUT, "part of this virtual dataset has no source");
    return GLC_OK;
}

static glc_code check_storage(hid_t id, struct nesting nesting, glc_sources *sources,
                              glc_error *err)
{
    GLC_H5_LOCAL space = H5Dget_space(id);
    GLC_H5_LOCAL creation = H5Dget_create_plist(id);
    struct dataset dataset = {id, space, creation, .nesting = nesting, .sources = sources};
    dataset.rank = H5Sget_simple_extent_dims(space, dataset.dims, NULL);
    if (H5Sget_simple_extent_npoints(space) == 0)
        return GLC_OK;
    if (H5Pget_layout(creation) == H5D_CHUNKED)
        return check_chunks(&dataset, err);
    if (H5Pget_layout(creation) == H5D_VIRTUAL)
        return check_virtual(&dataset, err);
    if (H5Pget_external_count(creation) > 0)
        return check_raw_files(&dataset, err);
    if (H5Dget_storage_size(id) == 0)
        return GLC_FAIL(err, GLC_BAD_INPUT, "its values were never written");
    return GLC_OK;
}

glc_code glc_storage_check(hid_t dataset, glc_sources *sources, glc_error *err)
{
    return check_storage(dataset, (struct nesting){0, 1}, sources, err);
}
