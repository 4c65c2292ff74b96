server_sources += []
