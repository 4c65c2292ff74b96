#include "tests/sim/simulate.h"

const char churn_script[] = SOURCE_DIRECTORY "/tests/sim/churn.lua";

void write_counter(const char *more)
{
    file_write("counter.lua",
               format("room.defaults { step = 1, count = 0 }\n"
                      "room.component('Mark', { at = 'i32' })\n"
                      "room.system('count', function()\n"
                      "  room.context.count = room.context.count + room.context.step\n"
                      "  room.spawn { Mark = { at = room.frame } } end)\n"
                      "%s\n",
                      more));
}

const cJSON *last_line(const char *text)
{
    size_t length = strlen(text);
    cr_assert(length > 0 && text[length - 1] == '\n', "no whole line: %s", text);
    const char *previous = memrchr(text, '\n', length - 1);
    const char *line = previous ? previous + 1 : text;
    return parsed(line, strlen(line));
}

size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

const cJSON *summary_of(program_outcome outcome)
{
    cr_assert_eq(outcome.status, 0, "status %d: %s", outcome.status, outcome.err);
    return last_line(outcome.out);
}

const char *digest_of(program_outcome outcome)
{
    return text_at(summary_of(outcome), "digest");
}

void await_log(const char *part)
{
    for (patience waiting = {0}; !strstr(file_read("sim.err"), part);)
        keep_waiting(&waiting, part);
}

program_outcome stop_with(pid_t program, int signal)
{
    kill(program, signal);
    int status = program_wait(program);
    return (program_outcome){status, file_read("sim.out"), file_read("sim.err")};
}
