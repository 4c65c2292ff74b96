/* The directory that holds the database, the token and the Unix socket. */
#ifndef SERVER_DATA_DIRECTORY_H
#define SERVER_DATA_DIRECTORY_H

#include <stdbool.h>

typedef struct {
    char *path; /* absolute */
    int lock;
} data_directory;

/* Creates the directory if need be, locks it against other daemons, and makes it the working
 * directory, so that the socket's path is short enough to bind. NULL asks for the default. Logs
 * why it fails. */
bool data_directory_enter(data_directory *directory, const char *path);
void data_directory_leave(data_directory *directory);

/* Makes new names in the directory survive a power cut. */
bool data_directory_sync(const data_directory *directory);

#endif
