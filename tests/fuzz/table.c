#include "fuzz/table.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>

#include "io/hdf5/attribute.h"

static const char *const words[] = {"a",
                                    "b",
                                    "c",
                                    "d",
                                    "",
                                    "min",
                                    "max",
                                    "csr",
                                    "csc",
                                    "MAX",
                                    "glcnet-batch",
                                    "glcnet-results",
                                    "glcnet-model",
                                    "=1+1",
                                    "a,\"b\"\n",
                                    "\xFF\xFE",
                                    "%s%n",
                                    "{}",
                                    "[1]",
                                    "two words",
                                    "End",
                                    "1e5",
                                    "<b>",
                                    "{\"ranks\": [{}, 1], \"families\": [null], \"seconds\": -1}"};

static const double oddities[] = {
    NAN, INFINITY, -INFINITY,  1e308,  -1e308, 1e20,   -1e20,      9e19, 1e-300, 5e-324, 0.5,
    -1,  0x1p31,   0x1p31 - 1, 0x1p32, 0x1p53, 0x1p63, 0x1p31 - 2, 1e6,  1e9,    255};

enum { WORDS = sizeof words / sizeof *words, WORD_SIZE = 64 };

static double size_of(const table *t)
{
    double size = 1;
    for (int d = 0; d < t->rank; d++)
        size *= (double)t->dims[d];
    return size;
}

void table_load(hid_t object, table *t)
{
    const H5I_type_t kind = H5Iget_type(object);
    const bool is_dataset = kind == H5I_DATASET;
    *t = (table){0};
    if (!is_dataset && kind != H5I_ATTR) {
        t->type = H5Tcopy(H5T_NATIVE_DOUBLE);
        return;
    }
    GLC_H5_LOCAL space = is_dataset ? H5Dget_space(object) : H5Aget_space(object);
    t->type = is_dataset ? H5Dget_type(object) : H5Aget_type(object);
    t->rank = H5Sget_simple_extent_dims(space, t->dims, NULL);
    if (size_of(t) > MOST_VALUES)
        return;
    if ((is_dataset ? H5Dread(object, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, t->values)
                    : H5Aread(object, H5T_NATIVE_DOUBLE, t->values)) < 0)
        for (int k = 0; k < MOST_VALUES; k++)
            t->values[k] = k;
}

static hid_t some_type(script *s)
{
    const hid_t plain[] = {H5T_STD_I8LE,  H5T_STD_U8LE,   H5T_STD_I32BE,  H5T_STD_U64LE,
                           H5T_STD_I64LE, H5T_IEEE_F32BE, H5T_IEEE_F64LE, H5T_NATIVE_LDOUBLE,
                           H5T_STD_B8LE,  H5T_STD_REF_OBJ};
    hid_t type;
    switch (choose(s, 8)) {
    case 0:
        return glc_text_type();
    case 1:
        return H5Tcreate(H5T_STRING, 1 + choose(s, WORD_SIZE));
    case 2:
        type = H5Tenum_create(H5T_NATIVE_SCHAR);
        H5Tenum_insert(type, "TRUE", &(signed char){1});
        return type;
    case 3:
        return choose(s, 2) ? H5Tvlen_create(H5T_NATIVE_INT)
                            : H5Tarray_create2(H5T_NATIVE_DOUBLE, 1, (hsize_t[]){2});
    default:
        return H5Tcopy(CHOOSE_AMONG(s, plain));
    }
}

static void reshape(table *t, script *s)
{
    const size_t d = choose(s, MOST_RANK);
    const hsize_t now = t->dims[d], other = t->dims[d ^ 1];
    const hsize_t extents[] = {0,     1,          2,         3, now + 1, now / 2, now - (now > 0),
                               other, 1ULL << 31, 1ULL << 60};
    for (int k = t->rank; k < MOST_RANK; k++)
        t->dims[k] = 1;
    t->dims[d] = CHOOSE_AMONG(s, extents);
    if (choose(s, 2))
        t->rank = (int)choose(s, MOST_RANK + 1);
}

static void set_values(table *t, script *s)
{
    const size_t size = (size_t)fmax(1, fmin(size_of(t), MOST_VALUES)), first = choose(s, size);
    const size_t end = choose(s, 4) ? first + 1 : size;
    const double value = choose(s, 2) ? CHOOSE_AMONG(s, oddities) : (double)choose(s, 32);
    for (size_t k = first; k < end; k++)
        t->values[k] = value;
}

void table_change(table *t, script *s)
{
    switch (choose(s, 8)) {
    case 1:
        glc_h5_close(&t->type);
        t->type = some_type(s);
        break;
    case 2:
        t->chunk = 1 + choose(s, 4);
        break;
    case 3:
    case 4:
        reshape(t, s);
        break;
    default:
        set_values(t, s);
    }
}

/* The values as HDF5 takes them for the table's type. They last until the next call. */
static const void *in_memory(const table *t, hid_t *type)
{
    static const char *pointers[MOST_VALUES];
    static char letters[MOST_VALUES][WORD_SIZE];
    if (H5Tget_class(t->type) != H5T_STRING) {
        *type = H5Tcopy(H5T_NATIVE_DOUBLE);
        return t->values;
    }
    for (int k = 0; k < size_of(t); k++) {
        const double value = t->values[k];
        pointers[k] = words[value >= 0 && value < WORDS ? (int)value : 0];
        snprintf(letters[k], WORD_SIZE, "%s", pointers[k]);
    }
    *type = glc_c_string_type(t->type, WORD_SIZE);
    return H5Tis_variable_str(*type) > 0 ? (const void *)pointers : letters;
}

void table_save_dataset(table *t, hid_t file, const char *path)
{
    const bool is_small = size_of(t) <= MOST_VALUES;
    const hsize_t extent = is_small ? t->chunk : 1, chunk[] = {extent, extent, extent, extent};
    GLC_H5_LOCAL space = H5Screate_simple(t->rank, t->dims, NULL);
    GLC_H5_LOCAL creation = H5Pcreate(H5P_DATASET_CREATE);
    if (extent > 0 && H5Pset_chunk(creation, t->rank, chunk) >= 0 && extent % 2 == 0)
        H5Pset_deflate(creation, 1);
    GLC_H5_LOCAL dataset =
        H5Dcreate2(file, path, t->type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    GLC_H5_LOCAL type = 0;
    if (is_small) {
        const void *values = in_memory(t, &type);
        H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    }
    glc_h5_close(&t->type);
}

void table_save_attribute(table *t, hid_t owner, const char *name)
{
    GLC_H5_LOCAL type = 0;
    GLC_H5_LOCAL space = H5Screate_simple(t->rank, t->dims, NULL);
    if (size_of(t) <= MOST_VALUES) {
        GLC_H5_LOCAL attribute = H5Acreate2(owner, name, t->type, space, H5P_DEFAULT, H5P_DEFAULT);
        const void *values = in_memory(t, &type);
        H5Awrite(attribute, type, values);
    }
    glc_h5_close(&t->type);
}
