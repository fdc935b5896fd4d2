/* The sections on a model file. */
#include "../network.h"
#include "sections.h"

static int64_t count_nans(const double *values, int64_t length)
{
    int64_t count = 0;
    for (int64_t k = 0; k < length; k++)
        count += isnan(values[k]) != 0;
    return count;
}

static void size_cell(FILE *page, int64_t rows, int64_t cols)
{
    fputs("<td class=\"number\">", page);
    print_count(page, rows);
    fputs(" × ", page);
    print_count(page, cols);
    fputs("</td>", page);
}

static void print_shape(FILE *page, glc_matrix_key key, const glc_shape *shape)
{
    if (shape->is_empty) {
        fputs("<td colspan=\"3\" class=\"number\">no valid instance</td>", page);
        return;
    }
    count_cell(page, count_nans(shape->c, key.cols));
    count_cell(page,
               count_nans(shape->row_lower, key.rows) + count_nans(shape->row_upper, key.rows));
    count_cell(page,
               count_nans(shape->col_lower, key.cols) + count_nans(shape->col_upper, key.cols));
}

static void print_family(FILE *page, const glc_model_label *label, const glc_family_model *model)
{
    const glc_lesson *lesson = &model->lesson;
    fputs("<tr>", page);
    name_cell(page, label->name);
    name_cell(page, label->sense == GLC_MAXIMISE ? "maximise" : "minimise");
    size_cell(page, label->key.rows, label->key.cols);
    count_cell(page, label->key.nonzeros);
    print_shape(page, label->key, &model->shape);
    if (lesson->sorter.regimes == 0) {
        fputs("<td colspan=\"3\" class=\"number\">no lesson</td>", page);
    } else {
        size_cell(page, lesson->rows, lesson->cols);
        count_cell(page, lesson->sample);
        count_cell(page, lesson->sorter.regimes);
    }
    fputs("</tr>\n", page);
}

static glc_code print_families(FILE *page, glc_model_file *file, glc_error *err)
{
    glc_code st = GLC_OK;
    begin_section(
        page, "families", "What was learned of each family",
        "Costs and bounds are counted where they varied. The sample is the instances that "
        "were solved to learn from, and each regime has a starting basis.");
    begin_table(page,
                (const char *[]){"Family", "Sense", "#Matrix", "#Nonzeros", "#Costs", "#Row bounds",
                                 "#Column bounds", "#After presolve", "#Sample", "#Regimes", NULL});
    for (int k = 0; st == GLC_OK && k < file->count && k < MOST_LISTED; k++) {
        glc_family_model model = {0};
        st = glc_model_read(file, &file->label[k], &model, err);
        if (st == GLC_OK)
            print_family(page, &file->label[k], &model);
        glc_family_model_release(&model);
    }
    end_table(page, file->count - MOST_LISTED);
    end_section(page);
    return st;
}

static void print_network_sections(FILE *page, const glc_net *net)
{
    begin_section(page, "network", "The network", NULL);
    begin_table(page, (const char *[]){"Architecture", "#Rounds", "#Width", "#Weights", NULL});
    fputs("<tr>", page);
    name_cell(page, architecture_of(net).text);
    count_cell(page, net->design.rounds);
    count_cell(page, net->design.width);
    count_cell(page, net->count);
    fputs("</tr>\n", page);
    end_table(page, 0);
    end_section(page);
    begin_section(page, "training", "Training curves",
                  net->history_rows > 0 ? NULL : "The file holds no history of training.");
    if (net->history_rows > 0)
        draw_training_curves(page, net->history, net->history_rows);
    end_section(page);
}

glc_code print_model_page(FILE *page, glc_model_file *file, glc_error *err)
{
    glc_annotation *annotations;
    GLC_PASS(glc_annotations_read(file->handle, &file->pool, &annotations, err));
    begin_page(page, file->path, "model");
    if (file->count > 0)
        GLC_PASS(print_families(page, file, err));
    if (file->net.count > 0)
        print_network_sections(page, &file->net);
    begin_section(page, "options", "How the file was made", NULL);
    print_annotations(page, annotations);
    end_section(page);
    end_page(page);
    return GLC_OK;
}
