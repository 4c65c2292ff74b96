ecsctl_archive_sources = files('destination.c', 'download.c', 'progress.c', 'transfer.c', 'upload.c')
