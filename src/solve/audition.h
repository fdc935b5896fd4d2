/* Whether a network is worth its work to a solver. */
#ifndef GLC_SOLVE_AUDITION_H
#define GLC_SOLVE_AUDITION_H

#include "solve/scout.h"
#include "solve/team.h"

/* False where it is plain without a trial that it is not. */
bool glc_is_worth_an_audition(const glc_net *net, const glc_options *options,
                              const glc_family *family);

/* Runs the patrol's network on a sample, and beside it plain steps that get as far as the solver
 * would for the same work. The network passes if it gets further, and to within twice the
 * tolerance. */
glc_code glc_audition(glc_patrol *patrol, const glc_net *net, const glc_team *team,
                      glc_family *family, glc_error *err);

#endif
