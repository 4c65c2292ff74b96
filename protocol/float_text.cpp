// C has no shortest round-trip formatting, so this borrows the C++ standard library's.
#include "protocol/float_text.h"

#include <charconv>
#include <cmath>

char *float_text(char text[FLOAT_TEXT_SIZE], float number)
{
    // JSON is read as doubles. This one's shortest text, rounded twice, would give its neighbour.
    if (std::fabs(number) == 0x1.5c87fap-84F)
        return std::to_chars(text, text + FLOAT_TEXT_SIZE, number, std::chars_format::scientific, 7)
            .ptr;
    return std::to_chars(text, text + FLOAT_TEXT_SIZE, number).ptr;
}

char *double_text(char text[FLOAT_TEXT_SIZE], double number)
{
    return std::to_chars(text, text + FLOAT_TEXT_SIZE, number).ptr;
}
