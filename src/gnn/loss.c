#include "gnn/loss.h"

glc_planes glc_log_error(glc_tape *tape, const glc_lp_group *lp, const glc_guess *guess)
{
    const glc_planes is_column = glc_channel(tape, lp->variables, GLC_IS_COLUMN);
    const glc_planes x =
        glc_each(tape, GLC_MULTIPLY_FORMULA, lp->mean, GLC_BUNDLE(guess->x, is_column));
    const glc_mapped rows = glc_map(tape, GLC_JUDGE_ROW_FORMULA, lp->mean,
                                    GLC_BUNDLE(glc_apply(tape, lp->w, GLC_TIMES, x), guess->y,
                                               glc_channels(tape, lp->rows, GLC_ROW_LOWERS, 3)));
    const glc_mapped columns =
        glc_map(tape, GLC_JUDGE_COLUMN_FORMULA, lp->mean,
                GLC_BUNDLE(x, glc_apply(tape, lp->w, GLC_TRANSPOSED, rows.planes), lp->lower,
                           lp->upper, lp->c, glc_channel(tape, lp->variables, GLC_COLUMN_UNIT)));
    return glc_map(tape, GLC_LOG_ERROR_FORMULA, lp->mean,
                   GLC_BUNDLE(rows.sums, columns.sums, lp->gap))
        .planes;
}

static glc_planes distance(glc_tape *tape, const glc_lp_group *lp, glc_planes from, int label)
{
    return glc_map(tape, GLC_DISTANCE_FORMULA, lp->mean,
                   GLC_BUNDLE(from, glc_channel(tape, lp->variables, label)))
        .sums;
}

glc_planes glc_log_distance(glc_tape *tape, const glc_lp_group *lp, const glc_guess *guess)
{
    const glc_planes g = glc_apply(tape, lp->w, GLC_TRANSPOSED, guess->y);
    return glc_map(tape, GLC_LOG_DISTANCE_FORMULA, lp->mean,
                   GLC_BUNDLE(distance(tape, lp, guess->x, GLC_LABEL_X),
                              distance(tape, lp, g, GLC_LABEL_G)))
        .planes;
}
