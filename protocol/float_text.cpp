// C has no shortest round-trip formatting, so this borrows the C++ standard library's.
#include "protocol/float_text.h"

#include <charconv>

char *float_text(char text[FLOAT_TEXT_SIZE], float number)
{
    return std::to_chars(text, text + FLOAT_TEXT_SIZE, number).ptr;
}

char *double_text(char text[FLOAT_TEXT_SIZE], double number)
{
    return std::to_chars(text, text + FLOAT_TEXT_SIZE, number).ptr;
}
