server_sources += files('response.c')
server_sources += inspector_pages.length() > 0 ? inspector_pages : files('absent.c')
