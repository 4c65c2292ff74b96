#include "server/check/findings.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistr.h>

#include "server/base/log.h"

enum {
    LONGEST_PROBLEM = 1024,
};

/* Damage can put any bytes in a name, and SQLite quotes them in its messages. */
static void print_line(const char *text)
{
    while (*text) {
        int length = u8_strmblen((const uint8_t *)text);
        if (length > 0 && control_character_length(text) == 0) {
            fwrite(text, 1, (size_t)length, stdout);
            text += length;
        } else {
            printf("\\x%02x", (unsigned char)*text++);
        }
    }
    putchar('\n');
}

bool findings_add(findings *self, const stream_identity *subject, const char *format, ...)
{
    char problem[LONGEST_PROBLEM];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);

    char line[2 * LONGEST_PROBLEM];
    if (subject)
        snprintf(line, sizeof line, "%s \"%.512s\": %s",
                 subject->kind == STREAM_ROOM ? "room" : "id_space", subject->name, problem);
    else
        snprintf(line, sizeof line, DATABASE_FILE ": %s", problem);
    if (self->are_logged)
        log_line(LOG_ERROR, "%s", line);
    else
        print_line(line);
    self->problems++;
    return false;
}

void findings_add_problem(void *self, const char *problem)
{
    findings_add(self, NULL, "%s", problem);
}

void findings_summarise(const findings *self)
{
    printf("%s: problems %zu, rooms %zu, rooms that cannot be loaded %zu, snapshots %zu, "
           "entities %zu\n",
           self->problems ? "damaged" : "sound", self->problems, self->rooms, self->damaged_rooms,
           self->snapshots, self->entities);
}
