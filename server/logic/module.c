#include "server/logic/module.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

typedef struct {
    char text[64];
} copy_path;

/* Not /proc/self, which would mean the debugger to a debugger. */
static copy_path path_of(int copy)
{
    copy_path path;
    snprintf(path.text, sizeof path.text, "/proc/%d/fd/%d", getpid(), copy);
    return path;
}

static bool copy_file(int to, const char *path)
{
    int from = open(path, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return false;
    ssize_t copied;
    while ((copied = sendfile(to, from, NULL, INT_MAX)) > 0)
        continue;
    int reason = errno;
    close(from);
    errno = reason;
    return copied == 0;
}

bool module_load(ecsd_room *script, const script_source *source)
{
    const char *label = source_label(source);
    script->library_file = memfd_create("ecsd-module", MFD_CLOEXEC);
    if (script->library_file < 0 || !copy_file(script->library_file, source->path))
        return ecsd_fail(script, "cannot read %s: %s", label, strerror(errno));

    copy_path path = path_of(script->library_file);
    script->library = dlopen(path.text, RTLD_NOW | RTLD_LOCAL);
    if (!script->library) {
        const char *reason = dlerror();
        size_t skipped = strncmp(reason, path.text, strlen(path.text)) ? 0 : strlen(path.text) + 2;
        return ecsd_fail(script, "cannot load %s: %s", label, reason + skipped);
    }
    __typeof__(ecsd_load) *load = (__typeof__(ecsd_load) *)dlsym(script->library, "ecsd_load");
    return load ? load(script, script->stage->world)
                : ecsd_fail(script, "%s does not define ecsd_load()", label);
}

void module_unload(ecsd_room *script)
{
    if (script->library_file < 0)
        return;
    if (script->library)
        dlclose(script->library);
    /* The loader knows a library by its path. While it holds on to this one, as it does with much
     * C++, the path must stay taken, or the next module there would be mistaken for it. */
    void *lingering = dlopen(path_of(script->library_file).text, RTLD_LAZY | RTLD_NOLOAD);
    if (lingering)
        dlclose(lingering);
    else
        close(script->library_file);
}
