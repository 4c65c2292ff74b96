#include "server/data_directory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "protocol/endpoint.h"
#include "server/log.h"

static bool make_directories(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU); /* the last step reports whatever matters */
        *slash = '/';
    }
    return mkdir(path, S_IRWXU) == 0 || errno == EEXIST;
}

bool data_directory_enter(data_directory *directory, const char *path)
{
    *directory = (data_directory){.lock = -1};
    char *chosen = path ? strdup(path) : endpoint_default_data();
    if (!chosen)
        return log_failure("there is no home directory to keep data in: give --data DIR");

    bool is_entered = make_directories(chosen) && chdir(chosen) == 0 &&
                      (directory->path = getcwd(NULL, 0)) != NULL &&
                      (directory->lock = open(".", O_RDONLY | O_DIRECTORY | O_CLOEXEC)) >= 0 &&
                      flock(directory->lock, LOCK_EX | LOCK_NB) == 0;
    if (!is_entered && errno == EWOULDBLOCK)
        log_line(LOG_ERROR, "another ecsd is already using the data directory %s", chosen);
    else if (!is_entered)
        log_line(LOG_ERROR, "cannot use the data directory %s: %s", chosen, strerror(errno));
    free(chosen);
    return is_entered;
}

void data_directory_leave(data_directory *directory)
{
    if (directory->lock >= 0)
        close(directory->lock);
    free(directory->path);
}

bool data_directory_sync(const data_directory *directory)
{
    return fsync(directory->lock) == 0;
}
