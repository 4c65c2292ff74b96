/* Assertions on how a run of ecsctl ended. */
#include "tests/ecsctl/run.h"

const char *printed_text(program_outcome outcome)
{
    cr_assert_eq(outcome.status, 0, "status %d: %s", outcome.status, outcome.err);
    cr_assert_str_empty(outcome.err);
    return outcome.out;
}

const cJSON *printed_result(program_outcome outcome)
{
    const char *text = printed_text(outcome);
    cr_assert_eq(strcspn(text, "\n") + 1, strlen(text), "not one line: %s", text);
    return parsed(text, strlen(text));
}

void assert_fails(program_outcome outcome, int status, const char *part)
{
    cr_assert_eq(outcome.status, status, "status %d: %s", outcome.status, outcome.err);
    cr_assert_str_empty(outcome.out);
    assert_mentions(outcome.err, part);
}
