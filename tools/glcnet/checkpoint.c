#include "checkpoint.h"

#include <stdio.h>
#include <unistd.h>

#include "io/replacement.h"

static glc_code write_draft(const checkpoint *c, const char *draft, const glc_trainee *trainee,
                            bool is_final, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_model_writer writer = {0};
    GLC_TRY(glc_model_writer_create(draft, c->record, &writer, err));
    GLC_TRY(glc_net_write(&writer, &trainee->best, err));
    if (!is_final)
        st = glc_checkpoint_write(&writer, trainee, c->run, err);
    else if (c->init->path)
        st = glc_model_writer_inherit(&writer, c->init, NULL, err);
done:
    return glc_model_writer_finish(&writer, st, err);
}

static glc_code write_file(const checkpoint *c, const glc_trainee *trainee, bool is_final,
                           glc_error *err)
{
    glc_replacement file = {0};
    if (c->peers->rank > 0)
        return GLC_OK;
    GLC_PASS(glc_replacement_begin(&file, is_final ? c->output : c->path, c->sources, err));
    const glc_code written = write_draft(c, file.draft, trainee, is_final, err);
    return glc_replacement_end(&file, glc_replacement_blame(&file, written, err), err);
}

glc_code checkpoint_save(const checkpoint *c, const glc_trainee *trainee, glc_error *err)
{
    return write_file(c, trainee, false, err);
}

glc_code checkpoint_finish(const checkpoint *c, const glc_trainee *trainee, glc_error *err)
{
    GLC_PASS(write_file(c, trainee, true, err));
    if (c->peers->rank == 0)
        unlink(c->path);
    return GLC_OK;
}

static glc_code recall(const checkpoint *c, glc_trainee *trainee, glc_error *err)
{
    glc_model_file file = {0};
    GLC_PASS(glc_replacement_aim(&(glc_replacement){0}, c->output, c->sources, err));
    GLC_PASS(glc_replacement_aim(&(glc_replacement){0}, c->path, c->sources, err));
    if (access(c->path, F_OK) != 0)
        return GLC_OK;
    glc_code st = glc_model_file_open(c->path, &file, err);
    if (st == GLC_OK)
        st = glc_checkpoint_read(&file, c->run, c->steps, trainee, err);
    if (st != GLC_OK)
        glc_add_context(err, "cannot carry on from the checkpoint; delete it to start afresh");
    glc_model_file_release(&file);
    return st;
}

static glc_code share_state(glc_peers *peers, glc_trainee *trainee, glc_error *err)
{
    glc_net *best = &trainee->best;
    const int64_t real = sizeof(double), bytes = best->count * real;
    GLC_PASS(glc_broadcast(peers, trainee->running, sizeof trainee->running, 0, err));
    GLC_PASS(glc_broadcast(peers, trainee->weights, bytes, 0, err));
    GLC_PASS(glc_broadcast(peers, trainee->moments, 2 * bytes, 0, err));
    GLC_PASS(glc_broadcast(peers, best->weights, bytes, 0, err));
    GLC_PASS(glc_broadcast(peers, &best->history_rows, sizeof best->history_rows, 0, err));
    return glc_broadcast(peers, best->history, best->history_rows * GLC_HISTORY_COLUMNS * real, 0,
                         err);
}

glc_code checkpoint_open(checkpoint *c, glc_identity identity, glc_trainee *trainee, glc_error *err)
{
    if (snprintf(c->path, sizeof c->path, "%s.checkpoint", c->output) >= (int)sizeof c->path)
        return GLC_FAIL(err, GLC_BAD_INPUT, "the name of the output is too long");
    for (size_t k = 0; k < sizeof identity; k++)
        snprintf(c->run + 2 * k, 3, "%02x", ((const uint8_t *)&identity)[k]);
    if (c->peers->rank == 0)
        GLC_PASS(recall(c, trainee, err));
    return share_state(c->peers, trainee, err);
}
