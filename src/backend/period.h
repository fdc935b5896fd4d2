/* What a period of steps takes, keeps and gives back. Both C and CUDA compile this. */
#ifndef GLC_BACKEND_PERIOD_H
#define GLC_BACKEND_PERIOD_H

typedef struct glc_order {
    double sigma; /* the step size; it may change only at a restart */
    double age;   /* steps since the last restart; 0 restarts now */
} glc_order;

/* Squared 2-norms over one instance's variables. */
enum {
    GLC_FIRST_RESIDUAL, /* p - x at the period's first step */
    GLC_LAST_RESIDUAL,  /* and at its last */
    GLC_X_SIZE,
    GLC_G_SIZE,
    GLC_X_TRAVEL, /* since the last restart */
    GLC_G_TRAVEL,
    GLC_SUMS
};

typedef struct glc_sums {
    double of[GLC_SUMS];
} glc_sums;

/* The arrays that last from one period to the next, in double precision. */
enum {
    GLC_C,
    GLC_LOWER,
    GLC_UPPER,
    GLC_ORIGIN, /* the shortest solution of W z = b */
    GLC_V,
    GLC_X,
    GLC_G,        /* W'y */
    GLC_ANCHOR_V, /* v and x at the last restart */
    GLC_ANCHOR_X,
    GLC_KEPT_ARRAYS
};

/* The arrays that live for one period, in its working precision. Each is a difference from the
 * period's first step. */
enum {
    GLC_DELTA_LOWER, /* the bounds of v - sigma c */
    GLC_DELTA_UPPER,
    GLC_DELTA_ANCHOR,
    GLC_DRIFT, /* 2 (p - x) at the first step */
    GLC_DELTA_V,
    GLC_DELTA_W,
    GLC_REFLECTED, /* R (delta w) */
    GLC_DELTA_ARRAYS
};

/* Each array has one entry for each variable of each slot, in an order that the back end chooses.
 */
typedef struct glc_state {
    double *kept[GLC_KEPT_ARRAYS];
    void *delta[GLC_DELTA_ARRAYS];
} glc_state;

#endif
