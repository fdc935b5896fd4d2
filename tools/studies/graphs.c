#include "graphs.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/format.h"
#include "numbers.h"

enum { MOST_NUMBERS = 1 << 26, MOST_KINDS = 256 };

struct source {
    glc_pool *pool;
    const char *stem; /* FOLDER/NAME */
    const char *path; /* of the last file read, for messages */
    int32_t *graph_of, nodes;
};

#define REFUSE(source, format, ...) \
    GLC_FAIL(err, GLC_BAD_INPUT, "%s: " format, (source)->path, __VA_ARGS__)

static glc_code find_stem(struct source *s, const char *folder, glc_error *err)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return GLC_FAIL(err, GLC_IO_FAILED, "%s: cannot list it: %s", folder, strerror(errno));
    bool is_ambiguous = false;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *name = entry->d_name, *end = strstr(name, "_graph_indicator.txt");
        if (!end || name[0] == '.')
            continue;
        const char *stem = glc_format_text(s->pool, "%s/%.*s", folder, (int)(end - name), name);
        is_ambiguous |= stem && s->stem && strcmp(stem, s->stem) != 0;
        s->stem = stem;
    }
    closedir(listing);
    GLC_PASS(glc_pool_status(s->pool, err));
    if (!s->stem || is_ambiguous)
        return GLC_FAIL(err, GLC_BAD_INPUT, "%s holds %s NAME_graph_indicator.txt", folder,
                        s->stem ? "more than one" : "no");
    return GLC_OK;
}

/* Reads NAME_part.txt, or that with .gz. `lines` and `width` are what it must have, unless 0. */
static glc_code read_part(struct source *s, const char *part, bool is_optional, int32_t lines,
                          int32_t width, numbers *found, glc_error *err)
{
    const char *plain = glc_format_text(s->pool, "%s_%s.txt", s->stem, part);
    const char *zipped = glc_format_text(s->pool, "%s_%s.txt.gz", s->stem, part);
    GLC_PASS(glc_pool_status(s->pool, err));
    s->path = access(plain, F_OK) != 0 && access(zipped, F_OK) == 0 ? zipped : plain;
    *found = (numbers){0};
    if (is_optional && access(s->path, F_OK) != 0)
        return GLC_OK;
    GLC_PASS(read_numbers(s->pool, s->path, true, MOST_NUMBERS, found, err));
    if (width && found->width != width)
        return REFUSE(s, "its lines have %d numbers, and should have %d", found->width, width);
    if (lines && found->count / found->width != lines)
        return REFUSE(s, "it has %d lines, and should have %d", found->count / found->width, lines);
    return GLC_OK;
}

static glc_code read_members(struct source *s, graphs *all, glc_error *err)
{
    numbers ids;
    GLC_PASS(read_part(s, "graph_indicator", false, 0, 1, &ids, err));
    s->nodes = ids.count;
    s->graph_of = GLC_NEW(s->pool, int32_t, ids.count);
    all->start = GLC_NEW(s->pool, int32_t, ids.count + 1);
    GLC_PASS(glc_pool_status(s->pool, err));
    for (int32_t node = 0; node < ids.count; node++) {
        if (ids.value[node] == all->count + 1)
            all->count++;
        else if (ids.value[node] != all->count || node == 0)
            return REFUSE(s, "node %d is in graph %g, but graphs must come in order from 1",
                          node + 1, ids.value[node]);
        s->graph_of[node] = all->count - 1;
        all->start[all->count] = node + 1;
        const int32_t size = node + 1 - all->start[all->count - 1];
        all->largest = size > all->largest ? size : all->largest;
    }
    return GLC_OK;
}

/* Numbers the distinct labels from 0, as they come. */
static glc_code read_labels(struct source *s, const char *part, bool is_optional, int32_t count,
                            int32_t **labels, int32_t *kinds, glc_error *err)
{
    numbers file;
    double seen[MOST_KINDS];
    GLC_PASS(read_part(s, part, is_optional, count, 1, &file, err));
    *labels = GLC_NEW(s->pool, int32_t, count);
    GLC_PASS(glc_pool_status(s->pool, err));
    *kinds = 0;
    for (int32_t k = 0; k < file.count; k++) {
        int32_t kind = 0;
        while (kind < *kinds && seen[kind] != file.value[k])
            kind++;
        if (kind == MOST_KINDS)
            return REFUSE(s, "it has more than the limit of %d distinct labels", MOST_KINDS);
        if (kind == *kinds)
            seen[(*kinds)++] = file.value[k];
        (*labels)[k] = kind;
    }
    return GLC_OK;
}

static glc_code check_edges(const struct source *s, numbers ends, glc_error *err)
{
    for (int32_t k = 0; k < ends.count; k++) {
        const double node = ends.value[k];
        if (node < 1 || node > s->nodes || node != floor(node))
            return REFUSE(s, "edge %d has node %g, and the nodes are 1 to %d", k / 2 + 1, node,
                          s->nodes);
        if (k % 2 && s->graph_of[(int32_t)node - 1] != s->graph_of[(int32_t)ends.value[k - 1] - 1])
            return REFUSE(s, "edge %d joins two graphs", k / 2 + 1);
    }
    return GLC_OK;
}

/* An edge counts once, whether it is listed one way, both ways or again. */
static glc_code read_links(struct source *s, glc_sparse *links, glc_error *err)
{
    numbers ends;
    glc_sparse listed;
    const int32_t nodes = s->nodes;
    GLC_PASS(read_part(s, "A", false, 0, 2, &ends, err));
    GLC_PASS(check_edges(s, ends, err));
    GLC_PASS(glc_sparse_reserve(s->pool, nodes, nodes, ends.count + nodes, &listed, err));
    for (int32_t k = 0; k < ends.count; k++)
        listed.start[(int32_t)ends.value[k] - 1]++;
    for (int32_t i = 0; i <= nodes; i++) /* the rows' ends, from which they fill downwards */
        listed.start[i] += (i < nodes) + (i > 0 ? listed.start[i - 1] : 0);
    for (int32_t k = -nodes; k < ends.count; k++) {
        const int64_t at = --listed.start[k < 0 ? k + nodes : (int32_t)ends.value[k] - 1];
        listed.index[at] = k < 0 ? k + nodes : (int32_t)ends.value[k ^ 1] - 1;
        listed.value[at] = 1;
    }
    const glc_matrix given = {GLC_CSR, nodes, nodes, listed.value, listed.start, listed.index};
    GLC_PASS(glc_sparse_import(s->pool, &given, links, err));
    for (int32_t i = 0; i < nodes; i++)
        for (int64_t k = links->start[i]; k < links->start[i + 1]; k++)
            links->value[k] =
                1 /
                sqrt((double)(glc_row_length(links, i) * glc_row_length(links, links->index[k])));
    return GLC_OK;
}

static glc_code read_features(struct source *s, graphs *all, glc_error *err)
{
    const int64_t nodes = s->nodes;
    int32_t *labels, kinds;
    numbers attributes;
    GLC_PASS(read_labels(s, "node_labels", true, s->nodes, &labels, &kinds, err));
    GLC_PASS(read_part(s, "node_attributes", true, s->nodes, 0, &attributes, err));
    all->channels = 1 + kinds + attributes.width;
    all->features = GLC_NEW(s->pool, double, nodes * all->channels);
    GLC_PASS(glc_pool_status(s->pool, err));
    for (int32_t node = 0; node < nodes; node++) {
        double *feature = all->features + node;
        feature[0] = log((double)glc_row_length(&all->links, node));
        if (kinds > 0)
            feature[(1 + labels[node]) * nodes] = 1;
        for (int64_t k = 0; k < attributes.width; k++)
            feature[(1 + kinds + k) * nodes] =
                asinh(attributes.value[(int64_t)node * attributes.width + k]);
    }
    return GLC_OK;
}

glc_code read_graphs(glc_pool *pool, const char *folder, graphs *all, glc_error *err)
{
    struct source s = {.pool = pool};
    *all = (graphs){0};
    GLC_PASS(find_stem(&s, folder, err));
    GLC_PASS(read_members(&s, all, err));
    GLC_PASS(
        read_labels(&s, "graph_labels", false, all->count, &all->class_of, &all->classes, err));
    GLC_PASS(read_links(&s, &all->links, err));
    return read_features(&s, all, err);
}

/* Batches */

static void copy_graph(const graphs *all, int32_t which, graphs *picked, int32_t place)
{
    const glc_sparse *from = &all->links, *to = &picked->links;
    const int32_t first = all->start[which], shift = picked->start[place] - first;
    picked->class_of[place] = all->class_of[which];
    for (int32_t i = first; i < all->start[which + 1]; i++) {
        int64_t at = to->start[i + shift];
        for (int64_t k = from->start[i]; k < from->start[i + 1]; k++, at++) {
            to->index[at] = from->index[k] + shift;
            to->value[at] = from->value[k];
        }
        to->start[i + shift + 1] = at;
        for (int64_t c = 0; c < all->channels; c++)
            picked->features[c * to->rows + i + shift] = all->features[c * from->rows + i];
    }
}

glc_code pick_graphs(glc_pool *pool, const graphs *all, const int32_t *which, int32_t count,
                     graphs *picked, glc_error *err)
{
    *picked = (graphs){count,
                       all->classes,
                       all->channels,
                       all->largest,
                       .start = GLC_NEW(pool, int32_t, count + 1),
                       .class_of = GLC_NEW(pool, int32_t, count)};
    GLC_PASS(glc_pool_status(pool, err));
    int64_t entries = 0;
    for (int32_t k = 0; k < count; k++) {
        const int32_t first = all->start[which[k]], end = all->start[which[k] + 1];
        picked->start[k + 1] = picked->start[k] + end - first;
        entries += all->links.start[end] - all->links.start[first];
    }
    const int32_t nodes = picked->start[count];
    picked->features = GLC_NEW(pool, double, (int64_t)nodes * all->channels);
    GLC_PASS(glc_sparse_reserve(pool, nodes, nodes, entries, &picked->links, err));
    for (int32_t k = 0; k < count; k++)
        copy_graph(all, which[k], picked, k);
    return GLC_OK;
}
