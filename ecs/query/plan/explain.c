/* Describing a plan that has run. */
#include <stdarg.h>
#include <stdio.h>

#include "ecs/query/plan/rival.h"

typedef struct {
    const query_run *run;
    char text[1024];
} description;

PRINTF_LIKE(2) static void say(description *out, const char *format, ...)
{
    size_t length = strlen(out->text);
    char part[2 * ECS_MAX_NAME];
    va_list arguments;
    va_start(arguments, format);
    int wanted = vsnprintf(part, sizeof part, format, arguments);
    va_end(arguments);
    /* Whole parts only, so that no character is cut. */
    if (wanted > 0 && (size_t)wanted < size_min(sizeof part, sizeof out->text - length))
        memcpy(out->text + length, part, (size_t)wanted + 1);
}

static void say_variable(description *out, unsigned variable)
{
    const query_syntax *syntax = &out->run->query->syntax;
    const char *name = variable < syntax->variable_count ? syntax->variables[variable].name : NULL;
    if (name || variable == THIS_VARIABLE)
        say(out, "$%s", name ? name : "this");
    else
        say(out, "$%u", variable);
}

static void say_variables(description *out, const char *lead, variable_set variables)
{
    for (variables &= ~variable_bit(ORIGIN); variables; lead = ", ") {
        say(out, "%s", lead);
        say_variable(out, variable_take(&variables));
    }
}

static void say_operand(description *out, operand end)
{
    if (end.variable != NO_VARIABLE)
        say_variable(out, end.variable);
    else
        say(out, "%s", operand_is_any(end) ? "*" : world_label(out->run->world, end.slot).text);
}

static void say_pair(description *out, const definition *relation, bool is_path, operand source,
                     operand target)
{
    say(out, "%s%s(", relation ? relation->name : "*", is_path ? "+" : "");
    say_operand(out, source);
    say(out, ", ");
    say_operand(out, target);
    say(out, ")");
}

static void say_goal(description *out, const goal *subject)
{
    if (subject->kind == GOAL_EDGE || subject->kind == GOAL_PATH) {
        say_pair(out, subject->subject, subject->kind == GOAL_PATH, subject->source,
                 subject->target);
    } else if (subject->kind == GOAL_COMPONENT) {
        say(out, "%s(", subject->subject->name);
        say_operand(out, subject->source);
        say(out, ")");
    } else if (subject->kind == GOAL_UP) {
        say(out, "up(%s, %s)", subject->subject->name, subject->inherited->name);
    } else if (subject->kind == GOAL_NEVER) {
        say(out, "something missing");
    } else {
        say(out, "a comparison");
        say_variables(out, " on ", subject->mentioned);
    }
}

static void say_generator(description *out, const step *self)
{
    operand found = {self->variable, NO_SLOT};
    operand from = self->kind == STEP_ROSTER ? ANY_OPERAND : self->from;
    say(out, "find ");
    say_variable(out, self->variable);
    if (self->kind == STEP_TABLES) {
        say(out, self->conditions ? " in tables" : " among all entities");
        for (const condition *next = self->conditions; next; next = next->next)
            say(out, "%s%s%s", next == self->conditions ? " with " : ", ",
                next->is_required ? "" : "!", next->component->name);
    } else if (self->kind == STEP_COPY) {
        say(out, " as ");
        say_operand(out, from);
    } else {
        /* A roster lists where its edges start; the other steps find where they end. */
        bool finds_source = self->way.is_backwards != (self->kind == STEP_ROSTER);
        say(out, " by ");
        say_pair(out, self->way.relation, self->kind == STEP_REACH, finds_source ? found : from,
                 finds_source ? from : found);
    }
}

static void say_step(description *out, const step *self)
{
    if (self->kind == STEP_FILTER) {
        say(out, self->is_negated ? "test not " : "test ");
        say_goal(out, self->subject);
    } else if (self->kind == STEP_EXISTS) {
        say(out, self->is_negated ? "test that none of these finds anything"
                                  : "test that one of these finds something");
    } else if (self->kind == STEP_DISTINCT) {
        say(out, "drop repeats");
        say_variables(out, " of ", self->keeps);
    } else if (self->trial) {
        say(out, "try the first of these, and turn to the second if it takes long");
    } else if (self->subplans) {
        say_variables(out, "find ", self->outputs);
        say(out, self->kind == STEP_OPTIONAL ? " by this, if it can" : " by each of these");
    } else {
        say_generator(out, self);
    }
}

/* Those up to `end`, or else up to the last, which only hands the rows over. */
// NOLINTNEXTLINE(misc-no-recursion): see run.h
static void explain_steps(const query_run *run, const step *first, const step *end, size_t depth,
                          bool is_alternative)
{
    for (const step *self = first; self != end && self->next; self = self->next) {
        description out = {run, ""};
        if (self == first && is_alternative)
            say(&out, "or ");
        say_step(&out, self);
        ecs_plan_step told = {depth, out.text, self->estimate, self->rows_in, self->rows_out};
        run->options.explain(run->options.explain_context, &told);
        for (const subplan *branch = self->subplans; branch; branch = branch->next)
            explain_steps(run, branch->first, NULL, depth + 1, branch != self->subplans);
        if (self->rival && self->rival->rows > 0)
            explain_steps(run, self->rival->first, self->next, depth + 1, true);
    }
}

void plan_explain(const query_run *run, const step *first)
{
    explain_steps(run, first, NULL, 0, false);
}
