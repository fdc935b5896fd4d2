#include "io/model_label.h"

#include <inttypes.h>
#include <string.h>
#include <zlib.h>

static uLong add_to_crc(uLong crc, const void *items, int64_t count, size_t size)
{
    return count > 0 ? crc32_z(crc, items, (size_t)count * size) : crc;
}

glc_matrix_key glc_key_of(const glc_sparse *a, bool own_values)
{
    const int64_t nonzeros = glc_nonzeros(a);
    uLong crc = add_to_crc(0, a->start, (int64_t)a->rows + 1, sizeof *a->start);
    crc = add_to_crc(crc, a->index, nonzeros, sizeof *a->index);
    crc = add_to_crc(crc, a->value, own_values ? 0 : nonzeros, sizeof *a->value);
    return (glc_matrix_key){a->rows, a->cols, nonzeros, own_values, (int64_t)crc};
}

static bool same_size(glc_matrix_key a, glc_matrix_key b)
{
    return a.rows == b.rows && a.cols == b.cols && a.nonzeros == b.nonzeros;
}

const glc_model_label *glc_best_label(const glc_model_label *labels, int count,
                                      const glc_model_label *wanted)
{
    const glc_model_label *best = NULL;
    int best_merit = -1;
    for (int k = 0; k < count; k++) {
        const glc_model_label *label = &labels[k];
        if (memcmp(&label->key, &wanted->key, sizeof label->key) != 0)
            continue;
        const int merit = 2 * (label->sense == wanted->sense) + !strcmp(label->name, wanted->name);
        best = merit > best_merit ? label : best;
        best_merit = merit > best_merit ? merit : best_merit;
    }
    return best;
}

void glc_describe_mismatch(const glc_model_label *labels, int count, glc_matrix_key wanted,
                           glc_error *err)
{
    static const char *const kinds[] = {"share their matrix", "have their own matrix values"};
    const glc_model_label *near = labels;
    for (int k = 0; k < count; k++)
        near = same_size(labels[k].key, wanted) ? &labels[k] : near;
    if (count == 0)
        glc_describe(err, "it has no families");
    else if (!same_size(near->key, wanted))
        glc_describe(err,
                     "'%s' was learned on %" PRId64 " x %" PRId64 " with %" PRId64
                     " nonzeros, and this is %" PRId64 " x %" PRId64 " with %" PRId64,
                     near->name, near->key.rows, near->key.cols, near->key.nonzeros, wanted.rows,
                     wanted.cols, wanted.nonzeros);
    else if (near->key.own_values != wanted.own_values)
        glc_describe(err, "'%s' was learned on instances that %s, and these %s", near->name,
                     kinds[near->key.own_values], kinds[wanted.own_values]);
    else
        glc_describe(err, "'%s' was learned on a matrix of the same size with other entries",
                     near->name);
}
