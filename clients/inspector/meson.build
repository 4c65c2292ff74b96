# Sets inspector_pages to the bundle as a C file, or to nothing.
inspector = get_option('inspector').require(
    import('fs').is_dir(meson.project_source_root() / 'node_modules/preact'),
    error_message: 'its libraries are not installed: run npm ci',
)
node = find_program('node', required: inspector)

inspector_pages = []
if node.found()
    inspector_pages += custom_target(
        'inspector',
        input: 'embed.js',
        output: 'inspector_pages.c',
        depfile: 'inspector_pages.d',
        command: [node, '@INPUT@', '@OUTPUT@', '@DEPFILE@'],
    )
endif
