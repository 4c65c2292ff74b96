/* The file is read again for each line that is saved, so that shells do not undo each other. */
#include "clients/ecsctl/shell/recall.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/ecsctl/options.h"
#include "protocol/endpoint.h"

enum {
    MOST_LINES = 1000,
    SHORTEST_TOKEN = 32,
};

static History *load(const char *path)
{
    HistEvent event;
    History *lines = history_init();
    if (lines) {
        history(lines, &event, H_SETSIZE, MOST_LINES);
        history(lines, &event, H_SETUNIQUE, 1);
    }
    if (lines && path)
        history(lines, &event, H_LOAD, path);
    return lines;
}

bool recall_open(recall *self)
{
    const char *chosen = options_variable("ECSCTL_HISTORY");
    const char *home = options_variable("HOME");
    *self = (recall){.path = chosen ? strdup(chosen) : NULL};
    if (!chosen && home && asprintf(&self->path, "%s/.ecsctl_history", home) < 0)
        self->path = NULL;
    self->lines = load(self->path);
    return self->lines != NULL;
}

/* A generated token, or a JWT's signature, is a long run of base64url or hex. */
static bool has_long_run(const char *line)
{
    for (size_t run = 0; *line; line++) {
        run = isalnum((unsigned char)*line) || *line == '-' || *line == '_' ? run + 1 : 0;
        if (run == SHORTEST_TOKEN)
            return true;
    }
    return false;
}

/* A token that a person chose could look like anything. */
static bool has_own_token(const char *line)
{
    const char *given = options_variable("ECSD_TOKEN");
    const char *path = options_variable("ECSD_TOKEN_FILE");
    char *filed = path ? endpoint_read_token(path) : NULL;
    bool has_it = (given && strstr(line, given)) || (filed && *filed && strstr(line, filed));
    free(filed);
    return has_it;
}

static bool is_secret(const char *line)
{
    return line[0] == ' ' || strncmp(line, "auth", strlen("auth")) == 0 ||
           strstr(line, "--token") || has_long_run(line) || has_own_token(line);
}

static bool save(const char *path, const char *line)
{
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    struct stat about;
    if (file < 0)
        return false;
    /* libedit changes the mode of whatever it saves to, which /dev/null must be spared. */
    bool is_saved = fstat(file, &about) == 0 && !S_ISREG(about.st_mode);
    if (!is_saved && fchmod(file, S_IRUSR | S_IWUSR) == 0 && flock(file, LOCK_EX) == 0) {
        HistEvent event;
        History *lines = load(path);
        is_saved = lines && history(lines, &event, H_ENTER, line) >= 0 &&
                   history(lines, &event, H_SAVE, path) >= 0;
        if (lines)
            history_end(lines);
    }
    close(file);
    return is_saved;
}

void recall_add(recall *self, const char *line)
{
    HistEvent event;
    history(self->lines, &event, H_ENTER, line);
    if (!self->path || is_secret(line) || save(self->path, line))
        return;
    output_complaint("cannot keep the history in %s: %s", self->path, strerror(errno));
    free(self->path);
    self->path = NULL;
}

void recall_close(recall *self)
{
    if (self->lines)
        history_end(self->lines);
    free(self->path);
}
