/* glc_solver_save and glc_solver_load. */
#include "io/hdf5/net_file.h"
#include "io/replacement.h"
#include "solve/solver.h"

static glc_model_label label_of(const glc_solver *solver)
{
    return (glc_model_label){"family",
                             glc_key_of(glc_solver_matrix(solver), glc_solver_pattern(solver)),
                             glc_solver_model(solver).sense};
}

static glc_code write_draft(const glc_solver *solver, const char *draft, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_options options = *glc_solver_options(solver);
    const glc_provenance record = {"glc_solver_save",
                                   (glc_settings[]){{glc_option_table, &options}, {0}}};
    const glc_model_label label = label_of(solver);
    glc_model_writer writer = {0};
    GLC_TRY(glc_model_writer_create(draft, &record, &writer, err));
    GLC_TRY(glc_model_writer_expect(&writer, label.name, err));
    GLC_TRY(glc_model_write(&writer, label.name, label.key, solver, err));
    if (glc_solver_net(solver)->count > 0)
        GLC_TRY(glc_net_write(&writer, glc_solver_net(solver), err));
done:
    return glc_model_writer_finish(&writer, st, err);
}

glc_code glc_solver_save(const glc_solver *solver, const char *path, glc_error *err)
{
    glc_replacement file;
    GLC_PASS(glc_replacement_begin(&file, path, &(glc_sources){0}, err));
    const glc_code written = write_draft(solver, file.draft, err);
    return glc_replacement_end(&file, glc_replacement_blame(&file, written, err), err);
}

glc_code glc_solver_load(glc_solver *solver, const char *path, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_model_file file = {0};
    const glc_model_label wanted = label_of(solver);
    GLC_TRY(glc_model_file_open(path, &file, err));
    const glc_model_label *label = glc_best_label(file.label, file.count, &wanted);
    if (label)
        GLC_TRY(glc_model_load(&file, label, solver, err));
    if (file.net.count > 0) {
        glc_solver_take_net(solver, &file.net);
    } else if (!label) {
        st = GLC_BAD_INPUT;
        glc_describe_mismatch(file.label, file.count, wanted.key, err);
        glc_add_context(err, "%s holds nothing for this matrix", path);
    }
done:
    glc_model_file_release(&file);
    return st;
}
