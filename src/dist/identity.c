#include "dist/identity.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "io/bytes.h"
#include "io/each.h"

void glc_digest_add(glc_digest *digest, const void *bytes, size_t size)
{
    const XXH128_hash_t own = XXH3_128bits(bytes, size);
    const uint64_t both[] = {digest->low, digest->high, own.low64, own.high64};
    const XXH128_hash_t sum = XXH3_128bits(both, sizeof both);
    *digest = (glc_digest){sum.low64, sum.high64};
}

static void add_text(glc_digest *digest, const char *text)
{
    glc_digest_add(digest, text, text ? strlen(text) + 1 : 0);
}

const char *glc_identity_difference(const glc_identity *a, const glc_identity *b)
{
    if (!glc_digests_match(a->version, b->version))
        return "another version of glcnet";
    if (!glc_digests_match(a->inputs, b->inputs))
        return "other inputs";
    if (!glc_digests_match(a->options, b->options))
        return "other options";
    return glc_digests_match(a->layout, b->layout) ? NULL : "another version of HDF5";
}

/* The command */

static void add_setting(glc_digest *digest, const glc_setting *setting, const void *values)
{
    const void *field = (const char *)values + setting->offset;
    char word[64];
    if (strcmp(setting->name, GLC_OUTPUT_SETTING) == 0 || strcmp(setting->name, "threads") == 0)
        return;
    if (setting->type == GLC_SETTING_TEXT) {
        add_text(digest, *(const char *const *)field);
    } else if (setting->type == GLC_SETTING_REAL) {
        glc_digest_add(digest, field, sizeof(double));
    } else {
        glc_setting_format(setting, values, word, sizeof word);
        add_text(digest, word);
    }
}

static glc_code insist_on(glc_peers *peers, const glc_identity *own, glc_error *err)
{
    glc_identity first = *own;
    GLC_PASS(glc_broadcast(peers, &first, sizeof first, 0, err));
    const char *difference = glc_identity_difference(&first, own);
    if (difference)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "it has %s than rank 0; all ranks must run one command on the same files "
                        "(or set GLC_MPI=off to run each process on its own)",
                        difference);
    return glc_meet(peers, err);
}

glc_code glc_identify_options(glc_peers *peers, const glc_settings *settings, const char *output,
                              glc_identity *identity, glc_error *err)
{
    *identity = (glc_identity){0};
    add_text(&identity->version, glc_version());
    for (; settings->table; settings++)
        for (const glc_setting *setting = settings->table; setting->name; setting++)
            add_setting(&identity->options, setting, settings->values);
    glc_identity with_output = *identity;
    add_text(&with_output.options, output);
    return insist_on(peers, &with_output, err);
}

glc_code glc_identify_families(glc_peers *peers, const glc_inputs *inputs, glc_identity *identity,
                               glc_error *err)
{
    for (const glc_input *input = inputs->first; input; input = input->next) {
        const int64_t sizes[] = {input->instances, input->bytes};
        add_text(&identity->inputs, input->name);
        glc_digest_add(&identity->inputs, sizes, sizeof sizes);
    }
    return insist_on(peers, identity, err);
}

/* The content */

enum { PIECE_BYTES = 8 << 20, BUFFER_BYTES = 128 << 10 };

struct piece {
    const char *path;
    int64_t first, end;
};

struct reading {
    const glc_stop *stop;
    struct piece *piece;
    int64_t skipped; /* the pieces of lower ranks */
    glc_digest sum;
};

static void add_up(void *into, const void *from)
{
    glc_digest *sum = into;
    sum->low += ((const glc_digest *)from)->low;
    sum->high += ((const glc_digest *)from)->high;
}

static bool add_piece(glc_digest *digest, int file, struct piece piece)
{
    char buffer[BUFFER_BYTES];
    for (int64_t at = piece.first; at < piece.end; at += BUFFER_BYTES) {
        const int64_t size = piece.end - at < BUFFER_BYTES ? piece.end - at : BUFFER_BYTES;
        if (!glc_read_at(file, at, size, buffer))
            return false;
        glc_digest_add(digest, buffer, (size_t)size);
    }
    return true;
}

/* Each piece's digest starts from its number, so their sum tells their order too. */
static glc_code read_piece(void *context, int k, glc_error *err)
{
    struct reading *reading = context;
    const struct piece piece = reading->piece[reading->skipped + k];
    glc_digest digest = {.low = (uint64_t)(reading->skipped + k)};
    glc_code st = GLC_OK;
    GLC_PASS(glc_heed(reading->stop, err));
    const int file = open(piece.path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || !add_piece(&digest, file, piece))
        st = GLC_FAIL(err, GLC_IO_FAILED, "cannot read %s: %s", piece.path, strerror(errno));
    if (file >= 0)
        close(file);
#pragma omp critical(glc_identity)
    add_up(&reading->sum, &digest);
    return st;
}

/* Returns their number. `pieces` may be NULL. */
static int64_t cut_into_pieces(const glc_sources *sources, struct piece *pieces)
{
    int64_t count = 0;
    for (const glc_source *source = sources->newest; source; source = source->older)
        for (int64_t at = 0; at < source->bytes; at += PIECE_BYTES, count++)
            if (pieces)
                pieces[count] = (struct piece){source->path, at,
                                               source->bytes - at < PIECE_BYTES ? source->bytes
                                                                                : at + PIECE_BYTES};
    return count;
}

static void add_instances(glc_digest *digest, const glc_family *family, const glc_block *block)
{
    for (glc_part part = 0; part < GLC_PARTS; part++) {
        const glc_vector vector = block->part[part];
        const int64_t values =
            (block->count - 1) * vector.stride + glc_part_length(part, &family->a);
        glc_digest_add(digest, vector.values, sizeof(double) * (size_t)values);
    }
}

/* What came through a pipe cannot be read again, so its numbers stand for its bytes. */
static glc_code add_piped_family(glc_digest *digest, glc_family *family, glc_error *err)
{
    const glc_sparse *a = &family->a;
    glc_block block = {0};
    glc_code st = GLC_OK;
    glc_digest_add(digest, &family->sense, sizeof family->sense);
    glc_digest_add(digest, a->start, sizeof *a->start * ((size_t)a->rows + 1));
    glc_digest_add(digest, a->index, sizeof *a->index * (size_t)glc_nonzeros(a));
    glc_digest_add(digest, a->value, sizeof *a->value * (size_t)glc_nonzeros(a));
    for (int64_t first = 0; first < family->count; first += block.count) {
        GLC_TRY(glc_family_read(family, first, glc_block_capacity(family), &block, err));
        add_instances(digest, family, &block);
    }
done:
    glc_pool_release(&block.pool);
    return st;
}

glc_code glc_identify_content(glc_peers *peers, int threads, const glc_stop *stop,
                              const glc_inputs *inputs, glc_identity *identity, glc_error *err)
{
    const int64_t count = cut_into_pieces(&inputs->sources, NULL);
    glc_code st = GLC_OK;
    glc_pool pool = {0};
    struct reading reading = {.stop = stop,
                              .piece = GLC_NEW(&pool, struct piece, count),
                              .skipped = glc_part_start(count, peers->rank, peers->size)};
    const int64_t own = glc_part_start(count, peers->rank + 1, peers->size) - reading.skipped;
    GLC_TRY(glc_pool_status(&pool, err));
    cut_into_pieces(&inputs->sources, reading.piece);
    GLC_TRY(glc_for_each((int)own, threads, read_piece, &reading, err));
    GLC_TRY(glc_combine(peers, &reading.sum, 1, sizeof reading.sum, add_up, err));
    glc_digest_add(&identity->inputs, &reading.sum, sizeof reading.sum);
    for (const glc_input *input = inputs->first; input; input = input->next)
        if (input->family && !glc_input_can_be_reopened(input))
            GLC_TRY(add_piped_family(&identity->inputs, input->family, err));
done:
    glc_pool_release(&pool);
    return st;
}
