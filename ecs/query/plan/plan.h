/* A plan: a chain of steps. Each takes a block of bindings and passes on blocks with more variables
 * bound or fewer rows. Some own subplans, whose rows come back to them through a STEP_RETURN,
 * or a STEP_REJOIN. */
#ifndef ECS_QUERY_PLAN_PLAN_H
#define ECS_QUERY_PLAN_PLAN_H

#include "ecs/query/walk.h"

typedef enum {
    /* These bind `variable`. */
    STEP_TABLES, /* to the entities that have or lack the components of `conditions` */
    STEP_ROSTER, /* to those that have an edge leading `way` */
    STEP_FOLLOW, /* to the ends of the edges that lead `way` from `from` */
    STEP_REACH,  /* likewise, over any number of edges */
    STEP_COPY,   /* to `from` */

    STEP_FILTER,   /* keeps the rows where a simple goal holds, or does not if `is_negated` */
    STEP_EXISTS,   /* likewise where some subplan finds anything */
    STEP_UNION,    /* gives what each subplan finds */
    STEP_OPTIONAL, /* gives what its subplan finds, and the rows for which that is nothing */
    STEP_FORK,     /* as a union does, but its subplans are steps of its own plan; see fork.h */
    STEP_DISTINCT,
    STEP_RETURN,
    STEP_REJOIN, /* passes rows on for its `fork` */
    STEP_DELIVER,
} step_kind;

typedef struct condition {
    struct condition *next;
    const definition *component;
    bool is_required;
} condition;

typedef struct subplan {
    struct subplan *next;
    step *first;
    goal *const *goals; /* that it was planned from */
    size_t goal_count;
} subplan;

typedef struct extremes extremes;
typedef struct join join;
typedef struct rival rival;
typedef struct trial trial;

/* The order that the estimates favour is usually the best, and sometimes quadratic. Where it could
 * be, the rest of the plan is made in both of the last two manners; see trial.h. */
typedef enum {
    PLAN_UNDECIDED,
    PLAN_BOLD, /* by the estimates alone */
    PLAN_WARY, /* keeping to an order that costs about the world's size at worst */
} plan_manner;

/* What a step's subplans take over from the plan that it is in. */
typedef struct {
    size_t copies; /* how many times over forks have planned its goals */
    plan_manner manner;
} plan_setting;

struct step {
    step_kind kind;
    uint32_t number; /* unique in its run, and not 0 */
    step *next;
    variable_set keeps; /* the columns of what it passes on */

    unsigned variable;
    operand from;
    direction way;
    condition *conditions; /* if any is required, the first is the rarest such */
    const goal *subject;
    bool is_negated;

    /* See shortcut.h. */
    join *join;
    extremes *extremes;
    rival *rival;

    subplan *subplans;
    variable_set inputs;  /* the columns that its subplans are given */
    variable_set outputs; /* the variables that they bind for it; of a return, that its own has */
    bool remembers;       /* its one input is likely to repeat */
    bool roams;           /* it has one input, and may look far from that; see search.c */
    step *owner;          /* the step whose subplan this is in, or NULL */
    step *fork;
    trial *trial; /* of a fork that is one */
    plan_setting setting;

    double estimate;
    double expected_rows; /* that it is given in all, if no test rejects any */
    uint64_t rows_in;
    uint64_t rows_out;
    struct step_state *state; /* made when it first runs */
};

typedef struct {
    goal *const *goals; /* all must hold */
    size_t goal_count;
    variable_set bound;      /* on the way in */
    variable_set needed;     /* on the way out */
    variable_set nullable;   /* those of them that a ? or || may leave unbound */
    const goal *only_tested; /* one that is not to bind anything, or NULL */
    bool is_turned_round;    /* it is the alternative to binding the needed variables first */
} plan_request;

/* A plan that delivers each distinct binding of the needed variables once. NULL on failure. */
step *plan_delivery(query_run *run, plan_request request);

/* Steps that pass on what `replaced` does, to the same next step. NULL on failure. */
step *plan_instead_of(query_run *run, const step *replaced, plan_request request);

/* A lone STEP_EXISTS, for plan_holds(). */
step *plan_guard(query_run *run, plan_request request);

void plan_execute(query_run *run, step *first, const block *bindings);

/* Runs a plan that starts with nothing bound. */
void plan_start(query_run *run, step *first);

/* The same in the middle of another plan, with the results going elsewhere. */
void plan_divert(query_run *run, step *first, void (*deliver)(query_run *, const block *),
                 void *receiver);

/* Whether a guard holds for one binding, given as a slot for each variable. */
bool plan_holds(query_run *run, step *guard, const uint32_t *slots);

void plan_explain(const query_run *run, const step *first);

/* The variables that a select's bindings are distinct over: those of the top-level terms, and not
 * those that belong to one !, ?, ||, has() or -> alone. */
variable_set plan_top_variables(query_run *run);

#endif
