/* Adding up what the ranks have done. */
#ifndef GLCNET_GATHER_H
#define GLCNET_GATHER_H

#include "job.h"

/* Collective. Leaves every rank with the summary of the whole job. */
glc_code gather_summary(job *j, glc_error *err);

#endif
