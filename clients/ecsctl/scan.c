/* A quote straight after a letter is an apostrophe, as in O'Brien, and opens nothing. */
#include "clients/ecsctl/scan.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

/* Past the character at `here`, or past the whole string that it opens. */
static const char *step(const char *text, const char *here)
{
    char quote = *here;
    bool follows_letter = here > text && (isalnum((unsigned char)here[-1]) || here[-1] & 0x80);
    if ((quote != '"' && quote != '\'') || follows_letter)
        return here + 1;
    for (here++; *here && *here != quote; here++)
        here += here[0] == '\\' && here[1];
    return here + (*here != '\0');
}

const char *scan_to(const char *text, const char *stops)
{
    const char *here = text;
    for (size_t depth = 0; *here && (depth > 0 || !strchr(stops, *here)); here = step(text, here)) {
        if (strchr("([{", *here))
            depth++;
        else if (strchr(")]}", *here) && depth > 0)
            depth--;
    }
    return here;
}

const char *scan_code(const char *text, long *depth)
{
    const char *here = text;
    for (; *here; here = step(text, here)) {
        if (isspace((unsigned char)here[0]) && here[1] == '#' && isspace((unsigned char)here[2]))
            break;
        *depth += (*here == '{' || *here == '[') - (*here == '}' || *here == ']');
    }
    return here;
}
