/* What stands in for the inspector in a build without it. */
#include "server/pages/pages.h"

static const char notice[] =
    "This ecsd was built without its web inspector. Everything else works as usual.\n"
    "To have it, build with ./dev build, or run npm ci and set -Dinspector=enabled in meson.\n";

const page_file page_files[] = {
    {"/", "text/plain; charset=utf-8", "W/\"absent\"", {notice, sizeof notice - 1}},
    {0},
};
