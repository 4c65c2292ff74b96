/* Stepping over the brackets and quotes of a query or of JSON, without parsing it. */
#ifndef ECSCTL_SCAN_H
#define ECSCTL_SCAN_H

/* The first of `stops` that is outside brackets and quotes, or else the end of the text. */
const char *scan_to(const char *text, const char *stops);

/* Gives the end of a line, less any comment, and counts the `{` and `[` that it leaves open. */
const char *scan_code(const char *text, long *depth);

#endif
