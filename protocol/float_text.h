/* The shortest text that reads back as the same number. These give the end of what they wrote. */
#ifndef PROTOCOL_FLOAT_TEXT_H
#define PROTOCOL_FLOAT_TEXT_H

#ifdef __cplusplus
extern "C" {
#endif

enum {
    FLOAT_TEXT_SIZE = 32,
};

char *float_text(char text[FLOAT_TEXT_SIZE], float number);
char *double_text(char text[FLOAT_TEXT_SIZE], double number);

#ifdef __cplusplus
}
#endif

#endif
